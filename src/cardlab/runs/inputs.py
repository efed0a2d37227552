"""The files and code that a run has read, stored so that it never resumes with other inputs."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import threading
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from cardlab.core.bot import Bot, RandomBot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.isolation import bot_classes, game_classes
from cardlab.user_code import file_reads, importer
from cardlab.user_code.file_reads import ON_WORKER, FileState, ReadRecord
from cardlab.user_code.reachable import CACHED, Reachable
from cardlab.user_code.value_digests import value_digests
from cardlab.workers.code_digests import own_digests

_COMMON_BOTS = ("search", "nn", "solver")  # the packages of bots that play any game

_open_runs: list[RunInputs] = []


class RunInputs:
    def __init__(self, game: Game | None = None, specs: Iterable[BotSpec] = ()) -> None:
        self.files: ReadRecord = {}
        self.code: dict[str, str] = {}
        """Digests of cardlab's own files, and of what a script's classes hold in memory."""
        self.unsaved = True
        self._at_start: dict[str, set[str]] = {}  # by bot; the game's are under ""
        self._class_files: set[object] = set()  # a run's description has a digest of these
        self._lock = threading.Lock()
        self._outer = list(_open_runs)
        if game is not None:
            specs = list(specs)
            self.code |= own_digests(_cardlab_modules(game, specs))
            for outer in self._outer:
                outer.code |= self.code
                outer.unsaved = True
            self._add_classes("", kinds := game_classes(game))
            if kinds and not importer.record_of(sys.modules.get(type(game).__module__)):
                importer.watch_imports()
                with file_reads.reported(functools.partial(self.started_with, "")):
                    game.with_settings()  # a script made it before anything was watched
            for spec in specs:
                self._add_classes(spec.name, bot_classes([spec]))

    def _add_classes(self, owner: str, kinds: list[type]) -> None:
        modules = [sys.modules.get(kind.__module__) for kind in kinds]
        self._class_files.update(getattr(module, "__file__", None) for module in modules)
        if not all(map(importer.record_of, modules)):
            for name, digest in value_digests(kinds).items():
                self.code[f"{name}, which {owner or 'the game'} uses,"] = digest
            for _, value in Reachable(kinds).objects:
                if isinstance(value, CACHED):
                    value.cache_clear()  # so that a file behind it is seen being read
                modules.append(value if isinstance(value, ModuleType) else None)
        for module in modules:
            read, at_import = importer.record_of(module), importer.record_of(module, at_import=True)
            later = {path: read[path] for path in read.keys() - at_import.keys()}
            later = {path: s for path, s in later.items() if s.has_contents and not s.written}
            if path := file_reads.outdated(later):  # it may hold either the old data or the new
                raise UserError(
                    f"{_short_path(path)} has changed since {owner or 'the game'} was loaded;"
                    " load it again"
                )
            self.add(read)
            self.started_with(owner, at_import)

    def started_with(self, owner: str, record: Mapping[str, FileState]) -> None:
        """Record what a bot, or the game, reads before any play."""
        self.add(record)
        read = (path for path, seen in record.items() if seen.has_contents)
        self._at_start.setdefault(owner, set()).update(read)

    def add(self, record: Mapping[str, FileState]) -> None:
        """Record what a task has read. If that differs from before, raise `UserError`."""
        with self._lock:
            files = dict(self.files)
            for path, seen in record.items():
                home = path.removeprefix(ON_WORKER)
                if home == path or home in files or file_reads.state_of(home) == seen.state:
                    file_reads.add(files, home, seen)
                elif seen.has_contents and not seen.written:
                    known = self.code.setdefault(path, seen.state)
                    files |= {} if known == seen.state else {home: FileState(file_reads.CHANGED)}
                if home != path and files.get(home) == FileState(file_reads.CHANGED):
                    raise UserError(
                        f"a worker has no copy of {home}, or has another; only a file that is named"
                        " by a relative path is sent to the workers"
                    )
            if changed := file_reads.conflict(files):
                raise UserError(f"{_short_path(changed)} changed while it was in use")
            self.unsaved = self.unsaved or files != self.files
            self.files = files
        for outer in self._outer:
            outer.add(record)

    @contextlib.contextmanager
    def enclosing(self) -> Iterator[None]:
        """Also record the inputs of runs started inside this one, such as `champion`'s steps."""
        _open_runs.append(self)
        try:
            yield
        finally:
            _open_runs.remove(self)

    def to_json(self) -> dict[str, Any]:
        with self._lock:
            self.unsaved = False
            return {"folder": str(Path.cwd()), "files": self.files, "code": dict(self.code)}

    def difference(self, stored: Mapping[str, Any], new_bots: Container[str] = ()) -> str | None:
        """Return how the inputs of a stored run differ from these."""
        files = self._stored_files(stored)
        read = {path: seen for path, seen in files.items() if not _is_flag_file(path, seen)}
        if path := file_reads.outdated(read, self.files):
            gone = file_reads.state_of(path, contents=False) == file_reads.ABSENT
            return f"{_short_path(path)} has {'been removed' if gone else 'changed'} since"
        for owner, paths in self._at_start.items():
            if owner not in new_bots and (unread := paths - files.keys()):
                return f"it was played without {_short_path(min(unread))}"
        parts = (name.partition("/") for name in stored["code"].keys() - self.code.keys())
        code = self.code | own_digests(part for top, _, part in parts if top == "cardlab")
        for name, digest in stored["code"].items():
            if code.get(name, digest) != digest:
                return f"{name} has changed since"
        return None

    def changed_flag_file(self, stored: Mapping[str, Any]) -> str | None:
        """Return an empty file that has come or gone, or a changed variable. It may not matter."""
        flags = {
            path: s for path, s in self._stored_files(stored).items() if _is_flag_file(path, s)
        }
        return (path := file_reads.outdated(flags)) and _short_path(path)

    def edited_among(self, stored: Mapping[str, Any]) -> str | None:
        """Return one of these files that a stored run read with other contents."""
        shared = {path: s for path, s in self._stored_files(stored).items() if path in self.files}
        return (path := file_reads.outdated(shared, self.files)) and _short_path(path)

    def edited_since(self, time: float) -> str | None:
        """Return an input that was saved after some time, of those that have no other record."""
        read = (Path(path) for path, seen in reversed(self.files.items()) if seen.has_contents)
        paths = (path for path in read if str(path) not in self._class_files and path.is_file())
        return next((_short_path(str(path)) for path in paths if path.stat().st_mtime > time), None)

    def resume(self, stored: Mapping[str, Any]) -> None:
        """Require the rest of a run to have the inputs of its stored part."""
        self.code = stored["code"] | self.code
        self.add(self._stored_files(stored))

    def _stored_files(self, stored: Mapping[str, Any]) -> ReadRecord:
        """Follow a project that has been moved or copied, together with its runs."""
        files = {path: FileState(*seen) for path, seen in stored["files"].items()}
        moved = {path: _moved(path, stored["folder"]) for path in files}
        if not any(path not in self.files and to in self.files for path, to in moved.items()):
            return files
        inside = (path for path in files if Path(path).is_relative_to(stored["folder"]))
        follows = {*inside, *(path for path, to in moved.items() if to in self.files)}
        return {moved[path] if path in follows else path: seen for path, seen in files.items()}


def _short_path(path: str) -> str:
    """Return a path as its owner would type it."""
    here = Path.cwd()
    return str(Path(path).relative_to(here)) if Path(path).is_relative_to(here) else path


def _is_flag_file(path: str, seen: FileState) -> bool:
    return not (seen.has_contents or (Path(path).is_file() and Path(path).stat().st_size))


def _moved(path: str, old_folder: str) -> str:
    with contextlib.suppress(ValueError):  # on another drive
        moved = os.path.abspath(os.path.relpath(path, old_folder))  # noqa: PTH100
        return moved + os.sep * path.endswith(os.sep)
    return path


def _cardlab_modules(game: Game, specs: list[BotSpec]) -> set[str]:
    """Return the parts of cardlab that hold these bots, and this game if it is one of ours."""
    kinds, waiting = [type(game), game.state], list(specs)
    while waiting:
        kinds.append((spec := waiting.pop()).kind)
        waiting += spec.inner.values()
    parts = set(_COMMON_BOTS if "load_bot" in Reachable(bot_classes(specs)).names else ())
    for base in {base for kind in kinds for base in kind.__mro__}:
        top, *below = base.__module__.split(".")
        if top != "cardlab" or base in (Game, State, Bot):
            continue
        if below[0] == "games":
            parts.add(f"games/{below[1]}")
        if issubclass(base, Bot):
            parts.add("/".join(below) + ".py")
            parts.update(() if base is RandomBot else _COMMON_BOTS)
    return parts
