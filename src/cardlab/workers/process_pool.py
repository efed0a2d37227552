"""Worker processes: started when needed, replaced when they die, and never left behind."""

from __future__ import annotations

import contextlib
import io
import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from typing import cast

from cardlab.core.errors import UserError
from cardlab.workers import exits, process_trees, stalls
from cardlab.workers.call_log import Call, CallLogReader, EarlierCalls
from cardlab.workers.jobs import EXITING, Job, read_reply

POSIX = hasattr(os, "pread") and hasattr(signal, "SIGUSR1")
"""Whether workers have a call log, which only `--move-time` needs."""
MOST_TRIES = 4

_DIED, _NO_ANSWER, _NOT_MADE = "it ended its process", "no answer within", "not made within"
_MOST_MODELS = 16  # that one worker keeps
# Jobs and replies use the standard streams, so these are at once moved where bots cannot use them.
_WORKER = """# a cardlab worker
import json, os, sys
streams = os.dup(0), os.dup(1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sys.path[:], handles = json.loads(sys.argv.pop())
from cardlab.workers.jobs import serve
serve(*streams, *handles)
"""
_POLL_SECONDS = 1.0  # with no call log


class _WorkerLost(Exception):  # noqa: N818
    """A worker has died or been stopped, during `call` if a bot was being timed."""

    def __init__(
        self, what: str, call: Call | None, killed: bool = False, culprit: str = ""
    ) -> None:
        self.what, self.call, self.killed, self.culprit = what, call, killed, culprit


class _Process:
    def __init__(self, handles: Sequence[int], on_stall: Callable[[str], None]) -> None:
        self._model_digests: list[str] = []
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._culprit = ""
        self.worker = process_trees.start(
            [sys.executable, "-P", "-c", _WORKER, json.dumps([list(map(str, sys.path)), handles])],
            # The order of a set of strings is then the same in every worker.
            env=os.environ | {"PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=handles,
        )
        # Only a thread can wait on a pipe, with a time limit, on every system.
        threading.Thread(target=self._listen, args=(on_stall,), daemon=True).start()

    def _listen(self, on_stall: Callable[[str], None]) -> None:
        """Read the worker's replies, which are pickles, and the lines of text between them."""
        stacks = stalls.StackReader(on_stall)
        try:
            with cast(io.BufferedReader, self.worker.stdout) as source:
                while first := source.peek(1)[:1]:
                    if first == pickle.PROTO:
                        self._replies.put(pickle.load(source))  # noqa: S301
                        continue
                    line = source.readline().decode(errors="replace").rstrip()
                    if line.startswith(EXITING):
                        self._culprit = line.removeprefix(EXITING)
                    elif line.startswith(stalls.WAITING):
                        on_stall(line)
                    else:
                        stacks.read(line)
        except (OSError, EOFError, pickle.UnpicklingError):
            pass  # it died in the middle of a reply
        finally:
            self._replies.put(None)

    def run(
        self,
        job: Job,
        earlier: EarlierCalls,
        log: CallLogReader | None,
        wanted: Callable[[], bool],
    ) -> bytes:
        sink = self.worker.stdin
        assert sink is not None
        older = [digest for digest in self._model_digests if digest not in job.models][
            -_MOST_MODELS:
        ]
        models = dict.fromkeys(older, b"")
        models |= {
            key: b"" if key in self._model_digests else data for key, data in job.models.items()
        }
        self._model_digests = list(models)
        try:
            if log is not None:
                log.reset()
            pickle.dump((job.call, models, earlier), sink)
            sink.flush()
            return self._reply(log, wanted)
        except (OSError, EOFError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.worker.wait(1)
            status = self.worker.returncode or 0
            how = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
            # These are how a person, or a system that is short of memory, ends a process.
            killed = -status in (9, 15)
            call = log.call() if log else None
            raise _WorkerLost(str(how).lower(), call, killed, self._culprit) from None

    def _reply(self, log: CallLogReader | None, wanted: Callable[[], bool]) -> bytes:
        call, spent, poll_seconds, then = None, 0.0, 0.0, time.monotonic()
        while True:
            poll_seconds = log.poll_seconds(poll_seconds) if log else _POLL_SECONDS
            with contextlib.suppress(queue.Empty):
                if (reply := self._replies.get(timeout=poll_seconds)) is None:
                    raise EOFError
                return reply
            if self.worker.poll() is not None:  # a child of the bot's may hold the pipe open
                raise EOFError
            if not wanted():
                raise CancelledError
            before, call, now = call, log.call() if log else None, time.monotonic()
            # Time in which this process stood still, as on a sleeping laptop, is not charged.
            spent, then = spent + min(now - then, 4 * poll_seconds) if call == before else 0.0, now
            if call is not None and spent >= call.seconds:
                self.worker.send_signal(signal.SIGUSR1)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self.worker.wait(0.5)
                raise _WorkerLost("", call)

    def close(self) -> None:
        process_trees.end([self.worker])
        assert self.worker.stdin is not None
        with contextlib.suppress(OSError):
            self.worker.stdin.close()
        self.worker.wait()


class _WorkerSlot:
    """One process after another, with the call log that they share."""

    def __init__(self) -> None:
        self.log = CallLogReader() if POSIX else None
        self.process: _Process | None = None

    def end_process(self) -> None:
        process, self.process = self.process, None
        if process is not None:
            process.close()

    def close(self) -> None:
        self.end_process()
        if self.log is not None:
            self.log.close()


class ProcessPool:
    """Has a process for each thread that is in `run` at one time. Each starts with `setup`."""

    def __init__(
        self, setup: Job | None = None, on_stall: Callable[[str], None] = stalls.announce
    ) -> None:
        self._setup, self._on_stall = setup, on_stall
        self._lock = threading.Lock()
        self._idle: list[_WorkerSlot] = []
        self._busy: set[_WorkerSlot] = set()
        self._closed = False

    def run(self, job: Job, wanted: Callable[[], bool] = lambda: True) -> bytes:
        """Return a job's reply. It is given up as soon as it is not `wanted`."""
        try:
            with self._lock:
                slot = self._idle.pop() if self._idle else _WorkerSlot()
                self._busy.add(slot)
            try:
                return self._run_with_retries(slot, job, wanted)
            except BaseException:
                slot.end_process()
                raise
            finally:
                with self._lock:
                    self._busy.remove(slot)
                    self._idle.append(slot)
                if self._closed:
                    self.close()
        except OSError as error:
            raise UserError(f"cannot start a worker: {error.strerror}; try fewer") from None

    def close(self) -> None:
        """End every process, even in the middle of a job."""
        with self._lock:
            self._closed, idle, self._idle = True, self._idle, []
            running = filter(None, [slot.process for slot in (*idle, *self._busy)])
            process_trees.end([process.worker for process in running])
        for slot in idle:
            slot.close()

    def _run_with_retries(self, slot: _WorkerSlot, job: Job, wanted: Callable[[], bool]) -> bytes:
        earlier, deaths = EarlierCalls(), 0
        while True:
            try:
                return self._process_in(slot, wanted).run(job, earlier, slot.log, wanted)
            except _WorkerLost as lost:
                slot.end_process()
                if slot.log and lost.call and (deaths or not lost.killed):
                    slot.log.record_death(earlier, lost.call, _forfeit_reason(lost.what, lost.call))
                    continue
                # No bot is to blame, so nothing of this try may show in the result.
                earlier, deaths = EarlierCalls(), deaths + 1
                if deaths == MOST_TRIES:
                    raise UserError(_too_many_deaths(lost, slot.log)) from None

    def _process_in(self, slot: _WorkerSlot, wanted: Callable[[], bool]) -> _Process:
        with self._lock:
            if self._closed:
                raise CancelledError
            if slot.process is not None:
                return slot.process
            handles = slot.log.handles if slot.log else ()
            process = slot.process = _Process(handles, self._on_stall)
        if self._setup is not None:
            read_reply(process.run(self._setup, EarlierCalls(), slot.log, wanted)).result()
        return process


def _too_many_deaths(lost: _WorkerLost, log: CallLogReader | None) -> str:
    if lost.culprit:
        return f"{lost.culprit}; {exits.HINT}"
    what = log.with_user_line(lost.what) if log else lost.what
    return (
        f"a worker process died {MOST_TRIES} times at the same work ({what}): memory may have run"
        " out, or a bot may have ended it; with --move-time, such a bot forfeits"
    )


def _forfeit_reason(death: str, call: Call) -> str:
    if death:
        return f"{_DIED}: {death}"
    return f"{_NO_ANSWER if call.position is None else _NOT_MADE} {call.seconds:g} s"


def is_hang_or_death(error: str) -> bool:
    """Return whether a forfeit's cause is a hang or a death."""
    return error.startswith((_DIED, _NO_ANSWER, _NOT_MADE))
