"""A real Dask scheduler and workers on this machine alone, for benchmarks and tests."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from cardlab.core.errors import UserError
from cardlab.workers import process_trees

_START_SECONDS = 120.0
_PRIVATE = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class LocalCluster:
    def __init__(self, folder: Path, flags: Sequence[str]) -> None:
        self._folder, self._flags = folder, flags
        self.processes: list[subprocess.Popen[bytes]] = []
        self.address = ""

    def start_scheduler(self) -> None:
        address_file = self._folder / "scheduler.json"

        def written() -> bool:
            with contextlib.suppress(OSError, ValueError):
                self.address = json.loads(address_file.read_bytes())["address"]
            return bool(self.address)

        self._start(
            ["scheduler", "--port", "0", "--scheduler-file", str(address_file)], {}, written
        )

    def add_worker(
        self, threads: int = 1, variables: Mapping[str, str] | None = None
    ) -> subprocess.Popen[bytes]:
        """Return a worker that has joined. It has no nanny, so if it is killed it stays dead."""
        words = ["worker", self.address, "--no-nanny", "--nthreads", str(threads)]
        log = self._log(len(self.processes))
        words += ["--local-directory", str(self._folder)]
        self._start(words, variables or {}, lambda: b"Registered to" in log.read_bytes())
        return self.processes[-1]

    def _log(self, number: int) -> Path:
        return self._folder / f"{number}.log"

    def _start(
        self, words: list[str], variables: Mapping[str, str], ready: Callable[[], bool]
    ) -> None:
        log = self._log(len(self.processes))
        with log.open("wb") as file:
            process = process_trees.start(
                [sys.executable, "-m", "dask", *words, *_PRIVATE, *self._flags],
                cwd=self._folder,
                env=os.environ | dict(variables),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )
        self.processes.append(process)
        deadline = time.monotonic() + _START_SECONDS
        while not ready():
            if process.poll() is not None or time.monotonic() > deadline:
                last_line = log.read_text("utf-8", errors="replace").strip().rpartition("\n")[2]
                raise UserError(f"dask {words[0]} did not start: {last_line}")
            time.sleep(0.05)


@contextlib.contextmanager
def local_cluster(*flags: str) -> Iterator[LocalCluster]:
    """Yield a scheduler with no workers yet. It and they are all given `flags`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        cluster = LocalCluster(Path(folder), flags)
        try:
            cluster.start_scheduler()
            yield cluster
        finally:
            for process in reversed(cluster.processes):
                process_trees.end([process])
                process.wait()
