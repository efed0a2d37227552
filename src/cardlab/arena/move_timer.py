"""The worker's side of `--move-time`: every call to a bot is written in the call log."""

from __future__ import annotations

import contextlib
import itertools
import math
import sys
from collections import defaultdict
from collections.abc import Callable, Container
from typing import Any

from cardlab.arena.game_loop import BrokenBot, GameLoop
from cardlab.core.bot import Bot
from cardlab.core.game import Game
from cardlab.core.state import View
from cardlab.extensions.contest import contest_of, warm_up
from cardlab.loading.bot_specs import BotSpec, load_bot
from cardlab.loading.fallback import rated
from cardlab.user_code.user_file import explain
from cardlab.workers import call_log
from cardlab.workers.call_log import CALL, FIRST_CALL, LIMIT, MAKING, MAKING_POSITION, THINKING

_MOST_IN_A_ROW = 3


class ExplainedError(Exception):
    """A bot's error, of which only the line for the user is left."""


class MoveTimer:
    def __init__(self, game: Game, seconds: float, disqualified: Container[str] = ()) -> None:
        assert call_log.current is not None, "only a worker process can be stopped"
        warm_up(game)
        self.log, self.earlier = call_log.current, call_log.current.earlier
        self.log.cells[LIMIT] = math.ceil(1000 * seconds)
        self.calls = itertools.count(FIRST_CALL)
        self.loop: GameLoop | None = None
        self._disqualified = disqualified
        self._counts_games = contest_of(game) is None  # a contest has its own limit on errors
        self._fatal_games: dict[str, dict[object, bool]] = defaultdict(dict)

    def make(self, position: int, spec: BotSpec, make: Callable[[], Bot]) -> Bot:
        """Return a bot, or one that fails in its place: each try must see the same calls."""
        if spec.name in self._disqualified:
            return BrokenBot(ExplainedError("it hung or died all through its first blocks"))
        try:
            return self.timed_make(position, spec, make)
        except BaseException as error:
            return BrokenBot(error)

    def timed_make(self, position: int, spec: BotSpec, make: Callable[[], Bot]) -> Bot:
        if position in self.earlier.make_errors:
            return BrokenBot(ExplainedError(self.earlier.make_errors[position]))
        cells, upcoming = self.log.cells, next(self.calls)
        self.calls = itertools.count(upcoming)
        cells[MAKING_POSITION], cells[MAKING] = position, upcoming if spec.has_users_code else 0
        try:
            return make()
        finally:
            cells[MAKING] = 0

    def wrap(self, player: Bot, spec: BotSpec) -> Bot:
        """Return what should play in place of `player`."""
        return _TimedBot(player, spec, self)

    def replay(self, cell: int, name: str, acting: bool) -> int:
        """Return the answer that a bot gave on an earlier try, or raise its error again."""
        assert self.loop is not None
        game, fatal = (self.loop, self.loop.deal), cell in self.earlier.fatal
        if acting or fatal:
            self._fatal_games[name][game] = fatal or self._fatal_games[name].get(game, False)
        if cell in self.earlier.errors:
            raise ExplainedError(self.earlier.errors[cell])
        return self.log.cells[cell]

    def gave_up_on(self, name: str) -> bool:
        """Return whether a bot hung or died in each of its last few games."""
        latest = list(itertools.islice(reversed(self._fatal_games[name].values()), _MOST_IN_A_ROW))
        return self._counts_games and sum(latest) == _MOST_IN_A_ROW


class _TimedBot(Bot):
    def __init__(self, player: Bot, spec: BotSpec, timer: MoveTimer) -> None:
        self._player, self._name, self._timer = player, spec.name, timer
        self._timed = spec.has_users_code
        self._act, self._cells = player.act, timer.log.cells
        self._capacity = 0  # a call with a cell below this is new, and fits in the log

    def act(self, view: View) -> int:
        cell = next(self._timer.calls)
        if cell >= self._capacity and not self._is_new(cell):
            return self._timer.replay(cell, self._name, acting=True)
        return self._call(cell, self._act, view)

    def on_end(self, view: View) -> None:
        cell = next(self._timer.calls)
        if cell >= self._capacity and not self._is_new(cell):
            self._timer.replay(cell, self._name, acting=False)
        else:
            self._call(cell, self._player.on_end, view)

    def _call(self, cell: int, method: Callable[[View], Any], view: View) -> int:
        cells = self._cells
        if self._timed:
            cells[cell] = THINKING
            cells[CALL] = cell
        try:
            cells[cell] = answer = method(view) or 0
        except BaseException as error:
            raise self._failed(cell, explained(error)) from None
        return answer

    def _is_new(self, cell: int) -> bool:
        """Return whether no earlier try made this call, and if so make room for its answer."""
        timer = self._timer
        if cell < timer.earlier.end:
            return False
        while cell >= len(timer.log.cells):
            timer.log.grow()
        self._cells = timer.log.cells
        if timer.gave_up_on(self._name):
            raise self._failed(cell, f"it hung or died in {_MOST_IN_A_ROW} games in a row")
        self._capacity = len(self._cells)
        return True

    def _failed(self, cell: int, error: str) -> ExplainedError:
        self._timer.log.log_error(cell, error)
        self._cells[cell] = 0
        return ExplainedError(error)


def explained(error: BaseException) -> str:
    return str(error) if isinstance(error, ExplainedError) else explain(error)


def try_making(game: Game, spec: BotSpec, seconds: float) -> None:
    """Raise `UserError` if making a bot raises. One that hangs or dies is left to forfeit."""
    with contextlib.redirect_stdout(sys.stderr), rated():
        MoveTimer(game, seconds).timed_make(0, spec, lambda: load_bot(game, spec))
