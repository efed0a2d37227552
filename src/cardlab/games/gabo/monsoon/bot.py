"""The bot: it reads its view into a position, and plays the move that gains most."""

from __future__ import annotations

from typing import Any, ClassVar, Final, cast, final

from mypy_extensions import i64, mypyc_attr

from cardlab.core.bot import Bot
from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.monsoon.calling import Calling
from cardlab.games.gabo.monsoon.cards import UNSEEN, face_of
from cardlab.games.gabo.monsoon.lookahead import Lookahead
from cardlab.games.gabo.monsoon.parameters import MONSOON_PARAMETERS
from cardlab.games.gabo.monsoon.position import Position
from cardlab.games.gabo.monsoon.weights import Weights
from cardlab.games.gabo.monsoon.window import MatchWindow
from cardlab.games.gabo.rules import GaboState


@mypyc_attr(allow_interpreted_subclasses=True)
class Monsoon(Bot):
    """Its move is a function of the view alone, so one instance can play any number of deals."""

    PARAMETERS: ClassVar[tuple[Option, ...]] = MONSOON_PARAMETERS

    def __init__(self) -> None:
        self._player: Final = Player(self.game, self.params)

    def act(self, view: View) -> int:
        return self._player.act(cast(GaboState, view.known))


@final
class Player:
    """The bot's working memory, which is worth nothing between moves and so is never copied."""

    def __init__(self, game: Any, params: dict[str, Any]) -> None:
        self._recipe: Final = (game, params)
        position = Position(game.layout, game.typed_settings, Weights(params))
        window = MatchWindow(position)
        self.position: Final = position
        self.window: Final = window
        self.lookahead: Final = Lookahead(position, window)
        self.calling: Final = Calling(position)

    def __reduce__(self) -> tuple[object, ...]:
        return Player, self._recipe

    def act(self, state: GaboState) -> i64:
        if state.phase == c.WINDOW and not sees_match(state):
            return c.PASS
        position, window, lookahead = self.position, self.window, self.lookahead
        position.read(state)
        if state.phase == c.TURN:
            return self._start_turn(state)
        if state.phase == c.GIVING:
            window.giving(position.hands[state.receiver], None)
            return window.choice
        if state.phase == c.WINDOW:
            window.value(c.rank_of(state.top_discard()))
            return window.choice
        lookahead.prepare()
        if state.phase == c.ABILITY:
            lookahead.using(face_of(state.top_discard()))
        else:
            lookahead.holding(face_of(state.table.card(c.DRAWN_PLACE)))
        return lookahead.choice

    def _start_turn(self, state: GaboState) -> i64:
        lookahead, weights = self.lookahead, self.position.weights
        top = face_of(state.top_discard()) if state.table.count(c.PILE) else UNSEEN
        if state.caller == c.NOBODY and self._wants_to_call(top):
            return c.CALL
        if top == UNSEEN:
            return c.DRAW
        lookahead.prepare()
        taking = lookahead.taking(top)
        take = lookahead.choice
        if state.caller == c.NOBODY:
            # Valuing a draw is most of a turn's work, and a draw is nearly always worth this much.
            if taking < weights.least_take:
                return c.DRAW
            taking -= weights.take_margin
        return take if taking > lookahead.drawing() else c.DRAW

    def _wants_to_call(self, top: i64) -> bool:
        position = self.position
        if not position.weights.weighs_call:
            return position.own.points <= float(position.threshold)
        success = self.calling.success(top)
        return success > 0.0 and success >= self.calling.needed()


def sees_match(state: GaboState) -> bool:
    table, rank = state.table, c.rank_of(state.top_discard())
    for seat in range(state.seats):
        row = c.row_of(seat)
        for place in range(row, row + table.size(c.SLOTS + seat)):
            if c.rank_of(table.card(place)) == rank:
                return True
    return False
