// Cards in flight. The table is drawn as it now is, and copies then fly to where they have landed.
import { HIDDEN, face } from "./cards.js";
import { h } from "./dom.js";

const FLIGHT_MS = 380;
const STAGGER_MS = 140;

const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Returns where every card and zone is now. */
export function measurePlaces(board) {
  return [...board.querySelectorAll("[data-place]")].map((node) => ({
    node,
    place: node.dataset.place,
    card: node.dataset.card,
    box: node.getBoundingClientRect(),
  }));
}

/** A hand's places are not told apart, so there a card is found by its face, or else any back. */
function find(spots, place, card) {
  const zone = place.replace(/\.\d+$/, "");
  const within = spots.filter((spot) => spot.place.startsWith(`${zone}.`));
  return (
    spots.find((spot) => spot.place === place && spot.card !== undefined) ??
    within.findLast((spot) => spot.card === card) ??
    within.findLast((spot) => spot.card === HIDDEN) ??
    spots.find((spot) => spot.place === zone) ??
    within.at(-1)
  );
}

function fly(board, from, to, card, delay, duration = FLIGHT_MS) {
  const frame = board.getBoundingClientRect();
  const ghost = h("span.card.ghost", { "aria-hidden": "true" }, face(card ?? HIDDEN));
  const { left, top, width } = to.box;
  Object.assign(ghost.style, {
    left: `${left - frame.left + board.scrollLeft}px`,
    top: `${top - frame.top + board.scrollTop}px`,
    width: `${width}px`,
  });
  board.append(ghost);
  const scale = from.card === undefined ? 1 : from.box.width / width;
  const start = `translate(${from.box.left - left}px, ${from.box.top - top}px) scale(${scale})`;
  const timing = { duration, delay, easing: "cubic-bezier(.3, .6, .3, 1)", fill: "backwards" };
  ghost.animate({ transform: [start, "none"] }, timing).onfinish = () => ghost.remove();
  to.node.querySelector(".face")?.animate({ opacity: [0, 0] }, duration + delay);
}

export function animate(board, before, flights) {
  if (reducedMotion() || !flights.length) {
    return;
  }
  const after = measurePlaces(board);
  const stagger = Math.min(STAGGER_MS, 400 / flights.length);
  flights.forEach(([source, target, card], order) => {
    const from = find(before, source, card) ?? find(after, source, card);
    const to = find(after, target, card);
    if (from && to?.card !== undefined) {
      fly(board, from, to, card, order * stagger);
    }
  });
}

/** Deals every card on the table from the deck. */
export function deal(board) {
  const spots = reducedMotion() ? [] : measurePlaces(board);
  const deck = spots.find((spot) => spot.node.classList.contains("deck"));
  const cards = spots.filter((spot) => deck && spot !== deck && spot.card);
  cards.forEach((spot, order) => fly(board, deck, spot, HIDDEN, (order * 400) / cards.length, 260));
}

/** Turns over the cards that show another face than they did, unless they have just flown in. */
export function flip(board, before, flights) {
  const moved = flights.map(([, target]) => target);
  for (const { node, place, card } of reducedMotion() ? [] : measurePlaces(board)) {
    const old = before.find((spot) => spot.place === place)?.card;
    const flown = moved.some((target) => place.startsWith(target));
    if (old && card && (old === HIDDEN) !== (card === HIDDEN) && !flown) {
      node.querySelector(".face").animate({ transform: ["rotateY(90deg)", "none"] }, 220);
    }
  }
}
