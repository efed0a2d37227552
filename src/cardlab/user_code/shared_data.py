"""Save the data that a user's bots share, in classes and modules, and put it back."""

from __future__ import annotations

import copy
import itertools
from array import array
from collections import deque
from collections.abc import Iterator
from types import CellType
from typing import Any

from cardlab.user_code.reachable import Reachable, contents, members, slots

SMALL = 1000
"""The largest size of an object that is checked every seating."""

_MISSING = object()
_COPIES: dict[type, Any] = {kind: kind for kind in (dict, list, set, deque, bytearray)}


class Saved:
    """One object's contents as they were."""

    name: str
    size = 0

    def changed(self) -> bool:
        raise NotImplementedError

    def restore(self) -> None:
        raise NotImplementedError


class _Container(Saved):
    def __init__(self, name: str, live: Any, copier: Any) -> None:
        self.name, self.live, self.copy, self.size = name, live, copier(live), len(live) + 1

    def changed(self) -> bool:
        try:
            return bool(self.copy != self.live)
        except Exception:  # an item has been replaced by one that cannot be compared
            return True

    def restore(self) -> None:
        if isinstance(self.live, dict):
            self.live.clear()
            for key, value in self.copy.items():
                self.live[key] = value
        elif isinstance(self.live, set | deque):
            self.live.clear()
            (self.live.update if isinstance(self.live, set) else self.live.extend)(self.copy)
        else:
            self.live[:] = self.copy


class _NewKeys(Saved):
    """The keys that a dict has gained. It takes no time to tell, however large the dict is."""

    def __init__(self, name: str, live: dict[Any, Any]) -> None:
        self.name, self._live, self._count = name, live, len(live)

    def changed(self) -> bool:
        return len(self._live) > self._count

    def restore(self) -> None:
        while self.changed():
            self._live.popitem()


class _Array(Saved):
    def __init__(self, name: str, live: Any) -> None:
        self.name, self._live, self._copy = name, live, live.copy()
        self.size = live.nbytes // 16 + 100

    def changed(self) -> bool:
        live, saved = self._live, self._copy
        if live.dtype.kind in "fc":  # NaN differs from itself
            return bool((live != saved).any() and live.tobytes() != saved.tobytes())
        return bool((live != saved).any())

    def restore(self) -> None:
        self._live[...] = self._copy


class _Variables(Saved):
    """Some of a module's globals. The rest may be a script's, which goes on using them."""

    def __init__(self, space: dict[str, Any], names: set[str]) -> None:
        self.name, self._space = f"the variables of {space.get('__name__')}", space
        self._values = {name: space[name] for name in names if name in space}
        self._unset = names - space.keys()

    def changed(self) -> bool:
        space = self._space
        for name, value in self._values.items():
            if space.get(name, _MISSING) is not value:
                return True
        return not self._unset.isdisjoint(space)

    def restore(self) -> None:
        self._space.update(self._values)
        for name in self._unset:
            self._space.pop(name, None)


class _Class(Saved):
    def __init__(self, kind: type) -> None:
        self.name, self._kind, self._values = kind.__name__, kind, dict(members(kind))
        self._space = vars(kind)
        self._count = len(self._space)

    def changed(self) -> bool:
        space = self._space
        for name, value in self._values.items():
            if space.get(name, _MISSING) is not value:
                return True
        return len(space) != self._count

    def restore(self) -> None:
        for name in dict(members(self._kind)).keys() - self._values.keys():
            delattr(self._kind, name)
        for name, value in self._values.items():
            if self._space.get(name, _MISSING) is not value:
                setattr(self._kind, name, value)
        self._count = len(self._space)


class _Slot(Saved):
    def __init__(self, name: str, owner: object, slot: str) -> None:
        self.name, self._owner, self._slot, self.size = name, owner, slot, 5
        self._value = self._read()

    def _read(self) -> object:
        owner = self._owner
        return contents(owner) if isinstance(owner, CellType) else getattr(owner, self._slot, None)

    def changed(self) -> bool:
        return self._read() is not self._value

    def restore(self) -> None:
        object.__setattr__(self._owner, self._slot, self._value)


class _Iterator(Saved):
    """A variable that holds a counter, a cycle or a generator. Each use gets a copy of it."""

    def __init__(self, name: str, assign: Any, iterator: Any) -> None:
        self.name, self._assign, self._start = name, assign, itertools.tee(iterator, 1)[0]
        self._start = copy.copy(self._start)
        self.restore()

    def changed(self) -> bool:
        return True

    def restore(self) -> None:
        self._assign(self.name, copy.copy(self._start))


def save(reached: Reachable, first: int = 0) -> list[Saved]:
    """Save each object that can change, from number `first` on. Restore them in this order."""
    logs, saved = reached.only_appended_to(), list[Saved]()
    spaces = [(space, names) for space, names in reached.variables.values()]
    owners = [(space.items(), space.__setitem__, names) for space, names in spaces]
    for name, value in reached.objects[first:]:
        if isinstance(value, type):
            if reached.is_own(value) and type(value).__module__ != "enum":
                saved.append(_Class(value))
                owners.append((members(value), _setter(value), None))  # type: ignore[arg-type]
        elif not (isinstance(value, list) and name.rpartition(".")[2] in logs):
            saved += _contents(reached, name, value)
    saved += itertools.starmap(_Variables, spaces)
    return saved + [
        _Iterator(name, assign, value)
        for items, assign, names in owners
        for name, value in list(items)
        if (names is None or name in names) and _is_iterator(value)
    ]


def _contents(reached: Reachable, name: str, value: Any) -> Iterator[Saved]:
    base = next((kind for kind in type(value).__mro__ if kind in _COPIES), None)
    if base is dict and len(value) >= SMALL:
        yield _NewKeys(name, value)  # as when a `defaultdict` is asked for a key that it lacks
    if base is not None:
        yield _Container(name, value, _COPIES[base])
    elif isinstance(value, array):
        yield _Container(name, value, copy.copy)
    elif isinstance(value, CellType):
        yield _Slot(name, value, "cell_contents")
    elif type(value).__name__ == "ndarray" and value.flags.writeable:
        yield _Array(name, value)
    if reached.is_instance(value):
        yield from (_Slot(name, value, slot) for slot in slots(value))


def _setter(kind: type) -> Any:
    return lambda name, value: setattr(kind, name, value)


def _is_iterator(value: object) -> bool:
    """A file or a database's cursor has other uses, which a copy would lack."""
    return hasattr(type(value), "__next__") and type(value).__module__ in ("builtins", "itertools")
