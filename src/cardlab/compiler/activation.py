"""Play with compiled rules and bots for a while, and without them if anything goes wrong."""

from __future__ import annotations

import collections
import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

from cardlab.compiler import cache
from cardlab.compiler.units import CompilationError, Unit, bot_unit, rules_unit
from cardlab.core.bot import Bot
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.loading.bot_specs import BotSpec
from cardlab.user_code.global_random import fixed_seed
from cardlab.user_code.user_file import explain

T = TypeVar("T")
Subject = type[State] | type[Bot]
"""What a unit is made from."""

_MOST_UNITS = 256
_MOST_FAILURES = 3


@dataclass
class _Loaded:
    library: ModuleType
    unit: Unit | None = None
    entry: Any = None


_units: dict[tuple[type[Game], Subject], Unit] = {}
_loaded: dict[str, list[_Loaded]] = collections.defaultdict(list)
_failures: collections.Counter[tuple[str, ...]] = collections.Counter()
in_use = threading.Lock()
"""Held around `compiled`, since a library's constants serve one game at a time."""


def subjects_of(game: Game, specs: Iterable[BotSpec]) -> dict[Subject, BotSpec | None]:
    """Return what is plain Python: the rules, and each class of bot with one of its specs."""
    subjects: dict[Subject, BotSpec | None] = {game.state: None} if game.plain_state else {}
    for spec in specs:
        if hasattr(spec.kind.act, "__code__") and not spec.is_external:
            module = spec.kind.act.__module__
            if not module.startswith("cardlab.") or (game.plain_state and ".games." in module):
                subjects[spec.kind] = spec
        subjects |= subjects_of(game, spec.inner.values())
    return subjects


def unit_of(game: Game, subject: Subject) -> Unit:
    """Translate some rules or a bot, once for as long as what they name stays the same."""
    unit = _units.get((type(game), subject))
    if unit is None or not unit.constants.still_hold(game):
        try:
            with fixed_seed():
                unit = bot_unit(game, subject) if issubclass(subject, Bot) else rules_unit(game)
        except CompilationError:
            raise
        except (Exception, SystemExit) as error:
            raise CompilationError(explain(error)) from error
        if len(_units) == _MOST_UNITS:
            _units.clear()
        _units[type(game), subject] = unit
    return unit


@contextlib.contextmanager
def compiled(game: Game, units: dict[Subject, Unit]) -> Iterator[Callable[[], bool]]:
    """Within this, the game makes compiled states, and its bots are called in their compiled form.

    It gives a function that says whether every global that the code names is still as it was.
    """
    taken: collections.Counter[str] = collections.Counter()
    entries, bound = {}, []
    for subject, unit in units.items():
        copies, number = _loaded[unit.digest], taken[unit.digest]
        taken[unit.digest] += 1
        if number == len(copies):
            copies.append(_Loaded((cache.find(unit) or cache.build(unit)).load()))
        loaded = copies[number]
        if loaded.unit is not unit:
            loaded.unit, loaded.entry = unit, unit.entry(loaded.library)
        entries[subject] = loaded.entry
        loaded.library.cl_constants[:] = unit.constants.values(game)
        bound.append((unit, loaded.library.cl_constants))

    def is_unchanged() -> bool:
        return all(all(map(_is_same, unit.constants.values(game), old)) for unit, old in bound)

    game.new_state = entries.pop(game.state, game.state)
    game.compiled_acts = {kind: act for kind, act in entries.items() if issubclass(kind, Bot)}
    try:
        yield is_unchanged
    finally:
        game.new_state, game.compiled_acts = game.state, {}


def run_compiled(
    game: Game,
    specs: Iterable[BotSpec],
    approved: frozenset[str],
    work: Callable[[], T],
    is_faultless: Callable[[T], bool] = lambda _: True,
) -> T:
    """Do some work that can be repeated, with those units whose digests are `approved`.

    If it raises, or a bot forfeits, it is done again interpreted. So the compiler never causes
    a fault, and every message has its usual words and the author's line.
    """
    units = {}
    for subject in subjects_of(game, specs) if approved else ():
        with contextlib.suppress(CompilationError):
            if (unit := unit_of(game, subject)).digest in approved:
                units[subject] = unit
    tried = tuple(unit.digest for unit in units.values())
    if units and _failures[tried] < _MOST_FAILURES and in_use.acquire(blocking=False):
        try:
            with contextlib.suppress(Exception), compiled(game, units) as is_unchanged:
                result = work()
                if is_faultless(result) and is_unchanged():
                    _failures.pop(tried, None)
                    return result
            _failures[tried] += 1
        finally:
            in_use.release()
    return work()


def _is_same(first: Any, second: Any) -> bool:
    """A method is bound anew each time that it is looked up."""
    return first is second or (hasattr(first, "__self__") and first == second)
