"""Make a user's bots repeat, though they use global randomness or keep data outside `self`.

Before each seating, the generators that a process shares are seeded, and the data in the bots'
classes and modules is put back as it was. So a bot remembers nothing of an earlier seating, and it
does not matter which process played that one.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import random
import sys
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.rng import Rng, seed_words
from cardlab.loading.bot_specs import BotSpec
from cardlab.user_code import importer
from cardlab.user_code.global_random import GlobalRandom, fixed_seed
from cardlab.user_code.reachable import CACHED, Reachable
from cardlab.user_code.shared_data import SMALL, Saved, save
from cardlab.user_code.user_file import users_classes

T = TypeVar("T")

_ALL_SMALL = 2000  # items, in all the objects that are checked every seating
_QUICK_CHECK = 0.0005  # seconds
_MOST_KEPT = 64
_PLAIN_LIBRARIES = frozenset({"cardlab", "numpy", "numba", *sys.stdlib_module_names})
_DEBUGGERS = frozenset({"breakpoint", "set_trace"})

_users_bases: Callable[[type], list[type]] = functools.lru_cache(1024)(users_classes)
_refilled: weakref.WeakSet[Any] = weakref.WeakSet()


def game_classes(game: Game) -> list[type]:
    return users_classes(type(game), game.state, game.guide, game.features)


def bot_classes(specs: Iterable[BotSpec]) -> list[type]:
    """Return the users' classes behind some bots, and behind the bots within them."""
    found: list[type] = []
    for spec in specs:
        found += _users_bases(spec.kind)
        found += bot_classes(spec.inner.values()) if spec.inner else ()
    return list(dict.fromkeys(found))


def needs_fixed_hashes(game: Game, specs: Iterable[BotSpec]) -> bool:
    """Return whether code may go through a set, whose order differs from process to process."""
    kinds = [*game_classes(game), *bot_classes(specs)]
    if not kinds or not sys.flags.hash_randomization or sys.gettrace():
        return False
    reached = Reachable(kinds)
    held = any(isinstance(value, set | frozenset) for _, value in reached.objects)
    named = not reached.names.isdisjoint(("set", "frozenset", "hash"))
    return (held or named or reached.builds_sets) and reached.names.isdisjoint(_DEBUGGERS)


class _Baseline:
    """The data that some classes share, as it should be at the start of a seating."""

    def __init__(self, game: Game, specs: Sequence[BotSpec]) -> None:
        self.reached = Reachable([*bot_classes(specs), *users_classes(game.guide)])
        self.watched: list[Saved] = []
        """These are looked at every seating: the small objects, and any that has ever changed."""
        self.large: list[Saved] = []
        """These are looked at only now and then."""
        self._unchecked, self._checked, self._cost = 0, 0.0, 0.0
        self._generators: list[Any] = []
        self._caches: list[Any] = []
        self._constants: list[Any] = []
        rules = Reachable(game_classes(game))
        self.uses_random = _uses_random(rules)
        self._of_game = {*dir(game), *rules.names}
        self._add(0)

    def adopt(self, module: ModuleType) -> None:
        """Add a module that was imported in play."""
        if module not in self.reached:
            first, known = len(self.reached.objects), self.reached.variables
            self.reached.variables = {}
            self.reached.extend([module])
            self.reached.variables = {
                key: value for key, value in self.reached.variables.items() if key not in known
            }
            self._add(first)
            self.reached.variables |= known

    def _add(self, first: int) -> None:
        room = _ALL_SMALL
        for saved in save(self.reached, first):
            small = saved.size <= min(SMALL, room)
            room -= saved.size * small
            (self.watched if small else self.large).append(saved)
        values = [value for _, value in self.reached.objects[first:]]
        self._generators += filter(_is_generator, values)
        # What a cache holds is the same whoever filled it, unless randomness went into it.
        cached = (value for value in values if isinstance(value, CACHED))
        for cache in (cache for cache in cached if _uses_random(Reachable([cache]))):
            (self._caches if inspect.signature(cache).parameters else self._constants).append(cache)
        self.uses_random = self.uses_random or _uses_random(self.reached)

    def changed(self) -> bool:
        return any(saved.changed() for saved in self.watched)

    def restore(self, game: Game, everything: bool = False) -> None:
        for saved in (*self.large, *self.watched) if everything else self.watched:
            if saved.changed():
                saved.restore()
        self.restore_game(game)

    def restore_game(self, game: Game) -> None:
        """Remove the attributes that bots have given to the game."""
        for name in vars(game).keys() - self._of_game if "game" in self.reached.names else ():
            delattr(game, name)

    def constant_was_cached(self) -> bool:
        """Call with a fixed seed any cached function of no arguments that has just been filled.

        Such a function often loads a model, which is too slow to do for every seating.
        """
        new = [c for c in self._constants if c.cache_info().currsize and c not in _refilled]
        for cache in new:
            _refilled.add(cache)
            cache.cache_clear()
            with fixed_seed() as generators, contextlib.suppress(Exception):
                self.reseed(generators)
                cache()
        return bool(new)

    def reseed(self, generators: GlobalRandom) -> None:
        for cache in self._caches:
            cache.cache_clear()
        for generator in self._generators:
            word = generators.fresh_seed()
            if isinstance(generator, Rng):
                generator.restart(*seed_words(word), 0, 0)
            elif isinstance(generator, random.Random):
                generator.seed(word)
            else:
                bits = getattr(generator, "bit_generator", None) or generator._bit_generator
                bits.state = type(bits)(word).state

    def large_object_changed(self) -> bool:
        """Look at the large objects, if it is time, and from now on watch any that has changed."""
        if not self.large:
            return False
        started = time.thread_time()
        if self._cost > _QUICK_CHECK and started - self._checked < 20 * self._cost:
            self._unchecked += 1
            return False
        changed = [saved for saved in self.large if saved.changed()]
        unchecked, self._unchecked, self._checked = self._unchecked, 0, time.thread_time()
        self._cost = self._checked - started
        if changed:
            self.watched += changed
            self.large = [saved for saved in self.large if saved not in changed]
        if changed and unchecked:
            raise UserError(
                f"a bot has changed {changed[0].name}, which is too large to be checked after every"
                " game and is shared by every bot; keep what changes on self, and start a new run"
            )
        return bool(changed)


def _uses_random(reached: Reachable) -> bool:
    """A library that is not known to be plain may draw on a global generator."""
    modules = {name for name in reached.imports if not reached.is_own(sys.modules.get(name))}
    for _, value in reached.objects:
        owner = getattr(value, "__self__", value) if callable(value) else value
        if owner is random or _is_generator(owner):
            return True
        named = value if isinstance(value, type | FunctionType) else type(value)
        if not reached.is_own(value if isinstance(value, ModuleType) else named):
            modules.add(value.__name__ if isinstance(value, ModuleType) else str(named.__module__))
    libraries = {module.partition(".")[0] for module in modules}
    names = modules | reached.names if "numpy" in libraries else modules
    unknown = not libraries <= _PLAIN_LIBRARIES or "load_bot" in reached.names
    return unknown or any("rand" in name for name in names)


def _is_generator(value: object) -> bool:
    kind = type(value)
    of_numpy = kind.__module__.startswith("numpy.random")
    if of_numpy:
        return kind.__name__ in ("Generator", "RandomState")
    return isinstance(value, random.Random | Rng) and not isinstance(value, random.SystemRandom)


@dataclass(slots=True)
class Isolation:
    """Its `reset` starts a seating. `isolated` makes it."""

    _game: Game
    _baseline: _Baseline | None
    _generators: GlobalRandom
    _exact: bool = False

    def reset(self, *stream: object) -> None:
        """`stream` names the random numbers that the seating is to have."""
        if (baseline := self._baseline) is not None:
            baseline.restore(self._game, self._exact)
            if baseline.uses_random:
                self._generators.seed(int(seed_words(("global", *stream))[0]))
                baseline.reseed(self._generators)


_baselines: dict[object, _Baseline] = {}


def forget_baselines() -> None:
    """Call it as a run starts: since the last, the user may have changed a variable."""
    _baselines.clear()


def isolated(
    game: Game,
    specs: Sequence[BotSpec],
    play: Callable[[Isolation], T],
    timed_make: Callable[[BotSpec, Callable[[], Bot]], object] | None = None,
) -> T:
    """Return what `play` does, with these bots isolated. Afterwards their data is as it was.

    What making a bot leaves in its class or module, such as a model that the first loads for the
    rest, is kept for every seating. `play` is called again if it turns out to have changed
    something that is not checked every time; but not if `timed_make` times the bots.
    """
    own, timed = [spec for spec in specs if spec.has_users_code], timed_make is not None
    if not own and not game_classes(game):
        return play(Isolation(game, None, GlobalRandom()))

    def after_making() -> _Baseline:
        with fixed_seed() as generators:
            imported.reseed(generators)
            for spec in own:
                make = functools.partial(spec.make, game, 0)
                with contextlib.suppress(Exception, SystemExit):  # it will fail again, and forfeit
                    timed_make(spec, make) if timed_make else make()
        changed = imported.changed() or imported.large_object_changed()
        imported.restore_game(game)
        return _Baseline(game, own) if changed else imported

    def play_from(baseline: _Baseline) -> T:
        while True:
            with GlobalRandom() as generators:
                result = play(Isolation(game, baseline, generators, timed))
            if baseline.large:
                baseline.restore(game)  # a key that was only added is no change
            if timed or not baseline.large_object_changed() | baseline.constant_was_cached():
                return result

    with _Preserved(game, _imported(game, own), timed) as imported:
        baseline = _cached_baseline((imported, *(spec.name for spec in own)), after_making)
        if baseline is imported:
            return play_from(baseline)
        baseline.restore(game, everything=True)
        with _Preserved(game, baseline, timed):
            return play_from(baseline)


@contextlib.contextmanager
def without_side_effects(game: Game, specs: Sequence[BotSpec]) -> Iterator[None]:
    """Run bots with a fixed seed, and undo whatever they change that a later run would see."""
    own = [spec for spec in specs if spec.has_users_code]
    if not own and not game_classes(game):
        yield
        return
    with _Preserved(game, _imported(game, own), True) as baseline, fixed_seed() as generators:
        baseline.reseed(generators)
        yield


def _imported(game: Game, own: list[BotSpec]) -> _Baseline:
    """Return the data as it was before any of these bots was made."""
    key = type(game), *game.settings.values(), *bot_classes(own)
    if key in _baselines and _baselines[key].changed():
        _baselines.clear()  # as when a script's class has arrived again, with new globals
    return _cached_baseline(key, lambda: _Baseline(game, own))


def _cached_baseline(key: object, new: Callable[[], _Baseline]) -> _Baseline:
    _baselines[key] = baseline = _baselines.pop(key, None) or new()
    if len(_baselines) > _MOST_KEPT:
        del _baselines[next(iter(_baselines))]
    return baseline


@dataclass(slots=True)
class _Preserved:
    """Adds to a baseline the modules that are imported within, and restores it at the end."""

    game: Game
    baseline: _Baseline
    everything: bool

    def __enter__(self) -> _Baseline:
        importer.watch_imports()
        importer.on_import.append(self.baseline.adopt)
        return self.baseline

    def __exit__(self, *_: object) -> None:
        importer.on_import.pop()
        self.baseline.restore(self.game, self.everything)
