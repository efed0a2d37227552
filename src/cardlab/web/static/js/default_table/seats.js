// A seat with its name plate, facts and cards; and the facts of the whole table.
import { chip } from "../cards.js";
import { h } from "../dom.js";
import { area } from "./areas.js";

const fact = (ui, [label, value]) =>
  h(`span.fact.${value ? "" : "flag"}`, null, label, " ", value && h("b", null, ui.text(value)));

const cooperative = (ui) => ui.facts.teams?.length === 1;

/** Returns a seat's total over the finished games of a match, counted as its scores are. */
export const matchTotal = (ui, at) =>
  ui.facts.lowest_wins ? ui.number(-ui.scores[at]) : ui.signed(ui.scores[at]);

function plate(ui, at) {
  const { scores, teams, seat_names: names } = ui.facts;
  const active = ui.choosing ? ui.choosing.includes(at) : ui.turn === at;
  const score = scores ? ui.number(scores[at]) : ui.games > 1 && matchTotal(ui, at);
  const node = ui.plate(at, { active, score });
  if (!score || cooperative(ui)) {
    node.querySelector(".score").remove();
  }
  if (teams?.length > 1) {
    node.classList.add(teams.find((team) => team.includes(at)).includes(ui.seat) ? "us" : "them");
  }
  node.title = [ui.names[at], names?.[at]].filter(Boolean).join(", ");
  node.append(h("span.unseen", null, active && "to move"));
  const place = `seat[${at}]`;
  const offered = ui.picks.open.includes(place) || ui.picks.chosen.includes(place);
  return offered ? ui.spot(place, "target", ui.names[at], node) : node;
}

export function seat(ui, at, side = "") {
  const { areas, own, said, scores, teams } = ui.facts;
  const team = teams?.length > 1 && teams.find((each) => each.includes(ui.seat));
  const facts = [
    team && at !== ui.seat && team.includes(at) && h("span.fact.flag.us", null, "Partner"),
    own[at].map((each) => fact(ui, each)),
    scores && ui.deal > 0 && !cooperative(ui) && fact(ui, ["Match", matchTotal(ui, at)]),
  ];
  const zones = areas.filter(({ owner }) => owner === at);
  const drawn = (hand) =>
    zones.filter(({ style }) => (style === "hand") === hand).map((each) => area(ui, each));
  const chosen = at === ui.seat && ui.sealed?.label;
  const remark = chosen || (at !== ui.seat && said[at]);
  return h(
    `section.seat.${side}`,
    { "aria-label": at === ui.seat ? "Your seat" : ui.names[at] },
    h("div.who", null, plate(ui, at), h("div.facts", null, facts)),
    drawn(true),
    remark && h("span.remark", null, ui.text(remark)),
    h("div.beside", null, drawn(false)),
  );
}

export function notes(ui, trick) {
  const { shared, scores } = ui.facts;
  const last = trick?.plays.length > 0 && trick.last;
  const taker = last && last.winner !== null && [" to ", h("bdi", null, ui.name(last.winner))];
  const together = cooperative(ui);
  return h(
    "div.facts.notes",
    null,
    together && scores && fact(ui, ["Team score", ui.number(scores[0])]),
    together && ui.deal > 0 && fact(ui, ["Match", ui.number(ui.scores[0])]),
    shared.map((each) => fact(ui, each)),
    last &&
      h(
        "span.fact.last",
        null,
        "Last trick ",
        last.plays.map(([, name]) => chip(name)),
        taker,
      ),
  );
}
