"""Stop a method of the rules that never returns."""

from __future__ import annotations

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from types import FrameType

from cardlab.core.state import State

PATIENCE = 3.0  # CPU seconds, so that a busy machine trips nothing


class Stuck(Exception):  # noqa: N818
    """Raised inside the method, so that its traceback has the line."""


@contextlib.contextmanager
def watchdog() -> Iterator[None]:
    """Only the main thread hears signals, and Windows has no such timer."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    last: FrameType | None = None

    def look(number: int, frame: FrameType | None) -> None:
        nonlocal last
        before, last = last, _outermost_rule(frame)
        if last is not None and last is before:
            raise Stuck(f"{last.f_code.co_name} is still running after {PATIENCE:g} s")

    other = signal.signal(signal.SIGVTALRM, look)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE, PATIENCE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, other)


def _outermost_rule(frame: FrameType | None) -> FrameType | None:
    found = None
    while frame is not None:
        engines = frame.f_globals.get("__name__") == State.__module__
        if not engines and isinstance(frame.f_locals.get("self"), State):
            found = frame
        frame = frame.f_back
    return found
