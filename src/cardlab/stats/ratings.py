"""Bradley-Terry ratings, with intervals that allow for shared deals, draws and larger tables."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Final

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack
from scipy.optimize import minimize
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_expit

from cardlab.stats.comparisons import Array, Comparisons, Finishes, PairCounts, compare
from cardlab.stats.intervals import ELO_PER_LOGIT, Interval, critical_value

ANCHOR_ELO: Final = 1000.0

_PSEUDO_OBSERVATIONS: Final = 2
# As in the rule of three, games that all agree leave room for this many that do not.
_UNSEEN_GAMES: Final = 3
_FEW_BOTS: Final = 40
# Keeps the information invertible when a bot is far from all of its opponents.
_MIN_GAME_VARIANCE: Final = 1e-12


class Ratings:
    """Elo ratings and their 95% intervals, as `fit_ratings` returns them."""

    def __init__(
        self,
        strengths: Array,
        covariance: Array,
        information: Array,
        anchor: int | None,
        freedom: float = math.inf,
        seated: bool = False,
    ) -> None:
        """If `seated`, the last of the strengths is not a bot's, but the first seat's edge."""
        self._scale = ELO_PER_LOGIT * critical_value(freedom)
        self.seat_edge: tuple[float, Interval] | None = None
        """The Elo that the first seat is worth, and its interval, if that was fitted."""
        if seated:
            edge = ELO_PER_LOGIT * float(strengths[-1])
            margin = self._scale * math.sqrt(covariance[-1, -1])
            self.seat_edge = edge, (edge - margin, edge + margin)
            strengths, covariance = strengths[:-1], covariance[:-1, :-1]
            information = information[:-1, :-1]
        self.weights: Array = information.diagonal() / information.trace()
        """Each bot's share in the field's centre: the more close games it has, the larger."""
        origin = strengths.mean() if anchor is None else strengths[anchor]
        self.elo: list[float] = (ANCHOR_ELO + ELO_PER_LOGIT * (strengths - origin)).tolist()
        self._covariance = covariance
        self._anchor = anchor
        self._means = np.full(len(strengths), 1 / len(strengths))
        self._with_mean, self._with_centre = covariance @ self._means, covariance @ self.weights

    def interval(self, i: int) -> Interval:
        """The interval of bot i's rating on the anchored scale. The anchor's has no width."""
        if self._anchor is None:
            return self._around(self.elo[i], i, self._with_mean, self._with_mean @ self._means)
        return self._from_bot(self.elo[i], i, self._anchor)

    def field_interval(self, i: int) -> Interval:
        """Bot i's rating, give or take the error of its distance from the field's centre.

        An anchor that loses every game is hardly placed at all. Measured from it, or from a plain
        mean that includes it, every bot would carry that same doubt.
        """
        return self._around(self.elo[i], i, self._with_centre, self._with_centre @ self.weights)

    def gap(self, i: int, j: int) -> tuple[float, Interval]:
        """How far bot i is above bot j, and the interval of that."""
        gap = self.elo[i] - self.elo[j]
        return gap, self._from_bot(gap, i, j)

    def _from_bot(self, centre: float, i: int, j: int) -> Interval:
        return self._around(centre, i, self._covariance[j], self._covariance[j, j])

    def _around(self, centre: float, i: int, shared: Array, own: float) -> Interval:
        """`shared` is each bot's covariance with a baseline, and `own` the baseline's variance."""
        margin = self._scale * math.sqrt(max(self._covariance[i, i] - 2 * shared[i] + own, 0.0))
        return centre - margin, centre + margin


def groups(wins: ArrayLike) -> list[list[int]]:
    """The sets of bots that games link, directly or through others, by their lowest index."""
    count, labels = connected_components(_table(wins) > 0, directed=False)
    return sorted(np.flatnonzero(labels == label).tolist() for label in range(count))


def fit_ratings(
    wins: ArrayLike, anchor: int | None, observations: Iterable[ArrayLike] | None = None
) -> Ratings:
    """Rate bots from `wins[i, j]`, the games that i won against j, with draws as halves.

    The anchor is rated 1000; with None, the mean is. `observations` yields chunks of shape
    (k, bots): each bot's total wins in each of k independent observations (deals, or blocks of
    deals) that share one schedule. Without it, games are taken to be independent.
    """
    table = _table(wins)
    linked = groups(table)
    if len(linked) != 1:
        raise ValueError(f"the bots must form one group linked by games, not {len(linked)}")
    if anchor is not None and not 0 <= anchor < len(table):
        raise ValueError(f"the anchor must be from 0 to {len(table) - 1}, not {anchor}")
    if len(table) == 1:
        return Ratings(np.zeros(1), np.zeros((1, 1)), np.ones((1, 1)), anchor)

    pairs = Comparisons.of_table(table)
    strengths, variances, draws = _fit(pairs)
    information = pairs.outer(variances * (pairs.games + draws))
    inverse, _ = _invert(information)
    if observations is None:
        return Ratings(strengths, inverse, information, anchor)

    measured, freedom = _covariance_of_totals(observations, table)
    # A 100-0 link shows no variance at all. Its virtual half loss is a rare event, whose variance
    # is its count, and that restores the width that the link would have without observations.
    measured += pairs.outer(draws / 2)
    trust = freedom / (freedom + _PSEUDO_OBSERVATIONS)
    covariance = inverse @ (trust * measured + (1 - trust) * information) @ inverse
    return Ratings(strengths, covariance, information, anchor, freedom + _PSEUDO_OBSERVATIONS)


def fit_games(
    bots: int, pairs: PairCounts, finishes: Sequence[Finishes], anchor: int | None
) -> Ratings:
    """Rate one linked group of bots from independent games, of two players or of more.

    The first seat's edge is fitted too, if the games can tell it from the bots' strength. The
    intervals are a sandwich estimate, in which each game counts once and a draw adds little.
    """
    if bots == 1:
        return Ratings(np.zeros(1), np.zeros((1, 1)), np.ones((1, 1)), anchor)
    compared = compare(bots, pairs, finishes)
    strengths, variances, draws = _fit(compared)
    information = compared.outer(variances * (compared.games + draws))
    inverse, _ = _invert(information)

    # Games of two come first. Their variance is the model's, less the share that draws take away.
    count = len(pairs.first)
    varied = np.zeros(len(draws))
    varied[:count] = _decisive(pairs, expit(compared.gaps(strengths)[:count]))
    most = compared.games + draws
    varied = np.maximum(varied + draws, np.minimum(most, _UNSEEN_GAMES * draws))
    measured = compared.outer(variances * varied)
    for games in finishes:
        measured += games.squared_residuals(strengths, compared.seated is not None)
    covariance = inverse @ measured @ inverse
    return Ratings(strengths, covariance, information, anchor, seated=compared.seated is not None)


def _decisive(pairs: PairCounts, chances: Array) -> Array:
    """The number of games without draws that would vary as much as each pair's games do."""
    squares = pairs.wins * (1 - chances) ** 2 + pairs.losses * chances**2
    squares += pairs.draws * (0.5 - chances) ** 2
    # A draw's squared error is a quarter less than the mean of a win's and a loss's.
    share = np.divide(
        squares, squares + pairs.draws / 4, out=np.ones(len(squares)), where=pairs.draws > 0
    )
    return share * (pairs.wins + pairs.losses + pairs.draws)


def _table(wins: ArrayLike) -> Array:
    table = np.asarray(wins, dtype=np.float64)
    if table.ndim != 2 or table.shape[0] != table.shape[1]:
        raise ValueError(f"wins must be a square table, not of shape {table.shape}")
    if not (np.isfinite(table) & (table >= 0)).all():
        raise ValueError("wins must be finite and not negative")
    return table - np.diag(table.diagonal()) if table.diagonal().any() else table


def _fit(pairs: Comparisons) -> tuple[Array, Array, Array]:
    """Strengths in logits, the first at 0, by maximum likelihood with Firth's penalty.

    With them come the variance of one game of each pair, and the virtual draws that the penalty
    adds to it: its leverage, one draw in all for each free parameter. They fall on the close pairs
    that hold a ladder together, so they do not compress it.

    choix has no such penalty, and its solver fails to converge on some sparse, one-sided tables.
    """

    # The loss and its curvature are asked for at the same point, and share their slowest step.
    @functools.lru_cache(maxsize=1)
    def penalty(point: bytes) -> tuple[Array, Array, Array, float]:
        gaps = pairs.gaps(np.append(0.0, np.frombuffer(point)))
        variances = np.maximum(expit(gaps) * expit(-gaps), _MIN_GAME_VARIANCE)
        inverse, log_determinant = _invert(pairs.outer(variances * pairs.games))
        draws = variances * pairs.games * pairs.gap_variances(inverse)
        return gaps, variances, draws, log_determinant / 2

    def loss(free: Array) -> tuple[float, Array]:
        gaps, _, draws, value = penalty(free.tobytes())
        value += float(pairs.won @ log_expit(gaps) + pairs.lost @ log_expit(-gaps))
        upsets = (pairs.lost + draws / 2) * expit(gaps) - (pairs.won + draws / 2) * expit(-gaps)
        return -value, pairs.totals(upsets)[1:]

    def curvature(free: Array) -> Array:
        _, variances, draws, _ = penalty(free.tobytes())
        return pairs.outer(variances * (pairs.games + draws))[1:, 1:]

    # A step moves every bot, so among many it must be longer to move each as far.
    reach = max(pairs.bots / _FEW_BOTS, 1.0)
    result = minimize(
        loss,
        np.zeros(pairs.parameters - 1),
        jac=True,
        hess=curvature,
        method="trust-exact",
        options={
            "gtol": 1e-6 * reach**2,
            "initial_trust_radius": reach,
            "max_trust_radius": 8 * reach,
        },
    )
    _, variances, draws, _ = penalty(result.x.tobytes())
    penalty.cache_clear()  # SciPy's objects keep it alive until the next garbage collection
    return np.append(0.0, result.x), variances, draws


def _invert(information: Array) -> tuple[Array, float]:
    """The inverse and the log determinant with the first bot fixed, as only gaps are determined."""
    inverse = np.zeros_like(information)
    factor, failed = lapack.dpotrf(information[1:, 1:])
    if failed:  # rounding, where one link is 10^16 times as firm as another
        inverse[1:, 1:] = np.linalg.inv(information[1:, 1:])
        return inverse, float(np.linalg.slogdet(information[1:, 1:])[1])
    log_determinant = 2 * float(np.log(factor.diagonal()).sum())
    inverse[1:, 1:] = upper = lapack.dpotri(factor, overwrite_c=True)[0]
    np.fill_diagonal(upper, 0)
    inverse[1:, 1:] += upper.T
    return inverse, log_determinant


def _covariance_of_totals(observations: Iterable[ArrayLike], wins: Array) -> tuple[Array, int]:
    """The covariance of the bots' total wins over the whole table, and its degrees of freedom."""
    bots = len(wins)
    count, mean, squares = 0, np.zeros(bots), np.zeros((bots, bots))
    for chunk in observations:
        rows = np.asarray(chunk, dtype=np.float64)
        if rows.ndim != 2 or rows.shape[1] != bots:
            raise ValueError(f"observations must have shape (k, {bots}), not {rows.shape}")
        if len(rows) == 0:
            continue
        if not (np.isfinite(rows).all() and rows.any()):
            raise ValueError("observations must be finite counts of wins, not all zero")
        centred, shift = rows - rows.mean(axis=0), rows.mean(axis=0) - mean
        share = len(rows) / (count + len(rows))
        squares += centred.T @ centred + count * share * np.outer(shift, shift)
        mean += share * shift
        count += len(rows)
    if count < 2:
        return np.zeros((bots, bots)), 0
    # Scaling by games, not by `count`, stays right when some of the table was not observed.
    return squares / (count - 1) * (wins.sum() / mean.sum()), count - 1
