"""Read anyone's results: find out which form a file has, and account for each of its rows."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cardlab.core.errors import UserError, quote
from cardlab.result_files.crosstable import name_column, read_square, with_corner
from cardlab.result_files.rows import RowReader, columns_in, lack_in
from cardlab.result_files.tabular import (
    MOST_COLUMNS,
    SEPARATORS,
    CellError,
    Row,
    Sheet,
    is_empty,
    is_trimming,
    open_sheet,
)
from cardlab.result_files.win_counts import MOST_BOTS, Results, Scoreboard, folded

_FORMS = "first,second,wins,losses or first,second,winner, or the bots of a square table"
_MOST_SHAPES = 1_000  # sets of keys, among the objects of JSON Lines
_COLUMNS_NAMED = 8


def read_results(path: Path, games: int | None) -> Results:
    """`games` is the games of each pair, which a square table alone needs."""
    board = Scoreboard()
    with open_sheet(path) as sheet:
        if is_empty(sheet.head):
            raise UserError(f"{path} is empty")
        unused = (_read_json if sheet.holds_json() else _read_table)(sheet, games, board)
    if not any(board.totals()):
        raise UserError(f"{path} holds no games")
    if unused:
        more = " and others" if len(unused) > _COLUMNS_NAMED else ""
        sheet.note(f"made no use of {', '.join(map(quote, unused[:_COLUMNS_NAMED]))}{more}")
    return board.results(sheet)


def _read_table(sheet: Sheet, games: int | None, board: Scoreboard) -> list[str]:
    glances = {separator: sheet.glance(separator) for separator in SEPARATORS}
    for separator, rows in glances.items():
        for at, header in enumerate(rows):
            if not lack_in(header[1]):
                _want_no_games(sheet, games)
                return _read_rows(sheet, separator, header, rows[:at], board)
    for separator, rows in glances.items():
        rows = [row for row in rows if not is_trimming(row[1])]
        for at, (line, cells) in enumerate(rows):
            header = line, with_corner(cells, rows[at + 1 :])
            if (names := name_column(header[1], rows[at + 1 :])) is not None:
                for above in (row[0] for row in glances[separator] if row[0] < line):
                    sheet.skip(above)
                below = itertools.chain.from_iterable(sheet.rows(separator, line))
                body = _body(sheet, separator, header, below)
                return read_square(sheet, header, body, names, _want_games(sheet, games), board)
    raise _no_header(sheet, itertools.chain(*glances.values()))


def _read_rows(
    sheet: Sheet, separator: str, header: Row, above: Sequence[Row], board: Scoreboard
) -> list[str]:
    titles = [folded(cell) for cell in header[1]]
    try:
        reader = RowReader(header[1], board, separator)
    except CellError as error:
        raise sheet.refuse(header[0], error) from None
    for line, cells in above:
        try:
            reader.read(cells + [""] * len(titles))
        except CellError:
            sheet.skip(line)
        else:
            raise sheet.refuse(line, f"this result stands above the header on line {header[0]}")
    width = _width(header)
    for batch in sheet.rows(separator, header[0]):
        rows = [cells for _, cells in batch]
        if _are_even(rows, width) and reader.read_all(rows):
            continue
        for line, cells in _body(sheet, separator, header, batch):
            try:
                reader.read(cells)
            except CellError as error:
                repeats = [folded(cell) for cell in cells[: len(titles)]] == titles[: len(cells)]
                units = line == header[0] + 1 and reader.is_wording(cells)
                if not (repeats or units or reader.is_total(cells)):
                    raise sheet.refuse(line, error) from None
                sheet.skip(line)
    _note_mirror(sheet, reader, board)
    return reader.unused


def _width(header: Row) -> int:
    return max(at for at, cell in enumerate(header[1], 1) if cell.strip())


def _are_even(rows: list[list[str]], width: int) -> bool:
    """Return whether rows are all as wide, with nothing beyond the header's last name."""
    size = len(rows[0])
    if size < width or set(map(len, rows)) != {size}:
        return False
    return size == width or is_empty(cell for cells in rows for cell in cells[width:])


def _body(sheet: Sheet, separator: str, header: Row, rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the rows that hold something, none narrower than the header."""
    width, room = _width(header), len(header[1])
    for row in rows:
        line, cells = row
        # Rows that are none of these are nearly all, and pay for one test.
        if len(cells) != width or not cells[0][:1].isalnum():
            if is_empty(cells):
                continue
            if is_trimming(cells):
                sheet.skip(line)
                continue
            if not is_empty(cells[width:]):
                raise sheet.refuse(
                    line,
                    f"the row has more cells than the {width} of the header;"
                    f" a cell that holds {quote(separator)} needs quotes",
                )
            cells += [""] * (room - len(cells))
        yield row


def _read_json(sheet: Sheet, games: int | None, board: Scoreboard) -> list[str]:
    batches = sheet.objects()
    head = next(batches, [])
    if head and not any(columns_in(list(head[0][1]))):
        head += itertools.islice(itertools.chain.from_iterable(batches), MOST_BOTS)
        titles = list(dict.fromkeys(key for _, found in head for key in found))[: 2 * MOST_BOTS]
        rows = [(line, [found.get(key) for key in titles]) for line, found in head]
        if (names := name_column(titles, rows)) is not None:
            header = head[0][0], titles
            return read_square(sheet, header, rows, names, _want_games(sheet, games), board)
    _want_no_games(sheet, games)
    readers: dict[tuple[str, ...], RowReader] = {}
    for batch in itertools.chain([head] if head else [], batches):
        shapes = {tuple(found) for _, found in batch}
        usual = readers.get(shapes.pop())
        if usual and not shapes and usual.read_all([found.values() for _, found in batch]):
            continue
        for line, found in batch:
            try:
                keys = tuple(found)
                if keys not in readers:
                    if len(readers) == _MOST_SHAPES:
                        readers.clear()
                    readers[keys] = RowReader(keys, board)
                readers[keys].read(list(found.values()))
            except CellError as error:
                raise sheet.refuse(line, error) from None
    for reader in itertools.islice(readers.values(), 1):
        _note_mirror(sheet, reader, board)
    return list(dict.fromkeys(key for reader in readers.values() for key in reader.unused))


def _note_mirror(sheet: Sheet, reader: RowReader, board: Scoreboard) -> None:
    if reader.by_pair and board.is_mirrored():
        sheet.note(
            "every pair is listed from both sides with the same result, and both were counted;"
            " if they are the same games, keep one, or the intervals are too narrow"
        )


def _want_games(sheet: Sheet, games: int | None) -> int:
    if games is None:
        raise UserError(
            f"{sheet.path} is a table of percentages; add --games N, the games of each pair"
        )
    return games


def _want_no_games(sheet: Sheet, games: int | None) -> None:
    if games is not None:
        raise UserError(f"--games is for a table of percentages, and {sheet.path} counts its games")


def _no_header(sheet: Sheet, rows: Iterable[Row]) -> UserError:
    if any("\0" in line for line in sheet.head):
        return UserError(f"{sheet.path} is not a text file; save it as CSV")
    for line, text in enumerate(sheet.head, 1):
        if max(map(text.count, SEPARATORS)) >= MOST_COLUMNS:
            return sheet.refuse(line, f"a row may have at most {MOST_COLUMNS:,} cells")
    line, cells = max(rows, key=lambda row: len(set(columns_in(row[1])) - {None}), default=(1, []))
    if len(set(columns_in(cells)) - {None}) > 1:
        return sheet.refuse(line, f"the header has {lack_in(cells)}")
    return sheet.refuse(
        line, f"{quote(sheet.head[line - 1].strip())} is no header; one would be {_FORMS}"
    )
