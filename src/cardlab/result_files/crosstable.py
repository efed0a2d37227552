"""Results as a square table: the share, or the number, of games that the row's bot won."""

from __future__ import annotations

import contextlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.core.errors import quote
from cardlab.formats.tabular import Row, Sheet
from cardlab.result_files.cells import CellError, count_of, folded, text_of
from cardlab.result_files.columns import column_of
from cardlab.result_files.win_counts import WinCounts

_NEVER_MET = ("", "-", "--", "\u2013", "\u2014", "\u00b7", "x", "na", "n/a", "nan")
_ROUNDING = 1.0001  # how far two percentages, each rounded to a whole one, can be from 100
_ROWS_TRIED = 5
# With so many games a pair, some bot would have over 100 wins if the figures were counts.
_TOO_MANY_FOR_COUNTS = 201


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
    sheet: Sheet, header: Row, rows: Iterable[Row], names_at: int, games: int, board: WinCounts
) -> list[str]:
    """Add a table to the counts, and return the columns that are no bot's."""
    titles = header[1]
    places = {folded(cell): at for at, cell in enumerate(titles) if at != names_at}
    times = Counter(folded(cell) for at, cell in enumerate(titles) if at != names_at)
    bots: list[str] = []
    lines: list[int] = []
    columns, figures = [], []
    faults: dict[int, tuple[int, CellError]] = {}  # by column; it matters if that is a bot's
    signs = False
    most = max(games, 100)
    totals: list[tuple[int, int, list[Any]]] = []
    counted = [at for at, title in enumerate(titles) if column_of(at, title).role == "games"]
    counted = [at for at in counted if folded(titles[at]) != "total"]
    for line, cells in rows:
        try:
            with board.names.reading():
                (bot,) = board.names.numbers([cells[names_at]], "the row's name")
            name = cells[names_at].strip()
            key = folded(name)
            if times[key] != 1:
                many = "two columns" if times[key] else "no column"
                raise CellError(f"{quote(name)} has a row, and {many} on line {header[0]}")
            if bot < len(bots):
                raise CellError(f"{quote(name)} has a row on line {lines[bot]} already")
        except CellError as error:
            raise sheet.refuse(line, error) from None
        row = np.full(len(titles), np.nan)
        for at, cell in enumerate(cells[: len(titles)]):
            try:
                row[at] = np.nan if at == places[key] else _figure(cell, titles[at], most)
            except CellError as error:
                faults.setdefault(at, (line, error))
        signs = signs or any("%" in cell for cell in cells if isinstance(cell, str))
        bots.append(name)
        totals.append((line, bot, [cells[at] for at in counted]))
        lines.append(line)
        columns.append(places[key])
        figures.append(row)
    if wrong := [faults[at] for at in columns if at in faults]:
        raise sheet.refuse(*min(wrong, key=lambda fault: fault[0]))
    table = np.array(figures)[:, columns]
    opponents = (~np.isnan(table) | ~np.isnan(table.T)).sum(axis=1)
    for line, bot, cells in totals:
        for at, cell in zip(counted, cells, strict=True):
            try:
                if at not in columns and count_of(cell, titles[at], False) not in (
                    games,
                    games * opponents[bot],
                ):
                    raise CellError(
                        f"{titles[at].strip()} is {cell}, which does not fit --games {games}"
                    )
            except CellError as error:
                raise sheet.refuse(line, error) from None
    corner = column_of(names_at, titles[names_at]).role
    if corner == "wins" and not signs:
        are_counts = True
    elif signs or corner == "rate" or "%" in titles[names_at]:
        are_counts = False
    elif 0 < np.nanmax(table, initial=0) <= 1:
        sheet.note("no figure is above 1, so they were read as fractions, not percentages")
        table, are_counts = table * 100, False
    else:
        are_counts = _are_counts(sheet, header[0], table, games)
    whole = games if are_counts else 100
    for i, j in np.argwhere(table > whole)[:1]:
        kind = f"a number of wins from 0 to {games}" if are_counts else "a percentage from 0 to 100"
        reason = f"the figure against {quote(bots[j])} must be {kind}, not {table[i, j]:g}"
        raise sheet.refuse(lines[i], reason)
    _add_pairs(sheet, table, are_counts, bots, lines, games, board)
    return [
        cell
        for at, cell in enumerate(titles)
        if at not in {names_at, *columns, *counted} and cell.strip()
    ]


def _are_counts(sheet: Sheet, line: int, table: NDArray[np.float64], games: int) -> bool:
    """Return whether bare figures are numbers of wins. Refuse them if they may be either."""
    both = table + table.T
    largest = np.fmax(table, both)
    halves = not (table * 2 % 1 > 0).any()
    if games == 100 or not halves or (largest > games).any():
        return False
    to_games, to_100 = (both == games).any(), (abs(both - 100) <= _ROUNDING).any()
    if (to_games and not to_100) or ((largest > 100 + _ROUNDING).any() and not to_100):
        if to_games or (table > 100).any():
            sheet.note(f"read the figures as wins in {games:,} games, not as percentages")
            return True
        return False
    if (to_100 and not to_games) or games >= _TOO_MANY_FOR_COUNTS:
        return False
    raise sheet.refuse(
        line,
        f"the figures could be percentages or numbers of wins in {games:,} games;"
        " to say which, write % or wins in the header's cell above the names",
    )


def _add_pairs(
    sheet: Sheet,
    table: NDArray[np.float64],
    are_counts: bool,
    bots: list[str],
    lines: list[int],
    games: int,
    board: WinCounts,
) -> None:
    """A pair's two figures tell of the same games, and one of them is enough."""
    whole, slack, unit = (games, 0.0, "") if are_counts else (100, _ROUNDING, "%")
    table = np.where(np.isnan(table), whole - table.T, table)
    both = table + table.T
    for i, j in np.argwhere(np.tril(both > whole + slack))[:1]:
        first, second = quote(bots[i]), quote(bots[j])
        raise sheet.refuse(
            lines[i],
            f"{first} won {table[i, j]:g}{unit} against {second}, and on line {lines[j]} {second}"
            f" won {table[j, i]:g}{unit} against {first}, which is over {whole}{unit} in all",
        )
    short = both < whole - slack
    if (short & (both > 0)).any():
        sheet.note(
            f"where a pair's two figures come to under {whole}{unit}, the rest were read as draws"
        )
    won = np.round(games / whole * np.where(short, table, table + (whole - both) / 2), 6)
    won = np.floor(won) if are_counts else np.round(won)  # half a win is a draw
    order = np.array(board.names.in_order()[0])  # which way a half rounds
    for at, i in enumerate(order):
        others = order[at + 1 :]
        others = others[both[i, others] > 0]  # NaN, or 0 both ways: they never met
        wins = won[i, others]
        losses = np.minimum(won[others, i], games - wins)
        losses = np.where(short[i, others] | are_counts, losses, games - wins)
        outcomes = np.array([wins, losses, games - wins - losses])
        board.add_pairs(np.full(len(others), i), others, outcomes, np.zeros(len(others), np.bool_))


def _figure(cell: Any, column: str, most: float) -> float:
    if type(cell) is str:
        with contextlib.suppress(ValueError):
            if 0 <= (number := float(cell)) <= most:
                return number
    what = f"the figure against {quote(column.strip())}"
    text = unicodedata.normalize("NFKC", text_of(cell, what))
    if text.lower() in _NEVER_MET:
        return np.nan
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text) and int(text.replace(",", "")) <= most:
        raise CellError(f"{what} is {text}, which reads two ways; write it without the comma")
    with contextlib.suppress(ValueError):
        if 0 <= (number := float(text.removesuffix("%").replace(",", "."))) <= most:
            return number
    raise CellError(f"{what} must be a percentage or a number of wins, not {quote(text)}")


def _is_figure(cell: Any) -> bool:
    try:
        _figure(cell, "", np.inf)
    except CellError:
        return isinstance(cell, str) and cell.replace(",", "").isdecimal()
    return True
