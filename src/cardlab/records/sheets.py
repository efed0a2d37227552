"""Open a user's CSV, TSV or JSON Lines file, so that a refusal can name the line."""

from __future__ import annotations

import contextlib
import csv
import functools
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

SEPARATORS = ",\t;|"
LONGEST_LINE = 1_000_000
MOST_COLUMNS = 5_000
HEAD_LINES = 100
"""A header is looked for in this many lines."""

_LINES_NAMED = 8
_REMARK = re.compile(r"\s*(#|//|```|~~~)")


class CellError(Exception):
    """What is wrong with a row, for a caller that knows the line."""


class Sheet:
    """A file's lines, which can be read through once; its `head` can be looked at before that."""

    def __init__(self, path: Path, file: io.TextIOBase) -> None:
        self.path = path
        self._notes: list[str] = []
        self._skipped: list[int] = []
        self._skips = 0
        self._rest = self._lines(file)
        self.head = list(itertools.islice(self._rest, HEAD_LINES))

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
        lines = ", ".join(map(str, self._skipped))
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

    def rows(self, separator: str, after: int) -> Iterator[Row]:
        """Yield the rows that follow line `after`."""
        lines = itertools.chain(self.head[after:], self._rest)
        # Unless it is strict, a quote that is never closed swallows the rows below it.
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        line = after + 1
        try:
            for cells in reader:
                yield line, cells
                line = after + 1 + reader.line_num
        except csv.Error as error:
            raise self.refuse(
                line, f"a quote here is not closed as it should be ({error})"
            ) from None

    def objects(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yield each line's object. Its numbers stay as they were written."""
        decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).raw_decode
        for number, line in enumerate(itertools.chain(self.head, self._rest), 1):
            text = line.strip(" \t\r\n,\ufeff")
            try:
                found, end = decode(text)
            except (ValueError, RecursionError):
                found, end = None, -1
            if end == len(text) and type(found) is dict:
                yield number, found
            elif is_remark(text):
                self.skip(number)
            elif text.strip() not in ("", "[", "]"):
                advice = "JSON Lines has a whole object on each line (from an array: jq -c '.[]')"
                raise self.refuse(number, f"cannot read {quote(text)}; {advice}")

    def _lines(self, file: io.TextIOBase) -> Iterator[str]:
        lines = iter(functools.partial(file.readline, LONGEST_LINE + 1), "")
        for number, line in enumerate(lines, 1):
            if len(line) > LONGEST_LINE:
                raise self.refuse(number, f"a line may have at most {LONGEST_LINE:,} characters")
            yield line


@contextlib.contextmanager
def open_sheet(path: Path) -> Iterator[Sheet]:
    try:
        with path.open("rb") as raw:
            encoding = json.detect_encoding(raw.peek(4)[:4])
            # A byte that is not text matters only in a cell that is read, which is then refused.
            yield Sheet(path, io.TextIOWrapper(raw, encoding, errors="replace"))
    except OSError as error:
        raise UserError(f"cannot read {quote(str(path))}: {error.strerror or error}") from None


def is_empty(cells: Iterable[str]) -> bool:
    return not "".join(cells).strip()


def is_remark(text: str) -> bool:
    """Return whether a line is a comment, or the fence of a block of code."""
    return _REMARK.match(text) is not None


def is_trimming(cells: Sequence[str]) -> bool:
    """Return whether a row is a remark by itself, or the rule under a header in Markdown."""
    if is_remark(cells[0]) and is_empty(cells[1:]):
        return True
    return re.fullmatch(r"[\s:]*-{3}[-\s:]*", "".join(cells)) is not None


def text_of(cell: object, column: str) -> str:
    """Return a cell without the spaces around it. In JSON, null is an empty cell."""
    if cell is None:
        return ""
    if not isinstance(cell, str):
        kind = json.dumps(cell) if isinstance(cell, bool) else "a list or an object"
        raise CellError(f"{column} must be text or a number, not {kind}")
    if re.search("[\ufffd\ud800-\udfff]", cell):
        raise CellError(f"{quote(cell)} is not UTF-8 text; save the file as UTF-8")
    return cell.lstrip("\ufeff").strip()
