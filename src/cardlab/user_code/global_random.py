"""Seed the generators that a whole process shares: Python's, NumPy's, Numba's and PyTorch's."""

from __future__ import annotations

import contextlib
import importlib
import random
import sys
from collections.abc import Callable, Iterator
from types import MethodType
from typing import Any

_SEED_ANY, _SEED_SHARED = random.Random.seed, random.seed
_SHARED = vars(random)["_inst"]

_scopes: list[GlobalRandom] = []


class GlobalRandom:
    """Within it, a generator that is made without a seed gets one from the last `seed` too.

    On leaving, every generator is as the caller had it.
    """

    def __init__(self) -> None:
        self._undo = contextlib.ExitStack()
        self._seeders: dict[str, Callable[[int], object]] = {}
        self._word, self._issued = 0, 0

    def __enter__(self) -> GlobalRandom:
        _scopes.append(self)
        self._undo.callback(_scopes.pop)
        return self

    def __exit__(self, *_: object) -> None:
        self._seeders.clear()
        self._undo.close()

    def seed(self, word: int) -> None:
        self._word, self._issued = word, 0
        for seeder in self._seeders.values():
            seeder(word)
        self.take_over()

    def fresh_seed(self, bits: int = 64) -> int:
        self._issued += 1
        return self._word << 32 | self._issued

    def take_over(self) -> None:
        """Seed the libraries that have been imported since the last call."""
        for name, seize in _LIBRARIES.items():
            if name not in self._seeders and name in sys.modules:
                self._seeders[name] = seize(self)
                self._seeders[name](self._word)

    def _python(self) -> Callable[[int], object]:
        self._undo.callback(random.setstate, random.getstate())

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            _SEED_ANY(generator, self.fresh_seed() if a is None else a, version)

        self._replace(random.Random, "seed", seed)
        self._replace(random, "seed", MethodType(seed, _SHARED))
        return _SEED_SHARED

    def _numpy(self) -> Callable[[int], object]:
        library = importlib.import_module("numpy.random")
        self._undo.callback(library.set_state, library.get_state(legacy=False))
        self._replace(library.bit_generator, "randbits", self.fresh_seed)
        seeder: Callable[[int], object] = library.seed
        return seeder

    def _numba(self) -> Callable[[int], object]:
        """Compiled code has generators of its own in place of Python's and NumPy's."""
        library = sys.modules["numba"]._helperlib
        states = library.rnd_get_py_state_ptr(), library.rnd_get_np_state_ptr()
        for state in states:
            self._undo.callback(library.rnd_set_state, state, library.rnd_get_state(state))
        return lambda word: [library.rnd_seed(state, word) for state in states]

    def _torch(self) -> Callable[[int], object]:
        generator = sys.modules["torch"].default_generator
        self._undo.callback(generator.set_state, generator.get_state())
        seeder: Callable[[int], object] = generator.manual_seed
        return seeder

    def _replace(self, owner: object, name: str, value: object) -> None:
        self._undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


_LIBRARIES = {
    "random": GlobalRandom._python,
    "numpy": GlobalRandom._numpy,
    "numba": GlobalRandom._numba,
    "torch": GlobalRandom._torch,
}


def seed_new_libraries() -> None:
    """Call it after an import by a user's code, which may go on to draw from the library."""
    if _scopes:
        _scopes[-1].take_over()


@contextlib.contextmanager
def fixed_seed() -> Iterator[GlobalRandom]:
    """Make what is drawn within the same in every process, whatever has been drawn before."""
    with GlobalRandom() as generators:
        generators.seed(0)
        yield generators
