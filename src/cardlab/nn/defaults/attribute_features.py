"""A state's public attributes, and the suits that they or the table single out."""

from __future__ import annotations

import re
from typing import Any, Final, final

from mypy_extensions import i64

from cardlab.cards.deck import Deck
from cardlab.core.attributes import own_fields, plain
from cardlab.core.events import Log
from cardlab.core.features import FeatureRow, Features
from cardlab.core.named.parts import AnySeat
from cardlab.core.rng import fold
from cardlab.core.state import View
from cardlab.nn.defaults.hashed_group import HashedGroup, key_of
from cardlab.nn.defaults.zone_counts import ZoneCounts

_BUCKETS: Final = 512
_MOST_FEATURES: Final = 400
_MOST_SUITS: Final = 4
_SMALL: Final = 8
_DEEPEST: Final = 3

# What an attribute's whole numbers stand for.
_UNKNOWN: Final = 0
_SEAT: Final = 1
_CARD: Final = 2
_SUIT: Final = 3


@final
class AttributeFeatures:
    """Attributes are not declared, so each is hashed to its features by its name."""

    def __init__(self, owner: Features, counts: ZoneCounts) -> None:
        self._counts: Final = counts
        self._group: Final = HashedGroup(owner.declare("default attributes", _BUCKETS), _BUCKETS)
        self._types: Final[dict[str, Any]] = owner.game.attribute_types
        self._meanings: Final[dict[str, int]] = {}
        self._most: i64 = 0
        self.suits: Final = Log()
        """For each suit that an attribute holds, such as trumps: a key, and then the suit."""

    def describe(self, view: View, row: FeatureRow) -> None:
        self.suits.size = 0
        self._most = row.size + _MOST_FEATURES
        self._group.add(1, view.seat, row)
        self._group.add(2, min(view.known.round, _SMALL), row)
        for name, value in own_fields(view.known, False).items():
            self._add(key_of(name), value, self._meaning(name), 0, row)

    def _meaning(self, name: str) -> i64:
        meaning = self._meanings.get(name)
        if meaning is None:
            declared = self._types.get(name)
            meaning = _SUIT if re.search("trump|suit|colou?r", name, re.I) else _UNKNOWN
            if isinstance(declared, (AnySeat, Deck)):
                meaning = _CARD if isinstance(declared, Deck) else _SEAT
            self._meanings[name] = meaning
        return meaning

    def _add(self, key: i64, value: Any, meaning: i64, depth: i64, row: FeatureRow) -> None:
        if value is None or row.size >= self._most:
            return
        if isinstance(value, bool):
            if value:
                self._group.add(key, 0, row)
        elif isinstance(value, int):
            if -(10**15) < value < 10**15:
                self._add_whole(key, value, meaning, depth, row)
        elif isinstance(value, str):
            self._group.add(key, key_of(value), row)
            suit = self._counts.traits.suit_named.get(value)
            if suit is not None and depth == 0:
                self._single_out(key, suit)
        elif isinstance(value, float):
            if abs(value) < 1e15:
                self._group.measure(key, value, row)
        elif depth < _DEEPEST:
            self._add_items(key, value, meaning, depth + 1, row)

    def _add_items(self, key: i64, value: Any, meaning: i64, depth: i64, row: FeatureRow) -> None:
        counts = self._counts
        seats = counts.layout.seats
        if isinstance(value, (list, tuple)):
            size: i64 = len(value)
            # A list with an item for each seat, or for each team, starts from the viewer's.
            shift = size - counts.seat % size if size > 1 and seats % size == 0 else 0
            for index in range(size):
                own = key if meaning == _SEAT else fold(key, (index + shift) % size + 1)
                self._add(own, value[index], meaning, depth, row)
        elif isinstance(value, dict):
            for name, item in value.items():
                if type(name) is int and 0 <= name < seats and len(value) <= seats:
                    own = fold(key, counts.after_viewer(name) + 1)
                else:
                    own = fold(key, key_of(name if isinstance(name, str) else str(plain(name))))
                self._add(own, item, meaning, depth, row)
        elif isinstance(value, (set, frozenset)):
            for item in plain(value)[: self._most - row.size]:
                self._group.add(key, key_of(str(item)), row)
        else:
            self._add(key, plain(value), meaning, depth, row)

    def _add_whole(self, key: i64, number: i64, meaning: i64, depth: i64, row: FeatureRow) -> None:
        counts, group = self._counts, self._group
        traits = counts.traits
        is_seat = 0 <= number < counts.layout.seats
        if is_seat and (meaning == _SEAT or depth == 0):  # it may be one, though nothing says so
            group.add(fold(key, 3), counts.after_viewer(number), row)
        if is_seat and meaning == _SEAT:
            return
        if -_SMALL <= number <= _SMALL or (depth == 0 and 0 <= number < traits.kinds):
            group.add(key, number + _SMALL + 1, row)
        if meaning == _CARD and 0 <= number < traits.kinds:
            group.add(fold(key, 4), traits.rank[number], row)
            group.add(fold(key, 5), number if depth else traits.suit[number], row)
            if depth == 0:
                self._single_out(key, traits.suit[number])
        elif meaning == _SUIT and 0 <= number < traits.suits and depth == 0:
            self._single_out(key, number)
        elif number < -_SMALL or number > _SMALL:
            group.measure(key, float(number), row)
        elif number:
            group.add(fold(key, 1 if number < 0 else 2), 0, row, float(abs(number)) / 8.0)

    def _single_out(self, key: i64, suit: i64) -> None:
        if self.suits.size < 2 * _MOST_SUITS:
            self.suits.add(key)
            self.suits.add(suit)
