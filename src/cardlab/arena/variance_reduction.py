"""A game's result with most of its luck taken out, in the manner of AIVAT.

Take any fixed policy for both seats. A game's expected payoff is then its value under that policy,
plus what each real decision gained or lost beside the policy's own. Summing those in place of the
payoff leaves out the cards dealt after each decision, an all-in's run-out among them. Where a bot
tells its policy, its gain is averaged over that, which leaves out its own dice as well.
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
        self._sitting: GameLoop | None = None
        self.payoffs = array("d")
        """Seat 0's, a game each, less the deal's value: that is the same in both seatings."""

    def watch(self, player: Bot, bot: Bot) -> Bot:
        self._bots = [*self._bots[-1:], bot]
        return _PolicyRecorder(player, bot, self)

    def follow(self, sitting: GameLoop) -> None:
        self._sitting = sitting

    def ask(self, bot: Bot, view: View) -> dict[int, float] | None:
        """A fault in a policy must not pass for one in play, so it waits for the game's end."""
        try:
            return policy_of(bot, view)
        except UserError as error:
            self._fault = str(error)
        except Exception as error:
            self._fault = f"{type(bot).__name__}.policy failed: {explain(error)}"
        return {}

    def before_move(self, bot: Bot, view: View) -> None:
        assert self._sitting is not None
        if policy := self.ask(bot, view):
            self._policies[self._sitting.moves_made()] = policy

    def settle(self) -> None:
        """Value the game that has just ended. A bot's policy may change once it has heard that."""
        assert self._sitting is not None
        if self._gain is not None or self.spoilt():
            return
        ended = self._sitting._state
        actions = [action for action, _ in ended.moves()]
        game = FinishedGame(
            self._game.start(self._seed, ended.deal_number),
            actions,
            [self._policies.get(move) for move in range(len(actions))],
            [functools.partial(self.ask, bot) for bot in self._bots],
        )
        self._gain = self._valuer.gain(game)

    def spoilt(self) -> bool:
        """Return whether a bot has made an error, after which its policy is not what it plays."""
        assert self._sitting is not None
        return any(self._sitting.errors) or any(each.errors for each in self._sitting.referees)

    def end_game(self, ended: State) -> None:
        self.settle()
        if self._fault and not self.spoilt():
            raise UserError(self._fault)
        self.payoffs.append(math.nan if self._gain is None or self.spoilt() else self._gain)
        self._gain, self._fault = None, ""
        self._policies.clear()


class _PolicyRecorder(Bot):
    def __init__(self, player: Bot, bot: Bot, corrector: VarianceReducer) -> None:
        self._player, self._bot, self._corrector = player, bot, corrector

    def act(self, view: View) -> int:
        self._corrector.before_move(self._bot, view)
        return self._player.act(view)

    def on_end(self, view: View) -> None:
        self._corrector.settle()
        self._player.on_end(view)
