"""The numbers that Short Deck's modules share: actions, streets, zones, events and card masks."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from cardlab.core.events import FIRST_OWN_KIND, EventKind
from cardlab.core.table_storage import TableStorage

RANKS: Final = "6789TJQKA"
SUITS: Final = "cdhs"
CARDS: Final = 36
BOARD_CARDS: Final = 5

FOLD: Final[i64] = 0
CHECK_CALL: Final[i64] = 1
RAISE_HALF: Final[i64] = 2
RAISE_POT: Final[i64] = 3
ACTION_NAMES: Final = ("FOLD", "CHECK_CALL", "RAISE_HALF", "RAISE_POT")

PREFLOP: Final[i64] = 0
FLOP: Final[i64] = 1
TURN: Final[i64] = 2
RIVER: Final[i64] = 3
STREET_NAMES: Final = ("PREFLOP", "FLOP", "TURN", "RIVER")

SMALL_BLIND: Final[i64] = 1
BIG_BLIND: Final[i64] = 2

DECK: Final[i64] = 0
BOARD: Final[i64] = 1
HAND: Final[i64] = 2  # + seat

BET: Final[i64] = FIRST_OWN_KIND  # + action; its value is the seat's total on this street
STREET_OPENED: Final[i64] = FIRST_OWN_KIND + 4
EVENT_KINDS: Final = (
    EventKind("fold", has_value=True),
    EventKind("check_call", has_value=True),
    EventKind("raise_half", has_value=True),
    EventKind("raise_pot", has_value=True),
    EventKind("street", has_value=True),
)

# A set of cards is a mask with nine bits for each suit, so that a flush can be read off it.
SUIT_BITS: Final = 9
ONE_SUIT: Final = 511


def bit_of(card: i64) -> i64:
    return 1 << ((card & 3) * SUIT_BITS + (card >> 2))


def mask_of(cards: list[int]) -> i64:
    mask: i64 = 0
    for card in cards:
        mask |= bit_of(card)
    return mask


def zone_mask(table: TableStorage, zone: i64) -> i64:
    """Return the cards of a zone in which none is hidden."""
    start = table.layout.start[zone]
    mask: i64 = 0
    for place in range(start, start + table.sizes[zone]):
        mask |= bit_of(table.card(place))
    return mask
