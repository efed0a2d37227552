"""Load the Python files in which users keep their games and bots."""

from __future__ import annotations

import contextlib
import hashlib
import importlib.util
import inspect
import os
import re
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from cardlab.core import neighbours
from cardlab.core.errors import UserError, one_line, quote

_PREFIX = "cardlab_user_"
# Where frames that are no user's come from. Compiled frames name their source as it was built.
_NOT_USERS = (
    f"{Path(__file__).resolve().parents[1]}{os.sep}",
    f"{Path(traceback.__file__).parent}{os.sep}",
    "src/cardlab/",
    "<frozen",
)

_root: Path | None = None


def load_file(path: str | Path) -> ModuleType:
    """Run a file as a module, once for each content that it has."""
    try:
        file = Path(path).expanduser().resolve()
        source = file.read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"cannot read {quote(str(path))}: {reason}") from None
    name = _PREFIX + hashlib.sha256(bytes(file) + source).hexdigest()[:16]
    if name in sys.modules:
        return sys.modules[name]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    vars(module)["__given_path__"] = str(path)
    # Line endings and a byte-order mark do not make it another program.
    try:
        text = importlib.util.decode_source(source)
        vars(module)["__digest__"] = hashlib.sha256(text.encode()).hexdigest()[:16]
        # Standard output is for results.
        with neighbours.preferring(file.parent), contextlib.redirect_stdout(sys.stderr):
            exec(compile(text, file, "exec", dont_inherit=True), vars(module))  # noqa: S102
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise UserError(f"cannot load {file.name}: {explain(error)}") from error
    except BaseException:
        del sys.modules[name]  # or the next call would return half a module
        raise
    return module


def digest(kind: type) -> str | None:
    """Return a hash of the file that defines a class, if `load_file` loaded it."""
    return getattr(sys.modules.get(kind.__module__), "__digest__", None)


def fingerprint(*kinds: type) -> str | None:
    """Return a hash of the users' code behind some classes, or None if it is all cardlab's.

    A class in a script stands for itself alone, so that the lines that run it may be edited.
    """
    parts = [digest(base) or _source(base) for base in users_classes(*kinds)]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16] if parts else None


def users_classes(*kinds: type) -> list[type]:
    """Return those of some classes, and of their bases, that are not cardlab's or Python's."""
    packages = (
        (base, base.__module__.partition(".")[0]) for kind in kinds for base in kind.__mro__
    )
    return [
        base for base, top in packages if top != "cardlab" and top not in sys.stdlib_module_names
    ]


def _source(kind: type) -> str:
    try:
        return inspect.getsource(kind)
    except (OSError, TypeError):  # typed at a prompt
        codes = [member.__code__ for member in vars(kind).values() if inspect.isfunction(member)]
        return re.sub(
            r" at 0x.*?>", "", repr([(c.co_code, c.co_consts, c.co_names) for c in codes])
        )


def file_of(kind: type) -> str | None:
    """Return the path by which `load_file` was first asked for a class's file, if it was."""
    return getattr(sys.modules.get(kind.__module__), "__given_path__", None)


def explain(error: BaseException) -> str:
    """Return an exception on one line, with the last line of users' code that it came through."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"SyntaxError: {error.msg} ({Path(error.filename).name}, line {error.lineno})"
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return placed(one_line(error), [(frame.filename, frame.lineno) for frame in frames])


def placed(message: str, lines: Iterable[tuple[str, int | None]]) -> str:
    """Return a message with the first of some files and lines that is a user's."""
    for file, line in lines:
        if is_users(file):
            return f"{message} ({Path(file).name}, line {line})"
    return message


def placed_at(message: str, definition: Any) -> str:
    """Return a message with the line at which a user's class or function is defined."""
    try:
        line = inspect.getsourcelines(definition)[1]
        return placed(message, [(inspect.getfile(definition), line)])
    except (OSError, TypeError):  # typed at a prompt, or compiled
        return message


def is_users(file: str) -> bool:
    """Return whether a file is neither cardlab's, nor Python's, nor an installed package's."""
    return not file.startswith(_NOT_USERS) and "-packages" + os.sep not in file


@dataclass(frozen=True)
class _FileClass:
    """Stands in for a class on its way to another process, which loads the file itself."""

    path: str
    name: str
    digest: str

    def __reduce__(self) -> tuple[object, ...]:
        return _class_in_file, (self.path, self.name, self.digest)

    def __call__(self, /, **arguments: object) -> object:
        return dereference(self)(**arguments)


def relocate(root: Path) -> None:
    """From now on, look below `root` for the files of the classes that arrive in this process."""
    global _root
    _root = root


def below(root: Path, path: str) -> Path:
    """Return the place of a full path in a copy of its file system."""
    return root.joinpath(*Path(path).parts[1:])


def _class_in_file(path: str, name: str, expected: str) -> object:
    if _root is not None and not Path(path).is_relative_to(_root):
        path = str(below(_root, path))
    for module in list(sys.modules.values()):
        found = vars(module) if isinstance(module, ModuleType) else {}
        if found.get("__digest__") == expected and found.get("__file__") == path:
            return found[name]
    module = load_file(path)
    if module.__digest__ != expected:
        raise UserError(f"{Path(path).name} changed while it was in use")
    return getattr(module, name)


def reference(kind: type) -> object:
    """Return something that pickles as `kind`, even if that lives in a user's file."""
    found = digest(kind)
    module = sys.modules.get(kind.__module__)
    if found is None or getattr(module, kind.__name__, None) is not kind:
        return kind
    return _FileClass(str(getattr(module, "__file__", "")), kind.__name__, found)


def dereference(kind: object) -> Any:
    """Undo `reference`. Unpickling does so itself, but `copy.copy` does not."""
    if isinstance(kind, _FileClass):
        return _class_in_file(kind.path, kind.name, kind.digest)
    return kind
