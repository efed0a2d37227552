"""One place of an ordered zone: its card or, if that is hidden, what the card can be."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.features import FeatureRow
from cardlab.core.layout import CLUE, CLUE_SHIFT, HIDDEN
from cardlab.core.table import Table
from cardlab.nn.defaults import card_relations as relations
from cardlab.nn.defaults.card_relations import LAST_COPY, STANDINGS
from cardlab.nn.defaults.card_traits import CardTraits
from cardlab.nn.defaults.zone_counts import ZoneCounts

MOST_PLACES: Final = 8

_HIDDEN: Final = 0
_SEEN_BY_OTHERS: Final = 1
_CLUE_STATE: Final = 2  # whether the clues tell its suit, its rank, both or neither
_FLAGS: Final = 6


@final
class CluedCards:
    """The cards that some clues allow, with their suit and their rank if those are settled."""

    def __init__(self, cards: list[int], traits: CardTraits) -> None:
        self.cards: Final = vec[i64](cards)
        suits, ranks = {traits.suit[card] for card in cards}, {traits.rank[card] for card in cards}
        self.suit: Final[i64] = min(suits) if len(suits) == 1 else -1
        self.rank: Final[i64] = min(ranks) if len(ranks) == 1 else -1
        self.state: Final[i64] = (1 if self.suit >= 0 else 0) + (2 if self.rank >= 0 else 0)


@final
class PlaceFeatures:
    """A place takes `size` features, wherever they are put."""

    def __init__(self, counts: ZoneCounts) -> None:
        traits = counts.traits
        self._counts: Final = counts
        self.standings: Final[i64] = STANDINGS * len(counts.shared)
        self._rank: Final[i64] = _FLAGS + traits.suits
        self._standing: Final[i64] = self._rank + traits.ranks
        self._chance: Final[i64] = self._standing + self.standings
        self._certain: Final[i64] = self._chance + self.standings
        self.size: Final[i64] = self._certain + self.standings
        self._unclued: Final = CluedCards(list(range(traits.kinds)), traits)
        self._by_set: Final[dict[frozenset[int], CluedCards]] = {}
        self._tally: Final = vec[i64]([0] * STANDINGS)

    def describe(self, table: Table, place: i64, first: i64, row: FeatureRow) -> None:
        counts, card = self._counts, table.card(place)
        zone = counts.layout.zone_of[place]
        if card >= 0:
            row.add(first + _FLAGS + counts.traits.suit[card])
            row.add(first + self._rank + counts.traits.rank[card])
            if counts.owner[zone] >= 0:
                relations.add_standings(counts, card, first + self._standing, 1.0, row)
        elif card == HIDDEN:
            row.add(first + _HIDDEN)
        else:
            return
        if not counts.layout.clued[zone]:
            if not counts.public[zone] and table.seen_by(place) & ~(1 << counts.seat):
                row.add(first + _SEEN_BY_OTHERS)
            return
        clued = self.clued(table, place)
        row.add(first + _CLUE_STATE + clued.state)
        if card == HIDDEN:
            if clued.suit >= 0:
                row.add(first + _FLAGS + clued.suit)
            if clued.rank >= 0:
                row.add(first + self._rank + clued.rank)
            self._add_chances(clued, table.unseen_copies, first, row)
        elif clued.state:  # what its holder can tell
            self._add_chances(clued, counts.layout.copies, first, row)

    def clued(self, table: Table, place: i64) -> CluedCards:
        number = (table.cells[place] & CLUE) >> CLUE_SHIFT
        if number == 0:
            return self._unclued
        cards = table.allowed[number - 1]
        found = self._by_set.get(cards)
        if found is None:
            if len(self._by_set) > 20_000:
                self._by_set.clear()
            found = self._by_set[cards] = CluedCards(sorted(cards), self._counts.traits)
        return found

    def _add_chances(
        self, clued: CluedCards, copies: vec[i64], first: i64, row: FeatureRow
    ) -> None:
        """Add the chance of each standing in each shared zone."""
        counts, tally = self._counts, self._tally
        for zone in counts.shared:
            total: i64 = 0
            for card in clued.cards:
                if weight := copies[card]:
                    total += weight
                    tally[relations.standing(counts, card, zone)] += weight
                    if relations.is_last_copy(counts, card, zone):
                        tally[LAST_COPY] += weight
            for standing in range(STANDINGS):
                if tally[standing]:
                    row.add(first + self._chance + standing, float(tally[standing]) / float(total))
                    if tally[standing] == total:
                        row.add(first + self._certain + standing)
                    tally[standing] = 0
            first += STANDINGS
