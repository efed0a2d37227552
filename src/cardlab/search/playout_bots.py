"""The playout bots: one for each seat of an imagined game."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from cardlab.core.bot import Bot, RandomBot, compiled_act
from cardlab.core.errors import Unplayable, no_legal_action
from cardlab.core.rng import Rng
from cardlab.core.state import State, View, as_action
from cardlab.nn.inference import Inference
from cardlab.user_code.user_file import explain


class PlayoutError(Exception):
    """A playout bot raised an exception, played an illegal action or never ended a game."""


@final
class PlayoutBots:
    def __init__(self, game: Any, spec: Any, inference: Inference | None = None) -> None:
        """With a `inference`, its policy head plays the seats in `model_seats` instead."""
        self._inference: Final = inference
        self._model_rng: Final = Rng()
        self.model_seats: i64 = -1  # a bit for each
        self._game: Final = game
        self._spec: Final = spec
        self._remembers: Final[bool] = spec.learns or spec.listens
        self._plain: Final[bool] = not spec.kind.__module__.startswith("cardlab.")
        self.trusted: Final[bool] = spec.kind is not RandomBot
        self.blind: Final[bool] = inference is None and not self.trusted
        """Whether every seat plays at random, and so needs no view."""
        self._bots: list[Bot] = []
        self._compiled_act: Any = None
        self._streams: list[Rng] = []
        self._seat_bots("playout")

    def begin(self, low: i64, high: i64, deal: i64) -> None:
        """Ready the bots for a playout, with luck that depends on these three numbers alone."""
        self._model_rng.restart(low, high, deal, 1 << 16)
        if self._remembers:
            self._seat_bots((low, high, deal))
            return
        for index in range(len(self._streams)):
            self._streams[index].restart(low, high, deal, index + 1)

    def act(self, view: View) -> i64:
        """Return the action that the bot of the view's seat chooses."""
        if self._inference is not None and self.model_seats >> view.seat & 1:
            return self._inference.choose(view, self._model_rng)
        try:
            if self._compiled_act is not None:
                action = as_action(self._compiled_act(self._bots[view.seat], view))
            elif self._plain:  # which may return any kind of integer
                guest: Any = self._bots[view.seat]
                action = as_action(guest.act(view))
            else:
                action = self._bots[view.seat].act(view)
        except Unplayable:
            raise
        except (Exception, SystemExit) as error:
            raise self.fault(f"failed: {explain(error)}") from error
        return action

    def pick(self, state: State) -> i64:
        """Return what `act` would, for bots that are `blind`."""
        seat, given = state.turn, state._given_actions()
        actions: list[Any] = given if isinstance(given, list) else state.legal_actions()
        if not actions:
            raise no_legal_action(seat)
        action = actions[self._streams[seat].below(len(actions))]
        return action if isinstance(action, int) else as_action(action)

    def fault(self, what: str) -> PlayoutError:
        return PlayoutError(f"the playout bot {self._spec.name} {what}")

    def _seat_bots(self, stream: object) -> None:
        try:
            seats = range(self._game.seats)
            self._bots = [self._spec.make(self._game, (stream, seat)) for seat in seats]
        except (Exception, SystemExit) as error:
            raise self.fault(f"could not be made: {explain(error)}") from error
        self._compiled_act = compiled_act(self._bots[0])
        self._streams = [bot.rng for bot in self._bots if isinstance(bot.rng, Rng)]
