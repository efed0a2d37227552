"""Read a deck from a designer's spreadsheet, saved as CSV, and change one of its cells."""

from __future__ import annotations

import csv
import io
import itertools
import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from cardlab.cards.deck import Deck
from cardlab.core.cards import Card
from cardlab.core.errors import UserError, quote, unknown
from cardlab.core.layout import MOST_CARDS
from cardlab.formats.files import expanded
from cardlab.formats.tabular import SEPARATORS, Row, Sheet, is_empty, is_trimming, open_sheet

_NAMES = ("name", "card", "card_name", "title")
_COPIES = ("copies", "count", "quantity", "qty")
_BLANK = ("", "-", "\u2013", "\u2014", "n/a")
_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]\d\d?)?")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # a thousand and more, or a fraction

Cell = tuple[int, str]
"""Its line, and its text."""


def read_deck(path: str | os.PathLike[str], text: Iterable[str] = (), **properties: Any) -> Deck:
    """Return a deck with a card for each row, and a property for each column.

    A relative path starts from the folder of the file that calls this. The columns named in `text`
    are never read as numbers. Other keywords add properties, as they do for `Deck`.
    """
    caller = sys._getframe(1).f_globals.get("__file__")
    file = Path(caller).parent / expanded(path) if caller else expanded(path)
    with open_sheet(file) as sheet:
        sheet.path = Path(path)
        separator, line, titles = _header(sheet)
        rows = _rows(sheet, separator, line, titles)
        as_text = {*map(_title, [text] if isinstance(text, str) else text), "name"}
        columns = {
            title: _values(sheet, title, cells, title in as_text, separator)
            for at, title in enumerate(titles)
            if title and (cells := [(number, row[at]) for number, row in rows])
        }
        cards = _cards(sheet, [number for number, _ in rows], columns)
    if not cards:
        raise sheet.refuse(line, "there are no cards below this header")
    return Deck(cards, **properties)


class CardSheet:
    """A spreadsheet's cells, by card and column, however the game itself reads the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with open_sheet(path) as sheet:
            self._separator, header, self._titles = _header(sheet)
            rows = _rows(sheet, self._separator, header, self._titles)
        self._rows = {cells[self._titles.index("name")]: (line, cells) for line, cells in rows}
        self.cards = list(self._rows)
        self.columns = [title for title in self._titles if title not in ("", "name")]

    def card_called(self, name: str) -> str | None:
        wanted = _clean(name).casefold()
        return next((card for card in self.cards if card.casefold() == wanted), None)

    def column_called(self, name: str) -> str:
        title = "copies" if _title(name) in _COPIES else _title(name)
        if title not in self.columns:
            raise unknown(f"column of {self.path.name}", name, self.columns)
        return title

    def parse(self, column: str, given: object) -> float | str:
        """Return a new value for a cell. In a column of numbers, it must be one."""
        text, at = _clean(str(given)), self._titles.index(column)
        if _NUMBER.fullmatch(text) and "," not in text:
            return int(float(text)) if float(text).is_integer() else float(text)
        filled = [row[at] for _, row in self._rows.values() if row[at].casefold() not in _BLANK]
        if filled and all(_NUMBER.fullmatch(cell.replace("\u2212", "-")) for cell in filled):
            raise UserError(f"{column} must be a number, not {quote(given)}")
        return text

    def edited(self, changes: Mapping[tuple[str, str], str]) -> bytes:
        """Return the file with new text in some cells, which are given by card and column."""
        lines = io.StringIO(self.path.read_bytes().decode(), newline="").readlines()
        # From the bottom up, since a quoted cell may span lines.
        for card, column in sorted(changes, key=lambda cell: -self._rows[cell[0]][0]):
            start, at = self._rows[card][0] - 1, self._titles.index(column)
            reader = csv.reader(lines[start:], delimiter=self._separator, skipinitialspace=True)
            cells = next(reader)
            cells += [""] * (at + 1 - len(cells))
            cells[at], row = changes[card, column], io.StringIO()
            csv.writer(row, delimiter=self._separator).writerow(cells)
            lines[start : start + reader.line_num] = [row.getvalue()]
        return "".join(lines).encode()


def _clean(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", cell)).split())


def _title(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", _clean(cell).casefold()).strip("_")


def _header(sheet: Sheet) -> tuple[str, int, list[str]]:
    """The header is the widest row that has a column of names, and of those the first."""
    found = [
        (separator, line, titles)
        for separator in SEPARATORS
        for line, cells in sheet.glance(separator)
        if not set(titles := [*map(_title, cells)]).isdisjoint(_NAMES)
    ]
    if not found:
        raise UserError(f"{sheet.path} needs a header row with a column called name")
    separator, line, titles = max(found, key=lambda row: (sum(map(bool, row[2])), -row[1]))
    titles[titles.index(next(name for name in _NAMES if name in titles))] = "name"
    titles = ["copies" if title in _COPIES else title for title in titles]
    for title in filter(None, titles):
        if titles.count(title) > 1:
            raise sheet.refuse(line, f"two columns both give {title}; rename one")
    return separator, line, titles


def _rows(sheet: Sheet, separator: str, header: int, titles: list[str]) -> list[Row]:
    rows: list[Row] = []
    name, first = titles.index("name"), sheet.head[header - 1]
    for line, given in itertools.chain.from_iterable(sheet.rows(separator, header)):
        repeats_header = separator.join(given).strip() == first.strip()
        if is_empty(given) or is_trimming(given) or repeats_header:
            continue
        cells = [*map(_clean, given), *[""] * (len(titles) - len(given))]
        for title, cell in itertools.zip_longest(titles, cells):
            if cell and not title:
                raise sheet.refuse(line, f"{quote(cell)} is in a column that has no title")
            if any(unicodedata.category(letter) == "Cc" for letter in cell or ""):
                raise sheet.refuse(line, f"{quote(cell)} holds a control character; type it again")
        if not cells[name]:
            raise sheet.refuse(line, "this row has no name")
        if _title(cells[name]) in ("total", "totals", "sum"):
            raise sheet.refuse(
                line, "this looks like a row of totals; delete it, or rename the card"
            )
        if len(rows) == 4 * MOST_CARDS:
            raise sheet.refuse(line, f"a game has at most {MOST_CARDS} cards")
        rows.append((line, cells))
    return rows


def _values(
    sheet: Sheet, title: str, cells: list[Cell], as_text: bool, separator: str
) -> list[Any]:
    """A column holds numbers, or yes and no, or else text."""
    blank = ("",) if title == "copies" else _BLANK  # there, a dash might mean either 0 or 1
    filled = [(line, cell) for line, cell in cells if cell.casefold() not in blank]
    numbers = {line: _number(sheet, line, cell, separator) for line, cell in filled if not as_text}
    others = [(line, cell) for line, cell in filled if numbers.get(line) is None]
    counted = title in ("copies", "value")
    # Ranks may well be 9, 10, J and Q. Elsewhere, a word among numbers is a slip.
    if others and (counted or (len(others) < len(filled) / 2 and title not in ("rank", "face"))):
        line, cell = others[0]
        advice = "" if counted else f"; if the column is text, pass text={title!r} to read_deck"
        raise sheet.refuse(line, f"{title} must be a number, not {quote(cell)}{advice}")
    if not as_text and not others and (filled or counted):
        return [numbers.get(line, int(title == "copies")) for line, _ in cells]
    if filled and not as_text and all(cell.casefold() in _FLAGS for _, cell in filled):
        return [_FLAGS.get(cell.casefold(), False) for _, cell in cells]
    if title == "name":
        return [cell for _, cell in cells]
    # "Red", "red" and "red." are one value, in the spelling that is used most.
    usual = {_folded(cell): cell for cell, _ in Counter(c for _, c in filled).most_common()[::-1]}
    return ["" if cell.casefold() in blank else usual[_folded(cell)] for _, cell in cells]


def _folded(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).casefold().removesuffix(".")


def _number(sheet: Sheet, line: int, cell: str, separator: str) -> float | None:
    written = cell.replace("\u2212", "-")
    if not _NUMBER.fullmatch(written) or len(written) > 30:
        return None
    if _AMBIGUOUS.fullmatch(written) and ("," in written or separator == ";"):
        advice = "write it without a thousands separator, or with another number of decimals"
        raise sheet.refuse(line, f"{quote(cell)} could be read in two ways; {advice}")
    number = float(written.replace(",", "."))
    return int(number) if number.is_integer() else number


def _cards(sheet: Sheet, lines: list[int], columns: dict[str, list[Any]]) -> list[Card]:
    cards, named_on, total = [], dict[str, int](), 0
    for at, line in enumerate(lines):
        row = {title: values[at] for title, values in columns.items()}
        own = {
            key: row.pop(key) for key in ("name", "rank", "suit", "value", "copies") if key in row
        }
        card = Card(**own, properties=row)
        if (first := named_on.setdefault(card.name.casefold(), line)) != line:
            raise sheet.refuse(line, f"{card.name} is on line {first} too; use a column of copies")
        if not isinstance(card.copies, int) or card.copies < 0:
            raise sheet.refuse(line, f"copies must be a whole number, 0 or more, not {card.copies}")
        if not isinstance(card.value, int):
            raise sheet.refuse(line, f"value must be a whole number, not {card.value}")
        if (total := total + card.copies) > MOST_CARDS:
            raise sheet.refuse(line, f"this makes over {MOST_CARDS} cards, the most in a game")
        if card.copies:
            cards.append(card)
    return cards
