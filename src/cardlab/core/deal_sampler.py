"""Deal a view's unseen cards into its hidden places, uniformly over the deals that fit it."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardlab.core.card_constraints import note_bit
from cardlab.core.errors import Unplayable
from cardlab.core.layout import (
    CLUE,
    CLUE_SHIFT,
    CODE,
    FIRST_CODE,
    HIDDEN_CODE,
    ID_SHIFT,
    MARK_SHIFT,
    MARKS,
    NOTES,
    OPEN,
)
from cardlab.core.rng import Rng
from cardlab.core.table_storage import TableStorage
from cardlab.core.unordered_zones import constraints_of

_MOST_COUNTED: Final = 2_000_000


@final
class DealSampler:
    """Draws deals for one view.

    Hidden places that the same notes cover form a group. Cards that cannot go to every group are
    dealt first, each to a group drawn in proportion to the number of ways to finish the deal from
    there. That is exactly uniform, which filling the tightest place first is not.
    """

    def __init__(self, masked: TableStorage, seat: i64) -> None:
        self._seat: Final = seat
        self.places = vec[i64]()
        self.in_deck: i64 = 0  # how many of the places, which come first
        self._free = vec[i64]()
        self._undealt = vec[i64]()
        self._groups: list[list[int]] = []
        self._bound: list[tuple[int, list[int]]] = []
        self._chances: dict[tuple[int, ...], float] = {}
        self._group_of: dict[int, int] = {}
        self._allowed_at: dict[int, list[int]] = {}  # for each place that now holds a bound card
        layout = masked.layout
        for zone in range(layout.zones):
            start = layout.start[zone]
            for place in range(start, start + masked.sizes[zone]):
                if masked.cells[place] & CODE == HIDDEN_CODE:
                    self.places = append(self.places, place)
            if zone == 0:
                self.in_deck = len(self.places)
        if masked.notes:
            self._read_notes(masked)
        else:
            for card in range(len(layout.copies)):
                for _ in range(masked.unseen_copies[card]):
                    self._free = append(self._free, card)
        self._undealt = self._free[:]

    def deal(self, table: TableStorage, masked: TableStorage, rng: Rng) -> None:
        """Make `table` a copy of `masked` with a card in every hidden place."""
        table.copy_cells(masked)
        places = self._deal_bound_cards(table, rng) if self._bound else self.places
        cards, free = self._undealt, self._free
        left = len(cards)
        for index in range(left):
            cards[index] = free[index]
        for place in places:
            drawn = rng.below(left)
            left -= 1
            _put(table, place, cards[drawn])
            cards[drawn] = cards[left]

    def swap(self, table: TableStorage, first: i64, second: i64) -> bool:
        """Swap the cards dealt to two hidden places, if the deal would still fit the view."""
        if self._bound and not self._swap_bound(first, second):
            return False
        card = table.card(first)
        _put(table, first, table.card(second))
        _put(table, second, card)
        return True

    def settle(self, table: TableStorage, masked: TableStorage) -> None:
        """Make a table that has been dealt a true one, that `masked` could be a view of."""
        self._make_true(table)
        if masked.notes:
            constraints_of(table).notes[self._seat] = masked.notes
        if masked.allowed:
            constraints_of(table).allowed = masked.allowed

    def _swap_bound(self, first: int, second: int) -> bool:
        allowed_at = self._allowed_at
        moves = [(old, new) for old, new in ((first, second), (second, first)) if old in allowed_at]
        if any(self._group_of[new] not in allowed_at[old] for old, new in moves):
            return False
        if first != second:
            allowed_at.update({new: allowed_at.pop(old) for old, new in moves})
        return True

    def _read_notes(self, masked: TableStorage) -> None:
        by_word: dict[int, list[int]] = {}
        for place in self.places:
            by_word.setdefault(masked.cells[place] & NOTES, []).append(place)
        self._groups = list(by_word.values())
        self._group_of = {place: at for at, group in enumerate(self._groups) for place in group}
        for card in range(len(masked.unseen_copies)):
            barred: i64 = 0
            needs: list[int] = []
            for number, note in enumerate(masked.notes):
                if not note.barred:
                    needs += [note_bit(number)] * note.cards.count(card)
                elif card in note.cards:
                    barred |= note_bit(number)
            needs += [0] * (masked.unseen_copies[card] - len(needs))
            for need in needs:
                allowed = [
                    group
                    for group, word in enumerate(by_word)
                    if word & barred == 0 and word & need == need
                ]
                if len(allowed) == len(by_word):
                    self._free = append(self._free, card)
                else:
                    self._bound.append((card, allowed))
        self._bound = sorted(self._bound, key=_fewest_groups_first)
        if self._chance([len(group) for group in self._groups], 0) == 0.0:
            raise Unplayable("no deal fits what this seat knows")

    def _chance(self, room: list[int], dealt: i64) -> float:
        """Return the chance that the bound cards from `dealt` on, dealt blindly, all land well."""
        if dealt == len(self._bound):
            return 1.0
        key = tuple(room)
        known = self._chances.get(key)
        if known is not None:
            return known
        if len(self._chances) > _MOST_COUNTED:
            raise Unplayable("this seat's notes overlap in too many ways to imagine a deal")
        total = 0.0
        for group in self._bound[dealt][1]:
            total += self._weight(room, dealt, group)
        self._chances[key] = total
        return total

    def _weight(self, room: list[int], dealt: i64, group: int) -> float:
        places = room[group]
        if places == 0:
            return 0.0
        room[group] = places - 1
        rest = self._chance(room, dealt + 1)
        room[group] = places
        return rest * places / float(len(self.places) - dealt)

    def _deal_bound_cards(self, table: TableStorage, rng: Rng) -> vec[i64]:
        """Return the places that are left for the free cards."""
        groups = [group.copy() for group in self._groups]
        room = [len(group) for group in groups]
        self._allowed_at = {}
        for dealt, (card, allowed) in enumerate(self._bound):
            draw: float = rng.random() * self._chance(room, dealt)
            chosen = allowed[0]
            for group in allowed:
                weight = self._weight(room, dealt, group)
                if weight > 0.0 and draw >= 0.0:
                    chosen = group
                draw -= weight
            target = groups[chosen].pop(rng.below(room[chosen]))
            _put(table, target, card)
            self._allowed_at[target] = allowed
            room[chosen] -= 1
        return vec[i64]([place for group in groups for place in group])

    def _make_true(self, table: TableStorage) -> None:
        """Number the cards, make constraints of the viewer's notes, and sort the hands."""
        layout = table.layout
        cells = table.cells
        number: i64 = 0
        for zone in range(layout.zones):
            start = layout.start[zone]
            ordered = layout.ordered[zone]
            evident = (layout.audience[zone] | 1 << self._seat) << MARK_SHIFT
            for source in range(start, start + table.sizes[zone]):
                cell = cells[source]
                if cell == 0:
                    continue
                word = cell & NOTES
                if not ordered and cell & OPEN == 0:
                    word |= cell & MARKS & ~evident
                clue = (cell & CLUE) >> CLUE_SHIFT
                cell = cell & ~(NOTES | CLUE) | number << ID_SHIFT
                number += 1
                if clue:
                    constraints_of(table).set_public_clue(cell, clue)
                if word:
                    constraints_of(table).set_word(cell, self._seat, word)
                place = source
                while not ordered and place > start and cells[place - 1] & CODE > cell & CODE:
                    cells[place] = cells[place - 1]
                    place -= 1
                cells[place] = cell


def _put(table: TableStorage, place: i64, card: i64) -> None:
    table.cells[place] = table.cells[place] & ~CODE | (card + FIRST_CODE)


def _fewest_groups_first(bound: tuple[int, list[int]]) -> tuple[int, list[int]]:
    return len(bound[1]), bound[1]
