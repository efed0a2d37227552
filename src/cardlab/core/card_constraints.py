"""What a seat knows short of seeing: where a card can be, and where it cannot.

Each seat has its own numbered notes, and for each card a word that says which notes cover it. In an
unordered zone a seat cannot tell hidden cards apart, so there the words are handed round by rules
that use only what that seat knows. No word then betrays which physical card is which.

Every rule errs the same way: it may leave a seat knowing less than it could work out, never more.
"""

from __future__ import annotations

from typing import Final, NamedTuple, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.layout import (
    CODE,
    FIRST_CODE,
    ID_SHIFT,
    MARK_SHIFT,
    MARKS,
    MOST_NOTES,
    NOTE_SHIFT,
    NOTES,
    Layout,
)

_MOST_PUBLIC_CLUES: Final = 255


class Constraint(NamedTuple):
    """Says that `cards` are all among the places that it covers or, if `barred`, that none is."""

    cards: bytes
    barred: bool


def note_bit(number: i64) -> i64:
    return 1 << (NOTE_SHIFT + number)


def _names(note: Constraint, card: i64) -> bool:
    cards = note.cards
    for index in range(len(cards)):
        if cards[index] >= card:  # they are in order
            return cards[index] == card
    return False


def _bits_set(word: i64) -> i64:
    count: i64 = 0
    while word:
        word &= word - 1
        count += 1
    return count


@final
class CardConstraints:
    """Every seat's notes. A table has none until a seat first needs one."""

    def __init__(self, layout: Layout) -> None:
        self._layout: Final = layout
        self.words = layout.no_words[:]
        self.notes: list[tuple[Constraint, ...]] = [()] * layout.seats
        # Clues that every seat has heard: the sets of cards that they allow and, once there are
        # any, for each card the number of its set, from 1.
        self.allowed: tuple[frozenset[int], ...] = ()
        self._allowed_by_card: dict[int, int] = {}
        self.notes_replaced: i64 = 0  # each of which changes the words of cards all over the table

    def clear(self) -> None:
        words = self.words
        for index in range(len(words)):
            words[index] = 0
        for seat in range(len(self.notes)):
            self.notes[seat] = ()
        if self.allowed or self._allowed_by_card:
            self.allowed, self._allowed_by_card = (), {}

    def copy_from(self, other: CardConstraints) -> None:
        words, others = self.words, other.words
        for index in range(len(words)):
            words[index] = others[index]
        for seat in range(len(self.notes)):
            self.notes[seat] = other.notes[seat]
        if self.allowed or other.allowed:
            self.allowed, self._allowed_by_card = other.allowed, other._allowed_by_card.copy()

    def public_clue(self, cell: i64) -> i64:
        """Return the number of the set that public clues allow a card to be, or 0."""
        return self._allowed_by_card.get(cell >> ID_SHIFT, 0) if self.allowed else 0

    def set_public_clue(self, cell: i64, number: i64) -> None:
        if number or self.allowed:
            self._allowed_by_card[cell >> ID_SHIFT] = number

    def narrow(self, cell: i64, cards: frozenset[int]) -> None:
        """Every seat hears that a card is one of `cards`."""
        if number := self.public_clue(cell):
            cards &= self.allowed[number - 1]
        if cards not in self.allowed and len(self.allowed) < _MOST_PUBLIC_CLUES:
            self.allowed += (cards,)
        if cards in self.allowed:
            self.set_public_clue(cell, self.allowed.index(cards) + 1)

    def word(self, cell: i64, seat: i64) -> i64:
        """Return the notes of `seat` that cover a card, and who else it knows to have seen it."""
        return self.words[(cell >> ID_SHIFT) * self._layout.seats + seat]

    def set_word(self, cell: i64, seat: i64, word: i64) -> None:
        self.words[(cell >> ID_SHIFT) * self._layout.seats + seat] = word

    def exchange_words(self, first: i64, second: i64, seat: i64) -> None:
        word = self.word(first, seat)
        self.set_word(first, seat, self.word(second, seat))
        self.set_word(second, seat, word)

    def learn(self, cell: i64, seat: i64, covering: i64) -> None:
        """`seat` sees a card, so the notes in `covering` have one card fewer to account for."""
        self.set_word(cell, seat, self.word(cell, seat) & MARKS)
        if covering & NOTES == 0:
            return
        card = (cell & CODE) - FIRST_CODE
        for number, note in enumerate(self.notes[seat]):
            if covering & note_bit(number) and not note.barred and _names(note, card):
                at, notes = note.cards.find(card), list(self.notes[seat])
                notes[number] = Constraint(note.cards[:at] + note.cards[at + 1 :], False)
                self.notes[seat] = tuple(notes)

    def lose_track(self, cells: vec[i64], start: i64, end: i64, seat: i64) -> None:
        """`seat` can no longer tell these cells apart, but remembers which cards are among them."""
        mark = 1 << (MARK_SHIFT + seat)
        known: list[int] = []
        bars = self._barring_notes(seat)
        on_any: i64 = 0
        on_all: i64 = bars | MARKS
        for place in range(start, end):
            word = self.word(cells[place], seat)
            if cells[place] & mark:
                card = (cells[place] & CODE) - FIRST_CODE
                known.append(card)
                word |= bars & ~self._notes_naming(seat, card)
            on_any |= word
            on_all &= word
        shared = on_all | on_any & NOTES & ~bars
        if known:
            shared |= self._add_note(seat, Constraint(bytes(sorted(known)), False))
        for place in range(start, end):
            self.set_word(cells[place], seat, shared)

    def mix_unseen(self, cells: vec[i64], start: i64, end: i64, seat: i64) -> None:
        """`seat` can no longer tell apart those of these cells that it has not seen."""
        mark = 1 << (MARK_SHIFT + seat)
        bars = self._barring_notes(seat)
        on_any: i64 = 0
        on_all: i64 = bars | MARKS
        for place in range(start, end):
            if cells[place] & mark == 0:
                on_any |= self.word(cells[place], seat)
                on_all &= self.word(cells[place], seat)
        for place in range(start, end):
            if cells[place] & mark == 0:
                self.set_word(cells[place], seat, on_all | on_any & NOTES & ~bars)

    def barring_note(self, seat: i64, cards: bytes) -> i64:
        """Return the bit of the note by which `seat` knows that a card is none of `cards`."""
        if not cards:
            return 0
        for number, note in enumerate(self.notes[seat]):
            if note.barred and note.cards == cards:
                return note_bit(number)
        return self._add_note(seat, Constraint(cards, True))

    def single_out(self, cells: vec[i64], start: i64, end: i64, place: i64, seat: i64) -> None:
        """`seat` sees the card at `place` of an unordered zone, and cannot tell which it was.

        The word that says most goes with the card, and every other word that could have been the
        card's is loosened to cover for it.
        """
        card = (cells[place] & CODE) - FIRST_CODE
        bars = self._barring_notes(seat)
        naming = self._notes_naming(seat, card)
        required = naming & ~bars if self._layout.copies[card] == 1 else 0
        unseen: i64 = 0
        on_any: i64 = 0
        on_all: i64 = -1
        for other in range(start, end):
            if cells[other] >> (MARK_SHIFT + seat) & 1 == 0:
                on_any |= self.word(cells[other], seat)
                on_all &= self.word(cells[other], seat)
                unseen += 1
        if unseen and on_any == on_all and not on_any & naming & bars and not required & ~on_any:
            self.learn(cells[place], seat, on_any)  # it makes no difference which it was
            return
        candidates: list[int] = []
        chosen = place
        best: i64 = 0
        best_word: i64 = 0
        for other in range(start, end):
            word = self.word(cells[other], seat)
            if cells[other] >> (MARK_SHIFT + seat) & 1:
                continue
            if word & naming & bars or word & required != required:
                continue
            merit = 64 * _bits_set(word & bars) - _bits_set(word & ~bars)
            if not candidates or merit > best or (merit == best and word > best_word):
                chosen, best, best_word = other, merit, word
            candidates.append(other)
        covering: i64 = 0
        seen_all: i64 = best_word & MARKS
        for candidate in candidates:
            word = self.word(cells[candidate], seat)
            covering |= word
            seen_all &= word
            word = word & best_word | (word | best_word) & NOTES & ~bars
            self.set_word(cells[candidate], seat, word)
        self.set_word(cells[chosen], seat, seen_all)
        self.exchange_words(cells[chosen], cells[place], seat)
        self.learn(cells[place], seat, covering)

    def order_equal_cards(
        self, cells: vec[i64], start: i64, end: i64, place: i64, seat: i64, shown_to: i64
    ) -> None:
        """Choose which of the equal cards that `seat` knows it takes the one at `place` to be.

        The choice rests on its words alone. Seats in `shown_to` take the card for one that they
        knew already, so what `seat` remembers of their knowledge moves to it as well.
        """
        face = CODE | 1 << (MARK_SHIFT + seat)
        card = cells[place]
        for twin in range(start, end):
            if cells[twin] & face == card & face and self._says_more(cells[twin], card, seat):
                self.exchange_words(cells[twin], card, seat)
        for other in range(self._layout.seats):
            mark = (shown_to & 1 << other) << MARK_SHIFT
            if mark == 0 or self.word(card, seat) & mark:
                continue
            donor = card
            for twin in range(start, end):
                cell = cells[twin]
                holds = cell & face == card & face and self.word(cell, seat) & mark != 0
                if holds and (donor == card or self._says_more(cell, donor, seat)):
                    donor = cell
            if donor != card:
                self.set_word(donor, seat, self.word(donor, seat) & ~mark)
                self.set_word(card, seat, self.word(card, seat) | mark)

    def _says_more(self, first: i64, second: i64, seat: i64) -> bool:
        return self.word(first, seat) > self.word(second, seat)

    def _barring_notes(self, seat: i64) -> i64:
        bits: i64 = 0
        bit = note_bit(0)
        for note in self.notes[seat]:
            if note.barred:
                bits |= bit
            bit <<= 1
        return bits

    def _notes_naming(self, seat: i64, card: i64) -> i64:
        bits: i64 = 0
        bit = note_bit(0)
        for note in self.notes[seat]:
            if _names(note, card):
                bits |= bit
            bit <<= 1
        return bits

    def _add_note(self, seat: i64, note: Constraint) -> i64:
        """Return the bit of a new note, which takes a spent note's number if there is one."""
        notes = list(self.notes[seat])
        spent = [number for number, old in enumerate(notes) if not old.cards]
        if spent or len(notes) == MOST_NOTES:
            number = spent[0] if spent else 0
            notes[number] = note
            self.notes_replaced += 1
        else:
            number = len(notes)
            notes.append(note)
        self.notes[seat] = tuple(notes)
        bit = note_bit(number)
        for index in range(seat, len(self.words), self._layout.seats):
            self.words[index] &= ~bit
        return bit
