"""Read a user's TOML file, so that a refusal can name the line."""

from __future__ import annotations

import bisect
import contextlib
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from cardlab.core.errors import UserError, quote, unknown
from cardlab.core.options import Option, Value, normal_name

V = TypeVar("V", bool, int, float, str)

MOST_BYTES = 256 * 1024
_LONGEST_STATEMENT = 600  # lines; a refusal inside a longer one may name the line after it


@dataclass(frozen=True)
class TomlEntry:
    """A value in a file, and the keys that lead to it. `value` is None if it is absent."""

    path: Path
    lines: list[str]
    keys: tuple[str | int, ...]
    value: Any

    @property
    def name(self) -> str:
        return next((key for key in reversed(self.keys) if isinstance(key, str)), "the file")

    def refuse(self, reason: object) -> UserError:
        place = f"{self.path}, line {self._line()}: "
        # Files that name each other in a circle come here many times.
        return UserError(place + str(reason).rpartition(place)[2])

    @contextlib.contextmanager
    def locating_errors(self) -> Iterator[None]:
        """Put this entry's place in front of any `UserError`."""
        try:
            yield
        except UserError as error:
            raise self.refuse(error) from None

    def table(self) -> dict[str, TomlEntry]:
        """Return a table's entries by their names in standard spelling."""
        if not isinstance(self.value, dict | None):
            raise self.refuse(f"{self.name} must be a table, not {quote(self.value)}")
        entries: dict[str, TomlEntry] = {}
        for key, value in (self.value or {}).items():
            entry = TomlEntry(self.path, self.lines, (*self.keys, key), value)
            if entries.setdefault(normal_name(key), entry) is not entry:
                raise entry.refuse(f"{quote(key)} is given twice")
        return entries

    def record(self, names: Iterable[str]) -> dict[str, TomlEntry]:
        """Return an entry for each of `names`, absent or not, and refuse any other."""
        absent = {
            name: TomlEntry(self.path, self.lines, (*self.keys, name), None) for name in names
        }
        given = self.table()
        for name, entry in given.items():
            if name not in absent:
                raise entry.refuse(unknown("name", entry.name, absent))
        return absent | given

    def items(self) -> list[TomlEntry]:
        """Return a list's entries. A lone value counts as a list of one."""
        if not isinstance(self.value, list):
            return [] if self.value is None else [self]
        return [
            TomlEntry(self.path, self.lines, (*self.keys, index), value)
            for index, value in enumerate(self.value)
        ]

    def scalar(self) -> Value:
        if not isinstance(self.value, Value):
            raise self.refuse(f"{self.name} must be a number, text, true or false")
        return self.value

    def value_or(self, default: V) -> V:
        """Return the value as the type of `default`, or `default` if it is absent."""
        if self.value is None:
            return default
        given = self.scalar()
        with self.locating_errors():
            return type(default)(Option(self.name, default).parse(given))

    def _line(self) -> int:
        """TOML readers keep no positions, so find how much of the file it takes to hold this."""
        keys = self.keys if self.value is not None else self.keys[:-1]
        counts = range(1, len(self.lines) + 1)
        first = bisect.bisect_left(counts, True, key=lambda count: self._holds(count, keys))
        if keys and isinstance(keys[-1], int) and isinstance(self.value, str):
            for index in range(first, len(self.lines)):  # a list may run over many lines
                if re.search(f"[\"']{re.escape(self.value)}[\"']", self.lines[index]):
                    return index + 1
        return first + 1

    def _holds(self, count: int, keys: tuple[str | int, ...]) -> bool:
        for end in range(count, min(len(self.lines), count + _LONGEST_STATEMENT) + 1):
            try:
                found: Any = tomllib.loads("\n".join(self.lines[:end]))
                for key in keys:
                    found = found[key]
            except tomllib.TOMLDecodeError:
                continue  # the cut fell inside a statement
            except LookupError:
                return False
            return True
        return False


def toml_text(contents: dict[str, Any]) -> str:
    import tomli_w  # the build's rehearsal, and a packed bot, read files without it

    return tomli_w.dumps(contents)


def read_toml(path: Path, newest_format: int) -> TomlEntry:
    """Return a file's top-level table. Its `format`, if it has one, must be known."""
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"cannot read {quote(str(path))}: {reason}") from None
    if len(data) > MOST_BYTES:
        raise UserError(f"{path} is larger than {MOST_BYTES // 1024} KB")
    try:
        text = b"\n".join(data.splitlines()).decode("utf-8-sig")
        top = TomlEntry(path, text.split("\n"), (), tomllib.loads(text))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    except RecursionError:
        raise UserError(f"{path} is nested too deeply") from None
    except ValueError as error:
        raise _syntax_error(path, text.split("\n"), str(error)) from None
    version = top.table().get("format")
    if version is not None and not 1 <= version.value_or(0) <= newest_format:
        raise version.refuse(f"format {version.value} is unknown; a newer cardlab may read it")
    return top


def _syntax_error(path: Path, lines: list[str], message: str) -> UserError:
    reason, _, place = message.partition(" (at ")
    at = re.match(r"line (\d+)", place)
    line = int(at[1]) if at else len("\n".join(lines).rstrip().split("\n"))
    return UserError(f"{path}, line {line}: {quote(lines[line - 1].strip())} is not TOML: {reason}")
