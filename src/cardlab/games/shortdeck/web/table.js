// Short Deck's table. At a showdown, the cards that do not play are dimmed.

function chips(kit, amount, label) {
  const { h } = kit;
  const pile = kit.range(Math.min(Math.ceil(Math.log2(amount + 1)), 6)).map(() => h("i"));
  return h(
    "div.chips",
    null,
    amount > 0 && [
      h("span.discs", { "aria-hidden": "true" }, pile),
      h("span", null, label, h("b", null, amount)),
    ],
  );
}

const dimmedBut = (hand) => (card) => (hand && !hand.cards.includes(card) ? "dim" : "");

function player(kit, seat) {
  const { h, facts, summary } = kit;
  const own = seat === kit.seat;
  const shown = summary?.hands[seat];
  const made = shown ?? (own && facts.made);
  const tags = [facts.button === seat && "button"];
  return h(
    `section.seat.${own ? "own" : ""}`,
    null,
    h(
      "div.standing",
      null,
      kit.plate(seat, { score: kit.signed(kit.scores[seat]), tags }),
      h("span.caption", null, `Stack ${facts.stacks[seat]}`),
    ),
    kit.row(`hand[${seat}]`, `${kit.whose(seat)} hand`, 0, dimmedBut(shown)),
    h(
      "div.standing.wager",
      null,
      chips(kit, facts.bets[seat], "Bet "),
      made && h("span.made", null, made.name),
    ),
  );
}

function board(kit) {
  const { h, facts, summary } = kit;
  const winning = summary?.hands[summary.gains.indexOf(Math.max(...summary.gains))];
  const outcome =
    summary &&
    h(
      "div.outcome",
      null,
      h("h2", null, kit.text(summary.title)),
      h("p", null, kit.text(summary.reason)),
    );
  return h(
    "div.layout.poker",
    null,
    player(kit, kit.rivals[0]),
    h(
      "div.middle",
      null,
      h("div.zones", null, kit.deck(), kit.row("board", "the board", 5, dimmedBut(winning))),
      outcome || chips(kit, facts.pot, "Pot "),
    ),
    player(kit, kit.seat),
  );
}

export default {
  board,
  summary: board,
  prompt: ({ facts: { to_call: owed, pot } }) =>
    owed
      ? `${owed} to call, for a pot of ${pot}. You break even by winning ${Math.round((100 * owed) / (pot + owed))}% of the time.`
      : "Your turn. Check, or bet.",
  progress: ({ deal, games }) => `Hand ${deal + 1} of ${games}`,
  next: "Next hand",
  primary: /^(Check|Call)/,
  emblem: ["As", "6d", "7c", "8h"],
  pitch: "Heads-up pot-limit poker with 36 cards, where a flush beats a full house.",
};
