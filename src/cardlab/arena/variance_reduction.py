"""A game's result with most of its luck taken out, in the manner of AIVAT.

Take any fixed policy for both seats. A game's expected payoff is then its value under that policy,
plus what each real decision gained or lost beside the policy's own. Summing those in place of the
payoff leaves out the cards dealt after each decision, an all-in's run-out among them. Where a bot
tells its policy, its gain is averaged over that, which leaves out its own random choices as well.
"""

from __future__ import annotations

import functools
import math
from array import array

from cardlab.arena.game_loop import GameLoop
from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.state import State, View
from cardlab.extensions.move_values import FinishedGame, MoveValuer, policy_of
from cardlab.user_code.user_file import explain


def valuer_of(game: Game) -> MoveValuer:
    from cardlab.solver.size import TooLarge, require_two_seats

    require_two_seats(game)
    if own := game.extensions.get("move_valuer"):
        valuer: MoveValuer = own(game)
        return valuer
    from cardlab.solver.values import tree_valuer  # brings in Numba

    try:
        return tree_valuer(game)
    except TooLarge as error:
        raise TooLarge(f"{error}; play it without --reduce-variance") from None


class VarianceReducer:
    def __init__(self, game: Game, seed: str) -> None:
        self._game, self._seed, self._valuer = game, seed, valuer_of(game)
        self._policies: dict[int, dict[int, float]] = {}
        self._bots: list[Bot] = []
        self._gain: float | None = None
        self._fault = ""
        self._loop: GameLoop | None = None
        self.payoffs = array("d")
        """Seat 0's, a game each, less the deal's value: that is the same in both seatings."""

    def wrap(self, player: Bot, bot: Bot) -> Bot:
        self._bots = [*self._bots[-1:], bot]
        return _PolicyRecorder(player, bot, self)

    def attach(self, loop: GameLoop) -> None:
        self._loop = loop

    def policy(self, bot: Bot, view: View) -> dict[int, float] | None:
        """Ask a bot for its policy. An error waits for the game's end, so it is no forfeit."""
        try:
            return policy_of(bot, view)
        except UserError as error:
            self._fault = str(error)
        except Exception as error:
            self._fault = f"{type(bot).__name__}.policy failed: {explain(error)}"
        return {}

    def before_move(self, bot: Bot, view: View) -> None:
        assert self._loop is not None
        if policy := self.policy(bot, view):
            self._policies[self._loop.moves_made()] = policy

    def value_game(self) -> None:
        """Value the game that has just ended, before `on_end` can change a bot's policy."""
        assert self._loop is not None
        if self._gain is not None or self.had_error():
            return
        ended = self._loop._state
        actions = [action for action, _ in ended.moves()]
        game = FinishedGame(
            self._game.start(self._seed, ended.deal_number),
            actions,
            [self._policies.get(move) for move in range(len(actions))],
            [functools.partial(self.policy, bot) for bot in self._bots],
        )
        self._gain = self._valuer.gain(game)

    def had_error(self) -> bool:
        """Return whether a bot has made an error, after which its policy is not what it plays."""
        assert self._loop is not None
        return any(self._loop.errors) or any(each.errors for each in self._loop.referees)

    def end_game(self, ended: State) -> None:
        self.value_game()
        if self._fault and not self.had_error():
            raise UserError(self._fault)
        self.payoffs.append(math.nan if self._gain is None or self.had_error() else self._gain)
        self._gain, self._fault = None, ""
        self._policies.clear()


class _PolicyRecorder(Bot):
    def __init__(self, player: Bot, bot: Bot, reducer: VarianceReducer) -> None:
        self._player, self._bot, self._reducer = player, bot, reducer

    def act(self, view: View) -> int:
        self._reducer.before_move(self._bot, view)
        return self._player.act(view)

    def on_end(self, view: View) -> None:
        self._reducer.value_game()
        self._player.on_end(view)
