"""Results as a square table: the percentage that the row's bot won against the column's."""

from __future__ import annotations

import contextlib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.core.errors import quote
from cardlab.result_files.tabular import CellError, Row, Sheet, text_of
from cardlab.result_files.win_counts import Scoreboard, Spelling, folded

_NEVER_MET = ("", "-", "--", "\u2013", "\u2014", "\u00b7", "x", "na", "n/a", "nan")
_ROUNDING = 1.0001  # how far two percentages, each rounded to a whole one, can be from 100
_ROWS_TRIED = 5


def with_corner(header: list[str], below: Sequence[Row]) -> list[str]:
    """Return a header with an empty cell above the rows' names, if it leaves that out as R does."""
    at = next(at for at, cell in enumerate(header) if cell.strip())
    under = [folded(cell) for _, cells in below[:1] for cell in cells[at : at + 1]]
    return [*header[:at], "", *header[at:]] if under == [folded(header[at])] else header


def name_column(header: Sequence[str], below: Sequence[Row]) -> int | None:
    """Return the column that names the rows, if the rows below are named as the columns are."""
    places = {folded(cell): at for at, cell in enumerate(header) if cell.strip()}
    found: dict[int, set[str]] = {}
    for _, cells in below[:_ROWS_TRIED]:
        for at, cell in enumerate(cells):
            if isinstance(cell, str) and places.get(key := folded(cell), at) != at:
                found.setdefault(at, set()).add(key)
    for at, names in sorted(found.items(), key=lambda item: -len(item[1])):
        faced = [
            cells[places[n]] for _, cells in below[:2] for n in names if places[n] < len(cells)
        ]
        if len(names) > 1 and 2 * sum(map(_is_figure, faced)) > len(faced):
            return at
    return None


def read_square(
    sheet: Sheet, header: Row, rows: Iterable[Row], names_at: int, games: int, board: Scoreboard
) -> list[str]:
    """Add a table to the scoreboard, and return the columns that are no bot's."""
    titles = header[1]
    places = {folded(cell): at for at, cell in enumerate(titles) if at != names_at}
    times = Counter(folded(cell) for at, cell in enumerate(titles) if at != names_at)
    bots: list[Spelling] = []
    lines: list[int] = []
    columns, figures = [], []
    faults: dict[int, tuple[int, CellError]] = {}  # by column; it matters if that is a bot's
    signs = False
    for line, cells in rows:
        try:
            bot = board.spelling(cells[names_at], "the row's name")
            key = folded(bot.name)
            if times[key] != 1:
                many = "two columns" if times[key] else "no column"
                raise CellError(f"{quote(bot.name)} has a row, and {many} on line {header[0]}")
            if bot.bot < len(bots):
                raise CellError(f"{quote(bot.name)} has a row on line {lines[bot.bot]} already")
        except CellError as error:
            raise sheet.refuse(line, error) from None
        row = np.full(len(titles), np.nan)
        for at, cell in enumerate(cells[: len(titles)]):
            try:
                row[at] = np.nan if at == places[key] else _percentage(cell, titles[at])
            except CellError as error:
                faults.setdefault(at, (line, error))
        signs = signs or any("%" in cell for cell in cells if isinstance(cell, str))
        bots.append(bot)
        lines.append(line)
        columns.append(places[key])
        figures.append(row)
    if wrong := [faults[at] for at in columns if at in faults]:
        raise sheet.refuse(*min(wrong, key=lambda fault: fault[0]))
    table = np.array(figures)[:, columns]
    if not signs and 0 < np.nanmax(table, initial=0) <= 1:
        sheet.note("no figure is above 1, so they were read as fractions, not percentages")
        table *= 100
    _add_pairs(sheet, table, bots, lines, games, board)
    return [
        cell for at, cell in enumerate(titles) if at not in {names_at, *columns} and cell.strip()
    ]


def _add_pairs(
    sheet: Sheet,
    table: NDArray[np.float64],
    bots: list[Spelling],
    lines: list[int],
    games: int,
    board: Scoreboard,
) -> None:
    """A pair's two figures tell of the same games, and one of them is enough."""
    table = np.where(np.isnan(table), 100 - table.T, table)
    both = table + table.T
    for i, j in np.argwhere(np.tril(both > 100 + _ROUNDING))[:1]:
        first, second = quote(bots[i].name), quote(bots[j].name)
        raise sheet.refuse(
            lines[i],
            f"{first} won {table[i, j]:g}% against {second}, and on line {lines[j]} {second} won"
            f" {table[j, i]:g}% against {first}, which is over 100% in all",
        )
    short = both < 100 - _ROUNDING
    if short.any():
        sheet.note("where a pair's two figures come to under 100%, the rest were read as draws")
    won = np.round(games / 100 * np.where(short, table, table + (100 - both) / 2), 6)
    order = [board.bots[key] for key in sorted(board.bots)]  # which way a half rounds
    for at, i in enumerate(order):
        row, column, drawn = won[i].tolist(), won[:, i].tolist(), short[i].tolist()
        for j in order[at + 1 :]:
            if row[j] == row[j] and (row[j] or column[j]):  # NaN, or 0 both ways: they never met
                wins = round(row[j])
                losses = min(round(column[j]), games - wins) if drawn[j] else games - wins
                board.add(bots[i], bots[j], wins, losses, games - wins - losses)


def _percentage(cell: Any, column: str) -> float:
    if type(cell) is str:
        with contextlib.suppress(ValueError):
            if 0 <= (number := float(cell)) <= 100:
                return number
    what = f"the figure against {quote(column.strip())}"
    text = unicodedata.normalize("NFKC", text_of(cell, what))
    if text.lower() in _NEVER_MET:
        return np.nan
    with contextlib.suppress(ValueError):
        if 0 <= (number := float(text.removesuffix("%").replace(",", "."))) <= 100:
            return number
    raise CellError(f"{what} must be a percentage from 0 to 100, not {quote(text)}")


def _is_figure(cell: Any) -> bool:
    try:
        _percentage(cell, "")
    except CellError:
        return False
    return True
