"""Stop a method of the rules that never returns."""

from __future__ import annotations

import contextlib
import ctypes
import sys
import threading
import time
from collections.abc import Iterator
from types import FrameType

from cardlab.core.state import State

LIMIT_SECONDS = 3.0  # CPU seconds, so that a busy machine trips nothing
_POLLS = 10  # in that time, at most


class Stuck(Exception):  # noqa: N818
    """Raised inside the method, so that its traceback has the line."""


@contextlib.contextmanager
def watchdog() -> Iterator[None]:
    """Raise `Stuck` in this thread whenever one call to the rules has run for too long."""
    watched, done = threading.get_ident(), threading.Event()

    def poll() -> None:
        call, since = None, 0.0
        while not done.wait(LIMIT_SECONDS / _POLLS):
            before, call = call, _outermost_rule(sys._current_frames().get(watched))
            if call is None or call is not before:
                since = time.process_time()
            elif time.process_time() - since >= LIMIT_SECONDS:
                _interrupt(
                    watched, f"{call.f_code.co_name} is still running after {LIMIT_SECONDS:g} s"
                )
                since = time.process_time()

    poller = threading.Thread(target=poll, daemon=True)
    poller.start()
    try:
        yield
    finally:
        done.set()
        poller.join()


def _interrupt(thread: int, message: str) -> None:
    """Python raises only a class in another thread, so the message goes into a subclass."""
    kind = type(Stuck.__name__, (Stuck,), {"__str__": lambda _: message})
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(kind))


def _outermost_rule(frame: FrameType | None) -> FrameType | None:
    found = None
    while frame is not None:
        engines = frame.f_globals.get("__name__") == State.__module__
        if not engines and isinstance(frame.f_locals.get("self"), State):
            found = frame
        frame = frame.f_back
    return found
