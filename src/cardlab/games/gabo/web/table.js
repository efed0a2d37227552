// Gabo's table. A card lies face down even if its seat has seen it, unless the memory aid is on.

const ABILITIES = {
  peek: "look at one of your cards",
  spy: "look at a rival’s card",
  swap: "swap a card with a rival’s",
  hands: "swap your whole hand",
};

function slot(kit, seat, known, at) {
  const place = `slots[${seat}].${at}`;
  const look = kit.looks.get(place);
  const shown = kit.studying || (look && look.card !== kit.HIDDEN);
  const recalled = kit.aid && !shown && known && known !== kit.HIDDEN;
  const name = known && (shown || recalled ? known : kit.HIDDEN);
  const kind = recalled ? "recalled" : look && known ? "looked" : "";
  const card = kit.card(place, name, `${kit.whose(seat)} card ${at + 1}`, kind);
  return kit.captioned(at + 1, card);
}

function hand(kit, seat) {
  const { h, facts } = kit;
  const cards = kit.zones[`slots[${seat}]`];
  const called = facts.caller === seat;
  const kinds = [seat === kit.seat && "own", called && "locked", cards.length > 5 && "long"];
  return h(
    `section.seat.${kinds.filter(Boolean).join(".")}`,
    null,
    kit.plate(seat, { active: facts.player === seat, tags: [called && "Gabo!"] }),
    h(
      "div.row.keyed",
      null,
      cards.map((card, at) => slot(kit, seat, card, at)),
    ),
  );
}

function board(kit) {
  const { h, zones, facts } = kit;
  const [top, under] = zones.pile.toReversed();
  const holder = zones.drawn.length ? `${kit.name(facts.player)} drew` : "Drawn";
  const pile = h(
    "div.pile",
    null,
    under && h("div.under", { "aria-hidden": "true" }, kit.picturedCard(under)),
    kit.card("pile", top, "the top discard"),
  );
  return h(
    `div.layout.gabo.seats-${kit.seats}`,
    null,
    h(
      "div.rivals",
      null,
      kit.rivals.map((seat) => hand(kit, seat)),
    ),
    h(
      "div.zones.middle",
      null,
      kit.captioned("Deck", kit.deck()),
      kit.captioned("Discards", pile),
      kit.captioned(holder, kit.card("drawn.0", zones.drawn[0], "the drawn card")),
    ),
    hand(kit, kit.seat),
  );
}

function summary(kit) {
  const { h, number } = kit;
  const { title, seats } = kit.summary;
  const reckoning = (seat) => {
    const { cards, values, points, reason } = seats[seat];
    const total = values.reduce((sum, value) => sum + value, 0);
    return h(
      "section.reckoning",
      null,
      kit.plate(seat),
      h(
        "div.row",
        null,
        cards.map((card, at) =>
          h(
            "div.captioned",
            null,
            kit.picturedCard(card),
            h("span.caption", null, number(values[at])),
          ),
        ),
      ),
      h("p", null, h("b", null, kit.signed(points)), `The total is ${number(total)}. ${reason}`),
    );
  };
  return [
    h("h2.banner", null, kit.text(title)),
    h(
      `div.layout.gabo.scored.seats-${kit.seats}`,
      null,
      h("div.rivals", null, [kit.seat, ...kit.rivals].map(reckoning)),
      h("p.caption", null, "The lowest score wins."),
    ),
  ];
}

function prompt({ facts, picks, zones }) {
  const [first] = picks.chosen;
  switch (facts.phase) {
    case "holding": {
      const use = facts.drawn.ability ? ` to ${ABILITIES[facts.drawn.ability]}` : "";
      return `Worth ${facts.drawn.value}. Pick a card to replace, or discard it${use}.`;
    }
    case "ability":
      return first ? "Now pick the card to swap it with." : `You may ${ABILITIES[facts.ability]}.`;
    case "window":
      return `Quick! Pick any card that matches {${zones.pile.at(-1)}}`;
    case "giving":
      return `You may give {@${facts.receiver}} one of your cards.`;
    default:
      if (first === "pile") {
        return "Pick the card for it to replace.";
      }
      if (first) {
        return `You need ${facts.threshold} or less, and the lowest total. If you fail it costs 15.`;
      }
      return `Your ${facts.caller === null ? "" : "last "}turn. Draw, or pick the top discard to take it.`;
  }
}

export default {
  board,
  summary,
  prompt,
  progress: ({ round, facts }) =>
    facts.rounds > 10
      ? `Round ${round + 1}, to ${facts.target} points`
      : `Round ${round + 1} of ${facts.rounds}`,
  next: "Next round",
  study: "Remember your cards. They are about to turn over.",
  memory: true,
  primary: /^(Draw|Pass|Yes)/,
  emblem: ["??", "Kh", "??", "Ac"],
  pitch: "Remember your hidden cards, race to match the discards, and call when you are lowest.",
};
