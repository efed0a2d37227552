"""Cards beside the suits that matter just now, such as trumps and the suit that was led."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.core.events import Log
from cardlab.core.features import FeatureRow, Features
from cardlab.core.rng import fold
from cardlab.core.table import Table
from cardlab.nn.defaults.hashed_group import HashedGroup
from cardlab.nn.defaults.place_features import MOST_PLACES
from cardlab.nn.defaults.zone_counts import ZoneCounts

_BUCKETS: Final = 512


@final
class SuitFeatures:
    """A suit matters if an attribute holds it, or if it lies at the bottom of a small pile."""

    def __init__(self, owner: Features, counts: ZoneCounts) -> None:
        self._counts: Final = counts
        self._group: Final = HashedGroup(owner.declare("default cards by suit", _BUCKETS), _BUCKETS)
        self._suits: Final = Log()  # a key, and then a suit
        self._of_attributes: i64 = 0

    def describe(self, table: Table, of_attributes: Log, row: FeatureRow) -> None:
        counts, suits = self._counts, self._suits
        layout = counts.layout
        suits.copy_from(of_attributes)
        self._of_attributes = suits.size
        for zone in counts.shared:
            bottom = table.card(layout.start[zone])
            if layout.ordered[zone] and bottom >= 0 and table.sizes[zone] <= MOST_PLACES:
                self._add_pile(table, zone, row)
                if not self._has(counts.traits.suit[bottom]):
                    suits.add(zone)
                    suits.add(counts.traits.suit[bottom])
        for at in range(0, suits.size, 2):
            key, suit = suits.items[at], suits.items[at + 1]
            self.add_held(table, self._group, key, suit, row)
            left = counts.of_trait[counts.elsewhere * counts.traits.traits + suit]
            self._group.add(fold(key, 1), left, row)

    def add_held(
        self, table: Table, group: HashedGroup, key: i64, suit: i64, row: FeatureRow
    ) -> None:
        """Describe the viewer's hand beside one suit."""
        counts = self._counts
        traits = counts.traits
        for hand in counts.hands:
            if counts.visible[hand] == 0:
                continue
            real, own = counts.on_table(hand), fold(key, 2 + hand)
            start, few = counts.layout.start[real], table.sizes[real] <= MOST_PLACES
            group.add(own, 300 + counts.of_trait[hand * traits.traits + suit], row)
            for place in range(start, start + table.sizes[real]):
                card = table.card(place)
                if card >= 0 and (few or traits.suit[card] == suit):
                    group.add(own, self._beside(card, suit), row)

    def add_card(self, group: HashedGroup, card: i64, row: FeatureRow) -> None:
        """Describe one card beside each of the suits."""
        suits = self._suits
        for at in range(0, suits.size, 2):
            key, suit = suits.items[at], suits.items[at + 1]
            group.add(key, self._beside(card, suit), row)
            if self._counts.traits.suit[card] == suit:
                group.add(key, 300, row)

    def _add_pile(self, table: Table, zone: i64, row: FeatureRow) -> None:
        """A place counts from the top, since in a trick that says whose the card is."""
        start, suits = self._counts.layout.start[zone], self._suits
        top = start + table.sizes[zone] - 1
        for at in range(0, self._of_attributes, 2):
            for place in range(start, top + 1):
                card = table.card(place)
                if card >= 0:
                    key = fold(fold(suits.items[at], 100 + zone), top - place)
                    self._group.add(key, self._beside(card, suits.items[at + 1]), row)

    def _beside(self, card: i64, suit: i64) -> i64:
        """Return a number for the card's rank and for how its suit pairs with another.

        Where there are four suits, two that are of one colour always pair in the same way.
        """
        traits = self._counts.traits
        return 512 * (traits.suit[card] ^ suit) + traits.rank[card]

    def _has(self, suit: i64) -> bool:
        at: i64 = 1
        while at < self._suits.size and self._suits.items[at] != suit:
            at += 2
        return at < self._suits.size
