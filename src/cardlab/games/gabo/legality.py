"""Which of Gabo's actions are legal, and why the others are not."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from cardlab.core.layout import EMPTY
from cardlab.games.gabo.constants import (
    ABILITY,
    CALL,
    CLAIM,
    DISCARD,
    DRAW,
    END_OF_ACTIONS,
    FIRST_SLOT,
    GIVE,
    HOLDING,
    KEEP,
    LOOK,
    NOBODY,
    PASS,
    PEEK,
    PILE,
    ROW,
    SLOTS,
    SPY,
    SWAP,
    SWAP_CARD,
    SWAP_HAND,
    SWAP_HANDS,
    TAKE,
    TURN,
    WINDOW,
    ability_of,
    row_of,
)

if TYPE_CHECKING:
    from cardlab.games.gabo.rules import GaboState


def legal_actions(state: GaboState) -> list[int]:
    phase = state.phase
    seat = state.turn
    if phase == TURN:
        actions = [DRAW, CALL] if state.caller == NOBODY else [DRAW]
        if state.table.count(PILE):
            _add_slots(actions, state, seat, TAKE)
        return actions
    if phase == HOLDING:
        return _add_slots([DISCARD], state, seat, KEEP)
    if phase == ABILITY:
        return _add_ability_uses([PASS], state)
    if phase == WINDOW:
        actions = [PASS]
        for owner in range(state.seats):
            if owner != state.caller:
                _add_slots(actions, state, owner, CLAIM + owner * ROW)
        return actions
    return _add_slots([PASS], state, seat, GIVE)


def can_use(state: GaboState, ability: i64) -> bool:
    """Return whether the seat to move has anything to use `ability` on."""
    table = state.table
    holds_cards = table.count(SLOTS + state.turn) > 0
    if ability == PEEK:
        return holds_cards
    for other in range(state.seats):
        if other == state.turn:
            continue
        if ability == SPY and table.count(SLOTS + other):
            return True
        if other == state.caller:
            continue
        if ability == SWAP_HAND or (
            ability == SWAP_CARD and holds_cards and table.count(SLOTS + other)
        ):
            return True
    return False


def refusal(state: GaboState, action: i64) -> str | None:
    phase = state.phase
    own = state.turn * ROW
    if action >= END_OF_ACTIONS:
        return "there is no such action"
    if phase == WINDOW:
        if action == PASS:
            return None
        if action < CLAIM or action >= SWAP:
            return "the match window is open: claim or pass"
        return _refuse_unlocked(state, action - CLAIM)
    if phase == TURN:
        if action == DRAW:
            return None
        if action == CALL:
            return None if state.caller == NOBODY else "Gabo has been called already"
        if action < TAKE or action >= KEEP:
            return "a turn starts with a draw, a take or a call"
        if state.table.count(PILE) == 0:
            return "the discard pile is empty"
        return _refuse_spot(state, own + action - TAKE)
    if phase == HOLDING:
        if action == DISCARD:
            return None
        if action < KEEP or action >= GIVE:
            return "the drawn card must be kept or discarded"
        return _refuse_spot(state, own + action - KEEP)
    if action == PASS:
        return None
    if phase == ABILITY:
        return _refuse_ability(state, action)
    if action < GIVE or action >= SWAP_HANDS:
        return "give a card or pass"
    return _refuse_spot(state, own + action - GIVE)


def _add_slots(actions: list[int], state: GaboState, seat: i64, first: i64) -> list[int]:
    """Add `first + slot` for each of a seat's slots that holds a card."""
    table = state.table
    row = row_of(seat)
    for slot in range(table.size(SLOTS + seat)):
        if table.card(row + slot) != EMPTY:
            actions.append(first + slot)
    return actions


def _add_ability_uses(actions: list[int], state: GaboState) -> list[int]:
    ability = ability_of(state.top_discard())
    seat = state.turn
    if ability == PEEK:
        return _add_slots(actions, state, seat, LOOK + seat * ROW)
    for other in range(state.seats):
        if other == seat or (other == state.caller and ability != SPY):
            continue
        if ability == SPY:
            _add_slots(actions, state, other, LOOK + other * ROW)
        elif ability == SWAP_HAND:
            actions.append(SWAP_HANDS + other)
        else:
            for spot in _add_slots([], state, other, other * ROW):
                _add_slots(actions, state, seat, SWAP + spot * ROW)
    return actions


def _refuse_ability(state: GaboState, action: i64) -> str | None:
    ability = ability_of(state.top_discard())
    seat = state.turn
    if ability == SWAP_HAND:
        other = action - SWAP_HANDS
        if other < 0 or other >= state.seats or other == seat:
            return "a black king swaps hands with an opponent"
        return "the caller's slots are locked" if other == state.caller else None
    if ability == SWAP_CARD:
        spot = (action - SWAP) // ROW
        if action < SWAP or spot // ROW == seat:
            return "a jack or queen swaps one of your cards with an opponent's"
        own = seat * ROW + (action - SWAP) % ROW
        return _refuse_spot(state, own) or _refuse_unlocked(state, spot)
    if action < LOOK or action >= CLAIM or ((action - LOOK) // ROW == seat) != (ability == PEEK):
        if ability == PEEK:
            return "a 7 or 8 looks at one of your own cards"
        return "a 9 or 10 looks at an opponent's card"
    return _refuse_spot(state, action - LOOK)


def _refuse_spot(state: GaboState, spot: i64) -> str | None:
    if spot >= state.seats * ROW:
        return "there is no such seat"
    return "that slot holds no card" if state.table.card(FIRST_SLOT + spot) == EMPTY else None


def _refuse_unlocked(state: GaboState, spot: i64) -> str | None:
    if spot // ROW == state.caller:
        return "the caller's slots are locked"
    return _refuse_spot(state, spot)
