"""Results with a row for each game, or for each pair of bots."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from cardlab.core.errors import quote
from cardlab.result_files.agreement import FinishOrder
from cardlab.result_files.cells import CellError, figure_of, flag_of, folded, shown, word_of
from cardlab.result_files.columns import NAMED_SEATS, Column, Header
from cardlab.result_files.names import NOBODY
from cardlab.result_files.rows import SEAT_WORDS, Columns, ReadOutcome, RowReader
from cardlab.result_files.verdicts import DRAW, UNKNOWN, Verdicts
from cardlab.stats.comparisons import Array, Flags, Integers

# In order of trust. The last two often hold something else, such as "resigned" or "57".
_VERDICT_ROLES = ("winner", "result", "loser", "second's result", "outcome", "lone score")
_OUTCOMES = ("wins", "losses", "draws")
_LOOKS_LIKE_AN_ID = re.compile(r"(g|game|m|match)?[\W_]*\d.*|.*\d.*\d.*|[0-9a-f]{8,}")
_RATE_ROUNDING = 0.0051


class WideReader(RowReader):
    def __init__(self, header: Header, reading: ReadOutcome, decimal_comma: bool) -> None:
        super().__init__(header, reading, decimal_comma)
        players, first = header.players, header.players[0]
        has_winner = "winner" in header.roles or header.in_order or header.by_pair
        self._verdicts = [
            Verdicts(column, role, players, self._names, has_winner)
            for role in _VERDICT_ROLES
            if (column := header.one(role))
        ]
        starter = header.one("starter")
        self._starter = starter and Verdicts(starter, "starter", players, self._names)
        self._has_ids: bool | None = None
        self._rows_numbered = 0  # how many counts have run 1, 2, 3, or -1 once they have not
        self._first_line = 0
        self._balance: int | None = None
        unfit = ["own place"]
        unfit += ["loser", "wins", "losses"] if len(players) > 2 else []
        unfit += ["rate"] if self._totals() and not header.by_pair else []
        for column in filter(None, map(header.one, unfit)):
            raise CellError(
                f"cannot tell what {quote(column.title)} means beside the other columns; give each"
                " game a winner, places or scores, or each pair its wins and losses"
            )
        told = starter or header.one("seat")
        self._seated = not header.in_order and players[1].word != "opponent"
        seats = reading.counts.seats
        seats.summary |= players[1].word == "opponent"
        if told or self._seated:
            seats.title = seats.title or ("first" if told else first.title)
            seats.certain |= bool(told) or first.word in NAMED_SEATS

    def _add(self, columns: Columns, lines: Integers) -> None:
        header, counts = self.header, self._reading.counts
        self._first_line = self._first_line or int(lines[0])
        bots = self._bots(columns)
        starters = self._starters(columns, bots)
        if header.by_pair:
            outcomes = self._outcomes(columns)
            self._check_pairs(columns, bots, outcomes)
            self._add_ids(columns, lines)
            counts.seats.summary |= bool((outcomes.sum(axis=0) > 1).any())
            self._follow_sides(bots, starters)
            swapped = starters == 1
            bots[swapped], outcomes[:2, swapped] = bots[swapped, ::-1], outcomes[1::-1, swapped]
            counts.add_pairs(bots[:, 0], bots[:, 1], outcomes, starters >= 0)
        else:
            games, rankings = self._games(columns), self._rankings(columns, bots)
            self._add_ids(columns, lines)
            self._follow_numbering(games)
            self._follow_sides(bots, starters)
            counts.add_games(bots, self._reading.agreement.places(rankings, lines), games, starters)

    def _bots(self, columns: Columns) -> Integers:
        players = self.header.players
        bots = np.column_stack(
            [self._names.numbers(columns[c.at], c.title, at > 1) for at, c in enumerate(players)]
        )
        ordered = np.sort(bots, axis=1)
        twice = (ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != NOBODY)
        if twice.any():
            name = quote(self._names.name_of(ordered[:, 1:][twice][0]))
            raise CellError(f"{name} plays itself, which cannot be rated")
        if size := self.header.one("size"):
            given, found = self._counts(columns, size, 0), (bots != NOBODY).sum(axis=1)
            if ((given != found) & (given > 0)).any():
                raise CellError(f"{size.title} is {given[0]:.0f}, but the row names {found[0]}")
        return bots

    def _starters(self, columns: Columns, bots: Integers) -> Integers:
        starters: Integers = np.full(len(bots), 0 if self._seated else -1)
        if self._starter:
            cells = columns[self._starter.column.at]
            starters = self._starter.read(cells, bots)
            if (starters < 0).any():
                raise self._starter.refusal(cells[0], bots[0])
        elif seat := self.header.one("seat"):
            starters = self._parse(columns, seat, _starter_by_seat).astype(np.int64)
            if bots.shape[1] > 2 and (starters > 0).any():
                raise CellError(f"{seat.title} does not say who moved first; add a starter column")
            if (starters == UNKNOWN).any():  # a venue that is a place, and not home or away
                starters[starters == UNKNOWN] = 0 if self._seated else -1
        if neutral := self.header.one("neutral"):
            starters[self._parse(columns, neutral, flag_of) > 0] = -1
        return starters

    def _add_ids(self, columns: Columns, lines: Integers) -> None:
        key = self.header.key
        if key and self._has_ids is None:  # `game` may as well say which game was played
            cell = columns[key[0].at][0]
            named = folded(key[0].title) in ("game", "match") and isinstance(cell, str)
            self._has_ids = not named or bool(_LOOKS_LIKE_AN_ID.fullmatch(folded(cell) or "0"))
            self.unused += [] if self._has_ids else [column.title for column in key]
        if self._has_ids:
            self._reading.ids.add(key, columns, lines)

    def _totals(self) -> list[Column]:
        return self.header.roles.get("count", []) + self.header.roles.get("games", [])

    def _games(self, columns: Columns) -> Array:
        """Return how many games each row stands for."""
        given = [self._counts(columns, column) for column in self._totals()]
        if any((other != given[0]).any() for other in given):
            titles = " and ".join(quote(column.title) for column in self._totals())
            raise CellError(f"{titles} give different numbers of games")
        for column in self.header.roles.get("games", []):
            if "count" not in self.header.roles and (given[0] > 1).any():
                raise CellError(
                    f"{column.title} is {given[0][0]:,.0f}; if each of those games had this result,"
                    " call the column count, or else give the pair's wins and losses"
                )
        return given[0] if given else np.ones(len(columns[0]))

    def _follow_numbering(self, games: Array) -> None:
        if self._rows_numbered >= 0:
            running = np.array_equal(games, self._rows_numbered + 1 + np.arange(len(games)))
            self._rows_numbered = self._rows_numbered + len(games) if running else -1

    def _follow_sides(self, bots: Integers, starters: Integers) -> None:
        """Keep a sum that comes to 0 if each pairing is listed as often from either seat."""
        if (
            self.header.players[1].word == "opponent"
            and self.header.one("seat")
            and not self._has_ids
        ):
            signed = (
                hash((own, other)) if starter == 0 else -hash((other, own))
                for (own, other), starter in zip(
                    bots[:, :2].tolist(), starters.tolist(), strict=True
                )
                if starter >= 0
            )
            for term in signed:
                self._balance = (self._balance or 0) + term

    def finish(self) -> None:
        if self._balance == 0:
            reason = "every game seems to be listed from both sides; keep one, or add a game_id"
            raise self._reading.sheet.refuse(self._first_line, reason)
        if self._rows_numbered > 2 and folded(self._totals()[0].title) == "n":
            reason = (
                "n runs 1, 2, 3; call it id if it numbers the rows, or count if it counts games"
            )
            raise self._reading.sheet.refuse(self._first_line, reason)

    def _rankings(self, columns: Columns, bots: Integers) -> list[FinishOrder]:
        header, absent = self.header, bots == NOBODY
        flags = {
            role: self._counts(columns, column, 0)
            for role in _OUTCOMES
            if (column := header.one(role))
        }
        drawn = flags.get("draws", np.zeros(len(bots))) > 0
        rankings = []
        if header.in_order:
            places = np.where(drawn[:, np.newaxis], 0.0, np.arange(bots.shape[1]))
            rankings.append(FinishOrder(header.players[0].title, "place", places))
        has_verdict = any(reader.role not in _VERDICT_ROLES[-2:] for reader in self._verdicts)
        for kind, figures in header.figures.items():
            values = np.column_stack([self._figures(columns, column) for column in figures])
            rankings.append(FinishOrder.of_figures(figures[0].title, kind, values))
            self._check_figures(figures, values, absent, needed=kind == "place" or not has_verdict)
        for reader in self._verdicts:
            needed = reader.role not in _VERDICT_ROLES[-2:] or not rankings
            verdicts = self._read_verdicts(reader, columns, bots, drawn, needed, bool(rankings))
            rankings.append(_ranking(reader.column.title, verdicts, bots.shape[1]))
        if [reader.role for reader in self._verdicts] == ["lone score"] and len(rankings) == 1:
            self._reading.sheet.note("took each row as one game, won by the higher score")
        if not rankings:
            verdicts = np.where(drawn, DRAW, 1 - flags["wins"].clip(0, 1)).astype(np.int64)
            rankings.append(_ranking(header.roles["wins"][0].title, verdicts, 2))
        for ranking in rankings:
            ranking.places[absent] = np.nan
        self._check_flags(flags, rankings)
        return rankings

    def _check_figures(
        self, figures: list[Column], values: Array, absent: Flags, needed: bool
    ) -> None:
        for at, column in enumerate(figures):
            if needed and (np.isnan(values[:, at]) & ~absent[:, at]).any():
                raise CellError(f"{column.title} is empty, and should be a number")
            if (absent[:, at] & (np.nan_to_num(values[:, at]) != 0)).any():
                player = self.header.players[at].title
                raise CellError(f"{column.title} has a figure, but {player} names no bot")

    def _read_verdicts(
        self,
        reader: Verdicts,
        columns: Columns,
        bots: Integers,
        drawn: Flags,
        needed: bool,
        is_extra: bool,
    ) -> Integers:
        """An empty cell is allowed where another column gives the result."""
        cells = columns[reader.column.at]
        verdicts = reader.read(cells, bots)
        if reader.role in ("loser", "second's result"):
            verdicts = np.where(verdicts >= 0, 1 - verdicts, verdicts)
        if needed and len(unread := np.flatnonzero(verdicts == UNKNOWN)):
            blank = np.array(reader.is_blank([cells[at] for at in unread.tolist()]), np.bool_)
            if not (
                blank & (drawn[unread] | is_extra | self._is_drawn(columns, bots)[unread])
            ).all():
                raise reader.refusal(cells[0], bots[0])
            # With nobody named as the winner, the other columns must give a draw.
            verdicts[unread] = DRAW if reader.role == "winner" or not is_extra else UNKNOWN
        return verdicts

    def _is_drawn(self, columns: Columns, bots: Integers) -> Flags:
        drawn = np.zeros(len(bots), np.bool_)
        for reader in self._verdicts:
            drawn |= reader.read(columns[reader.column.at], bots) == DRAW
        return drawn

    def _check_flags(self, flags: dict[str, Array], rankings: list[FinishOrder]) -> None:
        """Check a lone column of wins, losses or draws against the result."""
        best = next((r for r in rankings if r.kind == "verdict"), rankings[0])
        for role, values in flags.items():
            places = (rankings[0] if self.header.in_order else best).places
            level = np.fmin.reduce(places, axis=1) == np.fmax.reduce(places, axis=1)
            found = {"wins": places[:, 0] < places[:, 1], "losses": places[:, 0] > places[:, 1]}
            if (values != found.get(role, level)).any():
                raise CellError(
                    f"{self.header.roles[role][0].title} is {values[0]:.0f}, which does not fit the"
                    " result of one game; a row of several games needs both wins and losses"
                )

    def _outcomes(self, columns: Columns) -> Array:
        outcomes = np.zeros((3, len(columns[0])))
        for at, role in enumerate(_OUTCOMES):
            if column := self.header.one(role):
                outcomes[at] = self._counts(columns, column, 0 if role == "draws" else None)
        return outcomes

    def _check_pairs(self, columns: Columns, bots: Integers, outcomes: Array) -> None:
        """Check the columns that repeat what a pair's wins, losses and draws say."""
        wins, losses, draws = outcomes
        games = outcomes.sum(axis=0)
        record = f"{wins[0]:,.0f} wins, {losses[0]:,.0f} losses and {draws[0]:,.0f} draws"
        for column in self._totals():
            if ((given := self._counts(columns, column)) != games).any():
                raise CellError(
                    f"{column.title} is {given[0]:,.0f}, but the row has {games[0]:,.0f} results:"
                    f" {record}; if the rest were drawn, count them in a draws column"
                )
        for column in self.header.roles.get("rate", []):
            given = self._parse(columns, column, _rate_of)
            played, decided = np.maximum(games, 1), np.maximum(wins + losses, 1)
            rates = np.array([wins / played, (wins + draws / 2) / played, wins / decided])
            error = np.minimum(abs(rates - given), abs(rates - given / 100)).min(axis=0)
            if ((error > _RATE_ROUNDING) & (games > 0)).any():
                cell = shown(columns[column.at][0])
                raise CellError(f"{column.title} is {cell}, which does not fit {record}")
        for reader in self._verdicts:
            verdicts = reader.read(columns[reader.column.at], bots)
            flipped = reader.role in ("loser", "second's result")
            leader = np.where(wins == losses, DRAW, (wins < losses) ^ flipped)
            # A level match may be decided by a tie-break, and a lone score may be of points.
            wrong = (verdicts != UNKNOWN) & (verdicts != leader) & ((leader != DRAW) | (games == 1))
            if reader.role != "lone score" and wrong.any():
                cell = shown(columns[reader.column.at][0])
                raise CellError(f"{reader.column.title} is {cell}, which does not fit {record}")

    def is_total(self, cells: Sequence[str]) -> bool:
        if all(cells[column.at].strip() for column in self.header.players[:2]):
            return False
        columns, totals = [[cell] for cell in cells], self._reading.counts.totals
        try:
            if self.header.by_pair:
                return np.array_equal(self._outcomes(columns)[:, 0], totals)
            return any(self._counts(columns, c)[0] == totals.sum() for c in self._totals())
        except CellError:
            return False


def _ranking(title: str, verdicts: Integers, players: int) -> FinishOrder:
    column = verdicts[:, np.newaxis]
    places = ((column != np.arange(players)) & (column != DRAW)).astype(np.float64)
    places[verdicts == UNKNOWN] = np.nan
    return FinishOrder(title, "verdict", places)


def _starter_by_seat(cell: Any, title: str) -> int:
    """Return the column of the player who moved first, given the seat of the first one listed."""
    word = word_of(cell, title)
    if word in SEAT_WORDS or word == "neutral":
        return SEAT_WORDS.get(word, -1)
    if folded(title) == "venue":
        return UNKNOWN
    raise CellError(f"{title} is {shown(cell)}; write first or second, for the player listed first")


def _rate_of(cell: Any, title: str) -> float:
    return figure_of(word_of(cell, title).removesuffix("%").replace(",", "."), title, False)
