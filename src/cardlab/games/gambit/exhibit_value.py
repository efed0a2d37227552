"""One Exhibit as Normal sees it: what it is worth, and what each card would add.

Worths are whole numbers, `POINT` to a point, so that equal boards tie exactly. A score is a worth
times a share, and so has `POINT * POINT` to a point.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.games.gambit import actions as a
from cardlab.games.gambit import constants as c
from cardlab.games.gambit.rules import GambitState
from cardlab.games.gambit.scored_actions import NO_ACTION, SCORE_STEP, scored_action
from cardlab.games.gambit.sets import Sets, points_of, strength_of

POINT: Final = 256


@final
class ExhibitValue:
    """An Exhibit's *promise* is the most that one card in hand would add to its worth.

    `read` does all the work that depends on the hand alone. A new card, drafted or drawn, then
    costs one look-up, and one more for each card in hand.
    """

    def __init__(self, sets: Sets, exhibit: i64, stake: i64) -> None:
        self._sets: Final = sets
        self._stake: Final = stake
        self.exhibit: Final = exhibit
        self.zone: i64 = 0
        self.room: i64 = 0
        self.worth: i64 = 0
        self.promise: i64 = 0
        self._rival: i64 = 0
        self._row: i64 = 0
        self._held: i64 = 0
        self._share: i64 = 0
        self._favourite: i64 = 0  # the card in hand that makes the promise
        self._second_promise: i64 = 0

        # For each card in hand, were it played here: the row, the greatest worth with one more
        # from the hand, and the part of its score that no new card can change.
        self._rows: Final = vec[i64]([0] * c.MOST_IN_HAND)
        self._reaches: Final = vec[i64]([0] * c.MOST_IN_HAND)
        self._stems: Final = vec[i64]([0] * c.MOST_IN_HAND)

        # With the new card in hand: its gain, the promise, and what the favourite adds to that.
        self._new_gain: i64 = 0
        self._offered_promise: i64 = 0
        self._favourite_adds: i64 = 0

        self.scored: Final = vec[i64]([0] * (c.MOST_IN_HAND + 1))  # the hand's, then the new card's

    def value(self, info: i64) -> i64:
        """Return the worth of an Exhibit here: its points, and its stake in the battle."""
        lead = strength_of(info) - self._rival
        # Shifts take the lead's sign, where a branch would often be mispredicted.
        return points_of(info) * POINT + (-lead >> 63 & self._stake) - (lead >> 63 & self._stake)

    def read(self, state: GambitState, hand: vec[i64], share: i64, joker: i64) -> None:
        """Look at the mover's Exhibit and hand, given a promise's share and a joker's worth."""
        sets, seat = self._sets, state.turn
        self.zone = state.exhibit(seat, self.exhibit)
        self.room = state.room(seat, self.exhibit)
        self._rival = state.rival_strength(seat, self.exhibit)
        if self.room == 0:
            self.worth = self.value(sets.info_at(state.table, self.zone))
            self.promise = self._offered_promise = self._favourite_adds = 0
            return
        self._row = sets.row_at(state.table, self.zone)
        self._held = state.settings.hand
        self._share = share * SCORE_STEP
        self.worth = self.value(sets.info(self._row))
        self._read_hand(hand, share, joker)
        if self.room > 1:
            self._read_pairs(hand)

    def offer(self, new: i64) -> None:
        """Put a new card in the hand, in place of the last one offered."""
        if self.room:
            gain = self._new_gain = self.value(self._sets.plus(self._row, new)) - self.worth
            self._offered_promise = max(self.promise, gain)
            self._favourite_adds = self._offered_promise - max(self._second_promise, gain)

    def plays(self, new: i64, extra: i64, left: ExhibitValue, right: ExhibitValue) -> i64:
        """Fill `scored` for playing each card here, and return the best.

        `new` has been offered to all three Exhibits, and playing it is worth `extra` beyond sets.
        """
        share, scored = self._share, self.scored
        elsewhere = left._offered_promise + right._offered_promise
        reach_with_new = self.worth + self._new_gain
        best = NO_ACTION
        for index in range(self._held):
            reach = self._reaches[index]
            if self.room > 1:
                with_both = self.value(self._sets.plus(self._rows[index], new))
                reach = max(reach, with_both)
                reach_with_new = max(reach_with_new, with_both)
            promises = elsewhere - left._lost_with(index) - right._lost_with(index)
            scored[index] = made = self._stems[index] + (reach + promises) * share
            best = max(best, made)
        promises = reach_with_new - self.worth - self._new_gain + left.promise + right.promise
        made = self._scored_play(new, (self._new_gain + extra) * POINT) + promises * share
        scored[self._held] = made
        return max(best, made)

    def _lost_with(self, index: i64) -> i64:
        """Return the promise that is lost when a card in hand is played elsewhere."""
        return self._favourite_adds & ((index ^ self._favourite) - 1) >> 63

    def _scored_play(self, card: i64, score: i64) -> i64:
        return scored_action(score, self.room, a.completed(a.play(0, 0), card, self.exhibit))

    def _read_hand(self, hand: vec[i64], share: i64, joker: i64) -> None:
        sets = self._sets
        promise: i64 = 0
        second: i64 = 0
        favourite: i64 = 0
        for index in range(self._held):
            card = hand[index]
            worth = self._reaches[index] = self.value(sets.plus(self._row, card))
            gain = worth - self.worth
            second = max(second, min(gain, promise))
            favourite = index if gain > promise else favourite
            promise = max(promise, gain)
            if card == sets.joker:
                gain += joker
            self._stems[index] = self._scored_play(card, gain * POINT - worth * share)
        self.promise, self._second_promise, self._favourite = promise, second, favourite

    def _read_pairs(self, hand: vec[i64]) -> None:
        sets, reaches = self._sets, self._reaches
        for first in range(self._held):
            row = self._rows[first] = sets.grown(self._row, hand[first])
            for second in range(first):
                with_both = self.value(sets.plus(row, hand[second]))
                reaches[first] = max(reaches[first], with_both)
                reaches[second] = max(reaches[second], with_both)
