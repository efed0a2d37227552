// Short Deck's table. At a showdown, the cards that do not play are dimmed.

function chips(ui, amount, label) {
  const { h } = ui;
  const pile = ui.range(Math.min(Math.ceil(Math.log2(amount + 1)), 6)).map(() => h("i"));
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

function player(ui, seat) {
  const { h, facts, summary } = ui;
  const own = seat === ui.seat;
  const shown = summary?.hands[seat];
  const made = shown ?? (own && facts.made);
  const tags = [facts.button === seat && "button"];
  return h(
    `section.seat.${own ? "own" : ""}`,
    null,
    h(
      "div.standing",
      null,
      ui.plate(seat, { score: ui.signed(ui.scores[seat]), tags }),
      h("span.caption", null, `Stack ${facts.stacks[seat]}`),
    ),
    ui.row(`hand[${seat}]`, `${ui.whose(seat)} hand`, 0, dimmedBut(shown)),
    h(
      "div.standing.wager",
      null,
      chips(ui, facts.bets[seat], "Bet "),
      made && h("span.made", null, made.name),
    ),
  );
}

function board(ui) {
  const { h, facts, summary } = ui;
  const winning = summary?.hands[summary.gains.indexOf(Math.max(...summary.gains))];
  const outcome =
    summary &&
    h(
      "div.outcome",
      null,
      h("h2", null, ui.text(summary.title)),
      h("p", null, ui.text(summary.reason)),
    );
  return h(
    "div.layout.poker",
    null,
    player(ui, ui.rivals[0]),
    h(
      "div.middle",
      null,
      h("div.zones", null, ui.deck(), ui.row("board", "the board", 5, dimmedBut(winning))),
      outcome || chips(ui, facts.pot, "Pot "),
    ),
    player(ui, ui.seat),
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
