"""A block under `--move-time`, inside the worker: every call to a bot goes by the journal."""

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
from cardlab.workers.call_log import CALL, FIRST, LIMIT, MAKER, MAKING, THINKING

MOST_IN_A_ROW = 3


class ExplainedError(Exception):
    """A bot's error, of which only the line for the user is left."""


class MoveTimer:
    def __init__(self, game: Game, seconds: float, benched: Container[str] = ()) -> None:
        assert call_log.own is not None, "only a worker process can be stopped"
        warm_up(game)
        self.journal, self.recall = call_log.own, call_log.own.recall
        self.journal.cells[LIMIT] = math.ceil(1000 * seconds)
        self.calls = itertools.count(FIRST)
        self.sitting: GameLoop | None = None
        self._benched = benched
        self._counts_games = contest_of(game) is None  # a contest has its own limit on errors
        self._fouled: dict[str, dict[object, bool]] = defaultdict(dict)

    def make(self, position: int, spec: BotSpec, make: Callable[[], Bot]) -> Bot:
        """Return a bot, or one that fails in its place: each try must see the same calls."""
        if spec.name in self._benched:
            return BrokenBot(ExplainedError("it hung or died all through its first blocks"))
        try:
            return self.timed_making(position, spec, make)
        except BaseException as error:
            return BrokenBot(error)

    def timed_making(self, position: int, spec: BotSpec, make: Callable[[], Bot]) -> Bot:
        if position in self.recall.unmade:
            return BrokenBot(ExplainedError(self.recall.unmade[position]))
        cells, upcoming = self.journal.cells, next(self.calls)
        self.calls = itertools.count(upcoming)
        cells[MAKER], cells[MAKING] = position, upcoming if spec.has_users_code else 0
        try:
            return make()
        finally:
            cells[MAKING] = 0

    def watch(self, player: Bot, spec: BotSpec) -> Bot:
        """Return what should play in place of `player`."""
        return _TimedBot(player, spec, self)

    def recalled(self, cell: int, name: str, acting: bool) -> int:
        """Return the answer that a bot gave on an earlier try, or raise its error again."""
        assert self.sitting is not None
        game, foul = (self.sitting, self.sitting.deal), cell in self.recall.fouls
        if acting or foul:
            self._fouled[name][game] = foul or self._fouled[name].get(game, False)
        if cell in self.recall.errors:
            raise ExplainedError(self.recall.errors[cell])
        return self.journal.cells[cell]

    def barred(self, name: str) -> bool:
        """Return whether the last games that a bot was asked to play each cost a process."""
        latest = list(itertools.islice(reversed(self._fouled[name].values()), MOST_IN_A_ROW))
        return self._counts_games and sum(latest) == MOST_IN_A_ROW


class _TimedBot(Bot):
    def __init__(self, player: Bot, spec: BotSpec, guard: MoveTimer) -> None:
        self._player, self._name, self._guard = player, spec.name, guard
        self._timed = spec.has_users_code
        self._act, self._cells = player.act, guard.journal.cells
        self._room = 0  # a call with a cell below this needs no more looking into

    def act(self, view: View) -> int:
        cell = next(self._guard.calls)
        if cell >= self._room and not self._due(cell):
            return self._guard.recalled(cell, self._name, acting=True)
        return self._call(cell, self._act, view)

    def on_end(self, view: View) -> None:
        cell = next(self._guard.calls)
        if cell >= self._room and not self._due(cell):
            self._guard.recalled(cell, self._name, acting=False)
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

    def _due(self, cell: int) -> bool:
        """Return whether the call is really to be made, and if so make room for its answer."""
        guard = self._guard
        if cell < guard.recall.end:
            return False
        while cell >= len(guard.journal.cells):
            guard.journal.grow()
        self._cells = guard.journal.cells
        if guard.barred(self._name):
            raise self._failed(cell, f"it hung or died in {MOST_IN_A_ROW} games in a row")
        self._room = len(self._cells)
        return True

    def _failed(self, cell: int, error: str) -> ExplainedError:
        self._guard.journal.note(cell, error)
        self._cells[cell] = 0
        return ExplainedError(error)


def explained(error: BaseException) -> str:
    return str(error) if isinstance(error, ExplainedError) else explain(error)


def try_making(game: Game, spec: BotSpec, seconds: float) -> None:
    """Raise `UserError` if making a bot raises. One that hangs or dies is left to forfeit."""
    with contextlib.redirect_stdout(sys.stderr), rated():
        MoveTimer(game, seconds).timed_making(0, spec, lambda: load_bot(game, spec))
