// Card faces. Each suit has a shape of its own and a spoken name, so that colour is never needed.
import { h, range, svg } from "./dom.js";

export const HIDDEN = "??";
const MOST_TOKENS = 12;

// Shapes in a box from -10 to 10.
const SUITS = {
  c: [
    "clubs",
    "M0-10a4.7 4.7 0 0 1 3.9 7.3A4.7 4.7 0 1 1 1.1 3.6Q1.4 8 4 10H-4Q-1.4 8-1.1 3.6" +
      "A4.7 4.7 0 1 1-3.9-2.7A4.7 4.7 0 0 1 0-10z",
  ],
  d: ["diamonds", "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10z"],
  h: [
    "hearts",
    "M0 10C-3 5-9.5 1-9.5-4.3C-9.5-10.5-1.5-11 0-5C1.5-11 9.5-10.5 9.5-4.3C9.5 1 3 5 0 10z",
  ],
  s: [
    "spades",
    "M0-10C3-5.5 9-2.5 9 2.2C9 7 3 7.5 1 4Q1.3 8 3.8 10H-3.8Q-1.3 8-1 4C-3 7.5-9 7-9 2.2" +
      "C-9-2.5-3-5.5 0-10z",
  ],
};
const STAR = "M0-10L2.6-3.4L9.7-3L4.2 1.5L6 8.4L0 4.5L-6 8.4L-4.2 1.5L-9.7-3L-2.6-3.4z";
// A game's own suits have colours, and each colour a shape.
const SHAPES = {
  red: "M0-9a9 9 0 1 0 0 18a9 9 0 1 0 0-18z",
  yellow: STAR,
  green: "M0-9.5L10 8.5H-10z",
  blue: "M-8-8H8V8H-8z",
  white: "M0-10L10 0L0 10L-10 0z",
  purple: "M-3.2-9.5H3.2V-3.2H9.5V3.2H3.2V9.5H-3.2V3.2H-9.5V-3.2H-3.2z",
  orange: "M-5-8.7H5L10 0L5 8.7H-5L-10 0z",
  teal: "M0-10C4-4 7-1 7 3A7 7 0 0 1-7 3C-7-1-4-4 0-10z",
  pink: "M-10-8H10L0 10z",
  black: "M3-9.5A9.5 9.5 0 1 0 9.5 4A8 8 0 0 1 3-9.5z",
};
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const HATS = {
  K: "M-13-15L-16-33L-8-25L0-37L8-25L16-33L13-15z",
  Q: "M-13-15Q-17-24-15-28Q-9-20-6-30Q-2-24 0-35Q2-24 6-30Q9-20 15-28Q17-24 13-15z",
  J: "M-15-14Q-16-28 0-28Q8-28 11-24Q13-34 21-35Q20-25 14-20L14-14z",
  Jo: "M-13-15Q-14-24-23-20Q-17-34-6-24Q-5-33 0-38Q5-33 6-24Q17-34 23-20Q14-24 13-15z",
};
// For each pip card, the rows of its two side columns and of its middle one.
const PIPS = {
  2: [[], [-1, 1]],
  3: [[], [-1, 0, 1]],
  4: [[-1, 1], []],
  5: [[-1, 1], [0]],
  6: [[-1, 0, 1], []],
  7: [[-1, 0, 1], [-0.5]],
  8: [
    [-1, 0, 1],
    [-0.5, 0.5],
  ],
  9: [[-1, -0.33, 0.33, 1], [0]],
  T: [
    [-1, -0.33, 0.33, 1],
    [-0.67, 0.67],
  ],
};

/** The faces of the cards in sight that are not of an ordinary pack, as the server describes them. */
let designs = new Map();

export function learnFaces(faces) {
  designs = new Map(Object.entries(faces));
}

addEventListener("hashchange", () => learnFaces({}));

function parse(name) {
  if (designs.has(name)) {
    return null;
  }
  if (name === "Jo") {
    return { rank: name, index: "J", shape: STAR, colour: "joker", spoken: "joker" };
  }
  const [, rank, suit] = /^([2-9TJQKA]|10)([cdhs])$/.exec(name) ?? [];
  return (
    suit && {
      rank: rank.replace("10", "T"),
      index: rank.replace("T", "10"),
      shape: SUITS[suit][1],
      colour: "dh".includes(suit) ? "red" : "black",
      spoken: `${RANK_NAMES[rank] ?? rank} of ${SUITS[suit][0]}`,
    }
  );
}

export function spoken(name) {
  const { numeral, suit, rank, columns = [], text } = designs.get(name) ?? {};
  if (numeral) {
    return `${suit} ${rank}`;
  }
  const details = [suit, rank && `rank ${rank}`, ...columns.map((cell) => cell.join(" ")), text];
  const said = name === HIDDEN ? "face down" : (parse(name)?.spoken ?? name);
  return [said, ...details].filter(Boolean).join(", ");
}

/** Returns the shape of a suit, given its colour or, for a French one, its initial. */
export function pip(colour) {
  const shape = SUITS[colour]?.[1] ?? SHAPES[colour];
  const attributes = { class: "pip", viewBox: "-10 -10 20 20", "aria-hidden": "true" };
  return shape && svg("svg", attributes, svg("path", { d: shape }));
}

function placed(shape, x, y, size, upsideDown = false) {
  const turn = upsideDown ? " rotate(180)" : "";
  return svg("path", { d: shape, transform: `translate(${x} ${y}) scale(${size / 20})${turn}` });
}

function portrait({ rank, shape }) {
  return svg(
    "g",
    { transform: "translate(50 72)" },
    svg("rect", { class: "panel", x: -25, y: -46, width: 50, height: 88, rx: 5 }),
    rank === "Q" && svg("path", { d: "M-13-16Q-20 4-15 14H15Q20 4 13-16z" }),
    svg("path", { d: "M-24 41Q-24 12 0 10Q24 12 24 41z" }),
    svg("ellipse", { class: "skin", cy: -5, rx: 11.5, ry: 14 }),
    rank === "K" && svg("path", { class: "gold", d: "M-11 0Q0 6 11 0Q9 14 0 18Q-9 14-11 0z" }),
    [-4.5, 4.5].map((cx) => svg("circle", { cx, cy: -7, r: 1.4 })),
    rank !== "K" && svg("path", { d: "M-4 1Q0 6 4 1Q0 2.5-4 1z" }),
    svg("path", { class: "gold", d: HATS[rank] }),
    svg("g", { class: "paper" }, placed(shape, 0, 29, 15)),
  );
}

function picture(card) {
  if (card.rank in HATS) {
    return portrait(card);
  }
  if (card.rank === "A") {
    return placed(card.shape, 50, 70, 48);
  }
  const [sides, middle] = PIPS[card.rank];
  const at = (x) => (row) => placed(card.shape, x, 70 + 40 * row, sides.length > 3 ? 16 : 19, row > 0);
  return [sides.map(at(35)), sides.map(at(65)), middle.map(at(50))];
}

function art(card) {
  const joker = card.rank === "Jo";
  const wide = card.index === "10" && { textLength: 22, lengthAdjust: "spacingAndGlyphs" };
  const corner = (transform) =>
    svg(
      "g",
      { transform },
      !joker && svg("text", { x: 14, y: 25, "font-size": 23, ...wide }, card.index),
      placed(card.shape, 14, joker ? 16 : 37, 15),
    );
  // A narrow card shows its rank and suit alone, as large as they will go.
  const large = joker ? ["Joker", 30] : [card.index, 62];
  return svg(
    "svg",
    { viewBox: "0 0 100 140", "aria-hidden": "true" },
    svg("g", { class: "full" }, corner(), corner("rotate(180 50 70)"), picture(card)),
    svg(
      "g",
      { class: "compact" },
      svg("text", { x: 50, y: joker ? 48 : 60, "font-size": large[1] }, large[0]),
      placed(card.shape, 50, 100, 54),
    ),
  );
}

function designed(name) {
  const { colour, suit, rank, numeral, columns = [], text } = designs.get(name) ?? {};
  if (numeral || (name.length <= 2 && !columns.length && !text)) {
    const index = h("b", null, numeral ? rank : name);
    const own = numeral && suit.toLowerCase() !== colour && h("small", null, suit);
    return h(`span.face.numeral.${colour ? `tinted.${colour}` : ""}`, null, index, pip(colour), own);
  }
  const cell = ([title, value]) => h("span.cell", null, title, " ", h("b", null, value));
  const title = h("b.title", null, name);
  title.style.setProperty("--letters", Math.max(...name.split(" ").map((word) => word.length)));
  const cells = h("span.cells", null, columns.map(cell), text && h("span.text", null, text));
  cells.style.setProperty("--side", Math.sqrt((text?.length ?? 1) + 20 * columns.length));
  return h(
    `span.face.worded.${colour ?? "plain"}`,
    { title: spoken(name) },
    h("span.band", null, rank && h("b", null, rank), pip(colour), h("span", null, suit)),
    title,
    cells,
  );
}

/** Returns a card by name: its back if it is hidden, and an empty place if there is none. */
export function face(name) {
  if (!name || name === HIDDEN) {
    return h(name ? "span.face.back" : "span.face.empty");
  }
  const card = parse(name);
  return card ? h(`span.face.${card.colour}`, null, art(card)) : designed(name);
}

function meter(words) {
  const [count, most] = words.split(" of ").map(Number);
  const tokens = range(most).map((at) => h(at < count ? "i.lit" : "i"));
  return most > MOST_TOKENS ? words : h("span.meter", { role: "img", "aria-label": words }, tokens);
}

/** Returns a card, a suit or a meter to stand in a line of text. A colour may follow a bar. */
export function chip(token) {
  const [name, colour = designs.get(name)?.colour] = token.split("|");
  if (colour === "meter") {
    return meter(name);
  }
  if (colour in SUITS) {
    return h(`span.chip.${"dh".includes(colour) ? "red" : "black"}`, null, pip(colour), name);
  }
  const card = !colour && parse(name);
  if (!card) {
    return h(`span.chip.${colour in SHAPES ? `tinted.${colour}` : "black"}`, null, pip(colour), name);
  }
  const suit = svg("svg", { viewBox: "-10 -10 20 20" }, svg("path", { d: card.shape }));
  const attributes = { role: "img", "aria-label": card.spoken };
  return h(`span.chip.${card.colour}`, attributes, card.rank === "Jo" ? "Joker" : card.index, suit);
}

/** Returns a card that is only to be looked at. */
export function picturedCard(name, kind = "") {
  return h(`span.card.${kind}`, { role: "img", "aria-label": spoken(name) }, face(name));
}
