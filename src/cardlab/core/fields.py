"""Read and copy the attributes that a game adds to its state."""

from __future__ import annotations

import copy
from typing import Any


def own_fields(state: object, secret: bool) -> dict[str, Any]:
    """Return a state's public attributes, or its secret ones, by name."""
    kind: Any = type(state)
    hidden = kind.SECRET
    found = {name: getattr(state, name) for name in kind.FIELDS}
    found.update(getattr(state, "__dict__", {}))
    return {name: value for name, value in found.items() if (name in hidden) == secret}


def copy_fields(target: object, source: object, secret: bool) -> None:
    """Give `target` its own copies of the public attributes of `source`, or the secret ones."""
    for name, value in own_fields(source, secret).items():
        setattr(target, name, _detached(value))


def _detached(value: object) -> object:
    if value is None or isinstance(value, (int, float, str)):
        return value
    if type(value) is list:
        return [_detached(item) for item in value]
    if type(value) is tuple:
        return tuple([_detached(item) for item in value])
    return copy.deepcopy(value)


def plain(value: Any) -> Any:
    """Return `value` as JSON can hold it, the same way for any two equal values."""
    if value is None or isinstance(value, (int, float, str)):
        return value
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, (set, frozenset)):
        return sorted([plain(item) for item in value], key=repr)
    if isinstance(value, dict):
        return {str(key): plain(value[key]) for key in sorted(value, key=str)}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if hasattr(value, "__dict__") and " at 0x" in repr(value):
        return plain(vars(value))
    return repr(value)
