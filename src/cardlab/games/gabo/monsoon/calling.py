"""Whether to call, from the distributions of the totals after everyone's last turn."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.games.gabo.monsoon.cards import UNSEEN, BelievedCard
from cardlab.games.gabo.monsoon.hand import Hand
from cardlab.games.gabo.monsoon.position import Position
from cardlab.games.gabo.monsoon.totals import TotalDistribution

_CERTAIN: Final = 1.0 - 1e-9  # as near as a sum of chances comes
_LEAST_NEEDED: Final = 0.3
_USUAL_TOTAL: Final = 6.0
_HOPELESS_TOTAL: Final = 20.0


@final
class Calling:
    """Sets the chance that a call succeeds against the chance that the position needs."""

    def __init__(self, position: Position) -> None:
        self.position: Final = position
        self._totals: Final = [TotalDistribution(position.pack) for _ in range(position.seats)]
        self._improved: Final = BelievedCard(position.pack)

    def success(self, top: i64) -> float:
        """Return the chance that a call succeeds. `top` is the top discard's face, or `UNSEEN`."""
        position, own = self.position, self.position.own
        mine = self._totals[0]
        mine.add_up(own.cards, own.count, position.threshold)
        if mine.size == 0:
            return 0.0
        highest = mine.lowest + mine.size - 1
        for steps in range(1, position.seats):
            offered = top if steps == 1 else UNSEEN
            self._after_last_turn(self._totals[steps], position.rival(steps), offered, highest)
        success = 0.0
        for total in range(mine.lowest, highest + 1):
            chance = mine.exactly(total)
            for steps in range(1, position.seats):
                chance *= 1.0 - self._totals[steps].at_most(total)
            success += chance
        return success

    def needed(self) -> float:
        """Return the least chance of success at which a call is better than playing on."""
        position, own, weights = self.position, self.position.own, self.position.weights
        if position.seats == 1:
            return _CERTAIN
        leader = position.rival(1)
        for steps in range(2, position.seats):
            if position.rival(steps).reach < leader.reach:
                leader = position.rival(steps)
        risk = weights.call_risk + weights.risk_when_chased * leader.closeness(leader.reach, 1.0)
        risk += weights.risk_per_card * float(own.count - leader.count)
        risk += weights.risk_per_point * (min(leader.points, _HOPELESS_TOTAL) - _USUAL_TOTAL)
        height = own.points / float(max(position.threshold, 1))
        risk += weights.risk_at_threshold * min(max(height, 0.0), 1.0)
        for index in range(own.count):
            if own.cards[index].face == UNSEEN:
                risk += weights.risk_per_blind
        return min(max(1.0 - risk, _LEAST_NEEDED), _CERTAIN)

    def _after_last_turn(
        self, totals: TotalDistribution, rival: Hand, offered: i64, limit: i64
    ) -> None:
        if rival.count == 0:
            totals.add_up(rival.cards, 0, limit)
            return
        index = rival.highest_card()
        highest_card = rival.cards[index]
        self._improve(highest_card, offered)
        rival.cards[index] = self._improved
        totals.add_up(rival.cards, rival.count, limit)
        rival.cards[index] = highest_card

    def _improve(self, card: BelievedCard, offered: i64) -> None:
        """Make `_improved` the cheapest of `card`, a draw and the face `offered`."""
        position, chances = self.position, self._improved.chances
        effort = position.weights.last_draw
        card_dearer = 1.0
        draw_dearer = 1.0
        all_dearer = 1.0
        for face in position.pack.cheapest_first:
            if face == card.face or face == offered:
                card_dearer = 0.0
            elif card.face == UNSEEN:
                card_dearer -= card.chances[face]
            draw_dearer -= effort * position.deck.chances[face]
            still = max(card_dearer, 0.0) * max(draw_dearer, 0.0)
            chances[face] = all_dearer - still
            all_dearer = still
        self._improved.hide()
