// What a game's script draws with. Its `board`, `summary` and `prompt` are each given one of these.
import { HIDDEN, chip, face, picturedCard, spoken } from "./cards.js";
import { capital, h, number, range, signed } from "./dom.js";

const TOKEN = /\{@(\d+)('s)?\}|\{([^{}]+)\}/g;

const NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI"];

/** Returns each seat's name and, for bots that share one, a numeral. */
function namesAt({ people, bot }) {
  const bots = range(people.length).filter((seat) => !people[seat]);
  const numeral = (seat) => (bots.length > 1 ? [NUMERALS[bots.indexOf(seat)]] : []);
  return people.map((person, seat) => (person ? [person.name] : [capital(bot), ...numeral(seat)]));
}

export class Renderer {
  h = h;
  range = range;
  number = number;
  signed = signed;
  picturedCard = picturedCard;
  HIDDEN = HIDDEN;

  /** `picks` has the places that are `open` to be picked, those `chosen`, and those `advised`. */
  constructor(frame, picks, extras) {
    Object.assign(this, frame, extras);
    this.picks = picks;
    this.nameParts = namesAt(frame);
    this.names = this.nameParts.map((parts) => parts.join(" "));
    this.seats = frame.people.length;
    this.rivals = range(this.seats - 1).map((later) => (frame.seat + 1 + later) % this.seats);
  }

  name(seat) {
    return seat === this.seat ? "You" : this.names[seat];
  }

  /** Returns "your" or a name with its 's, for a label. */
  whose(seat) {
    return seat === this.seat ? "your" : `${this.names[seat]}’s`;
  }

  /** Returns a text of the server's as nodes, with its cards and its players written in. */
  text(source) {
    const nodes = [];
    let at = 0;
    for (const { 0: token, 1: seat, 2: owns, 3: card, index } of source.matchAll(TOKEN)) {
      nodes.push(source.slice(at, index));
      at = index + token.length;
      if (card) {
        nodes.push(chip(card));
      } else if (Number(seat) === this.seat) {
        const word = owns ? "your" : "you";
        nodes.push(index ? word : capital(word));
      } else {
        nodes.push(h("bdi", null, this.names[seat] ?? token), owns && "’s");
      }
    }
    return [...nodes, source.slice(at)];
  }

  /** Returns something at a place: a button if it can be picked, and else a picture. */
  spot(place, selector, label, ...children) {
    const { open, chosen, advised } = this.picks;
    const picked = chosen.includes(place);
    const marks = [selector, picked && "chosen", advised.includes(place) && "advised"];
    const classes = marks.filter(Boolean).join(".");
    const shared = { "data-place": place, "aria-label": capital(label) };
    if (!picked && !open.includes(place)) {
      return h(`span.${classes}`, { ...shared, role: "img" }, children);
    }
    const own = { type: "button", "data-pick": place, "aria-pressed": picked && "true" };
    return h(`button.${classes}`, { ...shared, ...own }, children);
  }

  card(place, name, label, kind = "") {
    const said = `${label}: ${name ? spoken(name) : "empty"}`;
    const node = this.spot(place, `card.${kind}`, said, face(name));
    node.dataset.card = name ?? "";
    return node;
  }

  deck(zone = "deck") {
    const count = this.zones[zone];
    const cards = [face(count ? HIDDEN : null), h("span.count", null, count)];
    const node = this.spot(zone, "card.deck", `the deck: ${count} cards`, cards);
    node.dataset.card = HIDDEN;
    return node;
  }

  /** Returns a zone's cards in a row, with empty places up to `least`. */
  row(zone, label, least = 0, kind = () => "") {
    const cards = this.zones[zone];
    const places = range(Math.max(cards.length, least)).map((at) =>
      this.card(`${zone}.${at}`, cards[at], `${label}, card ${at + 1}`, kind(cards[at])),
    );
    return h("div.row", { "data-place": zone }, places);
  }

  captioned(caption, ...content) {
    return h("div.captioned", null, content, h("span.caption", { "aria-hidden": "true" }, caption));
  }

  /** Returns a seat's name plate. By default it is lit while the seat is to move. */
  plate(seat, { active = this.turn === seat, score = number(this.scores[seat]), tags = [] } = {}) {
    const person = this.people[seat];
    const [name, numeral] = this.nameParts[seat];
    const absence = person?.covered ? "bot standing in" : person && !person.here && "away";
    return h(
      `div.plate.${active && !this.summary ? "active" : ""}`,
      null,
      h("bdi.name", null, seat === this.seat ? "You" : name),
      numeral ? h("b", null, numeral) : !person && h("span.tag.quiet", null, "bot"),
      absence && h("span.tag.quiet", null, absence),
      tags.filter(Boolean).map((tag) => h("span.tag", null, tag)),
      h("span.score", { title: "Score" }, h("span.unseen", null, "score "), score),
    );
  }
}
