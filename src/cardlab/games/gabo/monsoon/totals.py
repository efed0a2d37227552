"""The distribution of a hand's total, taking its hidden cards to be independent."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.games.gabo.constants import MOST_HELD
from cardlab.games.gabo.monsoon.cards import UNSEEN, BelievedCard, Pack


@final
class TotalDistribution:
    """The chance of each total from `lowest` up to a limit. Higher totals are not worked out."""

    def __init__(self, pack: Pack) -> None:
        self.pack: Final = pack
        self.lowest: i64 = 0
        self.size: i64 = 0
        self._at_most: Final = vec[float]([0.0] * (MOST_HELD * (pack.most - pack.least) + 1))

    def add_up(self, cards: list[BelievedCard], count: i64, limit: i64) -> None:
        """Become the distribution for the first `count` of `cards`, as far as `limit`."""
        pack, chances = self.pack, self._at_most
        hidden: i64 = 0
        self.lowest = 0
        for index in range(count):
            face = cards[index].face
            if face == UNSEEN:
                hidden += 1
            self.lowest += pack.least if face == UNSEEN else pack.values[face]
        self.size = max(min(limit - self.lowest, hidden * (pack.most - pack.least)) + 1, 0)
        for above in range(self.size):
            chances[above] = 0.0
        chances[0] = 1.0
        for index in range(count):
            if cards[index].face == UNSEEN:
                self._add_hidden(cards[index])
        for above in range(1, self.size):
            chances[above] += chances[above - 1]

    def at_most(self, total: i64) -> float:
        """Return the chance of `total` or less. Above the limit, that of the limit or less."""
        above = min(total - self.lowest, self.size - 1)
        return self._at_most[above] if above >= 0 else 0.0

    def exactly(self, total: i64) -> float:
        return self.at_most(total) - self.at_most(total - 1)

    def _add_hidden(self, card: BelievedCard) -> None:
        pack, chances = self.pack, self._at_most
        above = self.size - 1
        while above >= 0:  # downwards, so that each chance is read before it is overwritten
            chance = 0.0
            for face in pack.cheapest_first:
                rest = above - (pack.values[face] - pack.least)
                if rest < 0:
                    break
                chance += chances[rest] * card.chances[face]
            chances[above] = chance
            above -= 1
