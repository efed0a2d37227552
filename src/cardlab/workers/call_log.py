"""A worker's calls to its bots and their answers, in shared memory that outlasts the worker.

The worker writes it as it plays. Whoever started the worker watches it and, if a bot hangs or ends
the process, has a new worker play the block over from the answers, with a forfeit at the last.
"""

from __future__ import annotations

import faulthandler
import json
import mmap
import os
import re
import signal
import tempfile
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from cardlab.user_code.user_file import placed

# The log is an array of 32-bit cells: these four, and then one for each call to a bot.
CALL = 0  # the cell of the latest timed call
LIMIT = 1  # the milliseconds that a call may take
MAKING = 2  # the cell of the next call, while a bot is being made
MAKING_POSITION = 3  # that bot's position in the lineup
FIRST_CALL = 4
THINKING = -1  # in a call's cell, until the answer replaces it

START_SECONDS = 5.0
"""How much longer than a move a bot may take to be made."""

_CELL = 4
_FRAME = re.compile(r'File "(.*)", line (\d+)')


@dataclass
class EarlierCalls:
    """The calls that earlier tries at a block have already made."""

    end: int = FIRST_CALL
    """The calls before this cell are not made again."""
    errors: dict[int, str] = field(default_factory=dict)
    fatal: set[int] = field(default_factory=set)
    """The cells of the calls that hung, or ended the process."""
    make_errors: dict[int, str] = field(default_factory=dict)
    """By position, the error of each bot that did so while it was being made."""


class Call(NamedTuple):
    cell: int
    position: int | None
    """The position of the bot, if the call is to make it."""
    seconds: float


class CallLogReader:
    """The call log, as the parent reads it. It serves one process after another."""

    def __init__(self) -> None:
        self._cells, self._errors = _memory_file(), _memory_file()
        self.handles = self._cells.fileno(), self._errors.fileno()

    def reset(self) -> None:
        os.pwrite(self.handles[0], bytes(FIRST_CALL * _CELL), 0)
        self._errors.seek(0)  # the worker shares this position
        self._errors.truncate()

    def call(self) -> Call | None:
        """Return the timed call that is in progress."""
        cells = self._read(0, FIRST_CALL)
        seconds = cells[LIMIT] / 1000
        if cells[MAKING]:
            return Call(cells[MAKING], cells[MAKING_POSITION], seconds + START_SECONDS)
        if cells[CALL] and self._read(cells[CALL], 1)[0] == THINKING:
            return Call(cells[CALL], None, seconds)
        return None

    def poll_seconds(self, last: float) -> float:
        """Return the seconds until the next poll. With nothing to time, polls grow rare."""
        limit = self._read(LIMIT, 1)[0] / 1000
        return min(max(limit / 10, 0.002), 0.05) if limit else min(max(1.5 * last, 0.1), 2)

    def record_death(self, earlier: EarlierCalls, call: Call, what: str) -> None:
        """Add to `earlier` all that a dead worker did, up to the call in which it died."""
        lines = self._lines()
        raised = (json.loads(line) for line in lines if line.startswith("[") and line[-1] == "]")
        earlier.errors |= {cell: text for cell, text in raised if cell < call.cell}
        what = self.with_user_line(what)
        if call.position is None:
            earlier.errors[call.cell] = what
            earlier.fatal.add(call.cell)
        else:
            earlier.make_errors[call.position] = what
        earlier.end = max(earlier.end, call.cell + (call.position is None))

    def with_user_line(self, what: str) -> str:
        """Return what ended a worker, with the user's line that it was at, if it left one."""
        frames = (_FRAME.match(line.strip()) for line in self._lines())
        return placed(what, [(frame[1], int(frame[2])) for frame in frames if frame])

    def close(self) -> None:
        self._cells.close()
        self._errors.close()

    def _lines(self) -> list[str]:
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace").splitlines()

    def _read(self, first: int, count: int) -> memoryview:
        return memoryview(os.pread(self.handles[0], count * _CELL, first * _CELL)).cast("i")


class CallLog:
    """The call log, as the worker writes it."""

    def __init__(self, cells: int, errors: int) -> None:
        self._handle, self._errors = cells, errors
        self.earlier = EarlierCalls()
        self.cells = self._mapped(mmap.PAGESIZE)
        # A crash, or the signal that ends a hang, then leaves the line that it was at.
        faulthandler.enable(errors, all_threads=False)
        faulthandler.register(signal.SIGUSR1, errors, all_threads=False, chain=True)

    def grow(self) -> None:
        self.cells = self._mapped(2 * self.cells.nbytes)

    def log_error(self, cell: int, error: str) -> None:
        os.write(self._errors, f"{json.dumps([cell, error])}\n".encode())

    def _mapped(self, least: int) -> memoryview:
        if os.fstat(self._handle).st_size < least:
            os.ftruncate(self._handle, least)
        return memoryview(mmap.mmap(self._handle, 0)).cast("i")


current: CallLog | None = None
"""The log of this process, if it is a worker."""


def _memory_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # a full disk cannot touch it
        return os.fdopen(os.memfd_create("cardlab"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)
