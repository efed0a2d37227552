"""A guess that a hidden place holds a certain card, for the network's belief to judge."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.events import NONE
from cardlab.core.features import FeatureRow
from cardlab.nn.defaults import card_relations as relations
from cardlab.nn.defaults.card_relations import STANDINGS
from cardlab.nn.defaults.place_features import MOST_PLACES
from cardlab.nn.defaults.zone_counts import ZoneCounts


@final
class HiddenCardFeatures:
    """Places that nobody can tell apart are one group. The deck is in none: nobody chose it."""

    def __init__(self, counts: ZoneCounts) -> None:
        layout, traits = counts.layout, counts.traits
        self._counts: Final = counts
        self._first_group: Final = vec[i64]([NONE] * layout.zones)
        self._groups_in: Final = vec[i64]([0] * layout.zones)
        groups: i64 = 0
        for zone in range(1, layout.zones):
            if layout.audience[zone] & 1 == 0:
                by_place = layout.ordered[zone] and counts.owner[zone] >= 0
                self._first_group[zone] = groups
                self._groups_in[zone] = MOST_PLACES if by_place else 1
                groups += self._groups_in[zone]
        self.groups: Final = groups
        self._standings: Final[i64] = traits.kinds + traits.suits + traits.ranks
        self._each: Final[i64] = self._standings + STANDINGS * len(counts.shared)
        self.size: Final[i64] = groups * self._each

    def group_of(self, place: i64) -> i64:
        layout = self._counts.layout
        real = layout.zone_of[place]
        zone = self._counts.from_table(real)
        if self._groups_in[zone] == 0:
            return NONE
        return self._first_group[zone] + min(place - layout.start[real], self._groups_in[zone] - 1)

    def describe(self, group: i64, card: i64, value: float, row: FeatureRow) -> None:
        if group == NONE:
            return
        traits, first = self._counts.traits, group * self._each
        row.add(first + card, value)
        row.add(first + traits.kinds + traits.suit[card], value)
        row.add(first + traits.kinds + traits.suits + traits.rank[card], value)
        relations.add_standings(self._counts, card, first + self._standings, value, row)
