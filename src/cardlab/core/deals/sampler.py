"""Deal a view's unseen cards into its hidden places, uniformly over the deals that fit it."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardlab.core.card_constraints import note_bit
from cardlab.core.errors import Unplayable
from cardlab.core.events import NONE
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

_MOST_COUNTED: Final = 20_000_000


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
        self._bound: list[tuple[int, list[int]]] = []  # each card, and the groups that it may go to
        self._bound_cards = vec[i64]()
        self._targets = vec[i64]()  # the place that each of those holds now
        self._group_of: dict[int, int] = {}
        # The places, group by group, and a copy from which a deal takes them.
        self._grouped = vec[i64]()
        self._group_starts = vec[i64]()
        self._vacant = vec[i64]()
        self._room = vec[i64]()
        # The ways to deal the bound cards. A node is the room left in each group, and its edges are
        # the groups to which the next card may go.
        self._chances = vec[float]()
        self._first_edges = vec[i64]()
        self._edge_groups = vec[i64]()
        self._edge_weights = vec[float]()
        self._edge_nodes = vec[i64]()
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
        for index in range(len(self.places) - len(self._bound)):
            drawn = rng.below(left)
            left -= 1
            _put(table, places[index], cards[drawn])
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
            table.own_constraints().notes[self._seat] = masked.notes
        if masked.allowed:
            table.own_constraints().allowed = masked.allowed

    def _swap_bound(self, first: i64, second: i64) -> bool:
        here, there = self._bound_at(first), self._bound_at(second)
        if here != NONE and self._group_of[second] not in self._bound[here][1]:
            return False
        if there != NONE and self._group_of[first] not in self._bound[there][1]:
            return False
        if here != NONE:
            self._targets[here] = second
        if there != NONE:
            self._targets[there] = first
        return True

    def _bound_at(self, place: i64) -> i64:
        for index in range(len(self._targets)):
            if self._targets[index] == place:
                return index
        return NONE

    def _read_notes(self, masked: TableStorage) -> None:
        by_word: dict[int, list[int]] = {}
        for place in self.places:
            by_word.setdefault(masked.cells[place] & NOTES, []).append(place)
        strides, stride = [], 1  # by which the room in every group makes one number
        for number, group in enumerate(by_word.values()):
            self._group_of.update(dict.fromkeys(group, number))
            self._group_starts = append(self._group_starts, len(self._grouped))
            self._room = append(self._room, len(group))
            for member in group:
                self._grouped = append(self._grouped, member)
            strides.append(stride)
            stride *= len(group) + 1
        self._group_starts = append(self._group_starts, len(self._grouped))
        self._vacant = self._grouped[:]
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
        self._bound_cards = vec[i64]([card for card, _ in self._bound])
        self._targets = vec[i64]([NONE] * len(self._bound))
        root = self._node(0, 0, strides, {})
        self._first_edges = append(self._first_edges, len(self._edge_nodes))
        if self._chances[root] == 0.0:
            raise Unplayable("no deal fits what this seat knows")

    def _node(self, dealt: i64, key: int, strides: list[int], nodes: dict[int, int]) -> i64:
        """Add a node, with the chance that the bound cards to come, dealt blindly, land well."""
        known = nodes.get(key)
        if known is not None:
            return known
        node = nodes[key] = len(self._chances)
        if len(self._edge_nodes) > _MOST_COUNTED:
            raise Unplayable("this seat's notes overlap in too many ways to imagine a deal")
        first: i64 = len(self._edge_nodes)
        self._chances = append(self._chances, 1.0)
        self._first_edges = append(self._first_edges, first)
        if dealt == len(self._bound):
            return node
        for group in self._bound[dealt][1]:
            if self._room[group]:
                self._edge_groups = append(self._edge_groups, group)
                self._edge_weights = append(self._edge_weights, 0.0)
                self._edge_nodes = append(self._edge_nodes, NONE)
        total = 0.0
        for edge in range(first, len(self._edge_nodes)):
            chosen = self._edge_groups[edge]
            places = self._room[chosen]
            self._room[chosen] = places - 1
            after = self._node(dealt + 1, key + strides[chosen], strides, nodes)
            self._room[chosen] = places
            weight = self._chances[after] * float(places) / float(len(self.places) - dealt)
            self._edge_nodes[edge], self._edge_weights[edge] = after, weight
            total += weight
        self._chances[node] = total
        return node

    def _deal_bound_cards(self, table: TableStorage, rng: Rng) -> vec[i64]:
        """Return a list that starts with the places that are left for the free cards."""
        vacant, room, starts = self._vacant, self._room, self._group_starts
        for index in range(len(vacant)):
            vacant[index] = self._grouped[index]
        for group in range(len(room)):
            room[group] = starts[group + 1] - starts[group]
        node: i64 = 0
        for dealt in range(len(self._bound_cards)):
            draw: float = rng.random() * self._chances[node]
            chosen = self._first_edges[node]
            for edge in range(chosen, self._first_edges[node + 1]):
                weight = self._edge_weights[edge]
                if weight > 0.0 and draw >= 0.0:
                    chosen = edge
                draw -= weight
            node, taken = self._edge_nodes[chosen], self._edge_groups[chosen]
            position = starts[taken] + rng.below(room[taken])
            self._targets[dealt] = vacant[position]
            _put(table, vacant[position], self._bound_cards[dealt])
            room[taken] -= 1
            for later in range(position, starts[taken] + room[taken]):
                vacant[later] = vacant[later + 1]
        left: i64 = 0
        for group in range(len(room)):
            for index in range(starts[group], starts[group] + room[group]):
                vacant[left] = vacant[index]
                left += 1
        return vacant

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
                    table.own_constraints().set_public_clue(cell, clue)
                if word:
                    table.own_constraints().set_word(cell, self._seat, word)
                place = source
                while not ordered and place > start and cells[place - 1] & CODE > cell & CODE:
                    cells[place] = cells[place - 1]
                    place -= 1
                cells[place] = cell


def _put(table: TableStorage, place: i64, card: i64) -> None:
    table.cells[place] = table.cells[place] & ~CODE | (card + FIRST_CODE)


def _fewest_groups_first(bound: tuple[int, list[int]]) -> tuple[int, list[int]]:
    return len(bound[1]), bound[1]
