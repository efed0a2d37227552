"""Read and copy the attributes that a game adds to its state."""

from __future__ import annotations

import copy
from typing import Any, Final

from mypy_extensions import i64

from cardlab.core.errors import RulesError
from cardlab.core.rng import fold, hash_text

_DEEPEST: Final = 100
_ENDLESS: Final = "an attribute of the state contains itself, or the state"
_LARGEST_FOLDED: Final = 1 << 40
_MOST_TEXTS_KEPT: Final = 4096

UNSET: Final[Any] = object()
"""Stands for an attribute that a state does not have."""
_text_hashes: Final[dict[str, int]] = {}
_fields_by_class: Final[dict[object, list[str]]] = {}


def own_fields(state: object, secret: bool) -> dict[str, Any]:
    """Return a state's public attributes, or its secret ones, by name. Do not alter the dict."""
    kind: Any = type(state)
    hidden = kind.SECRET
    if not hidden and secret:
        return {}
    loose: Any = state
    found: dict[str, Any] = loose._all_fields()
    if kind._COMPILED:
        native = {name: getattr(state, name) for name in _native_fields(kind)}
        for name, value in found.items():
            if name not in kind._CONSTANTS:
                native[name] = value
        found = native
    if not hidden:
        return found
    if isinstance(hidden, str):  # `("bid")`, where `in` would match any part of the name
        hidden = (hidden,)
    return {name: value for name, value in found.items() if (name in hidden) == secret}


def public_text(state: object) -> str:
    """Return a state's public attributes as text that is equal when they are."""
    return repr(plain(_keyed(state)))


def public_hash(state: object) -> i64:
    """Return a hash of what `public_text` holds, far sooner."""
    found = _keyed(state)
    hashed: i64 = 0
    for name in sorted(found):
        hashed = _folded(fold(hashed, _hash_of_text(name)), found[name], 0)
    return hashed


def copy_fields(target: object, source: object, secret: bool) -> None:
    """Make the public attributes of `target`, or its secret ones, copies of those of `source`."""
    wanted = own_fields(source, secret)
    for name, value in wanted.items():
        setattr(target, name, _detached(value, target, source, 0))
    present = own_fields(target, secret)
    if len(present) > len(wanted):  # a reused state gained some as it played
        for name in [name for name in present if name not in wanted]:
            delattr(target, name)


def copy_dict(target: object, source: object, into_view: bool) -> None:
    """Do what `copy_fields` does, for states with no secrets that keep all in `__dict__`."""
    present: dict[str, Any] = target.__dict__
    wanted: dict[str, Any] = source.__dict__
    for name, value in wanted.items():
        old = present.get(name, UNSET)
        new = copied(value, old, target, source, into_view)
        if new is not old:
            present[name] = new
    if len(present) > len(wanted):
        for name in [name for name in present if name not in wanted]:
            del present[name]


def copied(value: Any, old: Any, target: Any, source: Any, into_view: bool) -> Any:
    """Return a copy of an attribute. In a view, which is not played on, the `old` one may serve."""
    if _is_immutable(value):
        return value
    if into_view and type(value) is list and type(old) is list and _holds_same(old, value):
        return old
    return _detached(value, target, source, 0)


def _is_immutable(value: object) -> bool:
    return value is None or isinstance(value, (int, str, float))


def _holds_same(first: list[object], second: list[object]) -> bool:
    if len(first) != len(second):
        return False
    for index in range(len(first)):
        if first[index] is not second[index] or not _is_immutable(first[index]):
            return False
    return True


def _native_fields(kind: Any) -> list[str]:
    """Return the attributes that mypyc keeps outside `__dict__`. Interpreted, there are none."""
    names = _fields_by_class.get(kind)
    if names is None:
        engine = next(base for base in kind.__mro__ if vars(base).get("_COMPILED") is False)
        others = (*getattr(engine, "__mypyc_attrs__", ()), *kind._CONSTANTS)
        names = [name for name in getattr(kind, "__mypyc_attrs__", ()) if name not in others]
        _fields_by_class[kind] = names
    return names


def _keyed(state: object) -> dict[str, Any]:
    kind: Any = type(state)
    found, unkeyed = own_fields(state, False), kind.UNKEYED
    if not unkeyed:
        return found
    return {name: value for name, value in found.items() if name not in unkeyed}


def _folded(hashed: i64, value: object, depth: i64) -> i64:
    """The two low bits of what is folded in tell the kinds of value apart."""
    if value is None:
        return fold(hashed, 0)
    if isinstance(value, int) and -_LARGEST_FOLDED < value < _LARGEST_FOLDED:
        number: i64 = value
        return fold(hashed, (number + _LARGEST_FOLDED) << 2 | 1)
    if isinstance(value, (list, tuple)) and depth < _DEEPEST:
        size: i64 = len(value)
        hashed = fold(hashed, size << 2 | 2)
        for item in value:
            hashed = _folded(hashed, item, depth + 1)
        return hashed
    return fold(hashed, _hash_of_text(repr(plain(value, depth))) | 3)


def _hash_of_text(text: str) -> i64:
    known = _text_hashes.get(text)
    if known is None:
        if len(_text_hashes) == _MOST_TEXTS_KEPT:
            _text_hashes.clear()
        known = hash_text(text) >> 1  # so that it is a small integer to Python too
        _text_hashes[text] = known
    return known


def _detached(value: object, target: Any, source: Any, depth: i64) -> object:
    if _is_immutable(value):
        return value
    depth += 1
    if depth > _DEEPEST:
        raise RulesError(_ENDLESS)
    kind = type(value)
    if isinstance(value, list) and kind is list:
        return [_detached(item, target, source, depth) for item in value]
    if isinstance(value, tuple) and kind is tuple:
        return tuple([_detached(item, target, source, depth) for item in value])
    if isinstance(value, set) and kind is set:
        return {_detached(item, target, source, depth) for item in value}
    if isinstance(value, dict) and kind is dict:
        return {
            _detached(key, target, source, depth): _detached(item, target, source, depth)
            for key, item in value.items()
        }
    # A helper object or a bound method that points at the true state must not bring it along.
    stand_ins = {id(source): target, id(source.table): target.table}
    stand_ins[id(source.chance)] = target.chance
    return copy.deepcopy(value, stand_ins)


def plain(value: Any, depth: int = 0) -> Any:
    """Return `value` as JSON can hold it, the same way for any two equal values."""
    if value is None or isinstance(value, (int, float, str)):
        return value
    depth += 1
    if depth > _DEEPEST:  # compiled code would overflow the stack, and crash
        raise RulesError(_ENDLESS)
    if isinstance(value, (list, tuple)):
        return [plain(item, depth) for item in value]
    if isinstance(value, (set, frozenset)):
        return sorted([plain(item, depth) for item in value], key=repr)
    if isinstance(value, dict):
        return {str(key): plain(value[key], depth) for key in sorted(value, key=str)}
    if hasattr(value, "tolist"):
        return plain(value.tolist(), depth)
    text = repr(value)
    if " at 0x" not in text:
        return text
    # An address differs from copy to copy, and would give one situation many keys.
    if hasattr(value, "__qualname__"):
        return value.__qualname__
    return plain(getattr(value, "__dict__", None) or value.__getstate__(), depth)
