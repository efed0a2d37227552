"""Find the lines of a game's file that play could reach, and record which of them have run."""

from __future__ import annotations

import contextlib
import dis
import gc
import inspect
import itertools
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from cardlab.core.bot import Bot
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.user_code.reachable import nested

# The methods of a `Game` that `check` calls. Any other counts only if the rules name it.
_GAME_METHODS = {
    *("cards", "zones", "top_cards", "imagine", "payoff_range"),
    *("action_name", "action_kind", "card_name", "caption"),
}


class LineCoverage:
    """The lines of the file that defines a game's `State`."""

    def __init__(self, game: Game) -> None:
        self.file = _file_of_rules(game.state)
        """None if the rules are compiled."""
        self._codes = _reachable_code(game, self.file) if self.file else []
        self.unrun = {line for code in self._codes for line in _lines(code)}
        # By id, since a code object's hash is worked out anew each time.
        self._lines = {id(code): _lines(code) for code in self._codes}

    @contextlib.contextmanager
    def recording(self) -> Iterator[None]:
        """Trace the functions that have unrun lines. A tracer that was there still hears all."""
        if not self.unrun:
            yield
            return
        unrun, earlier = self.unrun, sys.gettrace()
        pending = {key for key, lines in self._lines.items() if not unrun.isdisjoint(lines)}

        def record(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line":
                unrun.discard(frame.f_lineno)
            return record

        def enter(frame: FrameType, event: str, argument: object) -> Any:
            return record if id(frame.f_code) in pending else None

        def enter_both(frame: FrameType, event: Any, argument: Any) -> Any:
            theirs = earlier and earlier(frame, event, argument)
            if sys.gettrace() is earlier:  # coverage.py puts itself back at each call
                sys.settrace(enter_both)
            if id(frame.f_code) not in pending:
                return theirs

            def record_both(frame: FrameType, event: Any, argument: Any) -> Any:
                nonlocal theirs
                record(frame, event, argument)
                theirs = theirs and (theirs(frame, event, argument) or theirs)
                return record_both

            return record_both

        tracer = enter_both if earlier else enter
        sys.settrace(tracer)
        try:
            yield
        finally:
            if sys.gettrace() in (tracer, None):  # else a breakpoint has started a debugger
                sys.settrace(earlier)


def line_ranges(lines: list[int]) -> str:
    """Return sorted numbers as text, such as "3, 7-9"."""
    groups = itertools.groupby(enumerate(lines), lambda pair: pair[1] - pair[0])
    runs = ([line for _, line in group] for _, group in groups)
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _file_of_rules(state: type[State]) -> str | None:
    """Return the file of the first class, from `state` up, that has a method of its own."""
    for kind in state.__mro__[: state.__mro__.index(State)]:
        for member in filter(inspect.isroutine, vars(kind).values()):
            code = getattr(inspect.unwrap(member), "__code__", None)
            if code and member.__module__ == kind.__module__:
                return str(code.co_filename)
    return None


def _reachable_code(game: Game, file: str) -> list[CodeType]:
    """Follow names and data from the game's methods, which leaves out bots and import-time code."""
    classes = [*game.state.__mro__, *type(game).__mro__]
    spaces = [vars(module) for kind in classes if (module := sys.modules.get(kind.__module__))]
    own = [space for space in spaces if space.get("__file__") == file]
    modules = {game.state.__module__, *(space["__name__"] for space in own)}
    classes = [kind for kind in classes if kind not in (State, Game, object)]
    bots = [kind for space in own for kind in space.values() if _is_bot(kind)]
    for_bots = _names(member for bot in bots for member in vars(bot).values())
    # The rules may call a method by a name that they compute, so all count but those for bots.
    roots = {name for name in dir(game.state) if not name.startswith("__")} - for_bots
    roots |= _GAME_METHODS | {name for name in vars(State) if not name.startswith("__")}

    def members(names: set[str]) -> list[Any]:
        return [vars(kind)[name] for kind in classes for name in names & vars(kind).keys()]

    found: list[CodeType] = []
    waiting, visited = members(roots), {id(kind): kind for kind in classes}
    while waiting:
        value = waiting.pop()
        if id(value) in visited or isinstance(value, ModuleType | Game | Bot) or _is_bot(value):
            continue
        visited[id(value)] = value
        if isinstance(value, FunctionType):
            waiting += [value.__closure__, value.__defaults__, vars(value)]
            if value.__code__.co_filename == file:
                found += nested(value.__code__)
                names = _names([value])
                waiting += members(names) + [value.__globals__.get(name) for name in names]
        elif isinstance(value, type):
            if value.__module__ in modules:
                special = ("__repr__", "__str__")
                waiting += [member for name, member in vars(value).items() if name not in special]
                waiting += value.__bases__
        else:
            if hasattr(type(value), "cache_clear"):  # or a line that ran earlier would never again
                value.cache_clear()
            waiting += gc.get_referents(value)
    return found


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot)


def _names(members: Iterable[object]) -> set[str]:
    functions = (member for member in members if isinstance(member, FunctionType))
    return {name for each in functions for code in nested(each.__code__) for name in code.co_names}


def _lines(code: CodeType) -> set[int]:
    """Tracing starts after the first RESUME, which with all before it is on the line of `def`."""
    start = next(each.offset for each in dis.get_instructions(code) if each.opname == "RESUME")
    return {line for _, end, line in code.co_lines() if line and end > start + 2}
