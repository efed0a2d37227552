"""An action: its parts, and how the cards that it concerns stand to those on the table."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.core.events import NONE
from cardlab.core.features import FeatureRow, Features
from cardlab.core.rng import fold
from cardlab.core.table import Table
from cardlab.nn.defaults import card_relations as relations
from cardlab.nn.defaults.action_parts import ActionParts, PartsReader
from cardlab.nn.defaults.card_relations import RELATIONS, SHAPES
from cardlab.nn.defaults.guess_features import GuessFeatures
from cardlab.nn.defaults.hashed_group import HashedGroup
from cardlab.nn.defaults.place_features import MOST_PLACES, PlaceFeatures
from cardlab.nn.defaults.suit_features import SuitFeatures
from cardlab.nn.defaults.table_features import TableFeatures
from cardlab.nn.defaults.zone_counts import ZoneCounts

_BUCKETS: Final = 1024
_MOST_RELATED: Final = 5  # of one action's cards


@final
class ActionFeatures:
    def __init__(
        self,
        owner: Features,
        counts: ZoneCounts,
        parts: PartsReader,
        places: PlaceFeatures,
        zones: TableFeatures,
        suits: SuitFeatures,
    ) -> None:
        traits, declare = counts.traits, owner.declare_action
        self._counts: Final = counts
        self._parts: Final = parts
        self._places: Final = places
        self._zones: Final = zones
        self._suits: Final = suits
        self._hashed: Final = HashedGroup(declare("default parts", _BUCKETS), _BUCKETS)
        self.guesses: Final = GuessFeatures(counts, self._hashed)
        self._card: Final = declare("default its card", traits.kinds)
        self._rank: Final = declare("default its rank", traits.ranks + 1)
        self._traits: Final = declare("default its traits", traits.traits + traits.measures)
        related = len(counts.own) + len(counts.shared) + 1
        self._relations: Final = declare("default its relations", related * RELATIONS)
        self._shape: Final = declare("default its shape", SHAPES * (traits.ranks + 1))
        self._standings: Final = declare("default its standings", places.standings + 1)
        self._lacking: Final = declare("default zones that lack its suit", counts.layout.zones)
        self._slot: Final = declare("default its place", places.size)
        self._pointed: Final = declare(
            "default cards pointed at", (MOST_PLACES + 4) * places.standings + 1
        )

    def describe(self, table: Table, action: i64, row: FeatureRow) -> None:
        parts, hashed = self._parts.of_action(action), self._hashed
        hashed.add(parts.key, 0, row)
        if len(parts.words) > 1:
            for word in parts.words:
                hashed.add(word, 1, row)
        if parts.seat != NONE:
            hashed.add(parts.words[0], 2 + self._counts.after_viewer(parts.seat), row)
        if parts.amount != NONE:
            hashed.measure(parts.words[0] if parts.words else 0, float(parts.amount), row)
        is_slot = parts.slot != NONE and self._add_slot(table, parts.slot, row)
        if parts.suit != NONE or (parts.rank != NONE and not is_slot):
            self._add_pointed_at(table, parts, row)
        if parts.seat != NONE:
            for hand in self._counts.hands:
                self._add_theirs(table, hand + parts.seat, parts, row)
        self.guesses.describe(table, parts, row)
        if len(parts.cards) > 1:
            hashed.add(parts.key, 100 + len(parts.cards), row)
        for index in range(len(parts.cards)):
            card: i64 = parts.cards[index]
            row.add(self._card + card)
            hashed.add(fold(parts.key, 1), card, row)
            if index < _MOST_RELATED:
                self._add_card(card, row)

    def _add_card(self, card: i64, row: FeatureRow) -> None:
        counts = self._counts
        traits = counts.traits
        rank = traits.rank[card]
        row.add(self._rank + rank)
        row.add(self._rank + traits.ranks, float(2 * rank + 1) / float(traits.ranks) - 1.0)
        for grouping in range(traits.groupings):
            row.add(self._traits + traits.trait[grouping * traits.kinds + card])
        for measure in range(traits.measures):
            if amount := traits.measure[measure * traits.kinds + card]:
                row.add(self._traits + traits.traits + measure, amount)
        first = self._relations
        relations.add_relations(counts, card, counts.elsewhere, first, row)
        for zone in counts.own:
            first += RELATIONS
            relations.add_relations(counts, card, zone, first, row)
        for zone in counts.shared:
            first += RELATIONS
            relations.add_relations(counts, card, zone, first, row)
        relations.add_standings(counts, card, self._standings, 1.0, row)
        if len(counts.hands):
            shape = relations.shape(counts, card, counts.hands[0])
            if traits.has_copies:
                held = counts.copies[counts.hands[0] * traits.kinds + card]
                self._hashed.add(14, held, row)
                self._hashed.add(15, counts.copies[counts.elsewhere * traits.kinds + card], row)
            row.add(self._shape + shape)
            row.add(self._shape + SHAPES * (rank + 1) + shape)
        lacks = self._zones.lacks
        for zone in range(1, counts.layout.zones):
            if share := lacks[zone * traits.suits + traits.suit[card]]:
                row.add(self._lacking + zone, share)
        self._suits.add_card(self._hashed, card, row)

    def _add_slot(self, table: Table, slot: i64, row: FeatureRow) -> bool:
        """Describe a place in the viewer's hand, and return whether it has such a place."""
        counts = self._counts
        for hand in counts.hands:
            real = counts.on_table(hand)
            if counts.layout.ordered[real] and slot < table.sizes[real]:
                start = counts.layout.start[real]
                self._places.describe(table, start + slot, self._slot, row)
                if counts.layout.clued[real]:
                    self._hashed.add(7, self._clued_before(table, start, slot), row)
                return True
        return False

    def _clued_before(self, table: Table, start: i64, slot: i64) -> i64:
        """Return how many of the places before this one no clue has pointed at."""
        count: i64 = 0
        for place in range(start, start + slot):
            if self._places.clued(table, place).state == 0:
                count += 1
        return count

    def _add_pointed_at(self, table: Table, parts: ActionParts, row: FeatureRow) -> None:
        """Describe the viewer's cards of the suit or the rank that an action names."""
        counts = self._counts
        traits = counts.traits
        if parts.suit != NONE:
            self._suits.add_held(table, self._hashed, 8, parts.suit, row)
        else:
            for hand in counts.hands:
                held = counts.of_rank[hand * traits.ranks + parts.rank]
                self._hashed.add(fold(9, hand), held, row)
            left = counts.of_rank[counts.elsewhere * traits.ranks + parts.rank]
            self._hashed.add(10, left, row)

    def _add_theirs(self, table: Table, real: i64, parts: ActionParts, row: FeatureRow) -> None:
        """Describe the cards that the viewer can see in the hand of a seat that an action names."""
        counts, places, hashed = self._counts, self._places, self._hashed
        layout, traits = counts.layout, counts.traits
        start, each = layout.start[real], places.standings
        matches: i64 = 0
        unclued: i64 = 0
        newest: i64 = NONE
        for slot in range(table.sizes[real]):
            card = table.card(start + slot)
            state = places.clued(table, start + slot).state
            if card >= 0 and not layout.clued[real]:
                hashed.add(fold(parts.words[0], 13), card, row)
            if card >= 0 and (
                traits.suit[card] == parts.suit
                or traits.rank[card] == parts.rank
                or card in parts.cards
            ):
                matches += 1
                if layout.clued[real] and slot < MOST_PLACES:
                    hashed.add(11, 4 * slot + state, row)
                    is_news = state & (1 if parts.suit != NONE else 2) == 0
                    if is_news:
                        relations.add_standings(counts, card, self._pointed + each * slot, 1.0, row)
                        whole = self._pointed + each * (MOST_PLACES + min(state, 1))
                        relations.add_standings(counts, card, whole, 1.0, row)
                    if state == 0:
                        newest = card
                        if unclued == 0:
                            oldest = self._pointed + each * (MOST_PLACES + 2)
                            relations.add_standings(counts, card, oldest, 1.0, row)
            if state == 0:
                unclued += 1
        if newest != NONE:
            first = self._pointed + each * (MOST_PLACES + 3)
            relations.add_standings(counts, newest, first, 1.0, row)
        hashed.add(12, matches, row)
