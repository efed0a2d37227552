"""How widely values vary. A search measures it, and so needs no constant in the game's units."""

from __future__ import annotations

import math
from typing import final


@final
class RunningVariance:
    """A running mean and deviation, by Welford's method. All are 0 before the first value."""

    def __init__(self) -> None:
        self.mean = 0.0
        self._count = 0.0
        self._variance = 0.0

    def add(self, value: float) -> None:
        self._count += 1.0
        share = 1.0 / self._count
        step = value - self.mean
        self.mean += step * share
        self._variance = (1.0 - share) * (self._variance + step * step * share)

    def deviation(self) -> float:
        return math.sqrt(self._variance)

    def size(self) -> float:
        """Return the root of the mean square."""
        return math.sqrt(self._variance + self.mean * self.mean)
