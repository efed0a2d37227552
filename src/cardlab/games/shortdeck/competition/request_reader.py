"""The judge's bodies, checked and turned back into the views that they were made from."""

from __future__ import annotations

from typing import Any

from cardlab.core.errors import IllegalAction, UserError, quote
from cardlab.core.game import Game
from cardlab.core.state import View
from cardlab.games.shortdeck.constants import ACTION_NAMES, BIG_BLIND, BOARD, CARDS, SMALL_BLIND
from cardlab.games.shortdeck.rules import hand_result
from cardlab.games.shortdeck.typed_cards import read_cards, refuse_repeats

_SETTINGS = {
    "starting_stack": "stack",
    "num_hands": "hands",
    "time_bank_seconds": "time_bank",
    "raise_cap": "raise_cap",
}
_KINDS = {
    dict: "an object",
    list: "a list",
    int: "a whole number",
    bool: "true or false",
    str: "text",
}
_MOST = 2**31


def part(body: Any, name: str, kind: type) -> Any:
    """Return a member of a JSON object, or raise `UserError`."""
    if not isinstance(body, dict):
        raise UserError(f"expected an object with {name}, not {quote(body)}")
    if name not in body:
        raise UserError(f"{name} is missing")
    value: Any = body[name]
    if type(value) is not kind or (isinstance(value, int) and abs(value) >= _MOST):
        raise UserError(f"{name} must be {_KINDS[kind]}, not {quote(value)}")
    return value


def game_of(game: Game, config: dict[str, Any]) -> Game:
    """Return `game` as a half's `config` has it."""
    for name, ours in (("small_blind", SMALL_BLIND), ("big_blind", BIG_BLIND)):
        if config.get(name, ours) != ours:
            raise UserError(f"{name} must be {ours}, not {quote(config[name])}")
    return game.with_settings(**{_SETTINGS[key]: config[key] for key in _SETTINGS if key in config})


def view_of(game: Any, observation: dict[str, Any]) -> View:
    """Play the hand again with the opponent's cards made up, and return what the seat sees."""
    held = game.typed_settings.hole_cards
    own, board = _cards(observation, "hole_cards", held), _cards(observation, "board", 0, 3, 4, 5)
    refuse_repeats(hole_cards=own, board=board)
    index = _hand_index(observation) % game.settings["hands"]
    seat = (index + (not part(observation, "is_button", bool))) % 2
    unseen = [card for card in range(CARDS) if card not in own and card not in board][:held]
    state = game.start(0, index, decks={0: (unseen + own if seat else own + unseen) + board})
    for move in part(observation, "action_history", list):
        name = part(move, "action", str)
        if name not in ACTION_NAMES:
            raise UserError(f"action_history has {quote(name)}, which is no action")
        try:
            state.apply(ACTION_NAMES.index(name))
        except IllegalAction as error:
            raise UserError(f"action_history is impossible: {error}") from None
    if state.to_move() != seat:
        raise UserError("by action_history, it is not this seat's turn")
    given = len(board), part(observation, "pot", int), part(observation, "to_call", int)
    played = state.table.count(BOARD), state.pot, state.to_call
    for name, claimed, found in zip(("board's size", "pot", "to_call"), given, played, strict=True):
        if claimed != found:
            raise UserError(f"the {name} is {claimed}, but action_history makes it {found}")
    view: View = state.view(seat)
    return view


def ending_of(game: Any, result: Any, last: View | None) -> View:
    """Return the view for `on_end`. `last` is that of the bot's latest decision."""
    index = _hand_index(result) % game.settings["hands"]
    seat, own = (index + 1) % 2, []  # only a big blind can end a hand unasked
    if last is not None and last.hand_index == index:
        seat, own = last.seat, last.cards("hand")
    board = _cards(result, "board", 0, 3, 4, 5)
    shown = []
    if part(result, "went_to_showdown", bool):
        shown = _cards(result, "opp_hole", game.typed_settings.hole_cards)
    refuse_repeats(hole_cards=own, board=board, opp_hole=shown)
    net, pot = part(result, "my_net", int), part(result, "pot", int)
    return hand_result(game, index, seat, net, pot, board, own, shown)


def _hand_index(body: Any) -> int:
    index: int = part(body, "hand_index", int)
    if index < 0:
        raise UserError(f"hand_index must be 0 or more, not {index}")
    return index


def _cards(body: Any, name: str, *sizes: int) -> list[int]:
    return read_cards(part(body, name, list), name, sizes)
