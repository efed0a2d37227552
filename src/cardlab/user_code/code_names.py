"""The code that some rules or a bot reach: their own methods, and the functions that those call."""

from __future__ import annotations

import functools
import sys
import sysconfig
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType

from cardlab.user_code.reachable import contents, nested

_LARGE_LIBRARIES = frozenset({"numba", "numpy", "scipy", "torch", *sys.stdlib_module_names})
_LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def is_part_of_rules(function: FunctionType) -> bool:
    """Return whether a function belongs to a game or a bot, and not to cardlab or a library."""
    module = str(function.__globals__.get("__name__"))
    top = module.partition(".")[0]
    if top == "cardlab":
        return module.startswith("cardlab.games.")
    is_installed = function.__code__.co_filename.startswith((*_LIBRARY_FOLDERS, "<frozen"))
    return not (is_installed and top in _LARGE_LIBRARIES)


def code_reached_by(kind: type) -> list[CodeType]:
    codes, seen = list[CodeType](), dict[int, object]()
    waiting: list[object] = [kind]
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, type):
            waiting += [member for base in value.__mro__ for member in vars(base).values()]
        elif isinstance(value, FunctionType) and is_part_of_rules(value):
            codes += (own := [*nested(value.__code__)])
            used = {name for code in own for name in code.co_names}
            found = [value.__globals__.get(name) for name in used]
            modules = [vars(module) for module in found if isinstance(module, ModuleType)]
            waiting += [*found, *(space.get(name) for space in modules for name in used)]
            waiting += map(contents, value.__closure__ or ())
        elif isinstance(value, property):
            waiting += [value.fget, value.fset]
        elif isinstance(value, functools.cached_property):
            waiting.append(value.func)
        elif isinstance(value, classmethod) or callable(value):
            waiting.append(getattr(value, "__wrapped__", None))
    return codes


def _names_used_by(kind: type) -> frozenset[str]:
    return frozenset(name for code in code_reached_by(kind) for name in code.co_names)


names_used_by: Callable[[type], frozenset[str]] = functools.lru_cache(256)(_names_used_by)
"""Every global and attribute that a class's code names."""
