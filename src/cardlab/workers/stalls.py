"""Say which bot a run is waiting for. A thread polls the stack, so a move costs nothing."""

from __future__ import annotations

import contextlib
import faulthandler
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from cardlab.core.errors import printable
from cardlab.user_code.file_reads import is_users
from cardlab.workers import process_trees
from cardlab.workers.call_stack import at_line, name_of, users_call

STALL_SECONDS = 10.0
"""The seconds that one call to a user's code may take before it is reported."""

WAITING = "waiting for "

_POLLS = 20  # in that time
_SECONDS_BETWEEN_REPEATS = 60.0
_FRAME = re.compile(r'\s*File "(.*)", line (\d+)')
_HAS_TIMER = hasattr(signal, "SIGVTALRM") and hasattr(faulthandler, "register")
_READER = """# reports a stalled cardlab run
import sys
if sys.stdin.buffer.peek(1):
    sys.path[:] = sys.argv[1:]
    from cardlab.workers.stalls import StackReader, announce
    reader = StackReader(announce)
    for line in sys.stdin.buffer:
        reader.read(line.decode(errors="replace"))
"""

_announced: dict[str, float] = {}


def announce(line: str) -> None:
    """Report a stall on standard error, at most once a minute for each bot."""
    who, now = line.partition(", ")[0], time.monotonic()
    if who not in _announced or now > _announced[who] + _SECONDS_BETWEEN_REPEATS:
        _announced[who] = now
        sys.stderr.write(f"{printable(line)}\n")
        sys.stderr.flush()


class StallWatch:
    """Reports a call to a user's code that does not return.

    Native code, such as a Numba kernel, can keep every other Python thread from running. So, where
    the system has a CPU timer, each poll also restarts one. If it runs out, the stack is written to
    the file descriptor `stacks`, for a `StackReader` in another process.
    """

    def __init__(self, report: Callable[[str], None], stacks: int | None = None) -> None:
        self._report, self._stacks = report, stacks if _HAS_TIMER else None
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._watched: int | None = None
        if self._stacks is not None:
            faulthandler.register(signal.SIGVTALRM, self._stacks, all_threads=False)
        self._poller = threading.Thread(target=self._poll, daemon=True)
        self._poller.start()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Watch this thread. Nothing is reported or written once the block has ended."""
        self._watch(threading.get_ident())
        try:
            yield
        finally:
            self._watch(None)

    def close(self) -> None:
        self._closed.set()
        # It may hold the last reference to a frame. To free a tensor as Python exits is to abort.
        self._poller.join(timeout=1)
        if self._stacks is not None:
            self._watch(None)
            faulthandler.unregister(signal.SIGVTALRM)

    def _watch(self, thread: int | None) -> None:
        with self._lock:
            self._watched = thread
            self._restart_timer()

    def _restart_timer(self) -> None:
        if self._stacks is not None:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0 if self._watched is None else STALL_SECONDS)

    def _poll(self) -> None:
        # Polls are counted, not seconds, so time in which the process was stopped is not charged.
        call, polls = None, 0
        while not self._closed.wait(STALL_SECONDS / _POLLS):
            with self._lock:
                self._restart_timer()
                frame = sys._current_frames().get(self._watched or 0)
                before, call = call, users_call(frame)
                polls = polls + 1 if call is before else 0
                if call is not None and polls == _POLLS:
                    function = call.f_code.co_name
                    what = "loading" if function == "<module>" else f"in {function}"
                    line = f"{name_of(call)}, which has been {what} for {STALL_SECONDS:g} s"
                    self._report(at_line(WAITING + line, frame))


class StackReader:
    """Reads the stacks that a `StallWatch` has had written, and reports the user's line in each."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._found: str | None = None
        self._reported = False

    def read(self, line: str) -> None:
        frame = _FRAME.match(line)  # the innermost comes first
        if frame is None:  # a stack's heading
            self._found, self._reported = None, False
        elif is_users(frame[1]):
            file = Path(frame[1]).name
            what = f"{WAITING}{file}, which is in a long call to native code"
            self._found = self._found or f"{what} ({file}, line {frame[2]})"
        # A user's script that called cardlab is not what is being waited for.
        elif self._found and not self._reported and "cardlab" in Path(frame[1]).parts:
            self._reported = True
            self._report(self._found)


@contextlib.contextmanager
def own_watch() -> Iterator[StallWatch]:
    """Yield a watch for a process that is no worker, and so needs its own reader of stacks."""
    with contextlib.ExitStack() as stack:
        stacks = None
        # There is one timer to a process, so a run in another thread does without.
        if _HAS_TIMER and threading.current_thread() is threading.main_thread():
            with contextlib.suppress(OSError):
                reader = stack.enter_context(process_trees.listener("-c", _READER))
                stack.callback(reader.kill)
                stacks = reader.stdin.fileno() if reader.stdin else None
        yield stack.enter_context(contextlib.closing(StallWatch(announce, stacks)))
