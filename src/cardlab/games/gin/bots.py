"""A rule-based Gin Rummy player."""

from typing import Any

from cardlab import Bot, Option, View
from cardlab.games.gin.melds import DECK, MELDS, deadwood
from cardlab.games.gin.rules import Discard, Knock, Take

# For each card, the pairs of cards with which it makes a meld.
PAIRS_FOR = [
    [
        tuple(other for other in meld if other != card)
        for meld in MELDS
        if len(meld) == 3 and card in meld
    ]
    for card in range(len(DECK))
]


class Melder(Bot):
    """Throws its costliest deadwood, unless that may yet meld or may help its opponent."""

    PARAMETERS = (
        Option("knock_at", 10, 0, 10, "the most deadwood with which it knocks"),
        Option("take_gain", 9, 1, 20, "the deadwood that an upcard must save, if it makes no meld"),
        Option("hope", 2.5, 0, 8, "the points that it risks for each card that would make a meld"),
        Option("caution", 1.0, 0, 8, "the points that it pays not to help a meld of the opponent"),
    )

    def act(self, view: View) -> Any:
        legal: list[Any] = view.legal_actions()
        hand = frozenset(view.cards("hand"))
        if len(hand) == 10:
            wanted = Take() in legal and (view.phase == "last offer" or self.wants(view, hand))
            return Take() if wanted else next(move for move in legal if move != Take())
        if knocking := [move for move in legal if isinstance(move, Knock)]:
            best: Any = min(knocking, key=lambda knock: deadwood(hand - {knock.card}))
            last_chance = view.phase == "knock" or len(view.cards("stock")) <= 2
            if last_chance or deadwood(hand - {best.card}) <= self.params["knock_at"]:
                return best
        return Discard(self.worst(view, hand))

    def wants(self, view: View, hand: frozenset[int]) -> bool:
        """Return whether the upcard melds, lets it knock, or replaces a much higher card."""
        upcard = view.cards("discards")[-1]
        loose = DECK.best_melds(hand | {upcard}, DECK.points)[1]
        spare = max(hand.intersection(loose) or hand, key=lambda card: (DECK.points[card], card))
        left = deadwood(hand - {spare} | {upcard})
        ends = left <= min(view.limit, self.params["knock_at"])
        needed: int = 1 if ends or upcard not in loose else self.params["take_gain"]
        return deadwood(hand) - left >= needed

    def worst(self, view: View, hand: frozenset[int]) -> int:
        """Return the card that it would most like to be rid of."""
        loose = set(DECK.best_melds(hand, DECK.points)[1]) - {view.taken}
        if not loose:
            return min(sorted(hand - {view.taken}), key=lambda card: deadwood(hand - {card}))
        unseen = {card for card in DECK.all if view.unseen(card)}
        theirs = set(view.cards("hand", 1 - view.seat))

        def burden(card: int) -> float:
            pairs = [(a, b) for pair in PAIRS_FOR[card] for a, b in (pair, pair[::-1])]
            outs = {b for a, b in pairs if a in loose and b in unseen}
            helps = sum(a in theirs and (b in theirs or b in unseen) for a, b in pairs)
            return float(
                DECK.points[card] - self.params["hope"] * len(outs) - self.params["caution"] * helps
            )

        return max(sorted(loose, reverse=True), key=burden)
