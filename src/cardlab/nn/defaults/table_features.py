"""What lies in each zone, and what the hidden cards there can be."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.card_constraints import note_bit
from cardlab.core.features import FeatureRow, Features
from cardlab.core.layout import CODE, FIRST_CODE, HIDDEN_CODE
from cardlab.core.table import Table
from cardlab.nn.defaults import card_relations as relations
from cardlab.nn.defaults.card_relations import RELATIONS, SHAPES
from cardlab.nn.defaults.place_features import MOST_PLACES, PlaceFeatures
from cardlab.nn.defaults.zone_counts import ZoneCounts

_SIZES: Final = 14
_COUNTS: Final = 14
_SUMS: Final = 10
_PROSPECTS: Final = 9


@final
class TableFeatures:
    def __init__(self, owner: Features, counts: ZoneCounts, places: PlaceFeatures) -> None:
        layout, traits = counts.layout, counts.traits
        self._counts: Final = counts
        self._places: Final = places
        zones, hands = layout.zones + 1, len(counts.hands)
        self._first: Final = vec[i64]([0] * zones)
        self._trait_counts: Final = vec[i64]([0] * zones)
        self._noted: Final = vec[i64]([0] * zones)
        self._by_place: Final = vec[i64]([-1] * zones)
        self._top: Final = vec[i64]([-1] * zones)
        self._held: Final = vec[i64]([0] * zones)
        self.lacks: Final = vec[float]([0.0] * (zones * traits.suits))
        """For each zone and suit, the share of the zone's hidden cards that cannot be of it."""
        self._suit_sizes: Final = vec[i64]([0] * traits.suits)
        for card in range(traits.kinds):
            self._suit_sizes[traits.suit[card]] += 1
        self._tally: Final = vec[i64]([0] * traits.suits)

        self._trait_counts[layout.zones] = owner.declare(
            "default unseen traits", _COUNTS * traits.traits
        )
        for zone in range(layout.zones):
            name, ordered = layout.names[zone], layout.ordered[zone] and zone > 0
            size = _SIZES + traits.kinds + _SUMS * traits.measures
            self._first[zone] = owner.declare(f"default cards in {name}", size)
            if zone and counts.is_related(zone):
                size = _COUNTS * traits.traits
                self._trait_counts[zone] = owner.declare(f"default traits in {name}", size)
            if not counts.public[zone]:
                size = traits.suits + traits.kinds
                self._noted[zone] = owner.declare(f"default notes about {name}", size)
            if ordered and (counts.owner[zone] < 0 or not counts.public[zone]):
                size = MOST_PLACES * places.size
                self._by_place[zone] = owner.declare(f"default places of {name}", size)
            if ordered and counts.public[zone]:
                size = traits.kinds + hands * (RELATIONS + SHAPES)
                self._top[zone] = owner.declare(f"default top of {name}", size)
            if zone in counts.hands:
                size = SHAPES * traits.ranks + _PROSPECTS * traits.suits
                self._held[zone] = owner.declare(f"default shapes in {name}", size)

    def describe(self, table: Table, row: FeatureRow) -> None:
        counts = self._counts
        self._add_trait_counts(counts.elsewhere, row)
        for zone in range(counts.layout.zones):
            real = counts.on_table(zone)
            hidden = self._add_cards(table, zone, real, row) if table.counts[real] else 0
            if not counts.public[zone]:
                self._add_notes(table, zone, real, hidden, row)

    def _add_cards(self, table: Table, zone: i64, real: i64, row: FeatureRow) -> i64:
        """Return how many of the zone's cards are hidden."""
        counts, first, cells = self._counts, self._first[zone], table.cells
        start, size = counts.layout.start[real], table.sizes[real]
        row.spread(first, _SIZES, 2.0 * math.sqrt(float(table.counts[real])) - 2.0)
        hidden: i64 = 0
        for place in range(start, start + size):
            card = (cells[place] & CODE) - FIRST_CODE
            if card >= 0:
                row.add(first + _SIZES + card)
            elif cells[place]:
                hidden += 1
        if hidden < table.counts[real]:
            self._add_sums(table, start, size, first + _SIZES + counts.traits.kinds, row)
            if zone and counts.is_related(zone):
                self._add_trait_counts(zone, row)
            if counts.owner[zone] == 0 and not counts.public[zone]:
                self._add_shapes(table, zone, start, size, row)
        by_place = self._by_place[zone]
        if by_place >= 0 and (size <= MOST_PLACES or counts.owner[zone] >= 0):
            for index in range(min(size, MOST_PLACES)):
                self._places.describe(table, start + index, by_place, row)
                by_place += self._places.size
        if self._top[zone] >= 0:
            self._add_top(table.card(table.top(real)), zone, row)
        return hidden

    def _add_sums(self, table: Table, start: i64, size: i64, first: i64, row: FeatureRow) -> None:
        traits = self._counts.traits
        for measure in range(traits.measures):
            total = 0.0
            for place in range(start, start + size):
                card = table.card(place)
                if card >= 0:
                    total += traits.measure[measure * traits.kinds + card]
            position = 2.0 + math.copysign(2.0 * math.sqrt(abs(total)), total)
            row.spread(first + _SUMS * measure, _SUMS, position)

    def _add_trait_counts(self, zone: i64, row: FeatureRow) -> None:
        counts, first = self._counts, self._trait_counts[zone]
        traits = counts.traits.traits
        for trait in range(traits):
            count = counts.of_trait[zone * traits + trait]
            if count or (trait < counts.traits.suits and counts.owner[zone] == 0):
                row.add(first + _COUNTS * trait + min(count, _COUNTS - 1))

    def _add_shapes(self, table: Table, zone: i64, start: i64, size: i64, row: FeatureRow) -> None:
        """For each card in hand: its sets and runs, and the cards elsewhere that it would beat."""
        counts, first = self._counts, self._held[zone]
        traits = counts.traits
        for place in range(start, start + size):
            card = table.card(place)
            if card >= 0:
                row.add(first + SHAPES * traits.rank[card] + relations.shape(counts, card, zone))
                above = min(relations.higher(counts, card, counts.elsewhere), 2)
                below = min(relations.lower(counts, card, counts.elsewhere), 2)
                of_suit = first + SHAPES * traits.ranks + _PROSPECTS * traits.suit[card]
                if above + below < 4:
                    row.add(of_suit + 3 * above + below)

    def _add_top(self, card: i64, zone: i64, row: FeatureRow) -> None:
        counts, first = self._counts, self._top[zone]
        if card < 0:
            return
        row.add(first + card)
        first += counts.traits.kinds
        if counts.owner[zone] < 0:
            for hand in counts.hands:
                if counts.visible[hand]:
                    relations.add_relations(counts, card, hand, first, row)
                    row.add(first + RELATIONS + relations.shape(counts, card, hand))
                first += RELATIONS + SHAPES

    def _add_notes(self, table: Table, zone: i64, real: i64, hidden: i64, row: FeatureRow) -> None:
        """Add the suits and the cards that the hidden cards cannot be, or must be among."""
        layout, suits = self._counts.layout, self._counts.traits.suits
        for suit in range(suits):
            self.lacks[zone * suits + suit] = 0.0
        if hidden == 0 or layout.clued[zone] or not table.notes:
            return
        cells, start = table.cells, layout.start[real]
        noted: i64 = 0
        for place in range(start, start + table.sizes[real]):
            noted |= cells[place]
        for number in range(len(table.notes)):
            bit = note_bit(number)
            if noted & bit == 0:
                continue
            covered: i64 = 0
            for place in range(start, start + table.sizes[real]):
                if cells[place] & bit and cells[place] & CODE == HIDDEN_CODE:
                    covered += 1
            note, share = table.notes[number], float(covered) / float(hidden)
            if covered:
                self._add_note(table, zone, note.cards, -share if note.barred else share, row)

    def _add_note(
        self, table: Table, zone: i64, cards: bytes, share: float, row: FeatureRow
    ) -> None:
        traits, first, tally = self._counts.traits, self._noted[zone], self._tally
        for suit in range(traits.suits):
            tally[suit] = self._suit_sizes[suit]
        for index in range(len(cards) if share < 0.0 else 0):
            tally[traits.suit[cards[index]]] -= 1
        for suit in range(traits.suits):
            if tally[suit] == 0:
                row.add(first + suit, -share)
                self.lacks[zone * traits.suits + suit] = -share
        for index in range(len(cards)):
            card: i64 = cards[index]
            if tally[traits.suit[card]] and table.unseen_copies[card]:
                row.add(first + traits.suits + card, share)
