"""What the Belief family makes of the slots on the table."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.layout import EMPTY, HIDDEN
from cardlab.core.table import Table
from cardlab.games.gabo.pieces import (
    FIRST_SLOT,
    KEPT_TAG,
    MOST_SEATS,
    NOBODY,
    ROW,
    SLOTS,
    rank_of,
    row_of,
)


@final
class Reading:
    """Expected values of slots. Searches return a place, or `NOBODY` if no slot will do."""

    def __init__(self) -> None:
        self.unseen_value = 0.0
        self.kept_value = 0.0
        self.forgotten: Final = vec[bool]([False] * (FIRST_SLOT + MOST_SEATS * ROW))

    def __reduce__(self) -> tuple[object, ...]:
        return Reading, ()

    def card(self, table: Table, place: i64) -> i64:
        card = table.card(place)
        return HIDDEN if card >= 0 and self.forgotten[place] else card

    def expected(self, table: Table, place: i64) -> float:
        card = table.card(place)
        if card >= 0 and not self.forgotten[place]:
            return table.layout.real_values[card]
        if card == EMPTY:
            return 0.0
        return self.kept_value if table.tag(place) == KEPT_TAG else self.unseen_value

    def total(self, table: Table, seat: i64) -> float:
        total = 0.0
        for place in range(row_of(seat), row_of(seat) + table.size(SLOTS + seat)):
            total += self.expected(table, place)
        return total

    def unseen_slots(self, table: Table, seat: i64) -> i64:
        count: i64 = 0
        for place in range(row_of(seat), row_of(seat) + table.size(SLOTS + seat)):
            if self.card(table, place) == HIDDEN:
                count += 1
        return count

    def first_unseen(self, table: Table, seat: i64) -> i64:
        for place in range(row_of(seat), row_of(seat) + table.size(SLOTS + seat)):
            if self.card(table, place) == HIDDEN:
                return place
        return NOBODY

    def highest(self, table: Table, seat: i64) -> i64:
        return self._extreme(table, seat, 1.0)

    def lowest(self, table: Table, seat: i64) -> i64:
        return self._extreme(table, seat, -1.0)

    def known_match(self, table: Table, seat: i64, rank: i64) -> i64:
        """Return a seat's dearest slot that is known to have `rank`."""
        best: i64 = NOBODY
        for place in range(row_of(seat), row_of(seat) + table.size(SLOTS + seat)):
            if rank_of(table.card(place)) != rank or self.forgotten[place]:
                continue
            if best == NOBODY or self.expected(table, place) > self.expected(table, best):
                best = place
        return best

    def _extreme(self, table: Table, seat: i64, sign: float) -> i64:
        best: i64 = NOBODY
        most = 0.0
        for place in range(row_of(seat), row_of(seat) + table.size(SLOTS + seat)):
            if table.card(place) != EMPTY:
                value = sign * self.expected(table, place)
                if best == NOBODY or value > most:
                    best = place
                    most = value
        return best
