"""Views as the bodies that the competition's judge sends."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cardlab.core.events import Event
from cardlab.core.state import View
from cardlab.games.shortdeck.constants import (
    ACTION_NAMES,
    BIG_BLIND,
    BOARD,
    HAND,
    RAISE_HALF,
    SMALL_BLIND,
    STREET_NAMES,
)

MOST_BYTES = 1_000_000
TOKEN_HEADER = "X-Agent-Token"


def config(game: Any, hands: int) -> dict[str, Any]:
    return {
        "starting_stack": game.settings["stack"],
        "big_blind": BIG_BLIND,
        "small_blind": SMALL_BLIND,
        "num_hands": hands,
        "time_bank_seconds": game.settings["time_bank"],
        "raise_cap": game.settings["raise_cap"],
    }


def observation(view: View) -> dict[str, Any]:
    known: Any = view.known
    legal = view.legal_actions()
    if not legal:
        raise ValueError("an observation is of the seat to move")
    return {
        "hand_index": known.hand_index,
        "street": STREET_NAMES[known.street],
        "hole_cards": view.table.cards(HAND + view.seat),
        "board": view.table.cards(BOARD),
        "pot": known.pot,
        "to_call": known.to_call,
        "my_bet": known.bet,
        "opp_bet": known.bet + known.to_call,
        "my_stack": known.stack(),
        "opp_stack": known.stack() - known.to_call,
        "is_button": view.seat == known.button(),
        "legal_actions": [ACTION_NAMES[action] for action in legal],
        "raise_to": {ACTION_NAMES[a]: known.raise_to(a) for a in legal if a >= RAISE_HALF},
        "min_raise_to": known.least_raise_to(),
        "raises_this_street": known.raises,
        "action_history": [
            {
                "street": STREET_NAMES[street],
                "is_me": event.seat == view.seat,
                "action": event.kind.upper(),
                "amount": amount,
                "street_total": event.value,
            }
            for street, event, amount in betting(view)
        ],
        "big_blind": BIG_BLIND,
    }


def betting(view: View) -> Iterator[tuple[int, Event, int]]:
    """Yield each move so far, with its street and the chips that it added."""
    known: Any = view.known
    street, bets = 0, {known.button(): SMALL_BLIND, 1 - known.button(): BIG_BLIND}
    for event in view.events():
        if event.kind == "street":
            street, bets = street + 1, {0: 0, 1: 0}
        elif event.kind.upper() in ACTION_NAMES and event.value is not None:
            yield street, event, event.value - bets[event.seat]
            bets[event.seat] = event.value


def result(view: View) -> dict[str, Any]:
    known: Any = view.known
    if not view.is_over():
        raise ValueError("a result is of a hand that has ended")
    net = round(view.payoffs()[view.seat])
    return {
        "hand_index": known.hand_index,
        "my_net": net,
        "pot": known.pot,
        "went_to_showdown": known.showdown,
        "board": view.table.cards(BOARD),
        "opp_hole": view.table.cards(HAND + 1 - view.seat) if known.showdown else None,
        "winner": "me" if net > 0 else "opp" if net < 0 else "split",
    }
