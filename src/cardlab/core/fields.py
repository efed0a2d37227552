"""Read and copy the attributes that a game adds to its state."""

from __future__ import annotations

import copy
from typing import Any, Final

from cardlab.core.errors import RulesError

_DEEPEST: Final = 100


def own_fields(state: object, secret: bool) -> dict[str, Any]:
    """Return a state's public attributes, or its secret ones, by name."""
    kind: Any = type(state)
    hidden = kind.SECRET
    if isinstance(hidden, str):  # `("bid")`, where `in` would match any part of the name
        hidden = (hidden,)
    found = {name: getattr(state, name) for name in kind.FIELDS}
    found.update(getattr(state, "__dict__", {}))
    return {name: value for name, value in found.items() if (name in hidden) == secret}


def public_text(state: object) -> str:
    """Return a state's public attributes as text that is equal when they are."""
    kind: Any = type(state)
    found = own_fields(state, False)
    for name in kind.UNKEYED:
        found.pop(name, None)
    return repr(plain(found))


def copy_fields(target: object, source: object, secret: bool) -> None:
    """Give `target` its own copies of the public attributes of `source`, or the secret ones."""
    for name, value in own_fields(source, secret).items():
        setattr(target, name, _detached(value, target, source))


def _detached(value: object, target: Any, source: Any) -> object:
    if value is None or isinstance(value, (int, float, str)):
        return value
    if type(value) is list:
        return [_detached(item, target, source) for item in value]
    if type(value) is tuple:
        return tuple([_detached(item, target, source) for item in value])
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
        raise RulesError("an attribute of the state contains itself, or the state")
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
