"""An action that guesses or asks about hidden cards: how likely it is to hit, and where."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.card_candidates import candidates
from cardlab.core.events import NONE
from cardlab.core.features import FeatureRow
from cardlab.core.layout import HIDDEN
from cardlab.core.rng import fold
from cardlab.core.table import Table
from cardlab.nn.defaults.action_parts import ActionParts
from cardlab.nn.defaults.hashed_group import HashedGroup
from cardlab.nn.defaults.zone_counts import ZoneCounts

_MOST_COUNTED: Final = 12


@final
class GuessFeatures:
    """Zones with clues are left out, because their places are described one by one."""

    def __init__(self, counts: ZoneCounts, hashed: HashedGroup) -> None:
        zones = counts.layout.zones
        self._counts: Final = counts
        self._hashed: Final = hashed
        self._hidden: Final = vec[i64]([0] * zones)
        self._candidates: Final[list[frozenset[int]]] = [frozenset()] * zones
        self.has_read = False
        """Whether it has read the view's table, which few games need."""

    def describe(self, table: Table, parts: ActionParts, row: FeatureRow) -> None:
        if len(parts.cards) == 1 and not parts.guessed:
            if table.unseen_copies[parts.cards[0]] == 0:
                return
            if parts.seat == NONE and self._is_at_hand(parts.cards[0]):
                return
        elif parts.seat == NONE or (parts.suit == NONE and parts.rank == NONE):
            return
        if not self.has_read:
            self._read(table)
        counts = self._counts
        asked = NONE if parts.seat == NONE else counts.after_viewer(parts.seat)
        for zone in range(1, counts.layout.zones):
            owner = counts.owner[zone]
            if self._hidden[zone] and (asked == NONE or owner < 0 or owner == asked):
                key = fold(parts.words[0] if parts.words else 0, 1000 + zone - max(owner, 0))
                self._add_zone(table, zone, parts, key, row)

    def _add_zone(
        self, table: Table, zone: i64, parts: ActionParts, key: i64, row: FeatureRow
    ) -> None:
        traits = self._counts.traits
        fitting: i64 = 0
        certain: i64 = 0
        possible: i64 = 0
        for each in self._candidates[zone]:
            card: i64 = each
            possible += table.unseen_copies[card]
            if (
                traits.suit[card] == parts.suit
                or traits.rank[card] == parts.rank
                or card in parts.cards
            ):
                fitting += table.unseen_copies[card]
                certain += 0 if self._could_be_outside(zone, card) else 1
        hashed = self._hashed
        hashed.add(fold(key, 3), min(fitting, _MOST_COUNTED), row)
        if fitting:
            hashed.add(fold(key, 4), min(certain, 2), row)
            hashed.add(fold(key, 5), min(possible, _MOST_COUNTED), row)
            hashed.measure(key, 20.0 * float(fitting * self._hidden[zone]) / float(possible), row)

    def _could_be_outside(self, zone: i64, card: i64) -> bool:
        for other in range(len(self._candidates)):
            if other != zone and card in self._candidates[other]:
                return True
        return False

    def _is_at_hand(self, card: i64) -> bool:
        """Return whether an action that names the card may well mean a copy that is in sight."""
        counts = self._counts
        for zone in range(1, counts.layout.zones):
            if counts.is_related(zone) and counts.copies[zone * counts.traits.kinds + card]:
                return True
        return False

    def _read(self, table: Table) -> None:
        """A zone's latest hidden card stands for all of them."""
        counts = self._counts
        layout = counts.layout
        for zone in range(layout.zones):
            real = counts.on_table(zone)
            hidden: i64 = 0
            latest: i64 = NONE
            start = layout.start[real]
            for place in range(start, start + (0 if layout.clued[real] else table.sizes[real])):
                if table.card(place) == HIDDEN:
                    hidden, latest = hidden + 1, place
            self._hidden[zone] = hidden
            self._candidates[zone] = candidates(table, latest) if hidden else frozenset()
        self.has_read = True
