// The end of a round, a game or a match: who won, the scores, and the cards as they were left.
import { HIDDEN, learnFaces } from "../cards.js";
import { h, range } from "../dom.js";
import { area } from "./areas.js";
import { matchTotal, notes } from "./seats.js";

const PLACES = ["first", "second", "third", "fourth", "fifth", "sixth"];

const teamsOf = (ui) => ui.facts.teams ?? range(ui.seats).map((seat) => [seat]);

function named(ui, seats) {
  const names = seats.toSorted((a, b) => (b === ui.seat) - (a === ui.seat)).map((s) => `{@${s}}`);
  return [names.slice(0, -1).join(", "), names.at(-1)].filter(Boolean).join(" and ");
}

function outcome(ui, ranks, payoffs, what) {
  const teams = teamsOf(ui);
  if (teams.length === 1) {
    const span = { match: ` over ${ui.games} games`, game: "" }[what] ?? ` in the ${what}`;
    return `${ui.seats > 1 ? "Together you" : "You"} scored ${ui.number(payoffs[0])}${span}.`;
  }
  const best = teams.filter(([seat]) => ranks[seat] === 1);
  if (best.length === teams.length) {
    return `The ${what} was a draw.`;
  }
  const shared = `share first place${what === "game" ? "" : ` in the ${what}`}`;
  const won = `${named(ui, best.flat())} ${best.length > 1 ? shared : `won the ${what}`}`;
  const place = teams.filter(([seat]) => ranks[seat] < ranks[ui.seat]).length;
  const placed = teams.length > 2 ? ` You came ${PLACES[place] ?? `${place + 1}th`}.` : "";
  return place === 0 ? `${won}!` : `${won}.${placed}`;
}

/** Returns the result of the whole table, whether that is one game or a match of several. */
export const verdict = (ui) =>
  outcome(ui, ui.result.ranks, ui.result.payoffs, ui.games > 1 ? "match" : "game");

function sheet(ui) {
  const { areas, change, totals, payoffs, ranks, gains } = ui.summary;
  const columns = [
    change?.length > 0 && ["Round", (seat) => ui.signed(change[seat])],
    totals && [payoffs && ui.games > 1 ? "Game" : "Score", (seat) => ui.number(totals[seat])],
    !totals && payoffs && ["Result", (seat) => ui.signed(payoffs[seat])],
    payoffs && ui.games > 1 && ["Match", (seat) => matchTotal(ui, seat)],
  ].filter(Boolean);
  const standing = totals?.map((total) => (ui.facts.lowest_wins ? total : -total));
  const order = ui.result?.ranks ?? ranks ?? standing ?? gains.map((gain) => -gain);
  const teams = teamsOf(ui).toSorted(([a], [b]) => order[a] - order[b]);
  const inSight = ({ style, groups, zone }) =>
    ["hand", "row"].includes(style) &&
    groups.flat().length > 0 &&
    ui.zones[zone].some((name) => name && name !== HIDDEN);
  const row = (team) => {
    const own = areas.filter((each) => team.includes(each.owner) && inSight(each));
    const first = ranks && order[team[0]] === 1 && order[teams.at(-1)[0]] > 1;
    return h(
      `tr.${first ? "first" : ""}`,
      null,
      h(
        "th",
        { scope: "row" },
        h("span", null, ui.text(named(ui, team))),
        own.length > 0 && h("div.shown", null, own.map((each) => area(ui, each))),
      ),
      columns.map(([, value]) => h("td", null, value(team[0]))),
    );
  };
  const heading = [ui.facts.lowest_wins ? "Lowest wins" : "Player", ...columns.map(([title]) => title)];
  const titles = heading.map((title) => h("th", { scope: "col" }, title));
  return h("table.sheet", null, h("thead", null, h("tr", null, titles)), h("tbody", null, teams.map(row)));
}

export function summary(table) {
  const { zones, faces, areas, news, ranks, payoffs, round } = table.summary;
  const picks = { open: [], chosen: [], advised: [] };
  const ui = Object.assign(Object.create(table), { zones, picks });
  learnFaces(faces);
  const game = ranks && outcome(ui, ranks, payoffs, ui.result ? "last game" : "game");
  const banner = ui.result ? verdict(ui) : game || `Round ${round + 1} is over.`;
  const lines = [...news, ui.result && ui.games > 1 && game].filter(Boolean);
  const together = teamsOf(ui).length === 1;
  const left = areas.filter(
    ({ owner, style }) => owner === null && style !== "stack" && (together || style !== "pile"),
  );
  return h(
    "div.layout.felt.ended",
    null,
    h("h2.banner", null, ui.text(banner)),
    lines.length > 0 && h("p.news", null, lines.map((line) => h("span", null, ui.text(line)))),
    h(
      "div.outcome",
      null,
      !together && sheet(ui),
      left.length > 0 && h("div.middle", null, left.map((each) => area(ui, each))),
    ),
    together && ranks && notes(ui),
  );
}
