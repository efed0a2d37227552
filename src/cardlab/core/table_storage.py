"""A table's storage, and the questions that rules and bots may ask of it."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.card_constraints import CardConstraints, Constraint
from cardlab.core.errors import RulesError
from cardlab.core.layout import CODE, FIRST_CODE, MARK_SHIFT, MARKS, TAG_SHIFT, TAGS, Layout

CHANGE_LOG_SIZE: Final = 64
NO_NOTES: Final[tuple[Constraint, ...]] = ()


class TableStorage:
    """Zones of cards. Zones and places are ints; a zone's top is its last place."""

    def __init__(self, layout: Layout) -> None:
        self.layout: Final = layout
        self.cells: Final = layout.no_cells[:]
        self.sizes: Final = vec[i64]([0] * layout.zones)
        self.counts: Final = vec[i64]([0] * layout.zones)
        # The seats that see a card arrive in each zone. It leaves out owners who are not looking.
        self.audience = layout.audience

        # On the true table: every seat's constraints, and the last few places that changed.
        self.constraints: CardConstraints | None = None
        self.spare_constraints: CardConstraints | None = None  # the last, to be used again
        self.change_log: Final = vec[i64]([0] * CHANGE_LOG_SIZE)
        self.changes: i64 = 0
        self.unread_change: i64 = -1

        # On a view's table: the viewer's notes, and running totals over its unseen cards.
        self.notes = NO_NOTES
        self.allowed: tuple[frozenset[int], ...] = ()
        self.unseen_copies: Final = vec[i64]([0] * len(layout.copies))
        self.unseen_cards: i64 = 0
        self.unseen_sum: i64 = 0
        self.unseen_squares: i64 = 0

    def zone(self, name: str, seat: i64 = 0) -> i64:
        """Return the number of the zone called `name`; of `seat`, if each seat has one."""
        return self.layout.zone(name, seat, False)

    def size(self, zone: i64) -> i64:
        """Return how many places of a zone are in use, holes included."""
        return self.sizes[zone]

    def count(self, zone: i64) -> i64:
        """Return how many cards a zone holds."""
        return self.counts[zone]

    def place(self, zone: i64, index: i64) -> i64:
        """Return the place that is `index` from the bottom of a zone."""
        place = self.layout.start[zone] + index
        if index < 0 or place >= self.layout.start[zone + 1]:
            raise RulesError(f"{self.layout.names[zone]} has no place {index}")
        return place

    def top(self, zone: i64) -> i64:
        """Return the place of a zone's last card."""
        if self.counts[zone] == 0:
            raise RulesError(f"{self.layout.names[zone]} is empty")
        place = self.layout.start[zone] + self.sizes[zone] - 1
        while self.cells[place] == 0:
            place -= 1
        return place

    def find(self, zone: i64, card: i64) -> i64:
        """Return the place of `card` in a zone."""
        start = self.layout.start[zone]
        for place in range(start, start + self.sizes[zone]):
            if self.card(place) == card:
                return place
        raise self._not_held(zone, card)

    def _not_held(self, zone: i64, card: i64) -> RulesError:
        return RulesError(f"{self.layout.names[zone]} does not hold {self.layout.card_name(card)}")

    def card(self, place: i64) -> i64:
        """Return the card at a place: `EMPTY` if there is none, `HIDDEN` if it is masked."""
        return (self.cells[place] & CODE) - FIRST_CODE

    def cards(self, zone: i64) -> list[int]:
        """Return what each place of a zone holds, bottom first."""
        start = self.layout.start[zone]
        cells = self.cells
        end = start + self.sizes[zone]
        return [int((cells[place] & CODE) - FIRST_CODE) for place in range(start, end)]

    def seen_by(self, place: i64) -> i64:
        """Return the seats that have seen the card at a place, a bit for each."""
        return (self.cells[place] & MARKS) >> MARK_SHIFT

    def has_seen(self, seat: i64, place: i64) -> bool:
        """Return whether `seat` has seen the card at a place."""
        return self.cells[place] >> (MARK_SHIFT + seat) & 1 != 0

    def tag(self, place: i64) -> i64:
        """Return the label that the rules gave the card at a place, or 0."""
        return (self.cells[place] & TAGS) >> TAG_SHIFT

    def touch(self, place: i64) -> None:
        """Record that a place changed. In an unordered zone one place stands for all."""
        if place != self.unread_change:
            self.unread_change = place
            self.change_log[self.changes & (CHANGE_LOG_SIZE - 1)] = place
            self.changes += 1

    def read_changes(self) -> i64:
        """Return the count of changes so far. Any later change will raise it."""
        self.unread_change = -1
        return self.changes

    def touch_all(self) -> None:
        self.changes += CHANGE_LOG_SIZE + 1

    def own_constraints(self) -> CardConstraints:
        """Return the table's constraints, starting them if this is the first."""
        constraints = self.constraints
        if constraints is None:
            constraints = self.spare_constraints
            if constraints is None:
                constraints = self.spare_constraints = CardConstraints(self.layout)
            else:
                constraints.clear()
            self.constraints = constraints
        return constraints

    def copy_cells(self, other: TableStorage) -> None:
        """Hold the same cards and constraints as `other`."""
        for zone in range(self.layout.zones):
            start = self.layout.start[zone]
            for place in range(start, start + max(self.sizes[zone], other.sizes[zone])):
                self.cells[place] = other.cells[place]
            self.sizes[zone] = other.sizes[zone]
            self.counts[zone] = other.counts[zone]
        constraints = other.constraints
        if constraints is None:
            self.constraints = None
        else:
            self.own_constraints().copy_from(constraints)
        self.touch_all()
