// The table of a game that brings none, drawn from its zones.

const MOST_IN_A_ROW = 7;
const MOST_BACKS_IN_A_ROW = 2;

function zone(kit, name, owner) {
  const title = name.replace(/\[\d+\]$/, "").replaceAll("_", " ");
  const cards = kit.zones[name];
  if (!Array.isArray(cards)) {
    return kit.captioned(title, kit.deck(name));
  }
  const label = owner === undefined ? title : `${kit.whose(owner)} ${title}`;
  const row = kit.row(name, label, 1);
  const fixed = row.querySelector("button") || owner === kit.seat;
  const backs = cards.slice(cards.findLastIndex((card) => card !== kit.HIDDEN) + 1);
  const heaped =
    backs.length > MOST_BACKS_IN_A_ROW && cards.indexOf(kit.HIDDEN) === cards.length - backs.length;
  const crowded = cards.length > MOST_IN_A_ROW;
  row.classList.toggle("heap", heaped && !fixed);
  row.classList.toggle("crowded", crowded && backs.length < cards.length && !fixed);
  row.classList.toggle("long", crowded && Boolean(fixed));
  row.classList.toggle("keyed", owner === kit.seat && cards.length > 0);
  return kit.captioned(heaped || crowded ? `${title}: ${cards.length}` : title, row);
}

function board(kit) {
  const { h, zones, facts } = kit;
  const names = Object.keys(zones);
  const seat = (owner) =>
    h(
      `section.seat.${owner === kit.seat ? "own" : ""}`,
      null,
      kit.plate(owner, { score: kit.signed(kit.scores[owner]) }),
      h(
        "div.zones",
        null,
        names.filter((n) => n.endsWith(`[${owner}]`)).map((n) => zone(kit, n, owner)),
      ),
    );
  const entries = Object.entries(facts.public).map(([name, value]) =>
    h("div", null, h("dt", null, name.replaceAll("_", " ")), h("dd", null, value)),
  );
  return h(
    "div.layout.plain",
    null,
    h("div.rivals", null, kit.rivals.map(seat)),
    h(
      "div.zones",
      null,
      names.filter((name) => !name.endsWith("]")).map((name) => zone(kit, name)),
    ),
    seat(kit.seat),
    entries.length > 0 && h("dl.public", null, entries),
  );
}

export default {
  board,
  summary(kit) {
    const { h, summary, seat } = kit;
    const place = summary.ranks[seat] === 1 ? "first place" : `place ${summary.ranks[seat]}`;
    return [
      h("h2.banner", null, `You scored ${kit.signed(summary.gains[seat])}, for ${place}`),
      board(kit),
    ];
  },
  prompt: () => "Your turn.",
  progress: (kit) =>
    kit.games > 1 ? `Game ${kit.deal + 1} of ${kit.games}` : `Round ${kit.round + 1}`,
  next: "Next game",
};
