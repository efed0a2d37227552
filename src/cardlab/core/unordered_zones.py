"""Who knows what when a card enters, leaves or is shown from an unordered zone.

The true table keeps such a zone sorted by card. Nobody but its audience sees that order, so a
seat's knowledge cannot follow a place there as it does elsewhere.
"""

from __future__ import annotations

from mypy_extensions import i64

from cardlab.core.layout import CODE, FIRST_CODE, MARK_SHIFT, MARKS, OPEN, TAGS
from cardlab.core.table_storage import TableStorage


def insert(table: TableStorage, zone: i64, cell: i64) -> i64:
    """Sort a card into a zone that has just grown by one place, and return where it went."""
    layout = table.layout
    marks = cell & MARKS
    bystanders = marks & ~(layout.audience[zone] << MARK_SHIFT)
    cell &= ~TAGS
    if marks >> MARK_SHIFT == layout.everyone:
        cell |= OPEN
        bystanders = 0
    if bystanders or table.constraints is not None:
        constraints = table.own_constraints()
        constraints.set_public_clue(cell, 0)  # it would give away which card this is
        for seat in range(layout.seats):
            constraints.set_word(cell, seat, constraints.word(cell, seat) & ~MARKS | bystanders)
    return sort_in(table, zone, cell)


def sort_in(table: TableStorage, zone: i64, cell: i64) -> i64:
    start = table.layout.start[zone]
    place = start + table.sizes[zone] - 1
    while place > start and table.cells[place - 1] & CODE > cell & CODE:
        table.cells[place] = table.cells[place - 1]
        place -= 1
    table.cells[place] = cell
    table.touch(start)
    return place


def show_one_card(table: TableStorage, zone: i64, place: i64, seats: i64) -> None:
    """Let `seats` see the card at `place`. A seat that knows an equal card takes it for that."""
    layout = table.layout
    cells = table.cells
    start = layout.start[zone]
    end = start + table.sizes[zone]
    code = cells[place] & CODE
    for twin in range(start, end):
        if cells[twin] & (CODE | OPEN) == code | OPEN:
            cells[twin], cells[place] = cells[place], cells[twin]
            return
    for seat in range(layout.seats):
        mark = 1 << (MARK_SHIFT + seat)
        if seats >> seat & 1 == 0 or cells[place] & mark:
            continue
        known = start
        while known < end and cells[known] & (CODE | mark) != code | mark:
            known += 1
        constraints = table.constraints
        if known < end:
            cells[known] &= ~mark
            if constraints is not None:
                constraints.exchange_words(cells[known], cells[place], seat)
        elif constraints is not None:
            constraints.single_out(cells, start, end, place, seat)
        cells[place] |= mark
    constraints = table.constraints
    if constraints is not None and layout.copies[code - FIRST_CODE] > 1:
        for seat in range(layout.seats):
            if (seats | layout.audience[zone]) >> seat & 1:
                constraints.order_equal_cards(cells, start, end, place, seat, seats)


def record_showing(table: TableStorage, zone: i64, place: i64, seats: i64, witnesses: i64) -> None:
    """Let `witnesses` remember that `seats` have seen the card at `place`."""
    layout = table.layout
    if seats | table.audience[zone] == layout.everyone:
        table.cells[place] |= OPEN
        return
    constraints = table.own_constraints()
    cell = table.cells[place]
    for seat in range(layout.seats):
        if witnesses >> seat & 1:
            constraints.set_word(cell, seat, constraints.word(cell, seat) | seats << MARK_SHIFT)


def show_whole_zone(table: TableStorage, zone: i64, seats: i64) -> None:
    """Let `seats` see every card of a zone, while everyone watches them do so."""
    layout = table.layout
    cells = table.cells
    start = layout.start[zone]
    end = start + table.sizes[zone]
    constraints = table.constraints
    for seat in range(layout.seats):
        if constraints is not None and seats >> seat & 1:
            covering: i64 = 0
            seen_all: i64 = MARKS
            for place in range(start, end):
                if not table.has_seen(seat, place):
                    covering |= constraints.word(cells[place], seat)
                    seen_all &= constraints.word(cells[place], seat)
            for place in range(start, end):
                if not table.has_seen(seat, place):
                    # The faces do not say which of these cards a third seat once saw.
                    constraints.set_word(cells[place], seat, seen_all)
                    constraints.learn(cells[place], seat, covering)
    for place in range(start, end):
        cells[place] |= seats << MARK_SHIFT
        record_showing(table, zone, place, seats, layout.everyone)
    table.touch(start)


def lose_track(table: TableStorage, zone: i64, seats: i64) -> None:
    """`seats` no longer know which card of a zone is which. Ordered zones use this too."""
    cells = table.cells
    start = table.layout.start[zone]
    end = start + table.sizes[zone]
    marks = seats << MARK_SHIFT
    known: i64 = 0
    for place in range(start, end):
        known |= cells[place] & marks
    if known == 0 and table.constraints is None:
        return
    constraints = table.own_constraints()
    bystanders = (table.layout.everyone & ~table.layout.audience[zone]) << MARK_SHIFT
    for seat in range(table.layout.seats):
        for place in range(start, end):
            if cells[place] & OPEN:  # about to be cleared, but some seats go on knowing the card
                constraints.set_word(cells[place], seat, bystanders)
        if seats >> seat & 1:
            constraints.lose_track(cells, start, end, seat)
        for place in range(start, end):
            constraints.set_word(cells[place], seat, constraints.word(cells[place], seat) & ~marks)
    for place in range(start, end):
        cells[place] &= ~(marks | OPEN)
    table.touch_all()


def mix_unseen(table: TableStorage, zone: i64) -> None:
    """A zone's owner is not looking, and cannot tell which of the new cards in it is which."""
    constraints = table.constraints
    start = table.layout.start[zone]
    for seat in range(table.layout.seats):
        if constraints is not None and table.layout.audience[zone] >> seat & 1:
            constraints.mix_unseen(table.cells, start, start + table.sizes[zone], seat)


def prepare_to_leave(table: TableStorage, zone: i64, place: i64, seats: i64) -> None:
    """The card at `place` is about to leave, and only `seats` will see which it is."""
    layout = table.layout
    if table.audience[zone] != layout.audience[zone]:
        mix_unseen(table, zone)
    show_one_card(table, zone, place, seats)
    blind = layout.everyone & ~(seats | layout.audience[zone])
    if blind and not (table.sizes[zone] == 1 and table.cells[place] & OPEN):
        lose_track(table, zone, blind)
    table.cells[place] &= ~OPEN
