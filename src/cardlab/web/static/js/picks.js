// Picking flexibly: cards of one zone may be picked in any order, and a first pick may be changed.

const zoneOf = (pick) => (pick.startsWith("!") ? null : /^(.*)\.\d+$/.exec(pick)?.[1]);

/** Returns the picks from `at` on that may be made next. */
function interchangeable(move, at) {
  const zone = at < move.length && zoneOf(move[at]);
  const end = zone ? move.findIndex((pick, later) => later > at && zoneOf(pick) !== zone) : at + 1;
  return move.slice(at, end < 0 ? move.length : end);
}

const withAt = (move, at, pick) => [
  ...move.slice(0, at),
  pick,
  ...move.slice(at).filter((other, later) => later !== move.indexOf(pick, at) - at),
];

/** Returns a move, which is an action and then its path, in each order that could follow `chosen`. */
export function orders(move, chosen) {
  let ordered = move;
  for (const [at, pick] of chosen.entries()) {
    if (!interchangeable(ordered, at + 1).includes(pick)) {
      return [];
    }
    ordered = withAt(ordered, at + 1, pick);
  }
  const next = interchangeable(ordered, chosen.length + 1);
  return next.length ? next.map((pick) => withAt(ordered, chosen.length + 1, pick)) : [ordered];
}

/** Returns the cards with which a player could start again, and which make no move by themselves. */
export function freshStarts(moves) {
  const longer = moves.filter((move) => move.length > 2 && zoneOf(move[1]));
  return new Set(longer.flatMap((move) => interchangeable(move, 1)));
}

/** Returns the picks after one more is made, or is taken back. */
export function afterPicking(moves, chosen, pick) {
  const at = chosen.indexOf(pick);
  const wanted = at < 0 ? [...chosen, pick] : chosen.filter((other) => other !== pick);
  if (moves.some((move) => orders(move, wanted).length)) {
    return wanted;
  }
  return at < 0 ? [pick] : chosen.slice(0, at);
}
