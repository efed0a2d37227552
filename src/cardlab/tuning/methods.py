"""The ways of choosing candidates. Each is a pure function of its seed and what it is told."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from cardlab.core.options import Value
from cardlab.core.rng import Rng
from cardlab.stats.intervals import Moments, pooled
from cardlab.tuning.elimination import EliminationResult
from cardlab.tuning.space import Axis, point_of, values_at

Point = list[float]
Values = dict[str, Value]


class Method(ABC):
    candidates: int | None = None
    games_each: int
    growth: float = 0.0
    """By how much of `games_each` a candidate's games grow with each generation."""
    safe_share: ClassVar[float] = 0.0
    """This share of the candidates, from the top, is never dropped early."""
    best: Values
    """The winner so far. It plays in every generation, as the baseline."""

    def usual_candidates(self, sized: bool) -> int | None:
        """Return the default budget, or None for one in games. `sized`: `games_each` was given."""
        return self.candidates

    @abstractmethod
    def ask(self, most: int) -> list[Point]:
        """Return a generation, of no more than `most` candidates if the method can cut it."""

    @abstractmethod
    def values(self, point: Point) -> Values: ...

    @abstractmethod
    def tell(self, points: list[Point], outcome: EliminationResult) -> None:
        """Learn from a generation. In `outcome`, `best` comes first and then the points."""


class _RangeSearch(Method):
    def __init__(self, axes: Sequence[Axis], start: Mapping[str, Value], seed: str) -> None:
        self._axes = axes
        self._rng = Rng((seed, "candidates"))
        self._centre = point_of(axes, start)
        self.best = {axis.name: axis.nearest(start[axis.name]) for axis in axes}

    def values(self, point: Point) -> Values:
        return values_at(self._axes, point)

    def tell(self, points: list[Point], outcome: EliminationResult) -> None:
        if winner := outcome.order[0]:
            self._centre = points[winner - 1]
            self.best = self.values(self._centre)


class RandomSearch(_RangeSearch):
    """Draws from the whole of every range, and keeps the best."""

    candidates, games_each = 24, 200

    def ask(self, most: int) -> list[Point]:
        return [[self._rng.random() for _ in self._axes] for _ in range(min(most, 24))]


class HillClimb(_RangeSearch):
    """Tries three neighbours at a time, and moves to the best if it is ahead."""

    candidates, games_each = 30, 350

    def ask(self, most: int) -> list[Point]:
        return [self._neighbour() for _ in range(min(most, 3))]

    def _neighbour(self) -> Point:
        # A switch, or a small whole number, needs a longer step to reach its next value.
        reach = [max(0.15, axis.whole / (axis.high - axis.low + 1)) for axis in self._axes]
        return _clipped(np.add(self._centre, [far * (2 * self._rng.random() - 1) for far in reach]))


class CmaEs(_RangeSearch):
    """CMA-ES, with twice the usual population and ever more games, because scores are noisy."""

    games_each, growth, safe_share = 100, 0.2, 0.5

    def __init__(self, axes: Sequence[Axis], start: Mapping[str, Value], seed: str) -> None:
        super().__init__(axes, start, seed)
        self._means: list[Point] = []
        self._restart()

    def ask(self, most: int) -> list[Point]:
        return [_clipped(self._cma.ask()) for _ in range(self._cma.population_size)]

    def tell(self, points: list[Point], outcome: EliminationResult) -> None:
        ranked = [points[index - 1] for index in outcome.order if index]
        self._cma.tell([(np.array(point), place) for place, point in enumerate(ranked)])
        self._means.append(_clipped(self._cma.mean))
        # Noise keeps the mean wandering, so its late average is nearer the peak than its last.
        self._centre = np.mean(self._means[2 * len(self._means) // 3 :], axis=0).tolist()
        self.best = self.values(self._centre)
        if self._cma.should_stop():
            self._restart()

    def _restart(self) -> None:
        from cmaes import CMA

        size = 2 * (4 + math.floor(3 * math.log(len(self._axes))))
        seed = int(self._rng.random() * 2**32)
        self._cma = CMA(np.array(self._centre), 1 / 6, seed=seed, population_size=size)


class Sweep(Method):
    """Plays every point of a grid to the end, in every generation."""

    games_each, safe_share = 250, 1.0

    def __init__(self, grid: Mapping[str, list[Value]], start: Mapping[str, Value]) -> None:
        self.grid = [dict(zip(grid, row, strict=True)) for row in itertools.product(*grid.values())]
        self.best = {name: start[name] for name in grid}
        self.scores: list[Moments] = []

    def usual_candidates(self, sized: bool) -> int:
        return len(self.grid) * (1 if sized else 8)

    def ask(self, most: int) -> list[Point]:
        return [[index] for index in range(len(self.grid))]

    def values(self, point: Point) -> Values:
        return self.grid[int(point[0])]

    def tell(self, points: list[Point], outcome: EliminationResult) -> None:
        latest = outcome.scores[1:]
        pairs = zip(self.scores, latest, strict=False)
        self.scores = [pooled([(m.count, m) for m in pair]) for pair in pairs] or latest
        self.best = self.grid[int(np.argmax([score.mean for score in self.scores]))]


METHODS: dict[str, type[_RangeSearch]] = {"cmaes": CmaEs, "random": RandomSearch, "hill": HillClimb}


def _clipped(point: ArrayLike) -> Point:
    """CMA-ES is told the clipped point, so its mean stays in the box and can settle on a side."""
    clipped: Point = np.clip(point, 0.0, 1.0).tolist()
    return clipped
