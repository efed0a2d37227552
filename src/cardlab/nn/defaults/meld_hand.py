"""A hand as a bit for each rank of each suit, which is quick to meld again after each change."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.nn.defaults.card_traits import CardTraits


@final
class MeldHand:
    """A card costs the size of its first number, as a share of the largest, or else 1.

    Equal cards count once.
    """

    def __init__(self, traits: CardTraits) -> None:
        self._traits: Final = traits
        self.ranks: Final = vec[i64]([0] * traits.suits)
        self._costs: Final = vec[float]([0.0] * (traits.suits * traits.ranks))
        for card in range(traits.kinds):
            self._costs[traits.suit[card] * traits.ranks + traits.rank[card]] = self.cost(card)

    def cost(self, card: i64) -> float:
        return abs(self._traits.measure[card]) if self._traits.measures else 1.0

    def has(self, card: i64) -> bool:
        return self.ranks[self._traits.suit[card]] >> self._traits.rank[card] & 1 == 1

    def toggle(self, card: i64) -> None:
        self.ranks[self._traits.suit[card]] ^= 1 << self._traits.rank[card]

    def ranks_held_times(self, times: i64) -> i64:
        """Return the ranks that are held in two suits or more, or in three or more."""
        once: i64 = 0
        twice: i64 = 0
        thrice: i64 = 0
        for own in self.ranks:
            thrice |= twice & own
            twice |= once & own
            once |= own
        return twice if times == 2 else thrice

    def leftover(self) -> float:
        """Return the least cost of the cards that are in no set or run of three or more."""
        return self._least(self.ranks_held_times(3))

    def leftover_after_discard(self) -> float:
        least = self.leftover()
        for suit in range(len(self.ranks)):
            own = left = self.ranks[suit]
            while left:
                self.ranks[suit] = own ^ (left & -left)
                least = min(least, self.leftover())
                left &= left - 1
            self.ranks[suit] = own
        return least

    def _least(self, sets: i64) -> float:
        """Try each way to make a set of the lowest of some ranks. The runs then follow."""
        ranks = self.ranks
        if sets == 0:
            return self._outside_runs()
        bit, holders, in_runs = sets & -sets, i64(0), i64(0)
        count: i64 = 0
        for suit in range(len(ranks)):
            if ranks[suit] & bit:
                holders, count = holders | 1 << suit, count + 1
                in_runs |= (1 << suit) if _runs(ranks[suit]) & bit else 0
                ranks[suit] ^= bit
        least = self._least(sets ^ bit)
        for suit in range(len(ranks) if count > 3 else 0):
            if in_runs >> suit & 1:
                ranks[suit] ^= bit
                least = min(least, self._least(sets ^ bit))
                ranks[suit] ^= bit
        for suit in range(len(ranks)):
            if holders >> suit & 1:
                ranks[suit] ^= bit
        return min(least, self._least(sets ^ bit)) if in_runs else least

    def _outside_runs(self) -> float:
        total = 0.0
        for suit in range(len(self.ranks)):
            loose, at = self.ranks[suit] & ~_runs(self.ranks[suit]), suit * self._traits.ranks
            while loose:
                if loose & 1:
                    total += self._costs[at]
                loose, at = loose >> 1, at + 1
        return total


def neighbours(ranks: i64) -> i64:
    """Return the ranks that would make a run of three with two of these."""
    return ranks << 1 & ranks << 2 | ranks >> 1 & ranks >> 2 | ranks << 1 & ranks >> 1


def _runs(ranks: i64) -> i64:
    starts = ranks & ranks >> 1 & ranks >> 2
    return starts | starts << 1 | starts << 2
