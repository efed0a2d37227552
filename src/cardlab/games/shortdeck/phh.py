"""Finished hands in the Poker Hand History format.

PHH has no variant with this game's five cards, or with its order of hands. So a hand is written as
the nearest variant, in such a way that a replay under that variant's rules moves the same chips:
the loser of a showdown mucks, and in Omaha each seat is dealt four of its cards, the two that play
first. The field `_hole_cards` has all of them.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

from cardlab.core.state import State
from cardlab.core.tomlfile import toml_text
from cardlab.games.shortdeck.pieces import BIG_BLIND, BOARD, HAND, SMALL_BLIND, mask_of
from cardlab.games.shortdeck.typed_cards import card_text
from cardlab.games.shortdeck.wire.bodies import betting

_STREETS = (slice(0, 3), slice(3, 4), slice(4, 5))


def section(state: State, players: Sequence[str], number: int) -> str:
    """Return a hand as one of the many in a `.phhs` file."""
    return f"[{number}]\n{_hand(state, players, number)}\n"


def _hand(state: Any, players: Sequence[str], number: int) -> str:
    stack = state.rules.stack
    seats = [1 - state.button(), state.button()]  # PHH lists the button last
    holes = [state.table.cards(HAND + seat) for seat in seats]
    return toml_text(
        {
            "variant": "PO" if state.rules.hole_cards == 5 else "NS",
            "antes": [0, 0],
            "blinds_or_straddles": [SMALL_BLIND, BIG_BLIND],
            "min_bet": BIG_BLIND,
            "starting_stacks": [stack, stack],
            "actions": _actions(state, seats, holes),
            "hand": number,
            "players": [players[seat] for seat in seats],
            "finishing_stacks": [stack + round(state.payoffs()[seat]) for seat in seats],
            "_game": f"shortdeck {state.game.settings['variant']}",
            "_deal": state.deal_number,
            "_hole_cards": [card_text(hole) for hole in holes],
        }
    )


def _actions(state: Any, seats: list[int], holes: list[list[int]]) -> list[str]:
    board = state.table.cards(BOARD)
    dealt = [_playing_first(state, hole, board)[:4] for hole in holes]
    actions = [f"d dh p{at} {card_text(cards)}" for at, cards in enumerate(dealt, 1)]
    streets = [f"d db {card_text(board[cards])}" for cards in _STREETS if board[cards]]
    reached = 0
    for street, event, _ in betting(state.view(0)):
        actions += streets[reached:street]
        reached = street
        move = {"fold": "f", "check_call": "cc"}.get(event.kind, f"cbr {event.value}")
        actions.append(f"p{seats.index(event.seat or 0) + 1} {move}")
    actions += streets[reached:]
    if state.showdown:
        for at, seat in sorted(enumerate(seats), key=lambda pair: -state.payoffs()[pair[1]]):
            shown = card_text(dealt[at][:2]) + "??" * (len(dealt[at]) - 2)
            actions.append(f"p{at + 1} sm" + f" {shown}" * (state.payoffs()[seat] >= 0))
    return actions


def _playing_first(state: Any, hole: list[int], board: list[int]) -> list[int]:
    if not state.showdown:
        return hole[::-1]
    strength, shared = state.rules.evaluator.strength, mask_of(board)
    pairs = itertools.combinations(hole[::-1], 2)
    best = max(pairs, key=lambda pair: strength(mask_of(list(pair)), shared))
    return [*best, *(card for card in hole[::-1] if card not in best)]
