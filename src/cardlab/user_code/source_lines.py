"""Say where a user's class or method stands, for a mistake that has no traceback through it."""

from __future__ import annotations

import inspect
from pathlib import Path


def defined_at(kind: type, method: str = "") -> str:
    """Return " (file.py, line 3)" for a class or one of its methods; "" if it has no source."""
    defined = getattr(kind, method, None) if method else kind
    try:
        line = inspect.getsourcelines(defined)[1]  # type: ignore[arg-type]
        return f" ({Path(inspect.getfile(defined)).name}, line {line})"  # type: ignore[arg-type]
    except (OSError, TypeError):
        return ""
