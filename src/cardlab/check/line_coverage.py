"""Find the lines of a game's file that play could reach, and record which of them have run."""

from __future__ import annotations

import contextlib
import dis
import gc
import inspect
import itertools
import sys
from collections.abc import Iterable, Iterator
from types import (
    CodeType,
    FrameType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any

from cardlab.core.bot import Bot
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.user_code.reachable import contents, nested

# The methods of a `Game` that `check` calls. Any other counts only if the rules name it.
_GAME_METHODS = {
    *("cards", "zones", "top_cards", "imagine", "payoff_range"),
    *("action_name", "action_kind", "card_name", "caption"),
}
_CONSTRUCTORS = {"__new__", "__init__", "__post_init__"}
_NOT_FOLLOWED = (ModuleType, Game, Bot, GetSetDescriptorType, MemberDescriptorType)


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
    engine = (State, Game, object)
    classes = [kind for kind in (*game.state.__mro__, *type(game).__mro__) if kind not in engine]
    spaces = [vars(module) for kind in classes if (module := sys.modules.get(kind.__module__))]
    own = [space for space in spaces if space.get("__file__") == file]
    modules = {game.state.__module__, *(space["__name__"] for space in own)}
    bots = [kind for space in own for kind in space.values() if _is_bot(kind)]
    for_bots = _names(member for bot in bots for member in vars(bot).values())
    named = (_GAME_METHODS | vars(State).keys()) - {*_CONSTRUCTORS, "__repr__"}

    def members(kinds: Iterable[type], names: set[str]) -> list[Any]:
        return [vars(kind)[name] for kind in kinds for name in names & vars(kind).keys()]

    def in_play(kind: type) -> list[Any]:
        """A method's name may be computed, so all count but those for bots and constructors."""
        others = for_bots | _names(members([kind], _CONSTRUCTORS))
        left_out = (others - named) | _CONSTRUCTORS | {"__repr__", "__str__"}
        return members([kind], vars(kind).keys() - left_out)

    found: list[CodeType] = []
    waiting, visited = members(classes, named), {id(kind): kind for kind in (*classes, *engine)}
    waiting += [each for kind in classes if issubclass(kind, State) for each in in_play(kind)]
    while waiting:
        value = waiting.pop()
        if id(value) in visited or isinstance(value, _NOT_FOLLOWED) or _is_bot(value):
            continue
        visited[id(value)] = value
        for kind in (value if isinstance(value, type) else type(value)).__mro__:
            if kind.__module__ in modules and kind not in classes:
                classes.append(kind)
                waiting += in_play(kind)
        if isinstance(value, FunctionType):
            cells = map(contents, value.__closure__ or ())  # `super()` keeps its class in one
            waiting += [value.__defaults__, vars(value)]
            waiting += [each for each in cells if not isinstance(each, type)]
            if value.__code__.co_filename == file:
                found += nested(value.__code__)
                names = _names([value]) - _CONSTRUCTORS
                named |= names
                waiting += members(classes, names) + [value.__globals__.get(name) for name in names]
        elif isinstance(value, type):
            waiting += members((kind for kind in value.__mro__ if kind in classes), _CONSTRUCTORS)
        else:
            if hasattr(type(value), "cache_clear"):  # or a line that ran earlier would never again
                value.cache_clear()
            # An object may have been made at import, so its class's constructors do not count.
            waiting += [each for each in gc.get_referents(value) if each is not type(value)]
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
