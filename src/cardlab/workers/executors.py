"""The executors that blocks are played on."""

from __future__ import annotations

import contextlib
import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from cardlab.user_code.file_reads import ReadRecord, reported
from cardlab.workers import exits, stalls
from cardlab.workers.jobs import Job, read_reply
from cardlab.workers.process_pool import ProcessPool

T = TypeVar("T")

_SHORTEST_TASK = 0.2  # seconds
_TASKS_PER_SECOND = 50  # at most, over all workers
_QUOTA_FILES = ["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]  # cgroups 2, and 1


def task_seconds(workers: int) -> float:
    """Return a task's length: enough that sending and storing it costs little, and no more."""
    return max(_SHORTEST_TASK, workers / _TASKS_PER_SECOND)


def core_count(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """Return the cores that this process may use, a container's limit included."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for files in _QUOTA_FILES:
        with contextlib.suppress(OSError, ValueError):  # with no limit, the quota is "max" or -1
            words = b" ".join((cgroup / file).read_bytes() for file in files).split()
            quota, period = map(int, words)
            if quota > 0:
                return min(cores or 1, math.ceil(quota / period))
    return cores or 1


class Pool(Executor):
    on_read: Callable[[ReadRecord], None] | None = None
    """It is told of the users' files that a task has read, before the task's result is known."""
    size = 1
    """How many tasks run at once."""
    most_in_flight = 1
    """How many tasks to have in flight, so that no worker waits."""

    @property
    def task_seconds(self) -> float:
        return task_seconds(self.size)


class _Inline(Pool):
    """Runs each task at once, in the caller's thread, where a debugger can follow it."""

    def __init__(self, watch: stalls.StallWatch) -> None:
        self._watch = watch

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        with exits.before_exit(exits.fail), self._watch.watching(), reported(self.on_read):
            future.set_result(fn(*args, **kwargs))
        return future


class _Local(Pool):
    """A thread waits on each process, so that one's death or delay does not affect the others."""

    def __init__(self, workers: int) -> None:
        self.size, self.most_in_flight = workers, 2 * workers
        self._pool, self._threads = ProcessPool(), ThreadPoolExecutor(workers)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        job = Job.of(fn, *args, **kwargs)
        return self._threads.submit(lambda: read_reply(self._pool.run(job)).result(self.on_read))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool.close()
        self._threads.shutdown(cancel_futures=True)


@contextlib.contextmanager
def executor(workers: int, own_process: bool = False) -> Iterator[Pool]:
    """Yield `workers` processes. A single worker is this process, unless `own_process` is set.

    A task whose process dies is run again. Work left in flight at the end is abandoned.
    """
    if own_process or workers > 1:
        with _Local(workers) as pool:
            yield pool
    else:
        with stalls.own_watch() as watch:
            yield _Inline(watch)
