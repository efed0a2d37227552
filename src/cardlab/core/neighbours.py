"""Let a user's file import the modules beside it, even if another folder has their namesakes."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path

_folders: set[str] = set()


@contextlib.contextmanager
def preferring(folder: Path) -> Iterator[None]:
    """Make imports look in `folder` first for now, as a script's do, and last from then on.

    Two versions of a bot often have a `helper.py` each. Whatever imported the other one keeps it.
    """
    here = str(folder)
    _folders.add(here)
    others = _folders - {here}
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        file = getattr(module, "__dict__", {}).get("__file__") or ""
        theirs = any(file.startswith(f"{other}{os.sep}{top}") for other in others)
        if theirs and PathFinder.find_spec(top, [here]):
            del sys.modules[name]
    sys.path.insert(0, here)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):  # the file may have tidied the path itself
            sys.path.remove(here)
        if here not in sys.path:
            sys.path.append(here)
