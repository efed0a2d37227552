"""Copy the true table as one seat may know it: whole, or just the places that have changed."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from cardlab.core.card_constraints import CardConstraints
from cardlab.core.layout import (
    CLUE_SHIFT,
    CODE,
    FIRST_CODE,
    HIDDEN_CODE,
    MARK_SHIFT,
    MARKS,
    NOTES,
    OPEN,
    TAGS,
)
from cardlab.core.table_storage import CHANGE_LOG_SIZE, NO_NOTES, TableStorage

_ZONE_BITS: Final = 60


def mask_all(masked: TableStorage, true: TableStorage, seat: i64) -> None:
    """Make `masked` the whole of what `seat` knows of `true`."""
    layout = true.layout
    source, target, constraints = true.cells, masked.cells, true.constraints
    own = 1 << (MARK_SHIFT + seat)
    _count_none_seen(masked)
    for zone in range(layout.zones):
        start = layout.start[zone]
        size = true.sizes[zone]
        for place in range(start + size, start + masked.sizes[zone]):
            target[place] = 0
        masked.sizes[zone] = size
        masked.counts[zone] = true.counts[zone]
        if not layout.ordered[zone]:
            _mask_unordered(masked, true, zone, seat)
            continue
        if zone == 0 and constraints is None:  # most of the cards, and nearly always all unseen
            marked: i64 = 0
            for place in range(size):
                marked |= source[place]
                target[place] = HIDDEN_CODE
            if marked & (MARKS | TAGS) == 0:
                continue
        for place in range(start, start + size):
            cell = source[place]
            if cell & own:
                _count(masked, cell, -1)
            target[place] = _masked(cell, own, constraints, seat)
    _copy_notes(masked, true, seat)


def mask_changes(masked: TableStorage, true: TableStorage, seat: i64, since: i64) -> None:
    """Bring up to date a `masked` that was right when `true.changes` was `since`."""
    if true.changes - since > CHANGE_LOG_SIZE:
        mask_all(masked, true, seat)
        return
    layout = true.layout
    source, target, constraints = true.cells, masked.cells, true.constraints
    # Each look at a vec through an attribute would count a reference, and uncount it.
    sizes, counts, true_sizes, true_counts = masked.sizes, masked.counts, true.sizes, true.counts
    change_log, zone_of, ordered = true.change_log, layout.zone_of, layout.ordered
    own = 1 << (MARK_SHIFT + seat)
    rewritten: i64 = 0  # a bit for each of the first few unordered zones
    for change in range(since, true.changes):
        place = change_log[change & (CHANGE_LOG_SIZE - 1)]
        zone = zone_of[place]
        if ordered[zone]:
            old = target[place]
            new = _masked(source[place], own, constraints, seat)
            if old == new and new != 0:
                continue
            target[place] = new
            if old & own:
                _count(masked, old, 1)
            if new & own:
                _count(masked, new, -1)
        else:
            if zone < _ZONE_BITS:
                if rewritten >> zone & 1:
                    continue
                rewritten |= 1 << zone
            start = layout.start[zone]
            for stale in range(start, start + sizes[zone]):
                _count(masked, target[stale], 1)
                target[stale] = 0
            _mask_unordered(masked, true, zone, seat)
        sizes[zone] = true_sizes[zone]
        counts[zone] = true_counts[zone]
    if constraints is not None:
        _copy_notes(masked, true, seat)


def recount(masked: TableStorage) -> None:
    """Work out the unseen totals of a masked table from its cells."""
    _count_none_seen(masked)
    for cell in masked.cells:
        _count(masked, cell, -1)


def _copy_notes(masked: TableStorage, true: TableStorage, seat: i64) -> None:
    constraints = true.constraints
    if constraints is not None:
        masked.notes, masked.allowed = constraints.notes[seat], constraints.allowed
    elif masked.notes is not NO_NOTES or masked.allowed:
        masked.notes, masked.allowed = NO_NOTES, ()


def _masked(cell: i64, own: i64, constraints: CardConstraints | None, seat: i64) -> i64:
    if cell & own or cell == 0:
        known = cell & (CODE | MARKS | TAGS)
        return (
            known
            if constraints is None or cell == 0
            else known | constraints.public_clue(cell) << CLUE_SHIFT
        )
    hidden = cell & (MARKS | TAGS) | HIDDEN_CODE
    if constraints is None:
        return hidden
    return (
        hidden | constraints.word(cell, seat) & NOTES | constraints.public_clue(cell) << CLUE_SHIFT
    )


def _mask_unordered(masked: TableStorage, true: TableStorage, zone: i64, seat: i64) -> None:
    """Write known cards, then hidden ones, in an order that depends on nothing hidden."""
    layout = true.layout
    start = layout.start[zone]
    own = 1 << (MARK_SHIFT + seat)
    audience = layout.audience[zone] << MARK_SHIFT
    constraints = true.constraints
    for source in range(start, start + true.sizes[zone]):
        cell = true.cells[source]
        if cell & OPEN:
            cell &= CODE | MARKS | OPEN
        else:
            # The true marks could tell which hidden card a third seat once saw.
            shown = (cell & (CODE | own) if cell & own else HIDDEN_CODE) | audience
            cell = shown if constraints is None else shown | constraints.word(cell, seat) & ~own
        _count(masked, cell, -1)
        place = source
        while place > start and _comes_before(cell, masked.cells[place - 1]):
            masked.cells[place] = masked.cells[place - 1]
            place -= 1
        masked.cells[place] = cell


def _comes_before(first: i64, second: i64) -> bool:
    if first & CODE == second & CODE:
        return first < second
    return (first - FIRST_CODE) & CODE < (second - FIRST_CODE) & CODE


def _count_none_seen(masked: TableStorage) -> None:
    layout = masked.layout
    copies, unseen = layout.copies, masked.unseen_copies
    for card in range(len(copies)):
        unseen[card] = copies[card]
    masked.unseen_cards = len(layout.pack)
    masked.unseen_sum = layout.value_sum
    masked.unseen_squares = layout.square_sum


def _count(masked: TableStorage, cell: i64, change: i64) -> None:
    card = (cell & CODE) - FIRST_CODE
    if card >= 0:
        value = masked.layout.values[card]
        masked.unseen_copies[card] += change
        masked.unseen_cards += change
        masked.unseen_sum += change * value
        masked.unseen_squares += change * value * value
