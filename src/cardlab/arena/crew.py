"""Worker processes: started when needed, replaced when they die, and never left behind."""

from __future__ import annotations

import contextlib
import json
import os
import pickle
import selectors
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError

from cardlab.arena.jobs import Job, outcome
from cardlab.arena.journal import Call, Recall, Watch
from cardlab.core.errors import UserError

POSIX = sys.platform != "win32"
MOST_TRIES = 4

_DIED, _SILENT, _UNMADE = "it ended its process", "no answer within", "not made within"
_MOST_PARCELS = 16  # that one worker keeps
# Jobs come and go by the standard streams, which are put out of the reach of bots at once.
_WORKER = """# a cardlab worker
import json, os, sys
streams = os.dup(0), os.dup(1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sys.path[:], handles = json.loads(sys.argv.pop())
from cardlab.arena.jobs import serve
serve(*streams, *handles)
"""
# Its input ends however this process does, and it then ends the worker and all that it started.
_KEEPER = ["/bin/sh", "-c", "read line; kill -s KILL 0"]


class _Lost(Exception):  # noqa: N818
    """A worker has died or been stopped, during `call` if a bot was being timed."""

    def __init__(self, what: str, call: Call | None, by_outsider: bool = False) -> None:
        self.what, self.call, self.by_outsider = what, call, by_outsider


class _Process:
    def __init__(self, handles: Sequence[int]) -> None:
        self._held: list[str] = []
        self._keeper = None
        if POSIX:  # a process group of their own also keeps Ctrl-C from them
            self._keeper = subprocess.Popen(_KEEPER, stdin=subprocess.PIPE, process_group=0)
        self._worker = subprocess.Popen(
            [sys.executable, "-P", "-c", _WORKER, json.dumps([list(map(str, sys.path)), handles])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=handles,
            process_group=self._keeper.pid if self._keeper else None,
        )

    def ask(
        self, job: Job, recall: Recall, watch: Watch | None, wanted: Callable[[], bool]
    ) -> bytes:
        source, sink = self._worker.stdout, self._worker.stdin
        assert source is not None
        assert sink is not None
        older = [digest for digest in self._held if digest not in job.parcels][-_MOST_PARCELS:]
        parcels = dict.fromkeys(older, b"")
        parcels |= {key: b"" if key in self._held else data for key, data in job.parcels.items()}
        self._held = list(parcels)
        try:
            if watch is not None:
                watch.reset()
            pickle.dump((job.call, parcels, recall), sink)
            sink.flush()
            if watch is not None:
                self._wait(source.fileno(), watch, wanted)
            reply: bytes = pickle.load(source)  # noqa: S301
        except (OSError, EOFError, pickle.UnpicklingError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._worker.wait(1)
            status = self._worker.returncode or 0
            how = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
            # These are how a person, or a system that is short of memory, ends a process.
            raise _Lost(
                str(how).lower(), watch.call() if watch else None, -status in (9, 15)
            ) from None
        return reply

    def _wait(self, replies: int, watch: Watch, wanted: Callable[[], bool]) -> None:
        """Return once there is a reply to read."""
        call, spent, pause, then = None, 0.0, 0.0, time.monotonic()
        with selectors.PollSelector() as selector:
            selector.register(replies, selectors.EVENT_READ)
            while not selector.select(pause := watch.pause(pause)):
                if self._worker.poll() is not None:  # a child of the bot's may hold the pipe open
                    raise EOFError
                if not wanted():
                    raise CancelledError
                before, call, now = call, watch.call(), time.monotonic()
                # Time in which this process stood still, as on a sleeping laptop, is not charged.
                spent, then = spent + min(now - then, 4 * pause) if call == before else 0.0, now
                if call is not None and spent >= call.seconds:
                    self._worker.send_signal(signal.SIGUSR1)
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        self._worker.wait(0.5)
                    raise _Lost("", call)

    def kill(self) -> None:
        if self._keeper is not None and self._keeper.returncode is None:
            with contextlib.suppress(OSError):
                os.killpg(self._keeper.pid, signal.SIGKILL)
        self._worker.kill()

    def close(self) -> None:
        self.kill()
        for process in filter(None, (self._worker, self._keeper)):
            with contextlib.suppress(OSError), process:  # leaving it closes its pipes, and waits
                pass


class _Place:
    """One process after another, with the journal that they share."""

    def __init__(self) -> None:
        self.watch = Watch() if POSIX else None
        self.process: _Process | None = None

    def vacate(self) -> None:
        process, self.process = self.process, None
        if process is not None:
            process.close()

    def close(self) -> None:
        self.vacate()
        if self.watch is not None:
            self.watch.close()


class Crew:
    """Has a process for each thread that is in `run` at one time. Each starts with `setup`."""

    def __init__(self, setup: Job | None = None) -> None:
        self._setup = setup
        self._lock = threading.Lock()
        self._idle: list[_Place] = []
        self._busy: set[_Place] = set()
        self._closed = False

    def run(self, job: Job, wanted: Callable[[], bool] = lambda: True) -> bytes:
        """Return a job's reply. It is given up as soon as it is not `wanted`."""
        try:
            with self._lock:
                place = self._idle.pop() if self._idle else _Place()
                self._busy.add(place)
            try:
                return self._see_through(place, job, wanted)
            except BaseException:
                place.vacate()
                raise
            finally:
                with self._lock:
                    self._busy.remove(place)
                    self._idle.append(place)
                if self._closed:
                    self.close()
        except OSError as error:
            raise UserError(f"cannot start a worker: {error.strerror}; try fewer") from None

    def close(self) -> None:
        """End every process, even in the middle of a job."""
        with self._lock:
            self._closed, idle, self._idle = True, self._idle, []
            for process in filter(None, [place.process for place in (*idle, *self._busy)]):
                process.kill()
        for place in idle:
            place.close()

    def _see_through(self, place: _Place, job: Job, wanted: Callable[[], bool]) -> bytes:
        recall, accidents = Recall(), 0
        while True:
            try:
                return self._ready(place, wanted).ask(job, recall, place.watch, wanted)
            except _Lost as lost:
                place.vacate()
                if place.watch and lost.call and (accidents or not lost.by_outsider):
                    place.watch.settle(recall, lost.call, _charge(lost.what, lost.call))
                    continue
                # No bot is to blame, so nothing of this try may show in the result.
                recall, accidents = Recall(), accidents + 1
                if accidents == MOST_TRIES:
                    raise UserError(
                        f"a worker process died {MOST_TRIES} times at the same work ({lost.what}):"
                        " memory may have run out, or a bot may have ended it; with --move-time,"
                        " such a bot forfeits"
                    ) from None

    def _ready(self, place: _Place, wanted: Callable[[], bool]) -> _Process:
        with self._lock:
            if self._closed:
                raise CancelledError
            if place.process is not None:
                return place.process
            process = place.process = _Process(place.watch.handles if place.watch else ())
        if self._setup is not None:
            outcome(process.ask(self._setup, Recall(), place.watch, wanted))
        return process


def _charge(death: str, call: Call) -> str:
    if death:
        return f"{_DIED}: {death}"
    return f"{_SILENT if call.maker is None else _UNMADE} {call.seconds:g} s"


def is_charge(error: str) -> bool:
    """Return whether a forfeit's cause is a hang or a death."""
    return error.startswith((_DIED, _SILENT, _UNMADE))
