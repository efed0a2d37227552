"""Open a user's CSV, TSV or JSON Lines file, so that a refusal can name the line."""

from __future__ import annotations

import contextlib
import csv
import io
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from cardlab.core.errors import UserError, quote

Row = tuple[int, list[Any]]
"""The line on which a row starts, and its cells."""
Object = tuple[int, dict[str, Any]]

SEPARATORS = ",\t;|"
LONGEST_LINE = 1_000_000
MOST_COLUMNS = 5_000
HEAD_LINES = 100
"""A header is looked for in this many lines."""

_BLOCK = 32_000  # characters, and then the rest of the line
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
_LINES_NAMED = 8
_REMARK = re.compile(r"\s*(#|//)")


class Sheet:
    """A file's lines, which can be read through once; its `head` can be looked at before that."""

    def __init__(self, path: Path, file: io.TextIOBase) -> None:
        self.path = path
        self._notes: list[str] = []
        self._skipped: list[int] = []
        self._skips = 0
        self._lines_read = 0
        self._rest = self._blocks(file)
        self._start: list[str] = []
        while len(self._start) < HEAD_LINES and (block := next(self._rest, None)):
            self._start += block
        self.head = self._start[:HEAD_LINES]

    def refuse(self, line: int, reason: object) -> UserError:
        return UserError(f"{self.path}, line {line}: {reason}")

    def note(self, text: str) -> None:
        if text not in self._notes:
            self._notes.append(text)

    def skip(self, line: int) -> None:
        """Own up to a line that holds something, but no result."""
        self._skips += 1
        if self._skips <= _LINES_NAMED:
            self._skipped.append(line)

    def notes(self) -> list[str]:
        """Return what the user should know of how the file was read."""
        lines = ", ".join(map(str, sorted(self._skipped)))
        if self._skips > _LINES_NAMED:
            lines += f" and {self._skips - _LINES_NAMED:,} more"
        skipped = f"skipped line{'s' if self._skips > 1 else ''} {lines}, with no result to read"
        return [skipped, *self._notes] if self._skips else list(self._notes)

    def holds_json(self) -> bool:
        first = next((line for line in self.head if line.strip() and not is_remark(line)), "")
        return bool(re.match(r'\s*(\[\s*)?(\{\s*("|$)|$)', first)) and bool(first)

    def glance(self, separator: str) -> list[Row]:
        """Return the head's lines that are neither empty nor too wide, each as a row of its own."""
        rows = []
        for number, line in enumerate(self.head, 1):
            with contextlib.suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                if len(cells) <= MOST_COLUMNS and not is_empty(cells):
                    rows.append((number, cells))
        return rows

    def rows(self, separator: str, after: int) -> Iterator[list[Row]]:
        """Yield the rows that follow line `after`, in batches."""
        lines = itertools.chain(self._start[after:], itertools.chain.from_iterable(self._rest))
        # Unless it is strict, a quote that is never closed swallows the rows below it.
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        line, end, batch = after + 1, self._lines_read, []
        try:
            for cells in reader:
                batch.append((line, cells))
                line = after + 1 + reader.line_num
                if line > end + 1:
                    yield batch
                    end, batch = self._lines_read, []
        except csv.Error as error:
            reason = f"a quote here is not closed as it should be ({error})"
            raise self.refuse(line, reason) from None
        if batch:
            yield batch

    def objects(self) -> Iterator[list[Object]]:
        """Yield each line's object, in batches."""
        line = 1
        for block in itertools.chain([self._start], self._rest):
            found = _decoded(f"[{','.join(block)}]")
            if found and len(found) == len(block) and set(map(type, found)) == {dict}:
                yield list(enumerate(found, line))
            elif batch := list(self._objects_singly(block, line)):
                yield batch
            line += len(block)

    def _objects_singly(self, lines: list[str], first: int) -> Iterator[Object]:
        for number, line in enumerate(lines, first):
            text = line.strip().strip(",")
            if text in ("", "[", "]"):
                continue
            if type(found := _decoded(text)) is dict:
                yield number, found
            elif is_remark(text):
                self.skip(number)
            else:
                advice = "JSON Lines has a whole object on each line (from an array: jq -c '.[]')"
                raise self.refuse(number, f"cannot read {quote(text)}; {advice}")

    def _blocks(self, file: io.TextIOBase) -> Iterator[list[str]]:
        while text := file.read(_BLOCK):
            lines = io.StringIO(text + file.readline(LONGEST_LINE)).readlines()
            self._lines_read += len(lines)
            if len(lines[-1]) > LONGEST_LINE:
                most = f"a line may have at most {LONGEST_LINE:,} characters"
                raise self.refuse(self._lines_read, most)
            yield lines


def _decoded(text: str) -> Any:
    """Return JSON's value, with its numbers as they were written, or None if it is not JSON."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None


@contextlib.contextmanager
def open_sheet(path: Path) -> Iterator[Sheet]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield Sheet(path, file)
    except UnicodeDecodeError:
        raise not_text(path) from None
    except OSError as error:
        raise UserError(f"cannot read {quote(str(path))}: {error.strerror or error}") from None


def not_text(path: Path) -> UserError:
    return UserError(
        f"{path} is not UTF-8 text; save it as UTF-8 (in a spreadsheet, choose CSV UTF-8)"
    )


def is_empty(cells: Iterable[str]) -> bool:
    return not "".join(cells).strip()


def is_remark(text: str) -> bool:
    """Return whether a line is a comment."""
    return _REMARK.match(text) is not None


def is_trimming(cells: Sequence[str]) -> bool:
    """Return whether a row is a remark by itself, or a rule or a code fence of Markdown."""
    if is_remark(cells[0]) and is_empty(cells[1:]):
        return True
    return re.fullmatch(r"[\s:]*-{3}[-\s:]*|`{3}\w*\s*", "".join(cells)) is not None
