// The table of a game that brings none, drawn from its zones.

const MOST_IN_A_ROW = 7;
const MOST_BACKS_IN_A_ROW = 2;

function zone(ui, name, owner) {
  const title = name.replace(/\[\d+\]$/, "").replaceAll("_", " ");
  const cards = ui.zones[name];
  if (!Array.isArray(cards)) {
    return ui.captioned(title, ui.deck(name));
  }
  const label = owner === undefined ? title : `${ui.whose(owner)} ${title}`;
  const row = ui.row(name, label, 1);
  const fixed = row.querySelector("button") || owner === ui.seat;
  const backs = cards.slice(cards.findLastIndex((card) => card !== ui.HIDDEN) + 1);
  const heaped =
    backs.length > MOST_BACKS_IN_A_ROW && cards.indexOf(ui.HIDDEN) === cards.length - backs.length;
  const crowded = cards.length > MOST_IN_A_ROW;
  row.classList.toggle("heap", heaped && !fixed);
  row.classList.toggle("crowded", crowded && backs.length < cards.length && !fixed);
  row.classList.toggle("long", crowded && Boolean(fixed));
  row.classList.toggle("keyed", owner === ui.seat && cards.length > 0);
  return ui.captioned(heaped || crowded ? `${title}: ${cards.length}` : title, row);
}

function board(ui) {
  const { h, zones, facts } = ui;
  const names = Object.keys(zones);
  const seat = (owner) =>
    h(
      `section.seat.${owner === ui.seat ? "own" : ""}`,
      null,
      ui.plate(owner, { score: ui.signed(ui.scores[owner]) }),
      h(
        "div.zones",
        null,
        names.filter((n) => n.endsWith(`[${owner}]`)).map((n) => zone(ui, n, owner)),
      ),
    );
  const entries = Object.entries(facts.public).map(([name, value]) =>
    h("div", null, h("dt", null, name.replaceAll("_", " ")), h("dd", null, value)),
  );
  return h(
    "div.layout.plain",
    null,
    h("div.rivals", null, ui.rivals.map(seat)),
    h(
      "div.zones",
      null,
      names.filter((name) => !name.endsWith("]")).map((name) => zone(ui, name)),
    ),
    seat(ui.seat),
    entries.length > 0 && h("dl.public", null, entries),
  );
}

export default {
  board,
  summary(ui) {
    const { h, summary, seat } = ui;
    const place = summary.ranks[seat] === 1 ? "first place" : `place ${summary.ranks[seat]}`;
    const gain = ui.signed(summary.gains[seat]);
    const text = summary.cooperative
      ? `Your team scored ${gain}`
      : `You scored ${gain}, for ${place}`;
    return [h("h2.banner", null, text), board(ui)];
  },
  prompt: () => "Your turn.",
  progress: (ui) =>
    ui.games > 1 ? `Game ${ui.deal + 1} of ${ui.games}` : `Round ${ui.round + 1}`,
  next: "Next game",
};
