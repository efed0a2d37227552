// Each style of zone: a hand, a row, a pile, a trick, and cards that are built up by suit.
import { HIDDEN, face, picturedCard, pip, spoken } from "../cards.js";
import { capital, dialog, h } from "../dom.js";
import { clueMarks, clueWords } from "./clues.js";

const MOST_UNBROKEN = 5; // cards in a group that stays on one line
const UNCAPTIONED = ["trick", "plays", "runs"];

const label = (ui, { owner, title }) => (owner === null ? title : `${ui.whose(owner)} ${title}`);

function nameAt(ui, place) {
  const [, zone, at] = /^(.*)\.(\d+)$/.exec(place);
  return ui.zones[zone][at];
}

function sized(node, count) {
  node.style.setProperty("--count", count);
  return node;
}

function card(ui, place, said, kind = "") {
  const node = ui.card(place, nameAt(ui, place), said, kind);
  const clue = !ui.summary && ui.facts.clues[place];
  if (clue) {
    node.append(clueMarks(clue, node.dataset.card === HIDDEN));
    node.classList.toggle("fresh", clue.fresh);
    node.ariaLabel += `; ${clueWords(clue)}`;
  }
  return node;
}

/** Cards that cannot be told apart are drawn as a few backs and a count. */
function backs(ui, spec, places) {
  const fan = places
    .slice(0, MOST_UNBROKEN)
    .map((place) => h("span.card", { "data-place": place, "data-card": HIDDEN }, face(HIDDEN)));
  const said = `${label(ui, spec)}: ${places.length} face down`;
  const count = places.length > 1 && h("span.count", null, places.length);
  return h("span.backs", { role: "img", "aria-label": capital(said) }, fan, count);
}

function enlarge({ target }) {
  const name = target.closest(".card:has(.worded)")?.dataset.card;
  if (name) {
    dialog(name, h("div.enlarged", null, picturedCard(name)));
  }
}

function cards(ui, spec) {
  const { groups, fixed, style, owner, zone } = spec;
  const { open, chosen } = ui.picks;
  const all = groups.flat();
  const held = style === "hand" && owner === ui.seat;
  const choosing = all.some((place) => open.includes(place));
  const pickable = choosing || all.some((place) => chosen.includes(place));
  const one = (place) => {
    const spare = held && choosing && !open.includes(place) && !chosen.includes(place);
    const marks = [
      spare && "dim",
      ui.sealed?.path.includes(place) && "sealed",
      held && !ui.summary && ui.facts.arrived.includes(place) && "arrived",
    ];
    const said = `${label(ui, spec)}, card ${all.indexOf(place) + 1}`;
    return card(ui, place, said, marks.filter(Boolean).join("."));
  };
  const withCopies = (place, _, group) => {
    const same = group.filter((other) => nameAt(ui, other) === nameAt(ui, place));
    const node = same[0] === place && one(place);
    if (node && same.length > 1) {
      node.append(h("span.copies", null, `×${same.length}`));
      node.ariaLabel += `, ${same.length} copies`;
    }
    return node;
  };
  const drawn = groups.map((group) =>
    !fixed && nameAt(ui, group[0]) === HIDDEN
      ? backs(ui, spec, group)
      : h(
          `span.group.${group.length > MOST_UNBROKEN ? "long" : ""}`,
          null,
          group.map(held || fixed || pickable ? one : withCopies),
        ),
  );
  const kinds = [style === "hand" && "hand", held && "keyed", fixed && "fixed", pickable && "pickable"];
  const node = h(`div.cards.${kinds.filter(Boolean).join(".")}`, { "data-place": zone }, drawn);
  const few = owner === null && all.length <= MOST_UNBROKEN;
  if (!held && !pickable && !few && node.querySelector(".worded")) {
    node.classList.add("tiles");
    node.addEventListener("click", enlarge);
  }
  node.classList.toggle("many", all.length > 9);
  node.style.setProperty("--gaps", Math.max(groups.length - 1, 0));
  return sized(node, node.querySelectorAll(".group .card").length);
}

/** A pile shows its top card, and a stack only its back. */
function heap(ui, spec) {
  const held = ui.zones[spec.zone];
  const count = held.length ?? held;
  const top = spec.style === "pile" ? held.at(-1) : HIDDEN;
  const said = `${label(ui, spec)}: ${count} cards${top && top !== HIDDEN ? `, ${spoken(top)} on top` : ""}`;
  const content = [face(count ? top : null), top === HIDDEN && h("span.count", null, count)];
  const node = ui.spot(spec.zone, `card.${Array.isArray(held) ? "heap" : "deck"}`, said, content);
  node.dataset.card = top ?? "";
  node.classList.toggle("thick", count > 2);
  return node;
}

function played(ui, spec, [seat, name], at, kind) {
  const by = seat === null ? "" : ui.name(seat);
  const node = ui.card(`${spec.zone}.${at}`, name, by ? `${by} played` : spec.title);
  const [first, numeral] = seat === null || seat === ui.seat ? [by] : ui.nameParts[seat];
  const caption = h("span.caption", { "aria-hidden": "true" }, h("bdi", null, first), numeral);
  return h(`div.played.${kind}`, null, node, caption);
}

/** Each card lies before its player. A finished trick stays until the next is led. */
function trick(ui, spec) {
  const finished = !spec.plays.length && spec.last;
  const { plays, winner } = finished || spec;
  const seated = !ui.summary && plays.every(([seat]) => seat !== null);
  const crossed = seated && [3, 4].includes(ui.seats);
  const sides = ui.seats === 3 ? ["near", "west", "east"] : ["near", "west", "north", "east"];
  const drawn = plays.map((play, at) => {
    const side = crossed ? sides[(play[0] - ui.seat + ui.seats) % ui.seats] : "";
    const taking = finished && winner !== null && (play[0] === winner ? "winning" : "beaten");
    return played(ui, spec, play, at, `${side}.${taking || ""}`);
  });
  const said = finished && winner !== null ? `${ui.name(winner)} took the trick` : "The trick";
  const attributes = { "data-place": spec.zone, role: "group", "aria-label": said };
  return sized(h(`div.trick.${crossed ? "crossed" : ""}`, attributes, drawn), ui.seats);
}

function plays(ui, spec) {
  const first = ui.zones[spec.zone].length - spec.plays.length;
  const drawn = spec.plays.map((play, at) => played(ui, spec, play, first + at, ""));
  return sized(h("div.trick", { "data-place": spec.zone }, drawn), ui.seats);
}

function gap(suit, marked) {
  const mark = marked && h(`span.mark.${suit.colour}`, null, pip(suit.colour));
  return h("span.card.gap", { "aria-hidden": "true" }, face(null), mark);
}

function tops(ui, spec) {
  const drawn = spec.suits.map((suit) => {
    const at = suit.places.findLast((place) => place !== null);
    return at === undefined ? gap(suit, true) : card(ui, `${spec.zone}.${at}`, spec.title);
  });
  return sized(h("div.tops", { "data-place": spec.zone }, drawn), drawn.length);
}

function runs(ui, spec) {
  const ranks = spec.suits[0].places.length;
  const drawn = spec.suits.map((suit) =>
    suit.places.map((at, rank) =>
      at === null
        ? gap(suit, rank === Math.floor(ranks / 2))
        : card(ui, `${spec.zone}.${at}`, spec.title),
    ),
  );
  const node = h("div.runs", { "data-place": spec.zone }, drawn);
  node.style.setProperty("--suits", spec.suits.length);
  return sized(node, ranks);
}

/** Returns a zone as its style has it. */
export function area(ui, spec) {
  const draw = { hand: cards, row: cards, pile: heap, stack: heap, trick, plays, tops, runs };
  const node = draw[spec.style](ui, spec);
  // A hand needs no caption, unless its cards could be taken for those that lie beside it.
  const plain = spec.style === "hand" ? !node.matches(".tiles") : UNCAPTIONED.includes(spec.style);
  const drawn = plain ? node : ui.captioned(capital(spec.title), node);
  drawn.classList.toggle("idle", Boolean(spec.idle));
  return drawn;
}
