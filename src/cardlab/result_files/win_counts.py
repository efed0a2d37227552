"""Who beat whom how often, as a file of results is read."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.sparse import coo_array, triu

from cardlab.formats.tabular import Sheet
from cardlab.result_files.names import MOST_BOTS, NOBODY, Names
from cardlab.stats.comparisons import Array, Finishes, Flags, Integers, PairCounts

_ROWS_BETWEEN_SUMS = 30_000
_PAIRS_BEYOND_CHANCE = 3  # so many pairs do not all repeat their results by accident


@dataclass(frozen=True)
class Results:
    """Bots are in alphabetical order, so the order of a file's rows changes no digit."""

    names: list[str]
    pairs: PairCounts
    """The games of two players."""
    finishes: list[Finishes]
    """The games of more."""
    won: Integers
    """`won[i, j]` is the games in which i finished ahead of j."""
    drawn: Integers
    seat: str
    """What the file calls the first seat, if it has seats."""
    seat_is_certain: bool
    notes: list[str]


@dataclass
class Seats:
    """What a file has shown of its seats."""

    title: str = ""
    certain: bool = False
    """Whether the columns can only be seats, as `white` and `black` can."""
    summary: bool = False
    """Whether rows add up several games, or speak from one player's side."""
    outcomes: set[str] = field(default_factory=set)
    """Which of "won" and "lost" the first player has been seen to do."""


class WinCounts:
    """For games of two, its memory depends on the number of bots, and not on the number of rows."""

    def __init__(self) -> None:
        self.names = Names()
        self.seats = Seats()
        self.totals = np.zeros(3)
        """The first players' wins, losses and draws in all the games of two so far."""
        # By outcome; then by whether the first is seated, the first and the second.
        self._sums: list[Any] = [coo_array((2 * MOST_BOTS, MOST_BOTS)).tocsr() for _ in range(3)]
        self._waiting: list[tuple[Integers, Integers, Array]] = []
        self._rows_waiting = 0
        self._finishes: dict[int, list[Finishes]] = {}

    def add_pairs(self, first: Integers, second: Integers, outcomes: Array, seated: Flags) -> None:
        """`outcomes` has a row each of the first players' wins, losses and draws."""
        totals = outcomes.sum(axis=1)
        self.totals += totals
        self.seats.outcomes |= {w for w, n in zip(("won", "lost"), totals, strict=False) if n}
        self._waiting.append((first + MOST_BOTS * seated, second, outcomes))
        self._rows_waiting += len(first)
        if self._rows_waiting > _ROWS_BETWEEN_SUMS or len(self._waiting) > MOST_BOTS:
            self._sum_up()

    def _sum_up(self) -> None:
        if self._waiting:
            first, second, outcomes = map(np.hstack, zip(*self._waiting, strict=True))
            at = first.astype(np.int32), second.astype(np.int32)
            for kind, added in enumerate(outcomes):
                self._sums[kind] += coo_array((added, at), self._sums[kind].shape).tocsr()
        self._waiting, self._rows_waiting = [], 0

    def add_games(self, bots: Integers, places: Array, counts: Array, starters: Integers) -> None:
        """Add a row for each game. A lower place is better, and `NOBODY` fills an empty seat.

        `starters` are the columns of those who had the first seat, or -1 where nobody is known to.
        """
        absent, columns = bots == NOBODY, np.arange(bots.shape[1])
        if absent.any() or (starters > 0).any():
            order = np.argsort(2 * absent + (columns != starters[:, np.newaxis]), 1, kind="stable")
            bots, places = np.take_along_axis(bots, order, 1), np.take_along_axis(places, order, 1)
        sizes = bots.shape[1] - absent.sum(axis=1)
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            at = (sizes == size) & (counts > 0)
            players, ranks, seated = bots[at, :size], places[at, :size], starters[at] >= 0
            if size == 2:
                own, other = ranks.T
                outcomes = counts[at] * [own < other, own > other, own == other]
                self.add_pairs(players[:, 0], players[:, 1], outcomes, seated)
                continue
            ahead = np.zeros(ranks.shape, np.int8)
            for column in ranks.T:
                ahead += column[:, np.newaxis] < ranks
            first, best = ahead[:, 0], ahead[:, 1:].min(axis=1)
            self.seats.outcomes |= {"won"} if (first < ahead.max(axis=1)).any() else set()
            self.seats.outcomes |= {"lost"} if (first > best).any() else set()
            games = Finishes(players.astype(np.int16), ahead, seated, counts[at])
            self._finishes.setdefault(size, []).append(games)

    def is_empty(self) -> bool:
        parts = (part for parts in self._finishes.values() for part in parts)
        return not self.totals.any() and not any(len(part.counts) for part in parts)

    def results(self, sheet: Sheet) -> Results:
        order, names, merged = self.names.in_order()
        if merged:
            sheet.note(merged)
        numbers = np.argsort(order).astype(np.int16)
        seated = self._has_seats()
        pairs = self._pairs(sheet, np.array(order), seated)
        finishes = [self._joined(size, numbers, seated) for size in sorted(self._finishes)]
        won, drawn = _head_to_head(len(names), pairs, finishes)
        seat = self.seats.title if seated else ""
        certain = seated and self.seats.certain
        return Results(names, pairs, finishes, won, drawn, seat, certain, sheet.notes())

    def _has_seats(self) -> bool:
        """`first` and `second` are no seats in a summary, or where one of them is the winner."""
        seats = self.seats
        return bool(seats.title) and (
            seats.certain or (not seats.summary and len(seats.outcomes) == 2)
        )

    def _pairs(self, sheet: Sheet, order: Integers, seated: bool) -> PairCounts:
        self._sum_up()
        sums, self._sums = self._sums, []
        level = [table[order][:, order] for table in sums]
        sitting = [table[order + MOST_BOTS][:, order] for table in sums]
        if not seated:
            level = [a + b for a, b in zip(level, sitting, strict=True)]
        wins, losses, draws = level
        if not self._is_listed_twice(sheet, wins, losses, draws):
            wins, losses, draws = wins + losses.T, losses + wins.T, draws + draws.T
        level = [triu(table, format="csr") for table in (wins, losses, draws)]
        parts = [_entries(level, False), *([_entries(sitting, True)] if seated else [])]
        return PairCounts(*map(np.concatenate, zip(*parts, strict=True)))

    def _is_listed_twice(self, sheet: Sheet, wins: Any, losses: Any, draws: Any) -> bool:
        """Return whether a summary gives every pair's games once from each side."""
        listed = (wins + losses + draws).nnz
        if not self.seats.summary or not listed or (wins != losses.T).nnz or (draws != draws.T).nnz:
            return False
        start = "every pair is listed from both sides with the same result"
        if listed >= 2 * _PAIRS_BEYOND_CHANCE:
            sheet.note(f"{start}, so its games were counted once")
            return True
        sheet.note(
            f"{start}, and both were counted;"
            " if they are the same games, keep one, or the intervals are too narrow"
        )
        return False

    def _joined(self, size: int, numbers: Integers, seated: bool) -> Finishes:
        parts = self._finishes.pop(size)
        bots = numbers[np.concatenate([part.bots for part in parts])]
        places = np.concatenate([part.places for part in parts])
        known = np.concatenate([part.seated for part in parts]) & seated
        counts = np.concatenate([part.counts for part in parts])
        at = np.lexsort((known, *places.T, *bots.T))
        return Finishes(bots[at], places[at], known[at], counts[at])


def _entries(tables: list[Any], seated: bool) -> tuple[Any, ...]:
    """Return the fields of `PairCounts`, from sparse tables of wins, losses and draws."""
    met = tables[0] + tables[1] + tables[2]
    met.sort_indices()
    first, second = met.nonzero()
    counts = [table.toarray()[first, second] for table in tables]
    return first, second, np.full(len(first), seated), *counts


def _head_to_head(
    bots: int, pairs: PairCounts, finishes: list[Finishes]
) -> tuple[Integers, Integers]:
    won, drawn = np.zeros((2, bots, bots), np.int64)

    def add(table: Integers, first: Integers, second: Integers, games: Array) -> None:
        at = first.astype(np.intp) * bots + second
        np.add.at(table.ravel(), at.ravel(), games.astype(np.int64).ravel())

    def add_outcomes(first: Integers, second: Integers, *outcomes: Array) -> None:
        add(won, first, second, outcomes[0])
        add(won, second, first, outcomes[1])
        add(drawn, first, second, outcomes[2])
        add(drawn, second, first, outcomes[2])

    add_outcomes(pairs.first, pairs.second, pairs.wins, pairs.losses, pairs.draws)
    for part in (part for games in finishes for part in games.parts()):
        first, second, _, scores, told = part.pairs()
        games = told * part.counts[:, np.newaxis]
        add_outcomes(first, second, *(games * (scores == score) for score in (1, 0, 0.5)))
    return won, drawn
