// The table of a game that brings none, drawn from its zones.

const MOST_IN_A_ROW = 8;

function zone(kit, name, owner) {
  const title = name.replace(/\[\d+\]$/, "").replaceAll("_", " ");
  const cards = kit.zones[name];
  if (!Array.isArray(cards)) {
    return kit.captioned(title, kit.deck(name));
  }
  const label = owner === undefined ? title : `${kit.whose(owner)} ${title}`;
  const row = kit.row(name, label, 1);
  const unseen = cards.every((card) => card === kit.HIDDEN);
  if (cards.length > MOST_IN_A_ROW && (unseen || owner !== kit.seat)) {
    row.classList.add(unseen ? "heap" : "crowded");
  }
  return kit.captioned(cards.length > MOST_IN_A_ROW ? `${title}: ${cards.length}` : title, row);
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
    entries.length > 0 && h("dl.public", null, entries),
    seat(kit.seat),
  );
}

export default {
  board,
  summary(kit) {
    const { h, summary } = kit;
    const gains = summary.gains.map((gain, seat) => [
      h("bdi", null, kit.name(seat)),
      ` ${kit.signed(gain)}`,
    ]);
    const banner = h(
      "h2.banner",
      null,
      gains.map((gain, seat) => [seat > 0 && " · ", gain]),
    );
    return [banner, board(kit)];
  },
  prompt: () => "Your turn.",
  progress: (kit) =>
    kit.games > 1 ? `Game ${kit.deal + 1} of ${kit.games}` : `Round ${kit.round + 1}`,
  next: "Next game",
};
