"""Tell from a thread's stack whose code is running: which bot or game, and at which line."""

from __future__ import annotations

import traceback
from pathlib import Path
from types import FrameType

from cardlab.user_code.file_reads import is_users
from cardlab.user_code.user_file import placed


def users_call(frame: FrameType | None) -> FrameType | None:
    """Return the outermost call that cardlab has made to a user's code, on the way to `frame`."""
    inside = False
    for outer in reversed(_stack(frame)):
        if str(outer.f_globals.get("__name__")).partition(".")[0] == "cardlab":
            inside = True
        # A bot may come from an installed package.
        elif inside and (is_users(outer.f_code.co_filename) or outer.f_code.co_name == "act"):
            return outer
    return None


def name_of(call: FrameType) -> str:
    """Return the file that a call is in and, if it is to a method, the object's class."""
    file, own = Path(call.f_code.co_filename).name, call.f_locals.get("self")
    return file if own is None else f"{file}:{type(own).__name__}"


def at_line(message: str, frame: FrameType | None) -> str:
    """Return a message with the innermost line of a user's code on the way to `frame`."""
    return placed(message, [(outer.f_code.co_filename, outer.f_lineno) for outer in _stack(frame)])


def _stack(frame: FrameType | None) -> list[FrameType]:
    return [outer for outer, _ in traceback.walk_stack(frame)] if frame else []
