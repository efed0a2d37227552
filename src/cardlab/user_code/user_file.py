"""Load the Python files in which users keep their games and bots."""

from __future__ import annotations

import hashlib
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

from cardlab.core.errors import UserError, one_line, quote
from cardlab.user_code import file_reads, importer
from cardlab.user_code.file_reads import is_users

# What Python says when rules or bots mix up names and numbers, and what an author needs to know.
_HINTS = {
    "i64 object expected; got str": "the table takes a zone as zone(name) gives it, and a card as"
    " deck.card(name) does",
    "i64 object expected": "this call takes one number here: a card, place, zone, seat or count",
    "str object expected; got int": "this call takes a name here, such as a zone's, not a number",
    "'int' object has no attribute": "if this is a card, look it up in its deck: deck.rank[card]",
}

_root: Path | None = None
_arrived: dict[str, ModuleType] = {}  # by the name that each has in the process that sent it


def load_file(path: str | Path) -> ModuleType:
    """Run a file as a module, once for each content that it and the files it reads have."""
    try:
        file = Path(path).expanduser().resolve()
        with file_reads.unobserved():
            source = file.read_bytes()
    except (OSError, ValueError) as error:
        file_reads.note_file(path)
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"cannot read {quote(str(path))}: {reason}") from None
    try:
        module = importer.run_file(file, source)
    except (Exception, SystemExit) as error:
        reason = error if isinstance(error, UserError) else explain(error)
        raise UserError(f"cannot load {file.name}: {reason}") from error
    vars(module).setdefault("__given_path__", str(path))
    return module


def digest(kind: type) -> str | None:
    """Return a hash of the file that defines a class, if `load_file` loaded it."""
    module = sys.modules.get(kind.__module__)
    return vars(module)["__digest__"] if module and file_of(kind) else None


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
    hint = next((f"; {hint}" for start, hint in _HINTS.items() if str(error).startswith(start)), "")
    if isinstance(error, AttributeError) and type(error.obj).__name__ in ("Card", "Deck"):
        known = getattr(error.obj, "_columns", None) or getattr(error.obj, "properties", None)
        hint = f"; the cards have {', '.join(map(str, known))}" if known else ""
    return placed(one_line(error) + hint, lines_of(error))


def lines_of(error: BaseException) -> list[tuple[str, int | None]]:
    """Return the files and lines that an exception came through, the innermost first."""
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return [(frame.filename, frame.lineno) for frame in frames]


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


@dataclass(frozen=True)
class _FileClass:
    """Stands in for a class on its way to another process, which loads the file itself."""

    path: str
    name: str
    digest: str
    module: str

    def __reduce__(self) -> tuple[object, ...]:
        return _class_in_file, (self.path, self.name, self.digest, self.module)

    def __call__(self, /, **arguments: object) -> object:
        return dereference(self)(**arguments)


def relocate(root: Path) -> None:
    """From now on, look below `root` for the files of the classes that arrive in this process."""
    global _root
    _root = root


def below(root: Path, path: str) -> Path:
    """Return the place of a full path in a copy of its file system."""
    return root.joinpath(*Path(path).parts[1:])


def as_at_home(record: file_reads.ReadRecord) -> file_reads.ReadRecord:
    """Return a record with its paths as the machine that sent the files here has them."""
    if _root is None:
        return record
    root = str(_root)
    return {
        path.removeprefix(root)
        if path.startswith(root + os.sep)
        else file_reads.ON_WORKER + path: seen
        for path, seen in record.items()
    }


def _class_in_file(path: str, name: str, expected: str, module_name: str) -> object:
    if _root is not None and not Path(path).is_relative_to(_root):
        path = str(below(_root, path))
    module = sys.modules.get(module_name) or _arrived.get(module_name) or load_file(path)
    if module.__digest__ != expected:
        raise UserError(f"{Path(path).name} changed while it was in use")
    importer.use(_arrived.setdefault(module_name, module))
    return getattr(module, name)


def reference(kind: type) -> object:
    """Return something that pickles as `kind`, even if that lives in a user's file."""
    found = digest(kind)
    module = sys.modules.get(kind.__module__)
    if found is None or getattr(module, kind.__name__, None) is not kind:
        return kind
    return _FileClass(str(getattr(module, "__file__", "")), kind.__name__, found, kind.__module__)


def dereference(kind: object) -> Any:
    """Undo `reference`. Unpickling does so itself, but `copy.copy` does not."""
    if isinstance(kind, _FileClass):
        return _class_in_file(kind.path, kind.name, kind.digest, kind.module)
    return kind
