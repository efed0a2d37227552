"""What the Belief family makes of the slots on the table."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.events import kind_of, seat_of, source_of, target_of
from cardlab.core.layout import CODE, EMPTY, FIRST_CODE, HIDDEN, TAG_SHIFT, TAGS
from cardlab.core.state import View
from cardlab.core.table import Table
from cardlab.games.gabo import constants as c

_BEYOND_ANY: Final = 1e300


@final
class SlotEstimates:
    """Expected values of slots. Searches return a place, or `NOBODY` if no slot will do."""

    def __init__(self) -> None:
        self.unseen_value = 0.0
        self.kept_value = 0.0
        self.forgotten: Final = vec[bool]([False] * (c.FIRST_SLOT + c.MOST_SEATS * c.ROW))

    def __reduce__(self) -> tuple[object, ...]:
        return SlotEstimates, ()

    def set_all_forgotten(self, forgotten: bool) -> None:
        for place in range(len(self.forgotten)):
            self.forgotten[place] = forgotten

    def follow_swap(self, event: i64) -> None:
        """Let what is forgotten move with the cards."""
        source = source_of(event)
        target = target_of(event)
        for slot in range(1 if kind_of(event) == c.SWAPPED else c.ROW):
            here = self.forgotten[source + slot]
            self.forgotten[source + slot] = self.forgotten[target + slot]
            self.forgotten[target + slot] = here

    def forget_public(self, view: View) -> None:
        """Forget every card in a slot but those that this seat looked at, kept or took itself."""
        self.set_all_forgotten(True)
        events = view.table.events
        for index in range(events.round_start + 1, events.log.size):
            event = events.log.items[index]
            kind = kind_of(event)
            own = seat_of(event) == view.seat
            if kind == c.SWAPPED or kind == c.SWAPPED_HANDS:
                self.follow_swap(event)
            elif kind == c.GAVE:
                self.forgotten[target_of(event)] = self.forgotten[source_of(event)]
            elif kind == c.KEPT or kind == c.TOOK or kind == c.PENALISED:
                self.forgotten[target_of(event)] = kind == c.PENALISED or not own
            elif kind == c.LOOKED and own:
                self.forgotten[source_of(event)] = False

    def card(self, table: Table, place: i64) -> i64:
        card = table.card(place)
        return HIDDEN if card >= 0 and self.forgotten[place] else card

    def expected(self, table: Table, place: i64) -> float:
        return self._worth(table.cells[place], self.forgotten[place], table.layout.real_values)

    def total(self, table: Table, seat: i64) -> float:
        cells, forgotten, values = table.cells, self.forgotten, table.layout.real_values
        total = 0.0
        for place in range(c.row_of(seat), c.row_of(seat) + table.size(c.SLOTS + seat)):
            total += self._worth(cells[place], forgotten[place], values)
        return total

    def unseen_slots(self, table: Table, seat: i64) -> i64:
        count: i64 = 0
        for place in range(c.row_of(seat), c.row_of(seat) + table.size(c.SLOTS + seat)):
            if self.card(table, place) == HIDDEN:
                count += 1
        return count

    def first_unseen(self, table: Table, seat: i64) -> i64:
        for place in range(c.row_of(seat), c.row_of(seat) + table.size(c.SLOTS + seat)):
            if self.card(table, place) == HIDDEN:
                return place
        return c.NOBODY

    def highest(self, table: Table, seat: i64) -> i64:
        return self._extreme(table, seat, 1.0)

    def lowest(self, table: Table, seat: i64) -> i64:
        return self._extreme(table, seat, -1.0)

    def known_match(self, table: Table, seat: i64, rank: i64) -> i64:
        """Return a seat's dearest slot that is known to have `rank`."""
        best: i64 = c.NOBODY
        cells = table.cells
        for place in range(c.row_of(seat), c.row_of(seat) + table.size(c.SLOTS + seat)):
            if c.rank_of((cells[place] & CODE) - FIRST_CODE) != rank or self.forgotten[place]:
                continue
            if best == c.NOBODY or self.expected(table, place) > self.expected(table, best):
                best = place
        return best

    def _extreme(self, table: Table, seat: i64, sign: float) -> i64:
        best: i64 = c.NOBODY
        most = -_BEYOND_ANY
        cells, forgotten, values = table.cells, self.forgotten, table.layout.real_values
        for place in range(c.row_of(seat), c.row_of(seat) + table.size(c.SLOTS + seat)):
            cell = cells[place]
            value = sign * self._worth(cell, forgotten[place], values) if cell else most
            best = place if value > most else best
            most = max(most, value)
        return best

    def _worth(self, cell: i64, forgotten: bool, values: vec[float]) -> float:
        card = (cell & CODE) - FIRST_CODE
        if card >= 0 and not forgotten:
            return values[card]
        if card == EMPTY:
            return 0.0
        return self.kept_value if cell & TAGS == c.KEPT_TAG << TAG_SHIFT else self.unseen_value
