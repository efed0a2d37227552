"""Run users' Python files as modules, each with a record of the files that it has read.

A module is always run from its source. Python's own cache of bytecode misses an edit that keeps a
file's size and falls within the same second as the last.
"""

from __future__ import annotations

import builtins
import contextlib
import hashlib
import importlib.util
import itertools
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from cardlab.core.errors import UserError
from cardlab.user_code import file_reads
from cardlab.user_code.file_reads import RECORD, FileState, ReadRecord
from cardlab.user_code.global_random import fixed_seed, seed_new_libraries
from cardlab.user_code.native_readers import observe_native_readers

_PREFIX = "cardlab_user_"
_AT_IMPORT = "__inputs_at_import__"

on_import: list[Callable[[ModuleType], None]] = []
"""Each is told of every user's module that is asked for. While there is one, the imports of a
script are treated as those of a user's file are."""

_folders: set[str] = set()
_latest: dict[str, ModuleType] = {}  # by path
_serial = itertools.count()


def run_file(file: Path, source: bytes) -> ModuleType:
    """Return the module of a file. It is run again only if it, or a file that it read, differs."""
    watch_imports()
    module = _latest.get(str(file))
    own = {str(file): FileState(file_reads.digest_of(str(file), source))}
    if module is None or file_reads.outdated(record_of(module), own):
        name = _PREFIX + hashlib.sha256(bytes(file) + source).hexdigest()[:16]
        name += f"_{next(_serial)}" if name in sys.modules else ""
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(file)
        try:
            with _preferring(file.parent), contextlib.redirect_stdout(sys.stderr):
                _run(module, source)  # standard output is for results
        except BaseException:
            del sys.modules[name]
            raise
        _latest[str(file)] = module
    use(module)
    return module


def record_of(module: object, at_import: bool = False) -> ReadRecord:
    """Return the files that a module's code has read, its own and its imports' among them."""
    found: ReadRecord = getattr(module, "__dict__", {}).get(_AT_IMPORT if at_import else RECORD, {})
    return found


def use(module: ModuleType) -> None:
    """Say that whatever is running now depends on a module."""
    if record := record_of(module):
        file_reads.note(record)
        for listener in on_import:
            listener(module)


def watch_imports() -> None:
    """Start to watch what users' code imports and reads, if that has not begun."""
    file_reads.observe()
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _FINDER)
    _after_import()


def _run(module: ModuleType, source: bytes) -> None:
    file, space = str(module.__file__), vars(module)
    folder = Path(file).parents[module.__name__.count(".") + hasattr(module, "__path__")]
    space["__digest__"] = digest = file_reads.digest_of(file, source)
    space["__builtins__"] = vars(builtins) | {"__import__": _Importer(folder)}
    code = compile(importlib.util.decode_source(source), file, "exec", dont_inherit=True)
    with file_reads.recording() as record:
        space[RECORD] = record
        record[file] = FileState(digest)
        _after_import()
        with file_reads.confirmed(), fixed_seed():
            exec(code, space)  # noqa: S102
    if changed := file_reads.conflict(record):
        raise UserError(f"{Path(changed).name} changed while it was being read; try again")
    space[_AT_IMPORT] = dict(record)


class _Importer:
    """A module's own `__import__`. It also sees the modules that another has imported first."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._done: dict[object, ModuleType] = {}

    def __call__(
        self,
        name: str,
        globals: Any = None,  # noqa: A002
        locals: Any = None,  # noqa: A002
        fromlist: Any = (),
        level: int = 0,
    ) -> ModuleType:
        if (statement := (name, level, *(fromlist or ()))) not in self._done:
            beside = not level and _find(name.partition(".")[0], [str(self.folder)])
            with _preferring(self.folder) if beside else contextlib.nullcontext():
                module = builtins.__import__(name, globals, locals, fromlist, level)
            self._done[statement] = module
            _after_import()
            members = (getattr(module, "__dict__", {}).get(member) for member in fromlist or ())
            for found in (module, sys.modules.get(name), *members):
                if isinstance(found, ModuleType):
                    use(found)
        return self._done[statement]


def _find(name: str, folders: Sequence[str] | None) -> ModuleSpec | None:
    for folder in filter(
        file_reads.is_users, (f"{entry}{os.sep}" for entry in folders or sys.path)
    ):
        sys.path_importer_cache.pop(folder[:-1], None)  # or a new file could be missed
    return PathFinder.find_spec(name, folders)


def _after_import() -> None:
    observe_native_readers()
    seed_new_libraries()


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        with file_reads.unobserved():
            source = self.get_data(self.path)
        _run(module, source)
        use(module)


class _Finder:
    """Hands the modules that a user's code imports from the user's own folders to `_Loader`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if (importer := _users_globals(sys._getframe(1))) is None:
            return None
        own = importer["__builtins__"]["__import__"] if RECORD in importer else None
        spec = _find(name, path or ([str(own.folder), *sys.path] if own else None))
        if spec is None or spec.origin is None:
            # A module may be optional, or may not have been sent to this worker yet.
            stem = name.rpartition(".")[2]
            for folder in path or sys.path:
                for file in (stem, f"{stem}.py", f"{stem}{os.sep}__init__.py"):
                    if file_reads.is_users(full := str(Path(folder, file).absolute())):
                        file_reads.note(
                            {full: FileState(file_reads.state_of(full, contents=False))}
                        )
        elif file_reads.is_users(spec.origin) and type(spec.loader) is SourceFileLoader:
            spec.loader = _Loader(name, spec.origin)
            return spec
        elif file_reads.is_users(spec.origin):
            file_reads.note({spec.origin: FileState(file_reads.state_of(spec.origin))})
        return None


_FINDER: Any = _Finder()


def _users_globals(frame: FrameType | None) -> dict[str, Any] | None:
    """Return those of the code that is importing, if it is a user's or unpickles a user's class."""
    while frame and (frame.f_globals is globals() or _is_importlib(frame)):
        frame = frame.f_back
    space = frame.f_globals if frame else {}
    unpickling = space.get("__name__") in ("cardlab.workers.jobs", "cloudpickle.cloudpickle")
    own = unpickling or file_reads.is_users(space.get("__file__") or "")
    return space if RECORD in space or (own and on_import) else None


def _is_importlib(frame: FrameType) -> bool:
    return "importlib" in str(frame.f_globals.get("__name__")).partition(".")[0]


def _lies_in_any(folders: set[str], file: str, top: str) -> bool:
    """Return whether a file is of the module or package `top` in one of some folders."""
    at = file.find(os.sep + top)
    while at >= 0 and file[:at] not in folders:
        at = file.find(os.sep + top, at + 1)
    return at >= 0


@contextlib.contextmanager
def _preferring(folder: Path) -> Iterator[None]:
    """Make imports look in `folder` first for now, as a script's do, and last from then on.

    Two versions of a bot often have a `helper.py` each. Whatever imported the other one keeps it.
    """
    here = str(folder)
    _folders.add(here)
    others = _folders - {here}
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        file = getattr(module, "__dict__", {}).get("__file__") or ""
        theirs = _lies_in_any(others, file, top)
        stale = not name.startswith(_PREFIX) and file_reads.outdated(record_of(module))
        if stale or (theirs and PathFinder.find_spec(top, [here])):
            del sys.modules[name]
    sys.path.insert(0, here)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):  # the file may have tidied the path itself
            sys.path.remove(here)
        if here not in sys.path:
            sys.path.append(here)
