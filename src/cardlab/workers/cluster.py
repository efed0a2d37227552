"""A pool whose workers are those of a Dask scheduler."""

from __future__ import annotations

import contextlib
import importlib.util
import logging
import queue
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, InvalidStateError
from typing import Any, TypeVar

from cardlab.core.errors import UserError, one_line, quote
from cardlab.core.game import Game
from cardlab.user_code.file_reads import ReadRecord
from cardlab.workers import dask_worker, stalls
from cardlab.workers.executors import Pool
from cardlab.workers.jobs import Job, read_reply
from cardlab.workers.user_files import UserFiles

T = TypeVar("T")

CONNECT_SECONDS = 10.0
WAIT_SECONDS = 60.0
"""How long a run waits for a scheduler that is silent, or that has no workers."""

_POLL_SECONDS = 1.0


@contextlib.contextmanager
def connected(address: str, game: Game, read: ReadRecord, most: int | None) -> Iterator[Cluster]:
    """Yield the workers of a scheduler, `most` at a time, with the files that a run reads."""
    if not isinstance(address, str) or not address.strip():
        raise UserError(f"--cluster takes an address such as tcp://host:8786, not {quote(address)}")
    if importlib.util.find_spec("distributed") is None:
        raise UserError(
            "--cluster needs Dask, the cluster extra: pip install '.[cluster]' in a clone"
        )
    files = UserFiles(read)
    from distributed import Client

    # Dask's own finaliser waits long, and in vain, for a client that has failed to connect.
    kind = type("Client", (Client,), {"__del__": lambda _: None})
    with _quiet_dask_logs():
        try:
            client = kind(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            reason = one_line(error.__cause__ or error)
            raise UserError(f"cannot reach a scheduler at {address}: {reason}") from None
        with Cluster(client, address, dask_worker.required_build(game), files, most) as cluster:
            cluster.start()
            yield cluster


class Cluster(Pool):
    """Dask runs a dead worker's tasks again. A thread here sets up new workers."""

    def __init__(
        self, client: Any, address: str, build: object, files: UserFiles, most: int | None
    ) -> None:
        self._client, self._address, self._most = client, address, most
        self._run = secrets.token_hex(8)
        self._build, self._files = build, files
        self._sent: dict[Future[Any], Any] = {}  # for each of ours, Dask's
        self._returned: queue.SimpleQueue[tuple[str, Job, Future[Any]]] = queue.SimpleQueue()
        self._failure: UserError | None = None
        self._closed = False

    def start(self) -> None:
        with self._as_user_errors():
            self._client.subscribe_topic(dask_worker.STALL_TOPIC, self._report_stall)
            self._await_workers()
            self._install(None, {})
        threading.Thread(target=self._monitor, daemon=True).start()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        job, future = Job.of(fn, *args, **kwargs), Future[T]()
        self._sent[future] = None
        future.add_done_callback(self._forget)
        with self._as_user_errors():
            self._send(job, future)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Workers that cannot be told find out: a scheduler drops a lost client's tasks."""
        self._closed = True
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                self._run_on_workers(dask_worker.uninstall, self._run, seconds=5)
        with contextlib.suppress(Exception):
            self._client.close(timeout=2)

    def _send(self, job: Job, future: Future[Any]) -> None:
        if self._failure is not None:
            raise self._failure
        version = self._files.version
        task = self._run, version, job.call, (*job.models,)
        sent = self._client.submit(dask_worker.play, *task, pure=False)
        if not future.done():
            self._sent[future] = sent
            self._client.loop.add_callback(self._receive, job, future, sent, version)

    async def _receive(self, job: Job, future: Future[Any], sent: Any, version: int) -> None:
        """It runs on Dask's own thread, where many replies can be fetched at once."""
        with contextlib.suppress(InvalidStateError):  # it is cancelled, or has failed already
            try:
                with self._as_user_errors():
                    reply = await sent
                if isinstance(reply, str):
                    self._returned.put((reply, job, future))
                    return
                answer = read_reply(reply)
                if self._files.lacked(answer.read, version):
                    self._returned.put(("", job, future))
                    return
                value = answer.result(self.on_read)
            except Exception as error:
                future.set_exception(error)
            else:
                future.set_result(value)

    def _report_stall(self, event: tuple[float, tuple[str, str]]) -> None:
        _, (run, line) = event
        if run == self._run:
            stalls.announce(line)

    def _forget(self, future: Future[Any]) -> None:
        if (sent := self._sent.pop(future, None)) is not None:
            sent.release()  # which stops a task that is still running

    def _monitor(self) -> None:
        try:
            while not self._closed:
                with self._as_user_errors():
                    self._send_again()
                    self._await_workers()
        except UserError as error:
            self._failure = error
            for future in list(self._sent):
                with contextlib.suppress(InvalidStateError):
                    future.set_exception(error)

    def _send_again(self) -> None:
        """Set up the workers that are new or lack a file, and resend the jobs they returned."""
        try:
            returned = [self._returned.get(timeout=_POLL_SECONDS)]
        except queue.Empty:
            return
        returned += [self._returned.get() for _ in range(self._returned.qsize())]
        models = {digest: data for _, job, _ in returned for digest, data in job.models.items()}
        alive = self._client.nthreads(callback_timeout=WAIT_SECONDS).keys()
        if workers := sorted({worker for worker, _, _ in returned} & alive):
            self._install(workers, models)
        for _, job, future in returned:
            if not future.done():
                self._send(job, future)

    def _await_workers(self) -> None:
        for _ in range(round(WAIT_SECONDS / _POLL_SECONDS)):
            threads = self._client.nthreads(callback_timeout=WAIT_SECONDS)
            if self._client.status != "running":
                raise ConnectionError
            if threads or self._closed:
                most = self._most or sys.maxsize
                self.size = max(min(sum(threads.values()), most), 1)
                self.most_in_flight = min(2 * self.size, most)
                return
            time.sleep(_POLL_SECONDS)
        raise UserError(
            f"the scheduler at {self._address} has had no worker for {WAIT_SECONDS:g} s;"
            f" start one with: dask worker {self._address}"
        )

    def _install(self, workers: list[str] | None, models: dict[str, bytes]) -> None:
        arguments = self._run, self._files.version, self._build, self._files.packed()
        replies = self._run_on_workers(dask_worker.install, *arguments, models, workers=workers)
        for worker, reply in sorted(replies.items()):
            # One that cannot be reached has died, which is Dask's to deal with.
            if reply is not None and not isinstance(reply, OSError | TimeoutError):
                reason = one_line(reply) if isinstance(reply, BaseException) else reply
                raise UserError(f"the worker {worker} is refused: {reason}")

    def _run_on_workers(
        self, function: object, *args: object, seconds: float = 600, **how: Any
    ) -> Any:
        return self._client.run(function, *args, on_error="return", callback_timeout=seconds, **how)

    @contextlib.contextmanager
    def _as_user_errors(self) -> Iterator[None]:
        """Turn whatever Dask raises into a line for the user."""
        try:
            yield
        except UserError:
            raise
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise UserError(
                    f"lost the scheduler at {self._address}; with --out, the same command resumes,"
                    " on any cluster or none"
                ) from None
            raise UserError(f"the cluster at {self._address} failed: {one_line(error)}") from error


@contextlib.contextmanager
def _quiet_dask_logs() -> Iterator[None]:
    """Dask logs tracebacks for faults that it recovers from, or that are reported here."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    with contextlib.ExitStack() as stack:
        for logger in loggers:
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield
