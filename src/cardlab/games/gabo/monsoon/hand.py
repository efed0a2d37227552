"""What a hand is worth to Monsoon, in points, be it its own or a rival's."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.games.gabo.constants import MOST_HELD
from cardlab.games.gabo.monsoon.cards import RANKS, UNSEEN, BelievedCard
from cardlab.games.gabo.monsoon.totals import TotalDistribution
from cardlab.games.gabo.monsoon.weights import HandWeights, Weights
from cardlab.games.gabo.rules import FAILED_CALL_PENALTY, WINNER_SCORE, GaboSettings

_FOILED_CALL: Final = float(FAILED_CALL_PENALTY - WINNER_SCORE)
_LOW_POINTS: Final = 2.0
_USUAL_OUTS: Final = 0.06  # the chance of drawing a given rank, with one or two of it seen


@final
class Hand:
    """A hand's worth to its holder is its prospect of winning the round, less its cards' burdens.

    The prospect depends on `reach`: the total, plus a margin for each card that the holder has not
    seen. Both are running sums, so trying a change takes constant time.
    """

    def __init__(
        self, seat: i64, weights: Weights, settings: GaboSettings, deck: BelievedCard
    ) -> None:
        self.seat: Final = seat
        self.weights: Final = weights
        self.deck: Final = deck
        self.threshold: Final = settings.call_threshold
        self.empty_wins: Final = settings.empty_hand_wins
        self.cards: Final = [BelievedCard(deck.pack) for _ in range(MOST_HELD)]
        self.count: i64 = 0
        self.points = 0.0
        self.reach = 0.0
        self.burden = 0.0
        self.worth = 0.0
        self.ranks: Final = vec[i64]([0] * RANKS)  # how many of each Monsoon knows to be here

        # The setting, which `Position` fills in.
        self.is_own = True
        self.tastes: HandWeights = weights.own
        self.stake = 1.0  # what a point of its worth is to Monsoon: negative for a rival's
        self.watchers: i64 = 0  # the seats whose knowledge of a card counts against the holder
        self.to_beat = 0.0  # for Monsoon's own hand: the lowest expected total of a rival
        self.caller_totals: TotalDistribution | None = None  # once a seat has called

    def evaluate(self) -> None:
        ranks = self.ranks
        for rank in range(len(ranks)):
            ranks[rank] = 0
        self.burden = 0.0
        for index in range(self.count):
            card = self.cards[index]
            self.burden += self._burden_of(card)
            if card.rank != UNSEEN:
                ranks[card.rank] += 1
        self.worth = self._worth(self.count, self.reach, self.burden)

    def reach_of(self, card: BelievedCard) -> float:
        if card.is_seen_by(self.seat) or self.caller_totals is not None:
            return card.points
        return card.points + self.weights.blind_margin

    def closeness(self, reach: float, fade: float) -> float:
        """Return 1 for a hand that is low enough to call, and less the further it is from that."""
        over = reach - float(self.threshold)
        return 1.0 / (1.0 + fade * over) if over > 0.0 else 1.0

    def highest_card(self) -> i64:
        """Return the index of the card with the most expected points. The hand is not empty."""
        best: i64 = 0
        for index in range(1, self.count):
            if self.cards[index].points > self.cards[best].points:
                best = index
        return best

    # Each of these returns what Monsoon gains by a change.

    def gain_without(self, card: BelievedCard) -> float:
        burden = self.burden - self._burden_of(card)
        worth = self._worth(self.count - 1, self.reach - self.reach_of(card), burden)
        return self.stake * (worth - self.worth)

    def gain_with(self, card: BelievedCard) -> float:
        burden = self.burden + self._burden_of(card)
        worth = self._worth(self.count + 1, self.reach + self.reach_of(card), burden)
        return self.stake * (worth - self.worth)

    def gain_replacing(self, old: BelievedCard, new: BelievedCard) -> float:
        reach = self.reach - self.reach_of(old) + self.reach_of(new)
        burden = self.burden - self._burden_of(old) + self._burden_of(new)
        return self.stake * (self._worth(self.count, reach, burden) - self.worth)

    def gain_holding(self, other: Hand) -> float:
        burden = 0.0
        reach = 0.0
        for index in range(other.count):
            burden += self._burden_of(other.cards[index])
            reach += self.reach_of(other.cards[index])
        to_beat = self.to_beat
        self.to_beat = self.points
        worth = self._worth(other.count, reach, burden)
        self.to_beat = to_beat
        return self.stake * (worth - self.worth)

    def replace(self, index: i64, new: BelievedCard) -> float:
        """Make the change as well. The caller must undo it, by replacing with the old card."""
        old, before = self.cards[index], self.worth
        self.cards[index] = new
        self.burden += self._burden_of(new) - self._burden_of(old)
        self.reach += self.reach_of(new) - self.reach_of(old)
        self.worth = self._worth(self.count, self.reach, self.burden)
        if old.rank != UNSEEN:
            self.ranks[old.rank] -= 1
        if new.rank != UNSEEN:
            self.ranks[new.rank] += 1
        return self.stake * (self.worth - before)

    def _burden_of(self, card: BelievedCard) -> float:
        if self.caller_totals is not None:
            return card.points
        tastes = self.tastes
        burden = card.points + tastes.card_cost - tastes.high_discount * card.excess
        burden += tastes.low_cost * min(card.points, _LOW_POINTS)
        known = card.is_seen_by(self.seat)
        if known:
            outs = _USUAL_OUTS if card.rank == UNSEEN else self.deck.chance_of_rank(card.rank)
            burden -= tastes.match_hope * outs * burden
        else:
            burden += tastes.blind_cost
        if card.seen_by & self.watchers:
            burden += tastes.exposed_cost if known else tastes.exposed_blind
            burden += tastes.exposed_low * (self.weights.high_from - card.points + card.excess)
        return burden

    def _worth(self, count: i64, reach: float, burden: float) -> float:
        totals, weights = self.caller_totals, self.weights
        if count == 0 and self.empty_wins:
            return self.tastes.empty_prize if totals is None else _FOILED_CALL
        if not self.is_own:
            return -burden
        if totals is not None:
            return self._worth_of_beating_caller(reach, totals) - burden
        lead = self.to_beat - min(reach, float(self.threshold)) - weights.lead_needed
        ahead = min(max(0.5 + weights.lead_slope * lead, 0.0), 1.0)
        # A call ends the round, and with it the trouble that the cards would have been.
        prize = weights.call_prize + weights.call_relief * burden
        return self.closeness(reach, weights.call_fade) * ahead * prize - burden

    def _worth_of_beating_caller(self, total: float, caller: TotalDistribution) -> float:
        """Return what it is worth that a caller within the threshold may be no lower than this."""
        sound = caller.at_most(self.threshold)
        if sound <= 0.0:
            return 0.0
        return _FOILED_CALL * (1.0 - caller.at_most(i64(math.floor(total - 0.5))) / sound)
