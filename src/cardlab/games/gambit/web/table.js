// Gallery Gambit's table.

const EXHIBITS = ["A", "B", "C"];

function exhibit(ui, seat, name, at) {
  const { h } = ui;
  const zone = `${name}[${seat}]`;
  const { points, bonus } = ui.facts.standing[seat][at];
  const label = `${ui.whose(seat)} Exhibit ${name}`;
  const { open, advised } = ui.picks;
  const lead =
    bonus > 0 &&
    h("span.lead", { role: "img", "aria-label": `leads the battle, for ${bonus}` }, `★${bonus}`);
  return h(
    "div.exhibit",
    null,
    ui.row(zone, label, at + 2),
    h("span.caption", null, h("b", null, name), points > 0 && `${points} pts`, lead),
    (open.includes(zone) || advised.includes(zone)) && ui.spot(zone, "target", `play to ${label}`),
  );
}

function gallery(ui, seat) {
  const { h, facts } = ui;
  const own = seat === ui.seat;
  const hand = ui.row(`hand[${seat}]`, `${ui.whose(seat)} hand`);
  hand.classList.add("hand", "keyed");
  const plate = ui.plate(seat, { tags: [facts.gambits[seat] > 0 && "Gambit"] });
  return h(
    `section.seat.${own ? "own" : ""}`,
    null,
    h("div.holding", null, plate, hand),
    h(
      "div.exhibits",
      null,
      EXHIBITS.map((name, at) => exhibit(ui, seat, name, at)),
    ),
  );
}

function board(ui) {
  const { h, facts, zones } = ui;
  const exchanging = facts.phase === "exchanging";
  const title = exchanging ? "Joker exchange" : facts.last_lap ? "Market · last lap" : "Market";
  return h(
    `div.layout.gambit.${ui.seats > 2 ? "many" : ""}`,
    null,
    h(
      "div.rivals",
      null,
      ui.rivals.map((seat) => gallery(ui, seat)),
    ),
    h(
      `div.zones.market.${zones.market.length > 5 ? "wide" : ""}`,
      null,
      !exchanging && ui.captioned("Deck", ui.deck()),
      ui.captioned(title, ui.row("market", "the Market")),
    ),
    gallery(ui, ui.seat),
  );
}

const setName = (set) =>
  set ? `${set.kind.replace("run in one suit", "suited run")} ×${set.cards.length}` : "no set";

function scored(ui, { cards, scores, fights, points, bonus }, at) {
  const { h } = ui;
  const differs = setName(fights) !== setName(scores);
  return h(
    "div.exhibit",
    null,
    h(
      "div.row",
      null,
      ui
        .range(at + 2)
        .map((place) =>
          ui.picturedCard(cards[place] ?? "", scores?.cards.includes(cards[place]) ? "" : "dim"),
        ),
    ),
    h("p.sum", null, points, bonus > 0 && h("span.lead", null, ` +${bonus}★`)),
    h("p", null, setName(scores)),
    differs && h("p", null, `fights as ${setName(fights)}`),
  );
}

function summary(ui) {
  const { h } = ui;
  const { title, exhibits, gains } = ui.summary;
  const reckoning = (seat) =>
    h(
      "section.seat",
      null,
      ui.plate(seat, { tags: [`+${gains[seat]} this round`] }),
      h(
        "div.exhibits",
        null,
        exhibits[seat].map((each, at) => scored(ui, each, at)),
      ),
    );
  const rule = "★ A battle goes to the larger set, then the better kind, then the higher card.";
  return [
    h("h2.banner", null, ui.text(title)),
    h(
      `div.layout.gambit.scored.seats-${ui.seats}`,
      null,
      h("div.rivals", null, [ui.seat, ...ui.rivals].map(reckoning)),
      h("p.caption", null, rule),
    ),
  ];
}

function prompt({ facts, picks: { chosen } }) {
  if (facts.phase === "exchanging") {
    return "Pick an open card to take the place of your first joker.";
  }
  if (chosen[0] === "!Gambit") {
    return chosen[1]
      ? "Pick the Market card to take its place."
      : "Pick a card in your Exhibits to give up.";
  }
  if (chosen.at(-1)?.startsWith("hand")) {
    return "Pick an Exhibit for it.";
  }
  if (facts.phase === "drawn") {
    return "Pick a card from your hand to play.";
  }
  if (chosen.length) {
    return "Pick an Exhibit for it, or keep it and pick a card from your hand to play.";
  }
  return `Your ${facts.last_lap ? "last " : ""}turn. Pick a Market card, or draw.`;
}

export default {
  board,
  summary,
  prompt,
  progress: ({ round, facts }) => `Round ${round + 1} of ${facts.rounds}`,
  next: "Next round",
  emblem: ["Jh", "Qh", "Kh", "Jo"],
  pitch: "Draft cards into three Exhibits, which score as sets and then fight your rivals’.",
};
