"""Intervals for any smooth function of sums, such as a ratio or a slope, by the jackknife.

Independent observations are added up in a fixed number of groups, so memory does not grow with
them. A figure is worked out from all the groups, and again without each in turn. How far it moves
gives its standard error.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from cardlab.stats.intervals import Interval

Replicates = NDArray[np.float64]
"""Along its first axis: a figure from all the groups, and then that without each group."""

_GROUPS = 200


class GroupSums:
    def __init__(self) -> None:
        self._sums: dict[Hashable, NDArray[np.float64]] = {}
        self.groups = 0
        """How many are in use."""

    def add(self, observation: int, name: Hashable, values: ArrayLike) -> None:
        """Add a number or an array to the sum called `name`. Observations are numbered from 0."""
        if name not in self._sums:
            self._sums[name] = np.zeros((_GROUPS, *np.shape(values)))
        self._sums[name][observation % _GROUPS] += values
        self.groups = max(self.groups, observation % _GROUPS + 1)

    def __contains__(self, name: Hashable) -> bool:
        return name in self._sums

    def __getitem__(self, name: Hashable) -> Replicates:
        """Return a sum, which is 0 if nothing was added to it."""
        parts = self._sums[name][: self.groups] if name in self else np.zeros(self.groups)
        return _replicates(parts)


def mean_of(observations: NDArray[np.float64]) -> Replicates:
    groups = np.arange(len(observations)) % _GROUPS
    sums, counts = np.bincount(groups, observations), np.bincount(groups).astype(np.float64)
    return ratio(_replicates(sums), _replicates(counts))


def _replicates(parts: NDArray[Any]) -> Replicates:
    total = parts.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - parts])


def ratio(above: Replicates, below: Replicates) -> Replicates:
    """Divide, and give 0 where there is nothing to divide by."""
    known = np.abs(below) > 1e-9 * np.abs(below[0])
    quotient: Replicates = np.where(known, above, 0.0) / np.where(known, below, 1.0)
    return quotient


@dataclass(frozen=True)
class JackknifeEstimate:
    replicates: Replicates
    observations: float = math.inf
    """How many bear on the figure, if that may be fewer than the groups."""
    unseen: float = 0.0
    """How far one extreme observation would move the figure. Its error allows for one, so that a
    few that agree prove nothing."""
    least_error: float = 0.0

    @property
    def value(self) -> float:
        return float(self.replicates[0])

    @property
    def error(self) -> float:
        without = self.replicates[1:]
        variance = (len(without) - 1) * float(np.var(without - self.value))
        return math.sqrt(max(variance, self.least_error**2) + self.unseen**2)

    def interval(
        self, low: float = -math.inf, high: float = math.inf, risk: float = 0.05
    ) -> Interval:
        """Return an interval within `low` and `high`, which misses with the chance `risk`."""
        freedom = min(len(self.replicates) - 1, self.observations) - 1
        if freedom < 1:
            return low, high
        margin = float(stdtrit(freedom, 1 - risk / 2)) * self.error
        value = min(max(self.value, low), high)
        return max(value - margin, low), min(value + margin, high)

    def __sub__(self, other: JackknifeEstimate) -> JackknifeEstimate:
        """Return the change from another estimate. If they have as many groups, they are paired."""
        observations = min(self.observations, other.observations)
        if len(self.replicates) == len(other.replicates):
            changes = self.replicates - other.replicates
            return JackknifeEstimate(changes, observations, max(self.unseen, other.unseen))
        changes = np.full(
            min(len(self.replicates), len(other.replicates)), self.value - other.value
        )
        return JackknifeEstimate(changes, observations, math.hypot(self.error, other.error))
