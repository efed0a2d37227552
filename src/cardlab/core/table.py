"""The table: rules move, show and shuffle cards through it, and it tracks who has seen what."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, final

from mypy_extensions import i64

from cardlab.core import hands
from cardlab.core.cells import Cells
from cardlab.core.clues import Clues
from cardlab.core.errors import RulesError
from cardlab.core.events import MOVED, NONE, SHOWN, SHUFFLED, ZONES_EXCHANGED, Events
from cardlab.core.layout import (
    CODE,
    EMPTY,
    FIRST_CODE,
    ID_SHIFT,
    MARK_SHIFT,
    OPEN,
    TAG_SHIFT,
    TAGS,
    Layout,
)
from cardlab.core.rng import Rng

DECK: Final = 0


@final
class Table(Cells):
    """A card that arrives in a zone is seen by the zone's audience, and stays known as it moves."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.rng: Final = Rng()
        self.events: Final = Events()
        self.narrates_moves = False
        self.narrates_shows = False
        self.unwatched = False  # no view of it will be taken, so inferences need not be kept

    # Moving

    def move(self, place: i64, zone: i64, face_up: bool = False) -> i64:
        """Move the card at `place` to the top of `zone`, and return its new place."""
        layout = self.layout
        starts, sizes = layout.start, self.sizes
        if starts[zone] + sizes[zone] == starts[zone + 1] and (
            layout.zone_of[place] != zone or layout.holes[zone]
        ):
            raise RulesError(f"{layout.names[zone]} is full")
        cell = self._lift(place, layout.everyone if face_up else layout.audience[zone])
        target = starts[zone] + sizes[zone]
        sizes[zone] += 1
        self.counts[zone] += 1
        if layout.ordered[zone]:
            self._write(target, cell)
        else:
            target = hands.insert(self, zone, cell)
        if self.narrates_moves:
            self._narrate_move(place, target)
        return target

    def play(self, card: i64, source: i64, target: i64, face_up: bool = False) -> i64:
        """Move `card` from one zone to the top of another, and return its new place."""
        return self.move(self.find(source, card), target, face_up)

    def deal(self, source: i64, target: i64, count: i64 = 1) -> None:
        """Move `count` cards, one at a time, from the top of one zone to the top of another."""
        while count > 0:
            self.move(self.top(source), target)
            count -= 1

    def fill(self, place: i64, hole: i64) -> None:
        """Move the card at `place` into a hole."""
        zone = self.layout.zone_of[hole]
        if self.cells[hole] != 0 or hole >= self.layout.start[zone] + self.sizes[zone]:
            raise RulesError(f"{self.layout.place_name(hole)} is not a hole")
        self._write(hole, self._lift(place, self.layout.audience[zone]))
        self.counts[zone] += 1
        if self.narrates_moves:
            self._narrate_move(place, hole)

    def exchange(self, first: i64, second: i64) -> None:
        """Let the cards at two places of ordered zones change places."""
        layout = self.layout
        first_zone = self._ordered_zone_of(first)
        second_zone = self._ordered_zone_of(second)
        cell = self._occupied(first)
        self._write(first, self._seen(self._occupied(second), layout.audience[first_zone]))
        self._write(second, self._seen(cell, layout.audience[second_zone]))
        if self.narrates_moves:
            self._narrate_move(first, second)
            self._narrate_move(second, first)

    def exchange_zones(self, first: i64, second: i64) -> None:
        """Let two zones of the same kind change contents, holes and all."""
        layout = self.layout
        here = layout.start[first]
        there = layout.start[second]
        if (
            layout.start[first + 1] - here != layout.start[second + 1] - there
            or layout.ordered[first] != layout.ordered[second]
            or layout.holes[first] != layout.holes[second]
        ):
            raise RulesError(f"{layout.names[first]} and {layout.names[second]} are not alike")
        cells = self.cells
        for index in range(max(self.sizes[first], self.sizes[second])):
            cells[here + index], cells[there + index] = cells[there + index], cells[here + index]
        self.sizes[first], self.sizes[second] = self.sizes[second], self.sizes[first]
        self.counts[first], self.counts[second] = self.counts[second], self.counts[first]
        self.touch_all()
        if self.narrates_moves:
            self.events.tell(ZONES_EXCHANGED, NONE, EMPTY, 0, here, there)
        watchers = layout.audience[first] | layout.audience[second]
        if watchers:
            self._show_zone(first, watchers)
            self._show_zone(second, watchers)

    def shuffle(self, zone: i64) -> None:
        """Shuffle an ordered zone. A seat keeps knowing which cards are in it, but not where."""
        layout = self.layout
        start = layout.start[zone]
        if self.counts[zone] != self.sizes[zone]:
            raise RulesError(f"{layout.names[zone]} has holes, so it cannot be shuffled")
        hands.lose_track(
            self, self._ordered_zone_of(start), layout.everyone & ~layout.audience[zone]
        )
        for place in range(start, start + self.sizes[zone]):
            self.cells[place] &= ~TAGS
        self._permute(start, self.sizes[zone])
        if self.narrates_moves:
            self.events.tell(SHUFFLED, NONE, EMPTY, 0, start, NONE)

    # Showing

    def show(self, place: i64, seat: i64) -> None:
        """Let one seat see the card at a place."""
        self._show(place, self._seat_bit(seat))

    def show_all(self, place: i64) -> None:
        """Let every seat see the card at a place."""
        self._show(place, self.layout.everyone)

    def show_zone(self, zone: i64, seat: i64 = NONE) -> None:
        """Let one seat, or else every seat, see all the cards of a zone."""
        self._show_zone(zone, self.layout.everyone if seat == NONE else self._seat_bit(seat))

    def rule_out(self, zone: i64, cards: Iterable[int]) -> None:
        """Tell every seat that a zone holds none of `cards`, as when a seat cannot follow suit."""
        if self.unwatched:
            return
        layout = self.layout
        barred = bytes(sorted(set(cards)))
        start = layout.start[zone]
        for card in self.cards(zone):
            if card >= 0 and card in barred:
                raise RulesError(f"{layout.names[zone]} holds {layout.card_name(card)}, ruled out")
        for place in range(start, start + self.sizes[zone]):
            for seat in range(layout.seats):
                if self.cells[place] and not self.has_seen(seat, place):
                    hands.clues_of(self).rule_out(self.cells[place], seat, barred)
        self.touch_all()

    def set_tag(self, place: i64, tag: i64) -> None:
        """Give a card in an ordered zone a public label from 0 to 7, which follows it."""
        self._ordered_zone_of(place)
        self._write(place, self._occupied(place) & ~TAGS | (tag & 7) << TAG_SHIFT)

    # For the engine

    def gather(self) -> None:
        """Put every card in the deck, unseen and shuffled."""
        layout = self.layout
        for zone in range(DECK + 1, layout.zones):
            start = layout.start[zone]
            for place in range(start, start + self.sizes[zone]):
                self.cells[place] = 0
            self.sizes[zone] = 0
            self.counts[zone] = 0
        cells, pack = self.cells, layout.pack
        total = len(pack)
        for index in range(total):
            cells[index] = (pack[index] + FIRST_CODE) | index << ID_SHIFT
        self.sizes[DECK] = total
        self.counts[DECK] = total
        self.clues = None
        self._permute(0, total)

    def stack(self, cards: list[int]) -> None:
        """Bring `cards` to the top of a freshly gathered deck, the first uppermost."""
        cells = self.cells
        top = self.sizes[DECK] - 1
        for card in cards:
            place = top
            while place >= 0 and self.card(place) != card:
                place -= 1
            if place < 0:
                raise ValueError(f"the deck has too few of card {card} to be stacked so")
            cells[place], cells[top] = cells[top], cells[place]
            top -= 1

    def reveal(self) -> None:
        """Let every seat see every card, the deck's too, and tell no event."""
        layout = self.layout
        for zone in range(layout.zones):
            seen = layout.everyone << MARK_SHIFT
            if not layout.ordered[zone]:
                seen |= OPEN
            for place in range(layout.start[zone], layout.start[zone] + self.sizes[zone]):
                if self.cells[place]:
                    self.cells[place] |= seen
        self.clues = None
        self.touch_all()

    def copy_from(self, other: Table) -> None:
        self.copy_cells(other)
        self.rng.copy_from(other.rng)
        self.events.copy_from(other.events)

    def _permute(self, start: i64, size: i64) -> None:
        cells = self.cells
        while size > 1:
            other = start + self.rng.below(size)
            size -= 1
            cells[start + size], cells[other] = cells[other], cells[start + size]
        self.touch_all()

    def _lift(self, place: i64, watchers: i64) -> i64:
        """Take a card out of its zone, in sight of `watchers`, and return its cell."""
        layout = self.layout
        cells = self.cells
        zone = layout.zone_of[place]
        ordered = layout.ordered[zone]
        cell = self._occupied(place)
        if ordered:
            cell = self._seen(cell, watchers)
        else:
            hands.prepare_to_leave(self, zone, place, watchers)
            cell = cells[place]
        self.counts[zone] -= 1
        if not layout.holes[zone]:
            self.sizes[zone] -= 1
            last = layout.start[zone] + self.sizes[zone]
            while place < last:
                cells[place] = cells[place + 1]
                if ordered:
                    self.touch(place)
                place += 1
        cells[place] = 0
        self.touch(place)
        return cell

    def _show(self, place: i64, seats: i64) -> None:
        zone = self.layout.zone_of[place]
        cell = self._occupied(place)
        if self.layout.ordered[zone]:
            self._write(place, self._seen(cell, seats))
        else:
            hands.point_out(self, zone, place, seats)
            hands.record_showing(self, zone, place, seats, seats | self.layout.audience[zone])
            self.touch(place)
            seats |= self.layout.audience[zone]
        if self.narrates_shows:
            self.events.tell(SHOWN, NONE, self.card(place), seats, self._public(place), NONE)

    def _show_zone(self, zone: i64, seats: i64) -> None:
        layout = self.layout
        start = layout.start[zone]
        end = start + self.sizes[zone]
        if layout.ordered[zone]:
            for place in range(start, end):
                if self.cells[place]:
                    self._show(place, seats)
            return
        hands.lay_open(self, zone, seats)
        if self.narrates_shows:
            witnesses = seats | layout.audience[zone]
            for place in range(start, end):
                self.events.tell(SHOWN, NONE, self.card(place), witnesses, start, NONE)

    def _seen(self, cell: i64, seats: i64) -> i64:
        """Return `cell`, from an ordered zone, as it is once `seats` have seen it."""
        if self.clues is not None:
            self._learn(self.clues, cell, seats)
        return cell | seats << MARK_SHIFT

    def _learn(self, clues: Clues, cell: i64, seats: i64) -> None:
        for seat in range(self.layout.seats):
            if seats >> seat & 1:
                clues.learn(cell, seat, clues.word(cell, seat))

    def _write(self, place: i64, cell: i64) -> None:
        self.cells[place] = cell
        self.touch(place)

    def _occupied(self, place: i64) -> i64:
        cell = self.cells[place]
        if cell & CODE == 0:
            raise self._no_card(place)
        return cell

    def _no_card(self, place: i64) -> RulesError:
        # Built out of line, so that the C compiler inlines the check that raises it.
        return RulesError(f"there is no card at {self.layout.place_name(place)}")

    def _ordered_zone_of(self, place: i64) -> i64:
        zone = self.layout.zone_of[place]
        if not self.layout.ordered[zone]:
            raise RulesError(f"{self.layout.names[zone]} is unordered, and has no fixed places")
        return zone

    def _seat_bit(self, seat: i64) -> i64:
        if seat < 0 or seat >= self.layout.seats:
            raise RulesError(f"there is no seat {seat}")
        return 1 << seat

    def _public(self, place: i64) -> i64:
        """Return `place` as others may hear of it: an unordered zone's places are all one."""
        zone = self.layout.zone_of[place]
        return place if self.layout.ordered[zone] else self.layout.start[zone]

    def _narrate_move(self, source: i64, target: i64) -> None:
        card = self.card(target)
        witnesses = self.seen_by(target)
        self.events.tell(MOVED, NONE, card, witnesses, self._public(source), self._public(target))
