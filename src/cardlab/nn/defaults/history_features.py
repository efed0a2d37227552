"""What has happened in the round: who chose what, what came of it, and who let which cards go."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core import events as e
from cardlab.core.features import FeatureRow, Features
from cardlab.core.rng import fold
from cardlab.core.table import Table
from cardlab.nn.defaults.action_parts import ActionParts, PartsReader
from cardlab.nn.defaults.hashed_group import HashedGroup
from cardlab.nn.defaults.zone_counts import ZoneCounts

_BUCKETS: Final = 512
_IN_ORDER: Final = 6  # the latest actions, whose order is kept
_MOST_ACTIONS: Final = 64
_MOST_REMEMBERED: Final = 16
_MOST_EVENTS: Final = 1000


@final
class HistoryFeatures:
    def __init__(self, owner: Features, counts: ZoneCounts, parts: PartsReader) -> None:
        layout = counts.layout
        self._counts: Final = counts
        self._parts: Final = parts
        self._latest: Final = HashedGroup(
            owner.declare("default latest actions", _BUCKETS), _BUCKETS
        )
        self._earlier: Final = HashedGroup(owner.declare("default all actions", _BUCKETS), _BUCKETS)
        self._let_go: Final = vec[i64]([-1] * layout.zones)
        self.ranks_let_go: Final = vec[i64]([0] * counts.traits.suits)
        """For each suit, a bit for each rank that has left another seat's hand."""
        for zone in range(layout.zones):
            if counts.owner[zone] > 0 and layout.audience[zone] & 1 == 0:
                name = f"default cards that left {layout.names[zone]}"
                self._let_go[zone] = owner.declare(name, counts.traits.kinds)

    def describe(self, table: Table, row: FeatureRow) -> None:
        counts, log = self._counts, table.events.log
        items, zone_of = log.items, counts.layout.zone_of
        age: i64 = 0  # the actions since the event
        remembered: i64 = 0
        outcome: i64 = 0
        traits = counts.traits
        for suit in range(traits.suits):
            self.ranks_let_go[suit] = 0
        index = log.size
        while index > max(table.events.round_start, log.size - _MOST_EVENTS):
            index -= 1
            event = items[index]
            kind = e.kind_of(event)
            if kind == e.MOVED:
                if (card := e.card_of(event)) >= 0:
                    first = self._let_go[counts.from_table(zone_of[e.source_of(event)])]
                    if first >= 0:
                        row.add(first + card)
                        self.ranks_let_go[traits.suit[card]] |= 1 << traits.bit[card]
            elif age >= _MOST_ACTIONS:
                continue
            elif kind == e.ACTED:
                parts = self._parts.of_action(e.value_of(event))
                is_card = len(parts.cards) > 0 and not parts.guessed
                if age < _IN_ORDER or not is_card:
                    key = fold(self._key(parts), counts.after_viewer(e.seat_of(event)))
                    if age < (2 if is_card else _IN_ORDER):
                        self._add_latest(parts, key, age, outcome, row)
                    if not is_card and (outcome or remembered < _MOST_REMEMBERED):
                        self._earlier.add(key, outcome, row, 0.5)
                        remembered += 1
                age, outcome = age + 1, 0
            elif kind == e.ANNOUNCED:
                outcome = fold(outcome, self._key(self._parts.of_announcement(e.value_of(event))))
            elif kind == e.CLUED and age < counts.layout.seats:
                place = e.source_of(event)
                zone = zone_of[place]
                key = fold(age + 1, counts.from_table(zone))
                self._latest.add(key, place - counts.layout.start[zone], row)

    def _add_latest(
        self, parts: ActionParts, key: i64, age: i64, outcome: i64, row: FeatureRow
    ) -> None:
        self._latest.add(key, age, row)
        if age >= 2:
            return
        if outcome:
            self._latest.add(outcome, age, row)
        for card in parts.cards:
            self._latest.add(age + 100, card, row)
        if len(parts.words) > 1:
            for word in parts.words:
                self._latest.add(word, age, row)

    def _key(self, parts: ActionParts) -> i64:
        if parts.seat == e.NONE:
            return parts.key
        return fold(parts.key, self._counts.after_viewer(parts.seat) + 1)
