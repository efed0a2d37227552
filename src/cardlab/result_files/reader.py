"""Read anyone's results: find out which form a file has, and account for each of its rows."""

from __future__ import annotations

import itertools
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from cardlab.core.errors import UserError, quote
from cardlab.formats.tabular import (
    HEAD_LINES,
    MOST_COLUMNS,
    SEPARATORS,
    Row,
    Sheet,
    is_empty,
    is_trimming,
    not_text,
    open_sheet,
)
from cardlab.result_files.agreement import Agreement
from cardlab.result_files.cells import CellError, folded
from cardlab.result_files.columns import Header
from cardlab.result_files.crosstable import name_column, read_square, with_corner
from cardlab.result_files.game_ids import GameIds
from cardlab.result_files.long_form import LongReader
from cardlab.result_files.names import MOST_BOTS
from cardlab.result_files.rows import ReadOutcome, RowReader
from cardlab.result_files.wide_form import WideReader
from cardlab.result_files.win_counts import Results, WinCounts

_FORMS = "first,second,winner or first,second,wins,losses or game,player,place"
_MOST_SHAPES = 1_000  # sets of keys, among the objects of JSON Lines
_COLUMNS_NAMED = 8
_IDS_IN_MEMORY = 1 << 20  # characters
# JSON's lists with an item for each player, and the title that each item takes.
_LISTS = {
    **dict.fromkeys(("players", "bots", "agents", "models"), "player{}"),
    **dict.fromkeys(("places", "ranks"), "place{}"),
    **dict.fromkeys(("payoffs", "rewards", "returns"), "payoff{}"),
    **dict.fromkeys(("scores", "points"), "score{}"),
    "ranking": "{}th",
}


def read_results(path: Path, games: int | None) -> Results:
    """`games` is the games of each pair, which a square table alone needs."""
    board = WinCounts()
    spool = tempfile.SpooledTemporaryFile(_IDS_IN_MEMORY, "w+", encoding="utf-8")  # noqa: SIM115
    with spool, open_sheet(path) as sheet:
        if is_empty(sheet.head):
            raise UserError(f"{path} is empty")
        reading = ReadOutcome(sheet, board, GameIds(spool), Agreement(sheet))
        unused = (_read_json if sheet.holds_json() else _read_table)(reading, games)
    del reading
    if board.is_empty():
        raise UserError(f"{path} holds no games")
    if unused:
        more = " and others" if len(unused) > _COLUMNS_NAMED else ""
        sheet.note(f"made no use of {', '.join(map(quote, unused[:_COLUMNS_NAMED]))}{more}")
    return board.results(sheet)


def _read_table(reading: ReadOutcome, games: int | None) -> list[str]:
    sheet, board = reading.sheet, reading.counts
    glances = {separator: sheet.glance(separator) for separator in SEPARATORS}
    uncertain, last = None, HEAD_LINES  # the rows below a header are results, and no header
    for separator, rows in glances.items():
        for at, header in enumerate(rows):
            found = Header(header[1])
            if not found.lack and found.is_certain():
                _want_no_games(sheet, games)
                return _read_rows(reading, separator, header, rows[:at])
            if not found.lack:
                uncertain = uncertain or (separator, header, rows[:at])
            if not found.lack or found.known > 2:
                last = min(last, header[0])
    for separator, rows in glances.items():
        rows = [row for row in rows if not is_trimming(row[1])]
        for at, (line, cells) in enumerate(rows):
            if line > last:
                break
            header = line, with_corner(cells, rows[at + 1 :])
            if (names := name_column(header[1], rows[at + 1 :])) is not None:
                for above in (row[0] for row in glances[separator] if row[0] < line):
                    sheet.skip(above)
                below = itertools.chain.from_iterable(sheet.rows(separator, line))
                body = _body(sheet, separator, header, below)
                return read_square(sheet, header, body, names, _want_games(sheet, games), board)
    if uncertain:
        _want_no_games(sheet, games)
        return _read_rows(reading, *uncertain)
    raise _no_header(sheet, itertools.chain(*glances.values()))


def _reader_for(
    titles: Sequence[str], reading: ReadOutcome, line: int, separator: str = ""
) -> RowReader:
    header = Header(titles)
    try:
        return (LongReader if header.is_long else WideReader)(header, reading, separator == ";")
    except CellError as error:
        raise reading.sheet.refuse(line, error) from None


def _read_rows(
    reading: ReadOutcome, separator: str, header: Row, above: Sequence[Row]
) -> list[str]:
    sheet, titles = reading.sheet, [folded(cell) for cell in header[1]]
    reader = _reader_for(header[1], reading, header[0], separator)
    for line, cells in above:
        try:
            reader.add([(line, cells + [""] * len(titles))])
        except CellError:
            sheet.skip(line)
        else:
            raise sheet.refuse(line, f"this result stands above the header on line {header[0]}")

    def is_no_result(row: Row) -> bool:
        line, cells = row
        repeats = [folded(cell) for cell in cells[: len(titles)]] == titles[: len(cells)]
        nameless = is_empty(cells[column.at] for column in reader.header.players)
        units = line == header[0] + 1 and nameless and not re.search(r"\d", "".join(cells))
        return repeats or units or reader.is_total(cells)

    width = _width(header)
    for batch in sheet.rows(separator, header[0]):
        if not _are_plain([cells for _, cells in batch], width):
            body = _body(sheet, separator, header, batch)
            batch = [(line, cells[:width]) for line, cells in body]
        if batch:
            reader.read(batch, is_no_result)
    _finish(reading, [reader])
    return reader.unused


def _finish(reading: ReadOutcome, readers: Sequence[RowReader]) -> None:
    for reader in readers:
        reader.finish()
    ids = reading.ids
    if not any(reader.header.is_long for reader in readers) and (repeat := ids.first_repeat()):
        row, earlier = repeat
        raise reading.sheet.refuse(
            ids.lines[row],
            f"{ids.describe(row)} is on line {ids.lines[earlier]} already; keep one row for each"
            " game, or rename the column if it is not a game's id",
        )
    reading.agreement.finish()


def _width(header: Row) -> int:
    return max(at for at, cell in enumerate(header[1], 1) if cell.strip())


def _are_plain(rows: list[list[str]], width: int) -> bool:
    """Return whether rows are all as wide and hold something, with nothing beyond the header."""
    size = len(rows[0])
    if size < width or set(map(len, rows)) != {size}:
        return False
    # A row that is empty, a comment or a rule has a second cell that is empty or a dash.
    if any(not cell.strip("-: \t") for cell in {cells[1] for cells in rows}):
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


def _read_json(reading: ReadOutcome, games: int | None) -> list[str]:
    sheet = reading.sheet
    batches = sheet.objects()
    head = next(batches, [])
    if head and not Header(list(_spread(head[0][1]))).is_certain():
        while len(head) <= MOST_BOTS and (more := next(batches, None)):
            head += more
        titles = list(dict.fromkeys(key for _, found in head for key in found))[: 2 * MOST_BOTS]
        rows = [(line, [found.get(key) for key in titles]) for line, found in head]
        if (names := name_column(titles, rows)) is not None:
            header, count = (head[0][0], titles), _want_games(sheet, games)
            return read_square(sheet, header, rows, names, count, reading.counts)
    _want_no_games(sheet, games)
    readers: dict[tuple[str, ...], RowReader] = {}
    unused: dict[str, None] = {}
    for batch in itertools.chain([head] if head else [], batches):
        for keys, rows in _by_keys(batch).items():
            if keys not in readers:
                if len(readers) == _MOST_SHAPES:
                    readers = dict(itertools.islice(readers.items(), 1))
                readers[keys] = _reader_for(keys, reading, rows[0][0])
            reader, first = readers[keys], next(iter(readers.values()))
            if reader is not first and (reader.header.is_long or first.header.is_long):
                first.read(_as_first(reading, first, reader, rows))
            else:
                reader.read(rows)
            unused |= dict.fromkeys(reader.unused)
    found = list(readers.values())
    _finish(reading, found[:1] if found and found[0].header.is_long else found)
    return list(unused)


def _by_keys(batch: Sequence[tuple[int, dict[str, Any]]]) -> dict[tuple[str, ...], list[Row]]:
    shapes = {tuple(found) for _, found in batch}
    if any(not _LISTS.keys().isdisjoint(keys) for keys in shapes):
        batch = [(line, _spread(found)) for line, found in batch]
    elif len(shapes) == 1:
        views: list[Any] = [(line, found.values()) for line, found in batch]  # quicker than lists
        return {shapes.pop(): views}
    rows: dict[tuple[str, ...], list[Row]] = {}
    for line, found in batch:
        rows.setdefault(tuple(found), []).append((line, list(found.values())))
    return rows


def _spread(found: dict[str, Any]) -> dict[str, Any]:
    """Return an object with a key for each item of its lists of players, places and scores."""
    spread: dict[str, Any] = {}
    for key, value in found.items():
        if key in _LISTS and isinstance(value, list):
            # The spaces keep an item from taking the place of a key that the object has already.
            title = _LISTS[key] + " " * (1 + list(_LISTS).index(key))
            spread |= {title.format(at): item for at, item in enumerate(value, 1)}
        else:
            spread[key] = value
    return spread


def _as_first(
    reading: ReadOutcome, first: RowReader, other: RowReader, rows: list[Row]
) -> list[Row]:
    """Return rows with the keys of the first object, as one reader must see a whole game."""
    wanted, given = (
        {title for title in reader.header.titles if title not in reader.unused}
        for reader in (first, other)
    )
    if wanted != given:
        key = quote(min(wanted ^ given))
        raise reading.sheet.refuse(rows[0][0], f"{key} must be on every line, or on none")
    places = {title: at for at, title in enumerate(other.header.titles)}
    picks = [places.get(title) for title in first.header.titles]
    lists = ((line, list(cells)) for line, cells in rows)
    return [(line, [None if at is None else cells[at] for at in picks]) for line, cells in lists]


def _want_games(sheet: Sheet, games: int | None) -> int:
    if games is None:
        raise UserError(f"{sheet.path} is a square table; add --games N, the games of each pair")
    return games


def _want_no_games(sheet: Sheet, games: int | None) -> None:
    if games is not None:
        raise UserError(f"--games is for a table of percentages, and {sheet.path} counts its games")


def _no_header(sheet: Sheet, rows: Iterable[Row]) -> UserError:
    if any("\0" in line for line in sheet.head):
        return not_text(sheet.path)
    for line, text in enumerate(sheet.head, 1):
        if max(map(text.count, SEPARATORS)) >= MOST_COLUMNS:
            return sheet.refuse(line, f"a row may have at most {MOST_COLUMNS:,} cells")
    headers = ((line, Header(cells)) for line, cells in rows)
    line, header = max(headers, key=lambda found: found[1].known, default=(1, Header([])))
    if header.known > 1:
        return sheet.refuse(line, f"the header has {header.lack}")
    return sheet.refuse(
        line, f"{quote(sheet.head[line - 1].strip())} is no header; one would be {_FORMS}"
    )
