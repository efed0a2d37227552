"""OpenSpiel's simple Gin Rummy bot, as an opponent at our table."""

from __future__ import annotations

from typing import Any

import pyspiel

from cardlab.core.bot import Bot, choice_of
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.games.gin.melds import DECK
from cardlab.games.gin.rules import Discard, Draw, Knock, Pass, Take

_THEIRS = [pyspiel.gin_rummy.GinRummyUtils(13, 4, 10).card_int(card.name) for card in DECK]
_PLAIN = {Take(): 52, Draw(): 53, Pass(): 54}
_KNOCK = 55


class GinRival:
    """Our rules meld and lay off for both seats, in the best way, so a knock ends its part."""

    name = "OpenSpiel's simple bot"

    def __init__(self, game: Game, ms: float) -> None:
        self._game = pyspiel.load_game("gin_rummy")

    def play(self, state: State, seat: int, bot: Bot) -> bool:
        theirs = self._game.new_initial_state()
        rival = pyspiel.make_simple_gin_rummy_bot(self._game.get_parameters(), 1 - seat)
        stock = state.cards("stock")
        for card in (*state.cards("hand", 0), *state.cards("hand", 1), *state.cards("discards")):
            theirs.apply_action_with_legality_check(_THEIRS[card])
        while not state.is_over():
            is_last = state.view(seat).phase in ("last offer", "knock")
            if state.to_move() == seat:
                action = state.game.action_by_number[choice_of(bot, state.view(seat))]
                moves = [action]
                if not (is_last or isinstance(action, Knock)):
                    step = _THEIRS[action.card] if isinstance(action, Discard) else _PLAIN[action]
                    theirs.apply_action_with_legality_check(step)
            else:
                moves = [Take()] * is_last + [_move_of(rival, theirs)]
            for move in [Pass()] if moves[-1] == Pass() else moves:
                if move not in state.legal_actions():  # it discards the upcard that it has taken
                    return False
                state.apply(move)
            if theirs.is_chance_node():
                theirs.apply_action_with_legality_check(_THEIRS[stock.pop()])
        return True


def _move_of(rival: Any, theirs: Any) -> Any:
    """Play the rival's move in its own game, and return ours. A knock is two steps there."""
    step = rival.step(theirs)
    theirs.apply_action(step)
    if step == _KNOCK:
        return Knock(_THEIRS.index(rival.step(theirs)))
    plain = (action for action, own in _PLAIN.items() if own == step)
    return next(plain) if step in _PLAIN.values() else Discard(_THEIRS.index(step))
