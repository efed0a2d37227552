"""A call on its way to a worker process, and the loop in which a worker answers."""

from __future__ import annotations

import io
import os
import pickle
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cloudpickle

from cardlab.core.errors import UserError
from cardlab.formats.model_file import ModelFile
from cardlab.user_code.file_reads import ReadRecord, confirmed, recording
from cardlab.user_code.user_file import as_at_home, explain
from cardlab.workers import call_log, exits, process_trees
from cardlab.workers.stalls import StallWatch

EXITING = "exiting: "
"""Starts the line in which a worker names what is ending it."""

_models: dict[str, bytes] = {}  # those that this worker holds


@dataclass(frozen=True)
class Job:
    call: bytes
    models: dict[str, bytes]
    """The models' bytes, by digest. They are separate, so that a worker is sent each only once."""

    @classmethod
    def of(cls, function: Callable[..., object], /, *args: object, **kwargs: object) -> Job:
        file = io.BytesIO()
        pickler = _JobPickler(file)
        try:
            pickler.dump((function, args, kwargs))
        except Exception as error:
            raise UserError(
                "a bot or game defined in this script uses something that cannot be sent to a"
                " worker; move it to a file of its own"
            ) from error
        return cls(file.getvalue(), pickler.models)


class _JobPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Unlike the standard one, it carries the classes that a user's script defines."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.models: dict[str, bytes] = {}

    def reducer_override(self, value: object) -> object:
        if not isinstance(value, ModelFile):
            return super().reducer_override(value)
        self.models[value.digest] = value.data
        return _model, ({name: part for name, part in vars(value).items() if name != "data"},)


def _model(rest: dict[str, Any]) -> ModelFile:
    return ModelFile(**rest, data=_models[rest["digest"]])


@dataclass(frozen=True)
class JobReply:
    value: Any
    """What the job returned or, if it `failed`, what it raised."""
    failed: bool
    read: ReadRecord
    """The users' files that it read."""

    def result(self, on_read: Callable[[ReadRecord], None] | None = None) -> Any:
        """Return what the job returned, or raise what it raised."""
        if self.read and on_read is not None:
            on_read(self.read)
        if self.failed:
            raise self.value
        return self.value


def read_reply(reply: bytes) -> JobReply:
    return JobReply(*pickle.loads(reply))  # noqa: S301


def can_send(*values: object) -> bool:
    try:
        Job.of(print, *values)
    except UserError:
        return False
    return True


def serve(requests: int, replies: int, *handles: int) -> None:
    """Answer jobs for as long as they come."""
    if handles:
        call_log.current = call_log.CallLog(*handles)
    writing = threading.Lock()

    def send(data: bytes) -> None:
        with writing:
            sink.write(data)
            sink.flush()

    def send_line(line: str) -> None:
        send(" ".join(line.splitlines()).encode(errors="replace") + b"\n")

    with (
        os.fdopen(requests, "rb") as source,
        os.fdopen(replies, "wb") as sink,
        exits.before_exit(lambda line: send_line(EXITING + line)),
    ):
        stalls = StallWatch(send_line, replies)
        try:
            while source.peek(1):
                call, models, earlier = pickle.load(source)  # noqa: S301
                kept = {digest: data or _models[digest] for digest, data in models.items()}
                _models.clear()
                _models.update(kept)
                if call_log.current is not None:
                    call_log.current.earlier = earlier
                with stalls.watching():
                    reply = _run_call(call)
                send(pickle.dumps(reply))
        finally:
            # Its parent has died. Once this process has too, what bots started cannot be traced.
            process_trees.kill_trees([os.getpid()])


def _run_call(call: bytes) -> bytes:
    with recording() as read:
        try:
            with confirmed():
                function, args, kwargs = _load_call(call)
                value = function(*args, **kwargs)
            return bytes(cloudpickle.dumps((value, False, as_at_home(read))))
        except Exception as error:
            if not isinstance(error, UserError):
                trace = "".join(traceback.format_tb(error.__traceback__))
                error.add_note(f"In a worker:\n{trace}")
            return bytes(cloudpickle.dumps((error, True, as_at_home(read))))


def _load_call(call: bytes) -> Any:
    try:
        return pickle.loads(call)  # noqa: S301
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"a worker cannot load a game or bot: {explain(error)}") from None
