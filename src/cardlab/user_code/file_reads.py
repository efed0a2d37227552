"""Record the files that users' games and bots read, by watching what they open.

A record maps a full path to what was found there. A path that ends in a separator stands for the
list of a folder's entries, and `$NAME` for an environment variable.
"""

from __future__ import annotations

import contextlib
import hashlib
import importlib.util
import os
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

# What may stand in place of a digest.
ABSENT, PRESENT, FOLDER = "absent", "present", "folder"
CHANGED = "changed"
"""It was read with two different contents."""

_SET = "/"  # starts the digest of a variable, as no list of entries can

ON_WORKER = "worker:"
"""Starts the full path of a file that a cluster's worker has read from its own disk."""

RECORD = "__inputs__"
"""The name under which a user's module keeps the record of all that its code has read."""

_PYTHONS = f"{Path(os.__file__).parent}{os.sep}", "<frozen", "<string>"
# Compiled frames name their source as it was built.
_NOT_USERS = (f"{Path(__file__).resolve().parents[1]}{os.sep}", "src/cardlab/", *_PYTHONS)
_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/")
# These open a user's file to import it, quote it or cache what is compiled from it.
_TOOLS = ("importlib", "linecache", "inspect", "numba", "pdb", "bdb")
_SETTLED_NS = 2 * 10**9  # a file system's clock may be this coarse


class FileState(NamedTuple):
    state: str
    """A digest of the contents, a folder's entries between slashes, or one of the words above."""
    written: bool = False
    """Whether the code that read it may also write it."""

    @property
    def has_contents(self) -> bool:
        return self.state not in (ABSENT, PRESENT, FOLDER) and not self.state.startswith(_SET)


ReadRecord = dict[str, FileState]

_open_records: list[ReadRecord] = []
_outputs: set[str] = set()  # written before they were read, and so no input
_digests: dict[str, tuple[tuple[int, ...], str]] = {}
_thread = threading.local()
_stat, _variable = os.stat, os._Environ.__getitem__
_installed = False


def is_users(file: str) -> bool:
    """Return whether a file is neither cardlab's, nor Python's, nor an installed package's."""
    return not file.startswith(_NOT_USERS) and "-packages" + os.sep not in file


def digest_of(path: str, data: bytes) -> str:
    """Line endings and a byte-order mark do not make a Python file another program."""
    if path.endswith(".py"):
        with contextlib.suppress(SyntaxError, ValueError):
            data = importlib.util.decode_source(data).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def state_of(path: str, contents: bool = True) -> str:
    """Return what is at a path now. Without `contents`, a file is only `PRESENT`."""
    with unobserved():
        try:
            if path.startswith("$"):
                return _SET + digest_of("", os.fsencode(_variable(os.environ, path[1:])))
            if path.endswith(os.sep):
                names = (entry.name for entry in Path(path).iterdir())
                return "/".join(sorted(name for name in names if not name.startswith((".", "__"))))
            found = _stat(path)
            if stat.S_ISDIR(found.st_mode):
                return FOLDER
            # Reading a pipe or a device would take its bytes from the code that opened it.
            return _digest(path, found) if contents and stat.S_ISREG(found.st_mode) else PRESENT
        except (OSError, ValueError, KeyError):
            return ABSENT


def _digest(path: str, found: os.stat_result) -> str:
    version = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    known, digest = _digests.get(path, ((), ""))
    if known != version:
        with Path(path).open("rb") as file:
            if path.endswith(".py"):
                digest = digest_of(path, file.read())
            else:
                digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        if time.time_ns() - found.st_mtime_ns > _SETTLED_NS or found.st_size > 2**20:
            _digests[path] = version, digest
    return digest


def add(record: ReadRecord, path: str, new: FileState) -> None:
    """Put one more sighting in a record."""
    old = record.setdefault(path, new)
    if old == new:
        return
    state, written = old.state, old.written or new.written
    if state != new.state and not path.endswith(os.sep):  # of a folder, the first list stands
        known = [seen.has_contents or (seen.state == ABSENT and not written) for seen in (old, new)]
        if all(known):
            state = CHANGED
        elif new.has_contents:
            state = new.state
    record[path] = FileState(state, written)


def conflict(record: Mapping[str, FileState]) -> str | None:
    """Return a file that someone else has changed between two readings of it."""
    return next((path for path, seen in record.items() if seen == FileState(CHANGED)), None)


def outdated(
    record: Mapping[str, FileState], current: Mapping[str, FileState] | None = None
) -> str | None:
    """Return a path that is no longer as recorded: in `current` if it is there, or else on disk."""
    for path, seen in record.items():
        if seen.written and not seen.has_contents:
            continue
        now = (current or {}).get(path)
        usable = now is not None and now.has_contents == seen.has_contents
        state = now.state if now and usable else state_of(path, seen.has_contents)
        if path.endswith(os.sep):
            if name := _new_or_gone(record, path, {*state.split("/")} ^ {*seen.state.split("/")}):
                return path + name
        elif state != seen.state or state == CHANGED:
            return path
    return None


def _new_or_gone(record: Mapping[str, FileState], folder: str, names: set[str]) -> str | None:
    """Only files of a kind that was read from a folder count, or a new report would be a change."""
    read = (Path(path) for path, seen in record.items() if seen.has_contents and path != folder)
    kinds = {path.suffix for path in read if path.parent == Path(folder)} - {".py"}
    counted = (name for name in sorted(names) if (kind := Path(name).suffix) in (kinds or [kind]))
    return next((name for name in counted if Path(name).suffix), None)


def note(record: Mapping[str, FileState]) -> None:
    """Tell everyone who is listening of files that were read: the callers, and `recording`."""
    for listener in _listeners(sys._getframe(1)):
        for path, seen in list(record.items()):
            add(listener, path, seen)


def forget_outputs() -> None:
    """Call it as a run starts, since it may read what an earlier one wrote."""
    _outputs.clear()


def note_file(name: object) -> None:
    """Record a file that a library is about to open by itself."""
    _observe(sys._getframe(1), name)


@contextlib.contextmanager
def recording() -> Iterator[ReadRecord]:
    """Yield a record of what is read within, once `observe` has been called."""
    record: ReadRecord = {}
    _open_records.append(record)
    try:
        yield record
    finally:
        _open_records[:] = [other for other in _open_records if other is not record]


@contextlib.contextmanager
def reported(listener: Callable[[ReadRecord], None] | None) -> Iterator[None]:
    """Tell a listener what was read within, unless that has raised an exception."""
    with recording() as record, confirmed():
        yield
    if record and listener is not None:
        listener(record)


@contextlib.contextmanager
def confirmed() -> Iterator[None]:
    """Look again at each file that is opened within, since it may be edited while it is open."""
    opened: set[str] = set()
    outer, _thread.opened = getattr(_thread, "opened", None), opened
    try:
        yield
    finally:
        _thread.opened = outer
        for path in opened:
            for record in _open_records:
                if path in record and record[path].has_contents:
                    add(record, path, FileState(state_of(path)))


@contextlib.contextmanager
def unobserved() -> Iterator[None]:
    before, _thread.quiet = getattr(_thread, "quiet", False), True
    try:
        yield
    finally:
        _thread.quiet = before


def observe() -> None:
    """Start watching. It lasts as long as the process, so it waits until users' code arrives."""
    global _installed
    if not _installed:
        _installed = True
        sys.addaudithook(_audit)
        os.stat = _observed_stat  # it raises no audit event, and `Path.exists` rests on it
        os._Environ.__getitem__ = _observed_variable  # type: ignore[method-assign]
        for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if _stat in able:
                able.add(_observed_stat)


def _observed_stat(path: Any, *, dir_fd: Any = None, follow_symlinks: bool = True) -> Any:
    if dir_fd is None and _called_by_user(frame := sys._getframe(1)):
        _observe(frame, path, contents=False)
    return _stat(path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)


def _observed_variable(variables: Any, key: Any) -> Any:
    """Only a user's own question counts: libraries ask about the terminal, the locale and more."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code in _LOOKUPS:
        frame = frame.f_back
    if isinstance(key, str) and is_users(frame.f_code.co_filename):
        note({f"${key}": FileState(state_of(f"${key}"))})
    return _variable(variables, key)


_LOOKUPS = os.getenv.__code__, Mapping.get.__code__, Mapping.__contains__.__code__
_WRITES = "os.rename", "os.remove", "os.mkdir"
_EVENTS = frozenset(
    {"open", "sqlite3.connect", "ctypes.dlopen", "os.listdir", "os.scandir", *_WRITES}
)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or getattr(_thread, "quiet", False):
        return
    frame, name = sys._getframe().f_back, arguments[0]
    if event == "open":
        flags = arguments[2]
        access = flags & (os.O_WRONLY | os.O_RDWR)
        reads = access != os.O_WRONLY and not flags & (os.O_TRUNC | os.O_EXCL)
        _observe(frame, name, reads=reads, writes=bool(access))
    elif event in _WRITES:
        _observe(frame, arguments[event == "os.rename"], reads=False, writes=True)
    elif event == "sqlite3.connect":
        _observe(frame, name if name != ":memory:" else None, writes=True)
    elif event == "ctypes.dlopen":
        _observe(frame, name if os.sep in str(name) else None)
    elif _called_by_user(frame):
        _observe(frame, name or os.curdir, listing=True)


def _observe(
    frame: FrameType | None,
    name: object,
    *,
    contents: bool = True,
    reads: bool = True,
    writes: bool = False,
    listing: bool = False,
) -> None:
    if not name or not isinstance(name, str | bytes | os.PathLike):
        return
    if getattr(_thread, "quiet", False) or not (listeners := _listeners(frame)):
        return
    try:
        path = os.path.abspath(os.fsdecode(name))  # noqa: PTH100
    except OSError:  # the current folder has been deleted
        return
    path = os.path.join(path, "") if listing else path  # noqa: PTH118
    if path in _outputs or not _is_input(path) or _called_by_tool(frame):
        return
    if not reads:
        known = [record for record in listeners if path in record]
        for record in known:
            record[path] = record[path]._replace(written=True)
        if not known:
            _outputs.add(path)
        return
    seen = FileState(state_of(path, contents), writes)
    for record in listeners:
        add(record, path, seen)
    if contents and not listing and (opened := getattr(_thread, "opened", None)) is not None:
        opened.add(path)


def _is_input(path: str) -> bool:
    return is_users(path) and not path.startswith(_SYSTEM) and "__pycache__" not in path


def _frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def _listeners(frame: FrameType | None) -> list[ReadRecord]:
    callers = (caller.f_globals.get(RECORD) for caller in _frames(frame))
    return [*{id(r): r for r in (*_open_records, *callers) if r is not None}.values()]


def _called_by_user(frame: FrameType | None) -> bool:
    """Return whether only the standard library lies between this call and a user's code."""
    files = (caller.f_globals.get("__file__") or "" for caller in _frames(frame))
    return is_users(next((file for file in files if not file.startswith(_PYTHONS)), __file__))


def _called_by_tool(frame: FrameType | None) -> bool:
    for caller in _frames(frame):
        package = str(caller.f_globals.get("__name__")).partition(".")[0]
        if package in _TOOLS or package.startswith("_frozen_importlib"):
            return not str(caller.f_globals["__name__"]).startswith("importlib.resources")
        if is_users(caller.f_globals.get("__file__") or ""):
            break
    return False
