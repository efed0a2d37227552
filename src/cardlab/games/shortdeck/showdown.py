"""The strength of one hand on one board, from tables that fill as boards are met."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from cardlab.games.shortdeck.constants import ONE_SUIT, SUIT_BITS
from cardlab.games.shortdeck.ranking import KEYS, RANK_KEYS, ranking


@final
class HandEvaluator:
    """Suits matter only to a flush, so the rest is looked up by the board's ranks and two more."""

    def __init__(self, omaha: bool, straight_beats_trips: bool) -> None:
        order = ranking(straight_beats_trips)
        masks = range(ONE_SUIT + 1)
        self.categories: Final = order.categories
        self._omaha: Final = omaha
        self._plain: Final = vec[i32](order.plain)
        self._suited: Final = vec[i32](order.suited)
        self._keys: Final = vec[i64](list(RANK_KEYS))
        self._span: Final[i64] = KEYS
        self._sizes: Final = vec[i64]([mask.bit_count() for mask in masks])
        self._lowest: Final = vec[i64]([(mask & -mask).bit_length() - 1 for mask in masks])
        self._key_sums: Final = vec[i64](
            [sum([key for rank, key in enumerate(RANK_KEYS) if mask >> rank & 1]) for mask in masks]
        )
        self._row_of: Final = vec[i32]([-1] * (3 * KEYS))  # by the board's size and key
        self._rows = vec[i32]()
        self._ranks: Final = vec[i64]([0] * 7)

    def strength(self, hole: i64, board: i64) -> i64:
        """Return the strength of the best five cards. The board has three to five."""
        best: i64 = 0
        key: i64 = 0
        size: i64 = 0
        for shift in range(0, 4 * SUIT_BITS, SUIT_BITS):
            suit = board >> shift & ONE_SUIT
            key += self._key_sums[suit]
            size += self._sizes[suit]
            if self._sizes[suit] >= 3:
                best = self._flush(hole >> shift & ONE_SUIT, suit)
        slot = (size - 3) * self._span + key
        if self._row_of[slot] < 0:
            self._row_of[slot] = i32(len(self._rows))
            self._add_row(board)
        row, rows, ranks = i64(self._row_of[slot]), self._rows, self._ranks
        for second in range(1, self._list_ranks(hole)):
            for first in range(second):
                best = max(best, i64(rows[row + ranks[first] * SUIT_BITS + ranks[second]]))
        return best

    def _flush(self, hole: i64, board: i64) -> i64:
        best: i64 = 0
        five = hole | board
        while five:
            if not self._omaha or self._sizes[five & hole] == 2:
                best = max(best, i64(self._suited[five]))
            five = (five - 1) & (hole | board)
        return best

    def _list_ranks(self, cards: i64) -> i64:
        count: i64 = 0
        while cards:
            suit = cards & ONE_SUIT
            while suit:
                self._ranks[count] = self._lowest[suit]
                count += 1
                suit &= suit - 1
            cards >>= SUIT_BITS
        return count

    def _add_row(self, board: i64) -> None:
        """Add the best that each two ranks make on a board, flushes aside."""
        size, ranks = self._list_ranks(board), self._ranks
        by_hole_cards = [vec[i64](), vec[i64](), vec[i64]()]  # keys of five, four and three
        for chosen in range(1 << size):
            used = 5 - self._sizes[chosen]
            if used == 2 or (used < 2 and not self._omaha):
                key: i64 = 0
                for index in range(size):
                    key += self._keys[ranks[index]] * (chosen >> index & 1)
                by_hole_cards[used] = append(by_hole_cards[used], key)
        fives, fours, threes = by_hole_cards
        for first in self._keys:
            for second in self._keys:
                best = max(self._best(fives, 0), self._best(threes, first + second))
                best = max(best, max(self._best(fours, first), self._best(fours, second)))
                self._rows = append(self._rows, best)

    def _best(self, keys: vec[i64], added: i64) -> i32:
        best: i32 = 0
        for key in keys:
            best = max(best, self._plain[key + added])
        return best


_EVALUATORS: Final[dict[tuple[bool, bool], HandEvaluator]] = {}


def evaluator(omaha: bool, straight_beats_trips: bool) -> HandEvaluator:
    """Return this process's evaluator, with all the rows that earlier games have filled."""
    if (omaha, straight_beats_trips) not in _EVALUATORS:
        _EVALUATORS[omaha, straight_beats_trips] = HandEvaluator(omaha, straight_beats_trips)
    return _EVALUATORS[omaha, straight_beats_trips]
