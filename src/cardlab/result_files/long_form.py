"""Results with a row for each player of each game. A game's rows need not stand together."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.core.errors import UserError, quote
from cardlab.result_files.agreement import FinishOrder
from cardlab.result_files.cells import FLAGS, NOTHING, CellError, folded, shown, word_of
from cardlab.result_files.columns import MOST_PLAYERS, Column, Header
from cardlab.result_files.names import MOST_BOTS
from cardlab.result_files.rows import SEAT_WORDS, Columns, ReadOutcome, RowReader
from cardlab.result_files.verdicts import DRAW, UNKNOWN, is_draw, own_result
from cardlab.stats.comparisons import Array, Flags, Integers

_OWN_RESULTS = ("result", "outcome", "wins")
_WON, _DREW, _LOST = 0.0, 0.5, 1.0
_ROWS_AT_ONCE = 50_000
_UNFIT = ("loser", "losses", "draws", "rate", "starter", "neutral")
_SEAT_ORDER = SEAT_WORDS | {"third": 2, "fourth": 3}


class LongReader(RowReader):
    def __init__(self, header: Header, reading: ReadOutcome, decimal_comma: bool) -> None:
        super().__init__(header, reading, decimal_comma)
        for column in filter(None, map(header.one, _UNFIT)):
            raise CellError(
                f"cannot use {quote(column.title)} in a file with a row for each player;"
                " give each player a place, a score or a result, and perhaps a seat"
            )
        self._columns = {kind: columns[0] for kind, columns in header.figures.items()}
        for role in (*_OWN_RESULTS, "winner", "seat", "size", "count", "games"):
            if found := header.one(role):
                self._columns[role] = found
        self._bots = array("h")
        self._values = {role: array("d") for role in self._columns}
        self._winners: dict[str, int] = {}
        if "seat" in self._columns:
            reading.counts.seats.title, reading.counts.seats.certain = "first", True

    def _add(self, columns: Columns, lines: Integers) -> None:
        player = self.header.players[0]
        bots = self._names.numbers(columns[player.at], player.title)
        values = {role: self._read(columns, role, c) for role, c in self._columns.items()}
        self._reading.ids.add(self.header.key, columns, lines)
        self._bots.frombytes(bots.astype(np.int16).tobytes())
        for role, found in values.items():
            self._values[role].frombytes(found.tobytes())

    def _read(self, columns: Columns, role: str, column: Column) -> Array:
        if role in self.header.figures:
            figures = self._figures(columns, column)
            if np.isnan(figures).any():
                raise CellError(f"{column.title} is empty, and should be a number")
            return figures
        if role in ("size", "count", "games"):
            return self._counts(columns, column)
        parse = {"winner": self._winner, "seat": _seat_of}.get(role, _own_place)
        return self._parse(columns, column, parse)

    def _winner(self, cell: Any, title: str) -> float:
        """Return a number for each different cell, as it may name a bot that is yet to be met."""
        if len(self._winners) > 2 * MOST_BOTS:
            raise CellError(f"{title} is {shown(cell)}, and should name a bot")
        return self._winners.setdefault(word_of(cell, title), len(self._winners))

    def finish(self) -> None:
        ids = self._reading.ids
        if (blank := ids.blank()).any():
            title = self.header.key[0].title
            reason = f"{title} is empty; every row needs the id of its game"
            raise self._reading.sheet.refuse(ids.lines[blank.argmax()], reason)
        bots = np.frombuffer(self._bots, np.int16)
        for rows in self._games():
            # By bot, so that the order of the rows changes nothing.
            rows = np.take_along_axis(rows, bots[rows].argsort(axis=1, kind="stable"), 1)
            self._add_games(rows, bots[rows].astype(np.int64))

    def _games(self) -> Iterator[Integers]:
        """Yield games of one size at a time, each as the numbers of its rows."""
        hashes = self._reading.ids.hashes
        order = hashes.argsort(kind="stable").astype(np.int32)
        ordered = hashes[order]
        starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1])[: len(order)])
        del ordered
        sizes = np.diff(starts, append=len(order))
        for size in np.unique(sizes).tolist():
            found = starts[sizes == size]
            found = found[order[found].argsort()]
            if not 1 < size <= MOST_PLAYERS:
                many = "only one player" if size == 1 else f"more than {MOST_PLAYERS} players"
                raise self._refusal(order[found[0]], f"has {many}")
            for part in np.array_split(found, 1 + len(found) * size // _ROWS_AT_ONCE):
                yield order[part[:, np.newaxis] + np.arange(size)]

    def _refusal(self, row: int, reason: str) -> UserError:
        ids = self._reading.ids
        return self._reading.sheet.refuse(ids.lines[row], f"{ids.describe(int(row))} {reason}")

    def _check(self, wrong: Flags, rows: Integers, reason: str) -> None:
        if wrong.any():
            raise self._refusal(rows[wrong].min(), reason)

    def _add_games(self, rows: Integers, bots: Integers) -> None:
        if (twice := bots[:, 1:] == bots[:, :-1]).any():
            at = rows[:, 1:][twice].argmin()
            name = quote(self._names.name_of(bots[:, 1:][twice][at]))
            raise self._refusal(rows[:, 1:][twice][at], f"has a second row for {name}")
        values = {role: np.frombuffer(found)[rows] for role, found in self._values.items()}
        games, rankings = np.ones(len(rows)), []
        for role, found in values.items():
            title = self._columns[role].title
            if role in self.header.figures:
                rankings.append(FinishOrder.of_figures(title, role, found))
            elif role == "size":
                self._check(found != rows.shape[1], rows, f"has not as many rows as {title} says")
            elif role in ("count", "games"):
                self._check(found != 1, rows, f"must be one game, but its {title} is not 1")
            elif role != "seat":
                places = self._by_winner(found, rows, bots) if role == "winner" else found
                won, drew = (places == _WON).sum(axis=1), (places == _DREW).sum(axis=1)
                decided = (won > 0) & (won < rows.shape[1]) & (drew == 0)
                level = (won == 0) & ((drew > 1) | (role == "wins"))
                reason = f"has no clear winner or draw under {quote(title)}"
                self._check(~(decided | level), rows, reason)
                rankings.append(FinishOrder(title, "verdict", places))
        starters = np.full(len(rows), -1)
        if "seat" in values:
            seats = values["seat"]
            earliest = seats == seats.min(axis=1, keepdims=True)
            self._check(earliest.sum(axis=1) > 1, rows, "has two players in the first seat")
            starters = np.where(earliest.any(axis=1), earliest.argmax(axis=1), -1)
        lines = self._reading.ids.lines[rows.min(axis=1)]
        places = self._reading.agreement.places(rankings, lines)
        self._reading.counts.add_games(bots, places, games, starters)

    def _by_winner(self, numbers: Array, rows: Integers, bots: Integers) -> NDArray[Any]:
        """`winner` either names the same bot on all of a game's rows, or is a yes or no on each."""
        words, at = list(self._winners), numbers.astype(np.int64)
        are_flags = all(FLAGS.get(word) is not None or word in NOTHING for word in words)
        if are_flags and not set(words) <= set(self._names.bots):
            return np.array([_WON if FLAGS.get(word) else _LOST for word in words])[at]
        self._check((at != at[:, :1]).any(axis=1), rows, "has rows that name different winners")
        named = np.array([self._names.bots.get(word, UNKNOWN) for word in words])[at]
        drawn = np.array([is_draw(word) for word in words])[at] & (named == UNKNOWN)
        return np.where(drawn, _DREW, np.where(named == bots, _WON, _LOST))


def _own_place(cell: Any, title: str) -> float:
    result = own_result(word_of(cell, title))
    if result == UNKNOWN:
        raise CellError(
            f"{title} is {shown(cell)}; write win, loss or draw, or call the column place"
        )
    return _DREW if result == DRAW else float(result)


def _seat_of(cell: Any, title: str) -> float:
    """Return a number that is lowest for the first seat, or NaN if there is none."""
    word = word_of(cell, title)
    if re.fullmatch(r"\d{1,8}(\.0+)?", word):
        return float(word)
    if word in _SEAT_ORDER or word == "neutral" or folded(title) == "venue":
        return _SEAT_ORDER.get(word, math.nan)
    raise CellError(f"{title} is {shown(cell)}; write the seat's number, or rename the column")
