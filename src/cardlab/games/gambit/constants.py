"""The numbers by which Gallery Gambit's rules and bots name cards, zones, phases and events."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from cardlab.core.events import FIRST_OWN_KIND, EventKind

# Cards run from the aces down, in the suits c d h s, so a card has the same number however many
# low ranks are removed. The joker follows the last of them.
RANKS: Final = "AKQJT98765432"
ACE: Final = 14

ROUNDS: Final = 3
EXHIBITS: Final = 3
EXHIBIT_NAMES: Final = "ABC"
PLACES: Final = 9  # in one seat's Exhibits
OPEN_CARDS: Final = 8  # to choose from, in the joker exchange
MOST_IN_HAND: Final = 9  # the deck allows no more
MOST_IN_MARKET: Final = 26  # likewise

DECK: Final = 0
MARKET: Final = 1
ASIDE: Final = 2
HAND: Final = 3  # + seat

# Phases
TURN: Final = 0
DRAWN: Final = 1
EXCHANGING: Final = 2

DRAFTED: Final = FIRST_OWN_KIND
DREW: Final = DRAFTED + 1
PLAYED: Final = DREW + 1
TURNED_UP: Final = PLAYED + 1
SWAPPED_OUT: Final = TURNED_UP + 1
SWAPPED_IN: Final = SWAPPED_OUT + 1
SET_ASIDE: Final = SWAPPED_IN + 1
EXCHANGED_FOR: Final = SET_ASIDE + 1
EXHIBITED: Final = EXCHANGED_FOR + 1
WON_BATTLE: Final = EXHIBITED + 1
SCORED: Final = WON_BATTLE + 1

EVENT_KINDS: Final = (
    EventKind("drafted"),
    EventKind("drew"),
    EventKind("played"),
    EventKind("turned_up"),
    EventKind("swapped_out"),
    EventKind("swapped_in"),
    EventKind("set_aside"),
    EventKind("exchanged_for"),
    EventKind("exhibited"),
    EventKind("won_battle", has_value=True),  # the Exhibit, from 0
    EventKind("scored", has_value=True),
)


def ranks_in_play(seats: i64) -> i64:
    """Return how many ranks a table uses: 13 at four seats, and two fewer for each seat less."""
    return 5 + 2 * seats


def rank_of(card: i64) -> i64:
    """Return the rank of a card that is not a joker, from 2 to 14."""
    return ACE - (card >> 2)


def suit_of(card: i64) -> i64:
    return card & 3


def capacity(exhibit: i64) -> i64:
    """Return the cards that an Exhibit holds when it is full."""
    return exhibit + 2


def battle_bonus(exhibit: i64) -> i64:
    return exhibit + 2


def exhibit_zone(seats: i64, seat: i64, exhibit: i64) -> i64:
    return HAND + seats * (exhibit + 1) + seat
