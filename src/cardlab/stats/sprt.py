"""Generalized sequential probability ratio tests on paired games."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Final, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardlab.stats.intervals import ELO_PER_LOGIT, Moments, cautious, rate_of

MIN_OBSERVATIONS: Final = 20

# Normalized Elo is scale-free, so it would read payoffs that cancel to 1e-17 as a steady gain.
_DECIMALS: Final = 9
# The weight of a score of 0 and of 1 even if neither was seen: without them, results that all
# agree would make every other mean impossible.
_UNSEEN: Final = 1e-6


def llr_logistic(counts: Mapping[float, int], elo0: float, elo1: float, seats: int = 2) -> float:
    """The log-likelihood ratio of `elo1` to `elo0`, from how often each score in [0, 1] came up."""
    if not any(counts.values()):
        return 0.0
    scores = np.array([0.0, 1.0, *counts])
    weights = np.array([_UNSEEN, _UNSEEN, *counts.values()])
    cost0, cost1 = (_cost_of_mean(scores, weights, rate_of(elo, seats)) for elo in (elo0, elo1))
    return cost0 - cost1


def _cost_of_mean(scores: NDArray[np.float64], weights: NDArray[np.float64], mean: float) -> float:
    """The log-likelihood lost by the best distribution on `scores` that has this mean.

    That distribution is proportional to `weights / (1 + tilt * (scores - mean))`.
    """
    from scipy.optimize import brentq  # slow to import, and most matches have no test

    offsets = scores - mean

    def excess(tilt: float) -> float:
        return float(weights @ (offsets / (1 + tilt * offsets)))

    inside = 1 - 1e-12
    low, high = -inside / (1 - mean), inside / mean
    # After very many one-sided results the root is nearer to a pole than floats can tell.
    tilt = low if excess(low) <= 0 else high if excess(high) >= 0 else brentq(excess, low, high)
    return float(weights @ np.log1p(tilt * offsets))


def llr_normalized(
    m: Moments, level: float, elo0: float, elo1: float, games_each: int = 2
) -> float:
    """The log-likelihood ratio of `elo1` to `elo0` in normalized Elo.

    `level` is the mean at equal strength, and each observation averages `games_each` games.
    """
    if m.count == 0:
        return 0.0
    effect0, effect1 = (elo * math.sqrt(games_each) / (2 * ELO_PER_LOGIT) for elo in (elo0, elo1))
    edge = m.mean - level
    # Scaling by the spread about `level`, not about the mean, bounds what one observation can add.
    spread = math.sqrt(edge**2 + m.variance * (m.count - 1) / m.count)
    if spread == 0:
        # Under an effect e, an observation is exactly level with chance at most 1 / (1 + e^2).
        return m.count * (math.log1p(effect0**2) - math.log1p(effect1**2))
    return m.count * (_normal_fit(edge / spread, effect1) - _normal_fit(edge / spread, effect0))


def _normal_fit(mean: float, effect: float) -> float:
    """The best mean log-likelihood of a normal centred `effect` deviations above 0.

    The data have this mean and a mean square of 1. Constants are left out.
    """
    log_precision = math.asinh(effect * mean / 2)
    return log_precision + effect * (mean * math.exp(log_precision) - effect) / 2


class Sprt:
    """A test of H0, "the edge is `elo0`", against H1, "the edge is `elo1`".

    An observation is a bot's mean win share, or mean payoff, over one deal's seat rotations.
    `alpha` is the chance of accepting H1 when H0 holds, and `beta` that of the reverse.
    """

    def __init__(
        self,
        elo0: float,
        elo1: float,
        *,
        objective: Literal["wins", "payoff"],
        seats: int = 2,
        alpha: float = 0.05,
        beta: float = 0.05,
    ) -> None:
        if objective not in ("wins", "payoff"):
            raise ValueError(f"the objective must be 'wins' or 'payoff', not {objective!r}")
        if not -2000 <= elo0 < elo1 <= 2000:
            raise ValueError(f"need -2000 <= elo0 < elo1 <= 2000, not {elo0} and {elo1}")
        if not (alpha > 0 and beta > 0 and alpha + beta < 1):
            raise ValueError("alpha and beta must be positive and sum to less than 1")
        if objective == "wins" and seats < 2:
            raise ValueError("a test on wins needs at least two seats")
        self.elo0, self.elo1, self.seats = elo0, elo1, seats
        self.model = "logistic" if objective == "wins" else "normalized"
        self.bounds = math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)
        self.clear()

    def clear(self) -> None:
        """Forget every observation."""
        self.llr = 0.0
        self._moments, self._rivals = Moments(), Moments()
        self._counts: Counter[float] = Counter()

    def add(self, values: ArrayLike, rivals: ArrayLike = ()) -> None:
        """Take in one block's observations and, for payoffs, those of the other seats."""
        block = np.asarray(values, dtype=np.float64).ravel().round(_DECIMALS)
        if self.model == "logistic":
            if not ((block >= 0) & (block <= 1)).all():
                raise ValueError("win shares must lie between 0 and 1")
            self._moments.add(block)
            self._counts.update(block.tolist())
            self.llr = llr_logistic(self._counts, self.elo0, self.elo1, self.seats)
        else:
            self._moments.add(block)
            self._rivals.add(np.asarray(rivals, dtype=np.float64).round(_DECIMALS))
            seen = cautious(self._moments, self._rivals) if self._rivals.count else self._moments
            self.llr = llr_normalized(seen, 0.0, self.elo0, self.elo1, self.seats)

    @property
    def verdict(self) -> Literal["H0", "H1"] | None:
        """The hypothesis to accept, or None to play on. Stop at the first verdict."""
        lower, upper = self.bounds
        if self._moments.count < MIN_OBSERVATIONS or lower < self.llr < upper:
            return None
        return "H1" if self.llr >= upper else "H0"
