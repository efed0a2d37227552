"""What runs in a Dask worker. It plays nothing itself: each thread waits on a child process.

A compiled loop would hold the interpreter's lock against the worker's other threads and its
heartbeat, and one run's modules and current folder would be left to the next.
"""

from __future__ import annotations

import hashlib
import importlib
import shutil
import sys
import tempfile
import threading
import time
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.user_code.file_reads import is_users
from cardlab.workers import user_files
from cardlab.workers.code_digests import own_digests
from cardlab.workers.jobs import Job
from cardlab.workers.process_pool import ProcessPool

IDLE_SECONDS = 30.0
"""A run that is silent for so long may have been killed. If it was not, it is installed again."""
STALL_TOPIC = "cardlab-stalls"
"""The topic in Dask's event log under which a worker reports a stall, with the run's id."""

_lock = threading.Lock()
_hosted: dict[str, _HostedRun] = {}


class _HostedRun:
    """What a worker holds for one run."""

    def __init__(
        self, run: str, worker: Any, version: int, build: dict[str, Any], packed: dict[str, Any]
    ) -> None:
        self.version = version
        self._root = Path(tempfile.mkdtemp(prefix="cardlab-", dir=worker.local_directory)).resolve()
        places = user_files.unpack(self._root, **packed)
        setup = Job.of(_set_up, str(worker.address), build, places)
        self.pool = ProcessPool(setup, lambda line: worker.log_event(STALL_TOPIC, [run, line]))
        self.models: dict[str, tuple[bytes, float]] = {}
        self.used = time.monotonic()

    def close(self) -> None:
        self.pool.close()
        shutil.rmtree(self._root, ignore_errors=True)


def _set_up(address: str, build: dict[str, Any], places: tuple[str, ...]) -> None:
    """A new process loads whatever is installed by now, which may not be what the worker has."""
    if mismatch := _build_mismatch(**build):
        raise UserError(f"the worker {address} is refused: {mismatch}")
    user_files.use_shipped_files(*places)


def _code_digest() -> str:
    return hashlib.sha256(repr(own_digests()).encode()).hexdigest()[:8]


def required_build(game: Game) -> dict[str, object]:
    """Return what a worker must have installed. A user's game is sent, so it needs no check."""
    kind = type(game)
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    installed = not is_users(file)
    rules = (kind.__module__, kind.__name__, game.rules_version) if installed else None
    return {"version": _version(), "code": _code_digest(), "rules": rules}


def _version() -> str:
    return str(sys.modules["cardlab"].__version__)


def _build_mismatch(version: str, code: str, rules: tuple[str, str, int] | None) -> str | None:
    if _version() != version:
        return f"it has cardlab {_version()}, not {version}"
    if rules is not None:
        game = getattr(importlib.import_module(rules[0]), rules[1])
        if game.rules_version != rules[2]:
            return f"it has rules version {game.rules_version} of {game.name}, not {rules[2]}"
    try:
        own = _code_digest()
    except UserError as error:
        return str(error)
    return None if own == code else f"its cardlab {version} is another build ({own}, not {code})"


def install(
    run: str,
    version: int,
    build: dict[str, Any],
    packed: dict[str, Any],
    models: dict[str, bytes],
    dask_worker: Any,
) -> str | None:
    """Install a run's files and models, or return why this worker cannot play it."""
    if mismatch := _build_mismatch(**build):
        return mismatch
    with _lock:
        if (old := _hosted.get(run)) is None or old.version < version:
            try:
                _hosted[run] = _HostedRun(run, dask_worker, version, build, packed)
            except OSError as error:
                return f"it cannot write in {dask_worker.local_directory}: {error.strerror}"
            if old is not None:  # its processes may remember that a file was missing
                old.close()
                _hosted[run].models = old.models
            threading.Thread(
                target=_expire_when_idle, args=(run, _hosted[run]), daemon=True
            ).start()
        now = _hosted[run].used = time.monotonic()
        _hosted[run].models |= {digest: (data, now) for digest, data in models.items()}
    return None


def play(run: str, version: int, call: bytes, digests: tuple[str, ...]) -> bytes | str:
    """Return a job's reply, or this worker's address if it needs `install` first."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    with _lock:
        hosted = _hosted.get(run)
        if (
            hosted is None
            or hosted.version < version
            or not all(digest in hosted.models for digest in digests)
        ):
            return str(worker.address)
        hosted.used = time.monotonic()
        models = {digest: hosted.models[digest][0] for digest in digests}
        hosted.models |= {digest: (data, hosted.used) for digest, data in models.items()}

    def wanted() -> bool:
        hosted.used = time.monotonic()
        closing = worker.status.name in ("closing", "closed")
        return not closing and task is not None and task.state != "cancelled"

    try:
        return hosted.pool.run(Job(call, models), wanted)
    except CancelledError:
        return str(worker.address)


def uninstall(run: str) -> None:
    with _lock:
        hosted = _hosted.pop(run, None)
    if hosted is not None:
        hosted.close()


def _expire_when_idle(run: str, hosted: _HostedRun) -> None:
    while _hosted.get(run) is hosted:
        time.sleep(IDLE_SECONDS / 10)
        since = time.monotonic() - IDLE_SECONDS
        with _lock:
            hosted.models = {key: held for key, held in hosted.models.items() if held[1] > since}
        if hosted.used < since and _hosted.get(run) is hosted:
            uninstall(run)
