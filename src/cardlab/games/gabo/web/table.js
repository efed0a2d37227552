// Gabo's table. A card lies face down even if its seat has seen it, unless the memory aid is on.

const ABILITIES = {
  peek: "look at one of your cards",
  spy: "look at a rival’s card",
  swap: "swap a card with a rival’s",
  hands: "swap your whole hand",
};

function slot(ui, seat, known, at) {
  const place = `slots[${seat}].${at}`;
  const look = ui.looks.get(place);
  const shown = ui.studying || (look && look.card !== ui.HIDDEN);
  const recalled = ui.aid && !shown && known && known !== ui.HIDDEN;
  const name = known && (shown || recalled ? known : ui.HIDDEN);
  const kind = recalled ? "recalled" : look && known ? "looked" : "";
  const card = ui.card(place, name, `${ui.whose(seat)} card ${at + 1}`, kind);
  return ui.captioned(at + 1, card);
}

function hand(ui, seat) {
  const { h, facts } = ui;
  const cards = ui.zones[`slots[${seat}]`];
  const called = facts.caller === seat;
  const kinds = [seat === ui.seat && "own", called && "locked", cards.length > 5 && "long"];
  return h(
    `section.seat.${kinds.filter(Boolean).join(".")}`,
    null,
    ui.plate(seat, { active: facts.player === seat, tags: [called && "Gabo!"] }),
    h(
      "div.row.keyed",
      null,
      cards.map((card, at) => slot(ui, seat, card, at)),
    ),
  );
}

function board(ui) {
  const { h, zones, facts } = ui;
  const [top, under] = zones.pile.toReversed();
  const holder = zones.drawn.length ? `${ui.name(facts.player)} drew` : "Drawn";
  const pile = h(
    "div.pile",
    null,
    under && h("div.under", { "aria-hidden": "true" }, ui.picturedCard(under)),
    ui.card("pile", top, "the top discard"),
  );
  return h(
    `div.layout.gabo.seats-${ui.seats}`,
    null,
    h(
      "div.rivals",
      null,
      ui.rivals.map((seat) => hand(ui, seat)),
    ),
    h(
      "div.zones.middle",
      null,
      ui.captioned("Deck", ui.deck()),
      ui.captioned("Discards", pile),
      ui.captioned(holder, ui.card("drawn.0", zones.drawn[0], "the drawn card")),
    ),
    hand(ui, ui.seat),
  );
}

function summary(ui) {
  const { h, number } = ui;
  const { title, seats } = ui.summary;
  const reckoning = (seat) => {
    const { cards, values, points, reason } = seats[seat];
    const total = values.reduce((sum, value) => sum + value, 0);
    return h(
      "section.reckoning",
      null,
      ui.plate(seat),
      h(
        "div.row",
        null,
        cards.map((card, at) =>
          h(
            "div.captioned",
            null,
            ui.picturedCard(card),
            h("span.caption", null, number(values[at])),
          ),
        ),
      ),
      h("p", null, h("b", null, ui.signed(points)), `The total is ${number(total)}. ${reason}`),
    );
  };
  return [
    h("h2.banner", null, ui.text(title)),
    h(
      `div.layout.gabo.scored.seats-${ui.seats}`,
      null,
      h("div.rivals", null, [ui.seat, ...ui.rivals].map(reckoning)),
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
        return `You need ${facts.threshold} or less, and less than anyone else. If you fail it costs 15.`;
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
      ? `Round ${round + 1}, to ${facts.target}`
      : `Round ${round + 1} of ${facts.rounds}`,
  next: "Next round",
  study: "Remember your cards. They are about to turn over.",
  memory: true,
  primary: /^(Draw|Pass|Yes)/,
  emblem: ["??", "Kh", "??", "Ac"],
  pitch: "Remember your hidden cards, race to match the discards, and call when you are lowest.",
};
