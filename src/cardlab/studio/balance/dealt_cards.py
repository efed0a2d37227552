"""What being dealt a card does to the result.

The shuffle is a randomised trial: nobody chooses who gets an unseen card. So the effect is the
slope of a seat's result on its surplus, which is how many copies it got less how many it could
expect. A card that a player picks, or has seen coming, is left out, since winners may just tend to
pick it.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from cardlab.core.game import Game
from cardlab.core.layout import CODE, FIRST_CODE, MARKS
from cardlab.core.state import State
from cardlab.results.tally import Array
from cardlab.stats.jackknife import GroupSums, JackknifeEstimate, ratio
from cardlab.studio.balance.places import SHARED, cells_of, identity, places_of, zone_owners

_LEAST_SPREAD = 1.5  # of a card's surplus, in squares: it was dealt, and missed, more than once


class DealWatcher:
    """Follows one game, and adds up each seat's surplus of each card."""

    def __init__(self, game: Game, state: State) -> None:
        layout = game.layout
        self._state, self._owners = state, zone_owners(game)
        self._pack, self._kinds = list(layout.pack), len(layout.cards)
        self._piles = [
            zone
            for zone, owner in enumerate(self._owners)
            if owner == SHARED and layout.ordered[zone] and not layout.audience[zone]
        ]
        self._round = -1
        self._before: list[list[int]] = []
        self._sums: dict[tuple[int, bool], Array] = {}
        self.after_move()

    def after_move(self) -> None:
        table = self._state.table
        now = [cells_of(table, zone) for zone in self._piles]
        if self._state.round != self._round:
            self._round = self._state.round
            self._add(self._pack, range(len(self._pack)), True)
        else:
            for before, left in zip(self._before, now, strict=True):
                taken = before[len(left) :]
                from_top = taken and before[: len(left)] == left
                if from_top and all(cell and not cell & MARKS for cell in taken):
                    unseen = [(c & CODE) - FIRST_CODE for c in before if c and not c & MARKS]
                    self._add(unseen, [*map(identity, taken)], False)
        self._before = now

    def record(self) -> list[Any]:
        """Return each seat's deals, and its draws: their number, surplus and squared surplus."""
        return [[*key, sums.tolist()] for key, sums in self._sums.items()]

    def _add(self, pool: list[int], taken: Sequence[int], at_start: bool) -> None:
        table, got = self._state.table, defaultdict(list)
        places = places_of(table)
        for zone, place in map(places.__getitem__, taken):
            seat, seen_by = self._owners[zone], int(table.seen_by(place))
            if seat == SHARED and seen_by.bit_count() == 1:
                seat = seen_by.bit_length() - 1
            if seat != SHARED:
                got[seat].append(int(table.card(place)))
        shares = np.bincount(pool, minlength=self._kinds) / len(pool)
        for seat, cards in got.items():
            surplus = np.bincount(cards, minlength=self._kinds) - len(cards) * shares
            sums = self._sums.setdefault((seat, at_start), np.zeros((3, self._kinds)))
            sums[0] += 1
            sums[1] += surplus
            sums[2] += surplus**2


class DealtEffects:
    def __init__(self, sums: GroupSums) -> None:
        self._sums = sums
        self._names: dict[tuple[str, int, bool], None] = {}

    def add(self, observation: int, record: list[Any], results: Sequence[float]) -> None:
        """Take in what a `DealWatcher` recorded, with each seat's result."""
        for seat, at_start, rows in record:
            self._names[name := ("dealt", seat, at_start)] = None
            sums = np.array(rows)
            self._sums.add(observation, name, np.vstack([sums, results[seat] * sums[:2]]))

    def estimates(self, deviation: float, reach: float) -> dict[int, JackknifeEstimate]:
        """Return the effect of each card that is dealt by chance.

        `deviation` is the standard deviation of a seat's result, and `reach` is its range.
        """
        if not self._names:
            return {}
        products: Any = 0
        squares: Any = 0
        # Each seat is compared only with itself, so that its edge is not put down to its cards.
        for name in self._names:
            deals, surplus, square, result, product = self._sums[name].swapaxes(0, 1)
            products += product - surplus * ratio(result, deals)
            squares += square - surplus * ratio(surplus, deals)
        slopes = ratio(products, squares)
        return {
            card: JackknifeEstimate(
                slopes[:, card], unseen=reach / spread, least_error=deviation / math.sqrt(spread)
            )
            for card, spread in enumerate(squares[0].tolist())
            if spread > _LEAST_SPREAD
        }
