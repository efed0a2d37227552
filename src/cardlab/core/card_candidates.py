"""What a hidden card can be, read from a view's table without imagining any deal."""

from __future__ import annotations

from mypy_extensions import i64

from cardlab.core.card_constraints import note_bit
from cardlab.core.layout import CLUE, CLUE_SHIFT, CODE, HIDDEN, HIDDEN_CODE
from cardlab.core.table_storage import TableStorage


def allowed_by_clues(masked: TableStorage, place: i64) -> frozenset[int]:
    number = (masked.cells[place] & CLUE) >> CLUE_SHIFT
    return masked.allowed[number - 1] if number else frozenset(range(len(masked.layout.cards)))


def candidates(masked: TableStorage, place: i64) -> frozenset[int]:
    """The true card is always among them. What several hidden cards imply together is not used."""
    card, cell = masked.card(place), masked.cells[place]
    if card != HIDDEN:
        return frozenset([card] if card >= 0 else [])
    found = {other for other in allowed_by_clues(masked, place) if masked.unseen_copies[other]}
    for number, note in enumerate(masked.notes):
        covers = cell & note_bit(number) != 0
        if note.barred:
            found.difference_update(note.cards if covers else ())
        elif not covers:  # its cards are elsewhere
            found -= {c for c in note.cards if note.cards.count(c) == masked.unseen_copies[c]}
        elif _places_covered(masked, note_bit(number)) == len(note.cards):
            found.intersection_update(note.cards)
    return frozenset(found)


def _places_covered(masked: TableStorage, bit: i64) -> i64:
    count: i64 = 0
    for cell in masked.cells:
        if cell & bit and cell & CODE == HIDDEN_CODE:
            count += 1
    return count
