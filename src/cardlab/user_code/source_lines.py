"""Say where a user's class or method stands, for a mistake that has no traceback through it."""

from __future__ import annotations

import ast
import inspect
import textwrap
from pathlib import Path


def defined_at(kind: type, method: str = "") -> str:
    """Return " (file.py, line 3)" for a class or one of its members; "" if it has no source."""
    defined = getattr(kind, method, None) if method else kind
    try:
        if not callable(defined):
            return _member_at(kind, method)
        line = inspect.getsourcelines(defined)[1]
        return f" ({Path(inspect.getfile(defined)).name}, line {line})"
    except (OSError, TypeError, SyntaxError):
        return ""


def _member_at(kind: type, name: str) -> str:
    """Find an attribute or a property in the body of its class, if that is not cardlab's `Game`."""
    owner = next((base for base in kind.__mro__ if name in vars(base)), None)
    if owner is None or owner.__module__.startswith("cardlab.core."):
        return ""
    lines, first = inspect.getsourcelines(owner)
    for node in ast.walk(ast.parse(textwrap.dedent("".join(lines)))):
        match node:
            case ast.Name(id=found, ctx=ast.Store()) | ast.FunctionDef(name=found) if found == name:
                return f" ({Path(inspect.getfile(owner)).name}, line {first + node.lineno - 1})"
    return ""
