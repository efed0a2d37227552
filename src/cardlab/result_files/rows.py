"""Results with a row for each pair of bots, or for each game."""

from __future__ import annotations

import contextlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cardlab.core.errors import quote
from cardlab.result_files.tabular import CellError, text_of
from cardlab.result_files.win_counts import Counts, Scoreboard, Spelling, folded

Outcome = tuple[int, int, int]
"""The first bot's wins, losses and draws."""

MOST_IN_A_ROW = 10**9
_PLAIN_DIGITS = 9  # so many cannot be over that limit
_MOST_REMEMBERED = 100_000

_COLUMNS = {
    alias: column
    for column, aliases in {
        "first": "first white player1 playera bot1 bota",
        "second": "second black player2 playerb bot2 botb",
        "wins": "wins win won",
        "losses": "losses loss lost",
        "draws": "draws draw drawn ties",
        "winner": "winner",
        "result": "result",
    }.items()
    for alias in aliases.split()
}
_WIN, _LOSS, _DRAW = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_SIDES = {"first": _WIN, "white": _WIN, "second": _LOSS, "black": _LOSS}
_VERDICTS = _SIDES | {
    "1-0": _WIN,
    "0-1": _LOSS,
    **dict.fromkeys(("1/2-1/2", "0.5-0.5", "1/2", "draw", "drawn", "tie", "="), _DRAW),
}
# Under `winner`, 0 and 1 could as well be seats.
_SCORES = {
    **dict.fromkeys(("1", "1.0", "win", "w"), _WIN),
    **dict.fromkeys(("0", "0.0", "loss", "l"), _LOSS),
    **dict.fromkeys(("0.5", "d"), _DRAW),
}
_PUNCTUATION = str.maketrans("\u2013\u2014\u2212:\u2044,", "----/.", " ")


def columns_in(header: Sequence[str]) -> list[str | None]:
    return [_COLUMNS.get(re.sub(r"[ _-]", "", folded(cell))) for cell in header]


def wanted_in(header: Sequence[str]) -> list[str]:
    """Return the columns that a header calls for, whether it has them all or not."""
    found = columns_in(header)
    if not {"wins", "losses"} <= set(found):
        for column in ("winner", "result"):
            if column in found:
                return ["first", "second", column]
    return ["first", "second", "wins", "losses", *(["draws"] if "draws" in found else [])]


def lack_in(header: Sequence[str]) -> str:
    """Return the columns that a header lacks, in words, or nothing."""
    found = columns_in(header)
    lack = " and ".join(f"no {column}" for column in wanted_in(header) if column not in found)
    return lack.replace("no wins and no losses", "no winner, no result and no wins and losses")


class RowReader:
    """Reads the rows under one header. A cell that has been met before costs one look-up."""

    def __init__(self, header: Sequence[str], board: Scoreboard, separator: str = "") -> None:
        if lack := lack_in(header):
            raise CellError(f"there is {lack}")
        found, self._columns = columns_in(header), wanted_in(header)
        for column in self._columns:
            if found.count(column) > 1:
                raise CellError(f"two columns stand for {column}")
        self._places = [found.index(column) for column in self._columns]
        self.by_pair = "wins" in self._columns
        self.unused = [c for at, c in enumerate(header) if at not in self._places and c.strip()]
        self._board, self._decimal_comma = board, separator == ";"
        self._counts: dict[str, int] = {}
        self._verdicts: dict[str, tuple[str, Outcome | None]] = {}

    def read(self, cells: Sequence[Any]) -> None:
        """Add a row to the scoreboard, or raise `CellError`."""
        board, places = self._board, self._places
        try:
            first, second = board.spellings[cells[places[0]]], board.spellings[cells[places[1]]]
        except (KeyError, TypeError):
            first, second = self._new_bots(cells)
        if self.by_pair:
            board.add(first, second, *self._outcome(cells))
        else:
            board.add(first, second, *self._verdict(cells[places[2]], first, second))

    def read_all(self, rows: Sequence[Iterable[Any]]) -> bool:
        """Add rows of one width at once, if all are plain ones about known bots; or else none.

        `read` is slower, and is left to meet new bots and to explain faults.
        """
        columns = list(zip(*rows, strict=True))
        firsts, seconds, *rest = (columns[place] for place in self._places)
        outcomes = np.zeros((3, len(rows)), np.int64)
        try:
            if self.by_pair:
                for counts, cells in zip(outcomes, rest, strict=False):
                    if not "".join(cells).isdecimal() or max(map(len, cells)) > _PLAIN_DIGITS:
                        return False
                    counts[:] = list(map(int, cells))
            elif not self._fill_verdicts(firsts, seconds, rest[0], outcomes):
                return False
            self._board.add_all(firsts, seconds, outcomes)
        except (CellError, KeyError, TypeError, ValueError):
            return False
        return True

    def _fill_verdicts(
        self, firsts: Sequence[Any], seconds: Sequence[Any], cells: Sequence[Any], outcomes: Counts
    ) -> bool:
        """Fill in the outcomes of games, unless a verdict could be read in two ways or in none."""
        board, codes = self._board, {}
        for cell in set(cells):
            key, said = self._meaning(cell)
            if said and key in board.bots:
                return False
            codes[cell] = -1 - said.index(1) if said else board.bots[key]
        verdicts = np.fromiter(map(codes.__getitem__, cells), np.int64, len(cells))
        outcomes[0] = (verdicts == -1) | (verdicts == board.numbers(firsts))
        outcomes[1] = (verdicts == -2) | (verdicts == board.numbers(seconds))
        outcomes[2] = verdicts == -3
        return bool(outcomes.any(axis=0).all())

    def is_wording(self, cells: Sequence[str]) -> bool:
        """Return whether a row has no name and no figure, as a row of units has not."""
        names = "".join(cells[place] for place in self._places[:2])
        return self.by_pair and not names.strip() and not re.search(r"\d", "".join(cells))

    def is_total(self, cells: Sequence[str]) -> bool:
        """Return whether a row names no pair, and only adds up those above it."""
        if not self.by_pair or all(cells[place].strip() for place in self._places[:2]):
            return False
        try:
            return list(self._outcome(cells)) == self._board.totals()
        except CellError:
            return False

    def _new_bots(self, cells: Sequence[Any]) -> tuple[Spelling, Spelling]:
        """A row that turns out to be no result, such as a total, must leave no bot behind."""
        first, second, third = (cells[place] for place in self._places[:3])
        for cell, column in ((first, "first"), (second, "second")):
            if not text_of(cell, column):
                raise CellError(f"{column} is empty, and should name a bot")
        if self.by_pair:
            self._outcome(cells)
        else:
            key, said = self._meaning(third)
            if not said and key not in (folded(first), folded(second)):
                raise self._no_verdict(third, first, second)
        return self._board.spelling(first, "first"), self._board.spelling(second, "second")

    def _outcome(self, cells: Sequence[Any]) -> Outcome:
        places, known = self._places, self._counts
        wins, losses = cells[places[2]], cells[places[3]]
        draws = cells[places[4]] or "0" if len(places) > 4 else "0"
        try:
            return known[wins], known[losses], known[draws]
        except (KeyError, TypeError):
            return (
                self._count(wins, "wins"),
                self._count(losses, "losses"),
                self._count(draws, "draws"),
            )

    def _count(self, cell: Any, column: str) -> int:
        if type(cell) is str and cell.isdecimal() and len(cell) <= _PLAIN_DIGITS:
            count = int(cell)
        else:
            count = _whole(text_of(cell, column), column, self._decimal_comma)
        if len(self._counts) < _MOST_REMEMBERED and cell.strip():  # a blank is 0 for draws alone
            self._counts[cell] = count
        return count

    def _verdict(self, cell: Any, first: Spelling, second: Spelling) -> Outcome:
        key, said = self._meaning(cell)
        bot = self._board.bots.get(key)
        named = _WIN if bot == first.bot else _LOSS if bot == second.bot else None
        if named and said and named != said and key not in _SIDES:
            given = f"{self._columns[2]} is {quote(cell.strip())}"
            raise CellError(f"{given}, which is also a bot's name; write 1-0, 0-1 or 1/2-1/2")
        if outcome := named or said:
            return outcome
        raise self._no_verdict(cell, first.name, second.name)

    def _no_verdict(self, cell: Any, first: str, second: str) -> CellError:
        column = self._columns[2]
        given = quote(text) if (text := text_of(cell, column)) else "empty"
        names = f"{quote(first.strip())}, {quote(second.strip())}"
        return CellError(f"{column} is {given}; write {names}, draw, 1-0, 0-1 or 1/2-1/2")

    def _meaning(self, cell: Any) -> tuple[str, Outcome | None]:
        """Return a cell as a folded name, and what it says if it is not a name."""
        try:
            return self._verdicts[cell]
        except (KeyError, TypeError):
            key = folded(text_of(cell, self._columns[2]))
        word = key.translate(_PUNCTUATION)
        said = _VERDICTS.get(word) or (_SCORES.get(word) if self._columns[2] == "result" else None)
        if len(self._verdicts) < _MOST_REMEMBERED:
            self._verdicts[cell] = key, said
        return key, said


def _whole(text: str, column: str, decimal_comma: bool) -> int:
    if not text and column == "draws":
        return 0
    digits = unicodedata.normalize("NFKC", text)
    if grouped := re.fullmatch(r"[1-9]\d{0,2}([,. '])\d{3}(\1\d{3})*", digits):
        digits = digits.replace(grouped[1], "")
        if not grouped[2] and grouped[1] in (".," if decimal_comma else "."):
            raise CellError(
                f"{column} is {text}, which reads two ways; if it is {digits}, write that"
            )
    elif re.fullmatch(r"\d+,0{1,2}", digits):
        digits = digits.replace(",", ".")
    with contextlib.suppress(ValueError):
        number = float(digits)
        if number.is_integer() and 0 <= number <= MOST_IN_A_ROW:
            return int(number)
    given = quote(text) if text else "empty"
    raise CellError(f"{column} must be a whole number from 0 to {MOST_IN_A_ROW:,}, not {given}")
