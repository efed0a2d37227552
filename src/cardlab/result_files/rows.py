"""What the wide and the long form share: reading rows in batches, and checking other columns."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.formats.tabular import Row, Sheet
from cardlab.result_files.agreement import Agreement
from cardlab.result_files.cells import (
    FLAGS,
    NOTHING,
    CellError,
    Parser,
    count_of,
    figure_of,
    shown,
    word_of,
)
from cardlab.result_files.columns import CONDITIONS, Column, Header
from cardlab.result_files.game_ids import GameIds
from cardlab.result_files.win_counts import WinCounts
from cardlab.stats.comparisons import Array, Integers

Columns = Sequence[Sequence[Any]]

SEAT_WORDS = {
    **dict.fromkeys(("first", "1st", "white", "w", "home", "h", "sente", "play"), 0),
    **dict.fromkeys(("second", "2nd", "black", "b", "away", "a", "gote", "draw"), 1),
}
_UNPLAYED = (
    "abort abandon cancel void invalid pending schedul postpon unfinish incomplete unterminat"
    " progress running ongoing unplayed"
)
_REMOVE = "remove the row, or the column to rate the game all the same"
_ADVICE = {
    "weight": "games cannot be weighted; if it is a number of games, call the column count",
    "handicap": f"a game with a handicap cannot be rated with the others; {_REMOVE}",
    "partner": "teams cannot be rated; give each side one name, or remove the column",
}


@dataclass(frozen=True)
class ReadOutcome:
    """All that is gathered from one file."""

    sheet: Sheet
    counts: WinCounts
    ids: GameIds
    agreement: Agreement


class RowReader:
    """Reads the rows under one header."""

    def __init__(self, header: Header, reading: ReadOutcome, decimal_comma: bool) -> None:
        header.check()
        self.header, self._reading, self._decimal_comma = header, reading, decimal_comma
        self._names = reading.counts.names
        self._parsers: dict[int, Parser] = {}
        self.unused = header.unused()

    def read(self, rows: Sequence[Row], excuse: Callable[[Row], bool] = lambda _: False) -> None:
        """Add rows of one width. A row that cannot be read is refused, unless it has an `excuse`.

        A batch with a fault is halved until the row stands alone. So a message may speak of the
        first row of its batch, and nothing may be added before every cell has been parsed.
        """
        try:
            self.add(rows)
        except CellError as error:
            if len(rows) > 1:
                self.read(rows[: len(rows) // 2], excuse)
                self.read(rows[len(rows) // 2 :], excuse)
            elif excuse(rows[0]):
                self._reading.sheet.skip(rows[0][0])
            else:
                raise self._reading.sheet.refuse(rows[0][0], error) from None

    def add(self, rows: Sequence[Row]) -> None:
        """Add all of some rows, or raise `CellError` and add none."""
        lines, cells = zip(*rows, strict=True)
        columns = list(zip(*cells, strict=True))
        with self._names.reading():
            for role in CONDITIONS:
                for column in self.header.roles.get(role, []):
                    self._parse(columns, column, functools.partial(_check_condition, role))
            self._add(columns, np.array(lines))

    def _add(self, columns: Columns, lines: Integers) -> None:
        raise NotImplementedError

    def is_total(self, cells: Sequence[str]) -> bool:
        """Return whether a row names no pair, and only adds up those above it."""
        return False

    def finish(self) -> None:
        """Do what has to wait for the last row."""

    def _parse(
        self, columns: Columns, column: Column, parse: Callable[..., float], **options: Any
    ) -> NDArray[Any]:
        if column.at not in self._parsers:
            self._parsers[column.at] = Parser(lambda cell: parse(cell, column.title, **options))
        return self._parsers[column.at](columns[column.at])

    def _counts(self, columns: Columns, column: Column, blank: int | None = None) -> Array:
        comma = self._decimal_comma
        return self._parse(columns, column, count_of, decimal_comma=comma, blank=blank)

    def _figures(self, columns: Columns, column: Column) -> Array:
        comma, is_place = self._decimal_comma, column.role == "place"
        return self._parse(columns, column, figure_of, decimal_comma=comma, is_place=is_place)


def _check_condition(role: str, cell: Any, title: str) -> float:
    """Refuse a cell that says that its row is not one ordinary game."""
    word = word_of(cell, title) if not isinstance(cell, list | dict) else "a list" * bool(cell)
    if role == "status":
        ordinary = not any(part in word for part in _UNPLAYED.split())
    elif role == "weight":
        ordinary = word.rstrip("0").rstrip(".,") == "1" and word[1:2] != "0"
    elif role == "valid":
        ordinary = FLAGS.get(word) is not False
    else:
        ordinary = word in NOTHING or (role != "partner" and FLAGS.get(word) is False)
    if not ordinary:
        advice = _ADVICE.get(role, f"the game may not count; {_REMOVE}")
        raise CellError(f"{title} is {shown(cell)}, and {advice}")
    return 0.0
