// The table of a game that brings none. The server says what each zone and fact is; this lays them out.
import { learnFaces } from "./cards.js";
import { h } from "./dom.js";
import { area } from "./default_table/areas.js";
import { buttons, prompt } from "./default_table/bar.js";
import { notes, seat } from "./default_table/seats.js";
import { summary, verdict } from "./default_table/summary.js";

/** Returns the other seats clockwise: on the left, across the table and on the right. */
function sides({ rivals }) {
  const ends = rivals.length > 1 ? 1 : 0;
  return {
    left: rivals.slice(0, ends),
    far: rivals.slice(ends, rivals.length - ends),
    right: rivals.slice(rivals.length - ends),
  };
}

function board(ui) {
  const { areas, faces, fault } = ui.facts;
  learnFaces(faces);
  const { left, far, right } = sides(ui);
  const shared = areas.filter(({ owner }) => owner === null);
  const trick = shared.find(({ style }) => style === "trick");
  const drawn = (each) => area(ui, each);
  const crowded = ui.seats > 4 || areas.some(({ style, fixed }) => style === "hand" && fixed);
  const node = h(
    `div.layout.felt.${crowded ? "crowded" : ui.facts.broad ? "broad" : ""}`,
    { "data-seats": ui.seats },
    seat(ui, ui.seat, "own"),
    h(
      "div.rivals",
      null,
      left.map((at) => seat(ui, at, "left")),
      h(
        "div.far",
        null,
        far.map((at) => seat(ui, at)),
      ),
      right.map((at) => seat(ui, at, "right")),
    ),
    h("div.middle", null, shared.filter((each) => each !== trick).map(drawn), trick && drawn(trick)),
    notes(ui, trick),
    fault && h("p.fault", { role: "alert" }, fault),
  );
  node.style.setProperty("--seats", ui.seats);
  return node;
}

function progress(ui) {
  const round = (ui.round > 0 || (ui.summary && !ui.summary.ranks)) && `Round ${ui.round + 1}`;
  return [ui.games > 1 && `Game ${ui.deal + 1} of ${ui.games}`, round].filter(Boolean).join(" · ");
}

export default {
  board,
  summary,
  prompt,
  buttons,
  verdict,
  progress,
  flexible: true,
  next: "Deal again",
};
