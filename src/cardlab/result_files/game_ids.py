"""The ids of a file's games, kept in twelve bytes a row."""

from __future__ import annotations

import json
from array import array
from collections.abc import Sequence
from typing import IO, Any

import numpy as np

from cardlab.core.errors import quote
from cardlab.result_files.cells import NOTHING, text_of
from cardlab.result_files.columns import Column
from cardlab.stats.comparisons import Flags, Integers

_BLANKS = [hash((form,)) for word in NOTHING for form in (word, word.upper(), word.title())]


class GameIds:
    """Ids are compared by their hashes. Their text goes to `spool`, as only a message needs it."""

    def __init__(self, spool: IO[str]) -> None:
        self._spool = spool
        self._hashes, self._lines = array("q"), array("i")

    def add(self, key: Sequence[Column], columns: Sequence[Sequence[Any]], lines: Integers) -> None:
        texts = [_texts(columns[column.at], column.title) for column in key]
        hashes = np.fromiter(map(hash, zip(*texts, strict=True)), np.int64, len(lines))
        self._hashes.frombytes(hashes.tobytes())
        self._lines.frombytes(lines.astype(np.intc).tobytes())
        self._spool.write(json.dumps([[column.title for column in key], texts]) + "\n")

    @property
    def hashes(self) -> Integers:
        return np.frombuffer(self._hashes, np.int64)

    @property
    def lines(self) -> Integers:
        return np.frombuffer(self._lines, np.intc)

    def blank(self) -> Flags:
        return np.isin(self.hashes, _BLANKS)

    def describe(self, row: int) -> str:
        """Return a row's id as a message names it."""
        self._spool.seek(0)
        for titles, texts in map(json.loads, self._spool):
            if row < len(texts[0]):
                parts = zip(titles, texts, strict=True)
                return ", ".join(f"{title} {quote(cells[row])}" for title, cells in parts)
            row -= len(texts[0])
        raise IndexError(row)

    def first_repeat(self) -> tuple[int, int] | None:
        """Return the first row whose id an earlier one has, and that earlier one."""
        ordered = np.sort(self.hashes)
        repeated = np.setdiff1d(ordered[1:][ordered[1:] == ordered[:-1]], _BLANKS)
        seen: dict[int, int] = {}
        for row in map(int, np.flatnonzero(np.isin(self.hashes, repeated))):
            if (earlier := seen.setdefault(self._hashes[row], row)) != row:
                return row, earlier
        return None


def _texts(cells: Sequence[Any], column: str) -> list[str]:
    try:
        return list(map(str.strip, cells))
    except TypeError:
        return [
            json.dumps(cell) if isinstance(cell, dict | list) else text_of(cell, column)
            for cell in cells
        ]
