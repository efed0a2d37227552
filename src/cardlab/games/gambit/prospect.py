"""One Exhibit as Normal sees it: what it is worth, and what each card would add.

Worths are whole numbers, `POINT` to a point, so that equal boards tie exactly.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.games.gambit import pieces as p
from cardlab.games.gambit.rules import GambitState
from cardlab.games.gambit.sets import Sets, points_of, strength_of

POINT: Final = 256


@final
class Prospect:
    """A card's *gain* is what it adds by being played here. Its *promise* is the same while it is
    held, except that a joker has a worth for each.

    `read` does all the work that depends on the hand alone, so that a new card costs one look-up,
    and one more for each card in hand.
    """

    def __init__(self, sets: Sets, exhibit: i64, stake: i64, joker: i64, held_joker: i64) -> None:
        self._sets: Final = sets
        self._stake: Final = stake
        self._joker: Final = joker
        self._held_joker: Final = held_joker
        self.exhibit: Final = exhibit
        self.zone: i64 = 0
        self.room: i64 = 0
        self.worth: i64 = 0  # as it stands, less its jokers
        self.promise: i64 = 0  # the hand's best
        self._rival: i64 = 0
        self._row: i64 = 0

        # For each card in hand, if it is played here: the row, the worth less jokers, and the best
        # promise that is left. And the best promise that is left if it is played elsewhere.
        self._rows: Final = vec[i64]([0] * p.MOST_IN_HAND)
        self._worths: Final = vec[i64]([0] * p.MOST_IN_HAND)
        self._promises_after: Final = vec[i64]([0] * p.MOST_IN_HAND)
        self._promises_without: Final = vec[i64]([0] * p.MOST_IN_HAND)

        # For the new card: the same worth, its promise, and the hand's best after it.
        self._new_worth: i64 = 0
        self._new_promise: i64 = 0
        self.promise_after_new: i64 = 0

    def read(self, state: GambitState, seat: i64, hand: vec[i64], held: i64) -> None:
        """Look at a seat's Exhibit, and at the first `held` cards of `hand`."""
        sets = self._sets
        self.zone = state.exhibit(seat, self.exhibit)
        self.room = state.room(seat, self.exhibit)
        self._rival = state.rival_strength(seat, self.exhibit)
        self.promise = 0
        if self.room == 0:
            self.worth = self.value(sets.info_at(state.table, self.zone))
            return
        row = self._row = sets.row_at(state.table, self.zone)
        self.worth = self.value(sets.info(row))
        second: i64 = 0
        for index in range(held):
            worth = self._worths[index] = self.value(sets.plus(row, hand[index]))
            promise = self._promises_without[index] = worth - self.worth + self.kept(hand[index])
            second = max(second, min(promise, self.promise))
            self.promise = max(self.promise, promise)
        for index in range(held):
            is_best = self._promises_without[index] == self.promise
            self._promises_without[index] = second if is_best else self.promise
            self._promises_after[index] = 0
        if self.room > 1:
            self._read_pairs(hand, held)

    def value(self, info: i64) -> i64:
        """Return the worth of an Exhibit here: its points, and its stake in the battle."""
        lead = strength_of(info) - self._rival
        # Shifts take the lead's sign, where a branch would often be mispredicted.
        return points_of(info) * POINT + (-lead >> 63 & self._stake) - (lead >> 63 & self._stake)

    def placed(self, card: i64) -> i64:
        """Return what a card is worth in an Exhibit apart from sets, which is 0 but for a joker."""
        if card == self._sets.joker:
            return self._joker
        return 0

    def kept(self, card: i64) -> i64:
        """Return what a card in hand promises apart from sets."""
        if card == self._sets.joker:
            return self._held_joker
        return 0

    def offer(self, card: i64) -> None:
        """Take `card` as the new one, drafted or drawn."""
        if self.room:
            self._new_worth = self.value(self._sets.plus(self._row, card))
            self._new_promise = self._new_worth - self.worth + self.kept(card)
            self.promise_after_new = 0

    def new_gain(self, card: i64) -> i64:
        return self._new_worth - self.worth + self.placed(card)

    def gain(self, index: i64, card: i64) -> i64:
        return self._worths[index] - self.worth + self.placed(card)

    def promise_after(self, index: i64) -> i64:
        """Return the best promise of the rest of the hand, once one card is played here."""
        return self._promises_after[index]

    def promise_of_rest(self, index: i64) -> i64:
        """Return the best promise of the rest of the hand, once one card is played elsewhere."""
        if self.room == 0:
            return 0
        return self._promises_without[index]

    def promise_without(self, index: i64) -> i64:
        """Return the best promise here, once the new card has replaced one in hand."""
        if self.room == 0:
            return 0
        return max(self._promises_without[index], self._new_promise)

    def pair(self, index: i64, card: i64, new: i64) -> i64:
        """Return the best promise after a card in hand is played here, and the new one is kept.

        The same look-up serves for the other order, and so raises `promise_after_new`.
        """
        if self.room == 1:
            return 0
        both = self.value(self._sets.plus(self._rows[index], new))
        after_new = both - self._new_worth + self.kept(card)
        self.promise_after_new = max(self.promise_after_new, after_new)
        return max(self._promises_after[index], both - self._worths[index] + self.kept(new))

    def _read_pairs(self, hand: vec[i64], held: i64) -> None:
        sets, after, worths = self._sets, self._promises_after, self._worths
        for first in range(held):
            row = self._rows[first] = sets.grown(self._row, hand[first])
            for second in range(first):
                both = self.value(sets.plus(row, hand[second]))
                after[first] = max(after[first], both - worths[first] + self.kept(hand[second]))
                after[second] = max(after[second], both - worths[second] + self.kept(hand[first]))
