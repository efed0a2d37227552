"""What an Exhibit scores and how well it fights: the rule, and a table of its answers.

A *strength* describes one set, and of two the greater wins a battle; 0 is no set. An *info* packs
an Exhibit's points with the strength of its battle set.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i16, i32, i64

from cardlab.core.table import Table
from cardlab.games.gambit.constants import ACE, rank_of, suit_of

# Types of set, weakest first.
SAME_SUIT: Final = 0
RUN: Final = 1
SUITED_RUN: Final = 2
SAME_RANK: Final = 3
TYPE_NAMES: Final = ("same suit", "run", "run in one suit", "same rank")

EMPTY_ROW: Final[i64] = 0
_UNMADE: Final = -1


def points_of(info: i64) -> i64:
    """Return the points of an Exhibit's scoring set."""
    return info & 15


def strength_of(info: i64) -> i64:
    """Return the strength of an Exhibit's battle set."""
    return info >> 4


def size_of(strength: i64) -> i64:
    """Return the cards in a set: 2 to 4, or 0 if there is none."""
    return strength >> 6


def type_of(strength: i64) -> i64:
    """Return `SAME_SUIT`, `RUN`, `SUITED_RUN` or `SAME_RANK`; 0 also if there is no set."""
    return strength >> 4 & 3


def top_of(strength: i64) -> i64:
    """Return the rank of a set's top card, from 2 to 14, or 0 if there is no set."""
    return strength & 15


def set_points(strength: i64) -> i64:
    """Return what a set would score."""
    if type_of(strength) >= SUITED_RUN:
        return 2 * size_of(strength)
    return size_of(strength)


def set_strength(cards: list[int], chosen: i64) -> i64:
    """Return the strength of those of `cards`, none a joker, whose bits are set in `chosen`."""
    size: i64 = 0
    ranks: i64 = 0
    suits: i64 = 0
    top: i64 = 0
    for index in range(len(cards)):
        if chosen >> index & 1:
            card: i64 = cards[index]
            rank = rank_of(card)
            size += 1
            ranks |= 1 << rank
            suits |= 1 << suit_of(card)
            top = max(top, rank)
    if size < 2:
        return 0
    if ranks == 1 << top:
        return _strength(size, SAME_RANK, top)
    one_suit = suits & (suits - 1) == 0
    run = (1 << size) - 1
    if ranks == 1 << ACE | (run >> 1) << 2:  # the ace is low, directly below a two
        top = size
    elif ranks != run * (ranks & -ranks):
        return _strength(size, SAME_SUIT, top) if one_suit else _strength(0, 0, 0)
    return _strength(size, SUITED_RUN, top) if one_suit else _strength(size, RUN, top)


def info_of_cards(cards: list[int]) -> i64:
    """Return the info of an Exhibit with these cards, none a joker. `Sets` is far quicker."""
    points: i64 = 0
    best: i64 = 0
    for chosen in range(3, 1 << len(cards)):
        if chosen & (chosen - 1):
            strength = set_strength(cards, chosen)
            points = max(points, set_points(strength))
            best = max(best, strength)
    return best << 4 | points


def _strength(size: i64, kind: i64, top: i64) -> i64:
    return size << 6 | kind << 4 | top


@final
class Sets:
    """The info of every Exhibit, for the deck whose joker is card number `joker`.

    An Exhibit of up to three cards has a *row*, which gives its info with any one card more. Rows
    are filled when first met. A joker adds nothing to a set, so it leaves a row as it is.
    """

    def __init__(self, joker: i64) -> None:
        self.joker: Final = joker
        self._width: Final[i64] = joker + 1
        self._infos: Final = vec[i16]([0] * (self._rows_under(4) * self._width))
        self._grown: Final = vec[i32]([_UNMADE] * (self._rows_under(3) * self._width))
        self._cards: Final[dict[int, list[int]]] = {}
        self._fill(EMPTY_ROW, [])

    def plus(self, row: i64, card: i64) -> i64:
        """Return the info of a row's Exhibit with `card` added."""
        return i64(self._infos[row + card])

    def info(self, row: i64) -> i64:
        """Return the info of a row's Exhibit as it stands."""
        return self.plus(row, self.joker)

    def grown(self, row: i64, card: i64) -> i64:
        """Return the row of an Exhibit of up to two cards, with `card` added."""
        found = i64(self._grown[row + card])
        return self._grow(row, card) if found == _UNMADE else found

    def row_at(self, table: Table, zone: i64) -> i64:
        """Return the row of the Exhibit in a zone, which holds at most three cards."""
        start = table.layout.start[zone]
        return self._row_between(table, start, start + table.size(zone))

    def row_without(self, table: Table, zone: i64, place: i64) -> i64:
        """Return the row of the Exhibit in a zone, less its card at `place`."""
        start = table.layout.start[zone]
        row = self._row_between(table, start, place)
        for other in range(place + 1, start + table.size(zone)):
            row = self.grown(row, table.card(other))
        return row

    def info_at(self, table: Table, zone: i64) -> i64:
        """Return the info of the Exhibit in a zone, full or not."""
        if table.size(zone) < 2:
            return 0
        start = table.layout.start[zone]
        last = start + table.size(zone) - 1
        return self.plus(self._row_between(table, start, last), table.card(last))

    def _row_between(self, table: Table, start: i64, end: i64) -> i64:
        row = EMPTY_ROW
        for place in range(start, end):
            row = self.grown(row, table.card(place))
        return row

    def _grow(self, row: i64, card: i64) -> i64:
        grown = row
        if card != self.joker and card not in self._cards[row]:
            cards = sorted([*self._cards[row], int(card)])
            number = self._rows_under(len(cards))
            for index, member in enumerate(cards):
                number += _choose(member, index + 1)
            grown = number * self._width
            if grown not in self._cards:
                self._fill(grown, cards)
        self._grown[row + card] = i32(grown)
        return grown

    def _fill(self, row: i64, cards: list[int]) -> None:
        for card in range(self._width):
            adds = card != self.joker and card not in cards
            self._infos[row + card] = i16(info_of_cards([*cards, card] if adds else cards))
        self._cards[row] = cards

    def _rows_under(self, size: i64) -> i64:
        """Return how many rows there are for Exhibits of fewer than `size` cards."""
        rows: i64 = 0
        for smaller in range(size):
            rows += _choose(self.joker, smaller)
        return rows


_TABLES: Final[dict[int, Sets]] = {}


def sets_for(joker: int) -> Sets:
    """Return the table for a deck. All games in a process share it."""
    if joker not in _TABLES:
        _TABLES[joker] = Sets(joker)
    return _TABLES[joker]


def _choose(count: i64, taken: i64) -> i64:
    ways: i64 = 1
    for index in range(taken):
        ways = ways * (count - index) // (index + 1)
    return ways
