"""The executors that blocks are played on."""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import Any, TypeVar

from cardlab.core.errors import UserError

T = TypeVar("T")


def core_count() -> int:
    """Return the cores that this process may use, a container's limit included."""
    import loky

    return int(loky.cpu_count())


class _Inline(Executor):
    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


@contextlib.contextmanager
def executor(workers: int) -> Iterator[Executor]:
    """Yield `workers` processes, or this process for one. Work left in flight is abandoned."""
    if workers == 1:
        yield _Inline()
        return
    # Unlike the standard pool, loky's needs no `if __name__` guard in a user's script, carries
    # classes defined there, and can stop a worker in the middle of a compiled loop.
    import loky

    pool = loky.ProcessPoolExecutor(workers, initializer=_serve, initargs=(os.getpid(),))
    try:
        with _interrupts_held():
            pool.submit(int)  # the first task starts the processes
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@contextlib.contextmanager
def faults_explained() -> Iterator[None]:
    """Turn a worker's death, or work that cannot reach one, into a line for the user."""
    try:
        yield
    except BrokenExecutor as error:
        raise UserError(
            "a worker process died: a bot may have ended it, or memory may have run out"
        ) from error
    except pickle.PicklingError as error:
        raise UserError(
            "a bot or game defined in this script uses something that cannot be sent to a"
            " worker; move it to a file of its own, or use one worker"
        ) from error


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """Delay Ctrl-C. A child inherits that, so none dies noisily while it is still starting."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    from loky.backend import resource_tracker as loky_tracker

    # Each tracker unblocks the signal as it starts, so they must start first.
    resource_tracker.ensure_running()
    loky_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the main process, keep off its standard output, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if sys.platform != "win32":
        threading.Thread(target=watch, daemon=True).start()
