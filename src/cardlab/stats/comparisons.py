"""Games of any number of players, as the comparisons of two bots that ratings are fitted to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

Array = NDArray[np.float64]
Integers = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

_PAIRS_AT_ONCE: Final = 100_000


@dataclass(frozen=True)
class PairCounts:
    """Games of two players: an entry for each pair of bots, and for each way that it was seated."""

    first: Integers
    second: Integers
    seated: Flags
    """Whether `first` is known to have had the first seat."""
    wins: Array
    losses: Array
    draws: Array

    def among(self, numbers: Integers) -> PairCounts:
        """Return the games of one group, whose bots have new `numbers`. The other bots have -1."""
        if (numbers >= 0).all():
            return self
        at = np.flatnonzero(numbers[self.first] >= 0)
        counts = self.seated[at], self.wins[at], self.losses[at], self.draws[at]
        return PairCounts(numbers[self.first[at]], numbers[self.second[at]], *counts)


@dataclass(frozen=True)
class Finishes:
    """Games of one size, three players or more: a row for each, with a column for each player."""

    bots: Integers
    places: Integers
    """From 0 for the winners. Players who tie have the same."""
    seated: Flags
    """Whether the first column is known to have had the first seat."""
    counts: Array
    """How many games each row stands for."""

    def among(self, numbers: Integers) -> Finishes:
        """Return the games of one group, whose bots have new `numbers`. The other bots have -1."""
        at = numbers[self.bots[:, 0]] >= 0
        return Finishes(numbers[self.bots[at]], self.places[at], self.seated[at], self.counts[at])

    def parts(self) -> Iterator[Finishes]:
        """Yield the rows in parts that are small enough to split into pairs."""
        size = self.bots.shape[1]
        step = max(2 * _PAIRS_AT_ONCE // (size * (size - 1)), 1)
        for start in range(0, len(self.bots), step):
            at = slice(start, start + step)
            yield Finishes(self.bots[at], self.places[at], self.seated[at], self.counts[at])

    def pairs(self) -> tuple[Integers, Integers, Flags, Array, Flags]:
        """Return for each row and each two columns: both bots, whether the former had the first
        seat, its score against the latter, and whether the game tells that score.

        Where all but the winners share one place, nothing is known of the order among them.
        Counting those as draws would pull every rating towards the mean.
        """
        left, right = np.triu_indices(self.bots.shape[1], 1)
        ahead, behind = self.places[:, left], self.places[:, right]
        last = self.places.max(axis=1, keepdims=True)
        ranked = ((self.places > 0) & (self.places < last)).any(axis=1, keepdims=True)
        told = ranked | (ahead == 0) | (behind == 0)
        seated = self.seated[:, np.newaxis] & (left == 0)
        scores = (np.sign(behind - ahead) + 1) / 2
        return self.bots[:, left], self.bots[:, right], seated, scores, told

    @property
    def weight(self) -> float:
        """What one comparison counts for, so that a game tells about as much as it should."""
        return 2 / int(self.bots.shape[1])

    def squared_residuals(self, strengths: Array, with_edge: bool) -> Array:
        """Return the covariance of the bots' total scores, with each game as one observation."""
        squares = np.zeros((len(strengths), len(strengths)))
        edge = strengths[-1] if with_edge else 0.0
        for part in self.parts():
            first, second, seated, scores, told = part.pairs()
            errors = scores - expit(strengths[first] - strengths[second] + edge * seated)
            errors *= told * self.weight * np.sqrt(part.counts)[:, np.newaxis]
            values, columns = [errors, -errors], [first, second]
            if with_edge:
                values.append((errors * seated).sum(axis=1, keepdims=True))
                columns.append(np.full((len(errors), 1), len(strengths) - 1))
            cells = np.hstack(values)
            rows = np.repeat(np.arange(len(cells)), cells.shape[1])
            by_game = coo_array(
                (cells.ravel(), (rows, np.hstack(columns).ravel())), (len(cells), len(strengths))
            ).tocsr()
            product = (by_game.T @ by_game).tocoo()
            squares[product.row, product.col] += product.data
        return squares


@dataclass(frozen=True)
class Comparisons:
    """How often each `first` beat each `second`, with draws as halves.

    The parameters are the bots' strengths and then, if there is `seated`, the first seat's edge.
    A comparison's gap is the first's strength less the second's, plus the edge if it is seated.
    """

    bots: int
    first: Integers
    second: Integers
    won: Array
    lost: Array
    seated: Flags | None = None

    @classmethod
    def of_table(cls, wins: Array) -> Comparisons:
        first, second = np.triu(wins + wins.T).nonzero()
        return cls(len(wins), first, second, wins[first, second], wins[second, first])

    @property
    def parameters(self) -> int:
        return self.bots + (self.seated is not None)

    @property
    def games(self) -> Array:
        return self.won + self.lost

    def gaps(self, strengths: Array) -> Array:
        gaps: Array = strengths[self.first] - strengths[self.second]
        return gaps if self.seated is None else gaps + strengths[-1] * self.seated

    def gap_variances(self, covariance: Array) -> Array:
        own, first, second = covariance.diagonal(), self.first, self.second
        variances: Array = own[first] + own[second] - 2 * covariance[first, second]
        if self.seated is not None:
            variances += self.seated * (
                own[-1] + 2 * (covariance[-1, first] - covariance[-1, second])
            )
        return variances

    def totals(self, values: Array) -> Array:
        """Return for each parameter the sum of its comparisons' values, with their signs."""
        totals = np.zeros(self.parameters)
        totals += np.bincount(self.first, values, self.parameters)
        totals -= np.bincount(self.second, values, self.parameters)
        if self.seated is not None:
            totals[-1] = values[self.seated].sum()
        return totals

    def outer(self, variances: Array) -> Array:
        """Return the covariance of `totals`, for independent values with these variances."""
        matrix = np.zeros((self.parameters, self.parameters))
        for row, column in ((self.first, self.second), (self.second, self.first)):
            np.subtract.at(matrix.ravel(), row.astype(np.intp) * len(matrix) + column, variances)
        np.fill_diagonal(matrix, -matrix.sum(axis=1))
        if self.seated is not None:
            matrix[-1] = matrix[:, -1] = self.totals(variances * self.seated)
        return matrix


def compare(bots: int, pairs: PairCounts, finishes: Sequence[Finishes]) -> Comparisons:
    """Return the comparisons that games hold. Those of `pairs` come first, in the same order."""
    half = pairs.draws / 2
    columns = [(pairs.first, pairs.second, pairs.wins + half, pairs.losses + half, pairs.seated)]
    if finishes:
        won, lost = np.zeros((2, 2 * bots * bots))
        for part in (part for games in finishes for part in games.parts()):
            first, second, seated, scores, told = part.pairs()
            at = ((seated * bots + first) * bots + second).ravel()
            weights = told * part.weight * part.counts[:, np.newaxis]
            np.add.at(won, at, (weights * scores).ravel())
            np.add.at(lost, at, (weights * (1 - scores)).ravel())
        met = np.flatnonzero((won > 0) | (lost > 0))
        rest, second = np.divmod(met, bots)
        columns.append((rest % bots, second, won[met], lost[met], rest >= bots))
    joined = map(np.concatenate, zip(*columns, strict=True)) if finishes else columns[0]
    compared = Comparisons(bots, *joined)
    return compared if _seats_rotate(compared) else replace(compared, seated=None)


def _seats_rotate(pairs: Comparisons) -> bool:
    """Return whether a chain of games leads from a bot in the first seat back to that bot.

    If none does, the columns may only be sorted, as by name or by strength. An edge fitted to
    them would measure nothing but how badly the ratings fit.
    """
    if pairs.seated is None or not pairs.seated.any():
        return False
    level = ~pairs.seated
    ends = np.append(pairs.first, pairs.second[level]), np.append(pairs.second, pairs.first[level])
    links = coo_array((np.ones(len(ends[0]), np.bool_), ends), (pairs.bots, pairs.bots))
    _, labels = connected_components(links, connection="strong")
    return bool((labels[pairs.first] == labels[pairs.second])[pairs.seated].any())
