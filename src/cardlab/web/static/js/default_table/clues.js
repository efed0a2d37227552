// What a card's holder has been told of it. The marks stay on the card as it moves.
import { pip } from "../cards.js";
import { h } from "../dom.js";

const MOST_LISTED = 6;

export function clueWords({ suits, ranks, cards }) {
  const lists = [suits?.map(([suit]) => suit), ranks, cards && [`one of ${cards} cards`]];
  const said = lists.filter(Boolean).map((list) => list.join(" or "));
  return `known to be ${said.join(", and ")}`;
}

/** A suit or a rank that is certain is drawn large. Otherwise those that remain are listed. */
export function clueMarks(clue, faceDown) {
  const { suits = [], ranks = [], cards } = clue;
  const sure = { suit: suits.length === 1 && suits[0][1], rank: ranks.length === 1 && ranks[0] };
  const listed = (list) => list.length > 1 && list.length <= MOST_LISTED;
  const marks = [
    h(`span.sure.${sure.suit || ""}`, null, sure.rank, sure.suit && pip(sure.suit)),
    listed(suits) &&
      h(
        "span.maybe",
        null,
        suits.map(([, colour]) => h(`span.mark.${colour}`, null, pip(colour))),
      ),
    listed(ranks) && h("span.maybe", null, ranks.join("\u200a")),
    cards && h("span.maybe", null, `1 of ${cards}`),
  ];
  return h(`span.clue.${faceDown ? "within" : "below"}`, { title: clueWords(clue) }, marks);
}
