"""The default features of models of format 1, which are also the adapters' observations."""

from __future__ import annotations

import math
import zlib
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.attributes import own_fields, plain
from cardlab.core.card_candidates import allowed_by_clues, candidates
from cardlab.core.events import ACTED, kind_of, seat_of, value_of
from cardlab.core.features import FeatureRow, Features
from cardlab.core.layout import HIDDEN, Layout
from cardlab.core.state import View
from cardlab.core.table import Table

_ACTION_BUCKETS: Final = 256
_HIGH_BUCKETS: Final = 64
_RECENT: Final = 4
_RECENT_BUCKETS: Final = 32
_ATTRIBUTE_BUCKETS: Final = 251
_MOST_ATTRIBUTES: Final = 200
_SMALL: Final = 16  # whole numbers up to this are told apart as well as measured
_ROUNDS: Final = 8
_COUNTS: Final = 8
_CLUED_PLACES: Final = 8
ROUND_GROUP: Final = "default round"
"""A model that has a group of this name reads these features."""


@final
class Format1Features:
    """Seats are counted from the viewer's, so that what is learnt in one seat serves all."""

    def __init__(self, owner: Features) -> None:
        layout: Layout = owner.game.layout
        self._kinds: Final[i64] = len(layout.cards)
        self._ranks: Final = _numbered([card.rank for card in layout.cards])
        self._suits: Final = _numbered([card.suit for card in layout.cards])
        self._first_suit: Final[i64] = len({card.rank for card in layout.cards})
        self._traits: Final[i64] = self._first_suit + len({card.suit for card in layout.cards})
        self._first_zone: Final = vec[i64]([0] * layout.zones)
        self._copies: Final = vec[i64]([0] * layout.zones)
        self._zone_features: Final = vec[i64]([0] * layout.zones)
        size = _COUNTS + 2 + self._kinds + 3 * self._traits
        for name, zones in layout.numbers.items():
            for zone in zones:
                self._first_zone[zone] = zones[0]
                self._copies[zone] = len(zones)
                self._zone_features[zone] = owner.declare(
                    f"default zone {name} {zone - zones[0]}", size
                )
        self._seat: Final = owner.declare("default seat", layout.seats)
        self._round: Final = owner.declare(ROUND_GROUP, _ROUNDS)
        self._recent: Final = owner.declare("default recent actions", 2 * _RECENT * _RECENT_BUCKETS)
        self._attributes: Final = owner.declare("default attributes", _ATTRIBUTE_BUCKETS)
        # Only a game with clues has these, so that the models of other games keep their shape.
        self._clued_zones: Final = [zone for zone in range(layout.zones) if layout.clued[zone]]
        self._by_place: Final = vec[i64]([0] * layout.zones)
        for zone in self._clued_zones:
            name = f"default clues {layout.names[zone]}"
            self._by_place[zone] = owner.declare(name, _CLUED_PLACES * 2 * self._traits)
        self._action: Final = owner.declare_action(
            "default number", _ACTION_BUCKETS + _HIGH_BUCKETS
        )

    def describe(self, view: View, row: FeatureRow) -> None:
        table = view.table
        for zone in range(table.layout.zones):
            first = self._first_zone[zone]
            seen_as = first + (zone - first - view.seat) % self._copies[zone]
            self._describe_zone(table, zone, self._zone_features[seen_as], row)
        for zone in self._clued_zones:
            first = self._first_zone[zone]
            seen_as = first + (zone - first - view.seat) % self._copies[zone]
            self._describe_clues(table, zone, self._by_place[seen_as], row)
        row.add(self._seat + view.seat)
        row.add(self._round + min(view.known.round, _ROUNDS - 1))
        self._describe_recent(view, row)
        most = row.size + 2 * _MOST_ATTRIBUTES
        for name, value in own_fields(view.known, False).items():
            self._describe_attribute(view, name, plain(value), row, most)

    def describe_action(self, action: i64, row: FeatureRow) -> None:
        row.add(self._action + action % _ACTION_BUCKETS)
        row.add(self._action + _ACTION_BUCKETS + action // _ACTION_BUCKETS % _HIGH_BUCKETS)

    def _describe_zone(self, table: Table, zone: i64, first: i64, row: FeatureRow) -> None:
        """Its size, its hidden and its exposed cards, its faces, and its two end cards."""
        layout = table.layout
        row.spread(first, _COUNTS, math.sqrt(float(4 * table.count(zone) + 1)) - 1.0)
        faces = first + _COUNTS + 2
        traits = faces + self._kinds
        start = layout.start[zone]
        end = start + table.size(zone)
        hidden = 0.0
        exposed = 0.0
        for place in range(start, end):
            card = table.card(place)
            if card == HIDDEN:
                hidden += 1.0
            elif card >= 0:
                if table.seen_by(place) & (table.seen_by(place) - 1):
                    exposed += 1.0
                row.add(faces + card)
                self._add_traits(traits, card, 0.5, row)
                if layout.ordered[zone] and place == start:
                    self._add_traits(traits + self._traits, card, 1.0, row)
                if layout.ordered[zone] and place == end - 1:
                    self._add_traits(traits + 2 * self._traits, card, 1.0, row)
        if end > start:
            row.add(first + _COUNTS, hidden / float(end - start))
            row.add(first + _COUNTS + 1, exposed / float(end - start))

    def _describe_clues(self, table: Table, zone: i64, first: i64, row: FeatureRow) -> None:
        """For each place, the ranks and suits that are possible: for this seat, and by clues."""
        for index in range(min(table.size(zone), _CLUED_PLACES)):
            place = table.place(zone, index)
            for cards in (candidates(table, place), allowed_by_clues(table, place)):
                ranks = {self._ranks[card] for card in cards}
                suits = {self._first_suit + self._suits[card] for card in cards}
                for traits in (ranks, suits):
                    for trait in sorted(traits):
                        row.add(first + trait, 1.0 / len(traits))
                first += self._traits

    def _add_traits(self, first: i64, card: i64, value: float, row: FeatureRow) -> None:
        row.add(first + self._ranks[card], value)
        row.add(first + self._first_suit + self._suits[card], value)

    def _describe_recent(self, view: View, row: FeatureRow) -> None:
        events = view.table.events
        first = self._recent
        index = events.log.size - 1
        while index >= events.round_start and first < self._attributes:
            event = events.log.items[index]
            if kind_of(event) == ACTED:
                own = first if seat_of(event) == view.seat else first + _RECENT_BUCKETS
                row.add(own + value_of(event) % _RECENT_BUCKETS)
                first += 2 * _RECENT_BUCKETS
            index -= 1

    def _describe_attribute(
        self, view: View, name: str, value: Any, row: FeatureRow, most: i64
    ) -> None:
        """Attributes are not declared, so each is hashed to a feature by its name."""
        if row.size >= most:
            return
        if isinstance(value, list):
            shift = view.seat if len(value) == view.known.seats else 0
            for index, item in enumerate(value):
                self._describe_attribute(
                    view, f"{name}.{(index - shift) % len(value)}", item, row, most
                )
        elif isinstance(value, dict):
            for key, item in value.items():
                self._describe_attribute(view, f"{name}.{key}", item, row, most)
        elif isinstance(value, (int, float)) and abs(value) < 1e18:
            size = math.sqrt(math.sqrt(abs(float(value)) + 1.0)) - 1.0
            row.add(self._bucket(name), math.copysign(min(size, 4.0), float(value)))
            if isinstance(value, int) and abs(value) <= _SMALL:
                row.add(self._bucket(f"{name}={value}"))
        else:
            row.add(self._bucket(f"{name}={value}"))

    def _bucket(self, text: str) -> i64:
        hashed: i64 = zlib.crc32(text.encode("utf-8", "replace"))
        return self._attributes + hashed % _ATTRIBUTE_BUCKETS


def _numbered(traits: list[Any]) -> vec[i64]:
    """Return each card's rank, or suit, as a number from 0 with no gaps."""
    order = sorted(set(traits), key=lambda trait: (isinstance(trait, str), trait))
    return vec[i64]([order.index(trait) for trait in traits])
