"""Digests of what is in memory behind the classes of a script, a notebook or an installed package.

cardlab did not load these, and so has not seen which files their values came from.
"""

from __future__ import annotations

import hashlib
import pickle
import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterable
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from cardlab.user_code.reachable import ATOMS, Reachable, contents, members, slots


def value_digests(kinds: Iterable[type]) -> dict[str, str]:
    """Return a digest for each variable, attribute and function that some classes can reach."""
    reached = Reachable(kinds)
    logs, parts = reached.only_appended_to(), defaultdict[str, list[str | bytes]](list)
    for space, names in reached.variables.values():
        for name in names & space.keys():
            parts[name].append(_shallow(space[name]))
    for name, value in reached.objects:
        if isinstance(value, type) and reached.is_own(value):
            for member, item in members(value):
                parts[f"{value.__name__}.{member}"].append(_shallow(item))
        else:
            parts[name].append(_contents(reached, value))
    written = (name for name in parts if name.rpartition(".")[2] not in logs)
    return {name: _digest(" ".join(sorted(map(_digest, parts[name])))) for name in written}


def _digest(data: str | bytes) -> str:
    encoded = data.encode(errors="replace") if isinstance(data, str) else data
    return hashlib.sha256(encoded).hexdigest()[:16]


def _shallow(value: object) -> str:
    """What is not an atom is reached by the walk, and described in its own turn."""
    return repr(value) if type(value) in ATOMS else type(value).__name__


def _contents(reached: Reachable, value: Any) -> str | bytes:
    if isinstance(value, FunctionType):
        return _code(value.__code__) if reached.is_own(value) else value.__qualname__
    if isinstance(value, CellType):
        return _shallow(contents(value))
    if isinstance(value, dict):
        return repr([(_key(key), _shallow(item)) for key, item in value.items()])
    if isinstance(value, set | frozenset):
        return repr(sorted(map(_key, value)))
    if isinstance(value, list | tuple | deque):
        return repr([*map(_shallow, value)])
    if isinstance(value, type | ModuleType):
        return value.__name__
    if reached.is_instance(value) and not hasattr(value, "state_dict"):
        return repr([_shallow(getattr(value, slot, None)) for slot in slots(value)])
    return _of_library(value)


def _key(key: object) -> str:
    if isinstance(key, frozenset):
        return repr(sorted(map(_key, key)))
    return re.sub(r" at 0x\w+", "", repr(key))


def _code(code: CodeType) -> str:
    constants = [_code(c) if isinstance(c, CodeType) else _key(c) for c in code.co_consts]
    return repr((code.co_code, code.co_names, constants))


def _of_library(value: Any) -> str | bytes:
    package = type(value).__module__.partition(".")[0]
    if package in ("pathlib", "fractions", "decimal", "array") or isinstance(value, bytearray):
        return repr(value)
    if package == "cardlab" and " at 0x" not in repr(value):  # such as a deck
        return repr(value)
    plain = package in sys.stdlib_module_names or package in ("cardlab", "numba")
    if plain or type(value).__module__.startswith("numpy.random"):
        return type(value).__name__
    try:
        if hasattr(value, "state_dict"):  # a pickle of tensors holds their addresses
            return " ".join(_digest(_of_library(item)) for item in value.state_dict().values())
        return pickle.dumps(value.numpy(force=True) if package == "torch" else value, 5)
    except Exception:
        return type(value).__name__
