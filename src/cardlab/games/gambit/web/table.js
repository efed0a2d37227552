// Gallery Gambit's table.

const EXHIBITS = ["A", "B", "C"];

function exhibit(kit, seat, name, at) {
  const { h } = kit;
  const zone = `${name}[${seat}]`;
  const { points, bonus } = kit.facts.standing[seat][at];
  const label = `${kit.whose(seat)} Exhibit ${name}`;
  const { open, advised } = kit.picks;
  const lead =
    bonus > 0 &&
    h("span.lead", { role: "img", "aria-label": `leads the battle, for ${bonus}` }, `★${bonus}`);
  return h(
    "div.exhibit",
    null,
    kit.row(zone, label, at + 2),
    h("span.caption", null, h("b", null, name), points > 0 && `${points} pts`, lead),
    (open.includes(zone) || advised.includes(zone)) && kit.spot(zone, "target", `play to ${label}`),
  );
}

function gallery(kit, seat) {
  const { h, facts } = kit;
  const own = seat === kit.seat;
  const hand = kit.row(`hand[${seat}]`, `${kit.whose(seat)} hand`);
  hand.classList.add("hand", "keyed");
  const plate = kit.plate(seat, { tags: [facts.gambits[seat] > 0 && "Gambit"] });
  return h(
    `section.seat.${own ? "own" : ""}`,
    null,
    h("div.holding", null, plate, hand),
    h(
      "div.exhibits",
      null,
      EXHIBITS.map((name, at) => exhibit(kit, seat, name, at)),
    ),
  );
}

function board(kit) {
  const { h, facts, zones } = kit;
  const exchanging = facts.phase === "exchanging";
  const title = exchanging ? "Joker exchange" : facts.last_lap ? "Market · last lap" : "Market";
  return h(
    `div.layout.gambit.${kit.seats > 2 ? "many" : ""}`,
    null,
    h(
      "div.rivals",
      null,
      kit.rivals.map((seat) => gallery(kit, seat)),
    ),
    h(
      `div.zones.market.${zones.market.length > 5 ? "wide" : ""}`,
      null,
      !exchanging && kit.captioned("Deck", kit.deck()),
      kit.captioned(title, kit.row("market", "the Market")),
    ),
    gallery(kit, kit.seat),
  );
}

const setName = (set) =>
  set ? `${set.kind.replace("run in one suit", "suited run")} ×${set.cards.length}` : "no set";

function scored(kit, { cards, scores, fights, points, bonus }, at) {
  const { h } = kit;
  const differs = setName(fights) !== setName(scores);
  return h(
    "div.exhibit",
    null,
    h(
      "div.row",
      null,
      kit
        .range(at + 2)
        .map((place) =>
          kit.picturedCard(cards[place] ?? "", scores?.cards.includes(cards[place]) ? "" : "dim"),
        ),
    ),
    h("p.sum", null, points, bonus > 0 && h("span.lead", null, ` +${bonus}★`)),
    h("p", null, setName(scores)),
    differs && h("p", null, `fights as ${setName(fights)}`),
  );
}

function summary(kit) {
  const { h } = kit;
  const { title, exhibits, gains } = kit.summary;
  const reckoning = (seat) =>
    h(
      "section.seat",
      null,
      kit.plate(seat, { tags: [`+${gains[seat]} this round`] }),
      h(
        "div.exhibits",
        null,
        exhibits[seat].map((each, at) => scored(kit, each, at)),
      ),
    );
  const rule = "★ A battle goes to the larger set, then the better kind, then the higher card.";
  return [
    h("h2.banner", null, kit.text(title)),
    h(
      `div.layout.gambit.scored.seats-${kit.seats}`,
      null,
      h("div.rivals", null, [kit.seat, ...kit.rivals].map(reckoning)),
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
