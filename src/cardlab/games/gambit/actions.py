"""Put an action together, and take one apart.

From the low bit up: the mover's own card (6), the Market card (6), the Exhibit (2), the kind. A
part that a kind does not use is 0. Moves that the rules refuse have numbers too.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from mypy_extensions import i64

from cardlab.games.gambit.constants import EXHIBIT_NAMES, EXHIBITS

# Kinds. A Draw has no other part, so its kind is also its action.
DRAW: Final[i64] = 0
DRAFT: Final = 1
PLAY: Final = 2  # after a Draw
GAMBIT: Final = 3
EXCHANGE: Final = 4  # of a joker, at the round's end

BITS: Final = 17
CARD_BITS: Final = 0xFFF
NO_SUCH_EXHIBIT: Final[i64] = 3


def draft(market_card: i64, card: i64, exhibit: i64) -> i64:
    """Return the action that takes `market_card`, then plays `card` to an Exhibit."""
    return _pack(DRAFT, market_card, card, exhibit)


def play(card: i64, exhibit: i64) -> i64:
    """Return the action that completes a Draw."""
    return _pack(PLAY, 0, card, exhibit)


def gambit(market_card: i64, card: i64, exhibit: i64) -> i64:
    """Return the action by which `market_card` and `card`, in an Exhibit, change places."""
    return _pack(GAMBIT, market_card, card, exhibit)


def exchange(market_card: i64, exhibit: i64) -> i64:
    """Return the action that takes an open card for a joker in an Exhibit."""
    return _pack(EXCHANGE, market_card, 0, exhibit)


def completed(stem: i64, card: i64, exhibit: i64) -> i64:
    """Return a draft or a play, given the same with 0 for its card and its Exhibit."""
    return stem | exhibit << 12 | card


def kind_of(action: i64) -> i64:
    """Return `DRAW`, `DRAFT`, `PLAY`, `GAMBIT` or `EXCHANGE`."""
    return action >> 14


def market_card_of(action: i64) -> i64:
    """Return the card that a draft, a Gambit or an exchange takes."""
    return action >> 6 & 63


def card_of(action: i64) -> i64:
    """Return the card that a draft or a play puts in an Exhibit, or that a Gambit gives up."""
    return action & 63


def exhibit_of(action: i64) -> i64:
    """Return 0, 1 or 2 for A, B or C, or else `NO_SUCH_EXHIBIT`."""
    return action >> 12 & 3


def is_well_formed(action: i64) -> bool:
    kind = kind_of(action)
    if kind == PLAY:
        return market_card_of(action) == 0
    if kind == EXCHANGE:
        return card_of(action) == 0
    return kind in (DRAFT, GAMBIT) or action == DRAW


def describe(action: int, card_name: Callable[[int], str]) -> str:
    if not 0 <= action < 1 << BITS or not is_well_formed(action):
        return f"action {action}"
    if action == DRAW:
        return "draw"
    kind = kind_of(action)
    taken, card = card_name(market_card_of(action)), card_name(card_of(action))
    exhibit = (EXHIBIT_NAMES + "?")[exhibit_of(action)]
    if kind == DRAFT:
        return f"draft {taken}, play {card} to {exhibit}"
    if kind == PLAY:
        return f"play {card} to {exhibit}"
    if kind == GAMBIT:
        return f"gambit {card} in {exhibit} for {taken}"
    return f"exchange the joker in {exhibit} for {taken}"


def _pack(kind: i64, market_card: i64, card: i64, exhibit: i64) -> i64:
    if exhibit < 0 or exhibit >= EXHIBITS:
        exhibit = NO_SUCH_EXHIBIT
    return kind << 14 | exhibit << 12 | market_card << 6 | card
