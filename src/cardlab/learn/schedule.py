"""The learner's settings, which follow from how far it has come and how long the game is.

None depends on the budget, so a run that is extended equals one that was long from the start.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

_SHORTEST_STEP, _LONGEST_STEP = 4096, 32_768
_SMALLEST_BATCH, _LARGEST_BATCH = 256, 1024


@dataclass(frozen=True)
class Schedule:
    positions: int
    """Those learnt from so far."""
    length: float
    """The choices that a seat makes in a stretch of play."""

    @property
    def step(self) -> int:
        """The positions to play before the policy changes."""
        return min(max(self.positions // 64, _SHORTEST_STEP), _LONGEST_STEP)

    @property
    def batch(self) -> int:
        return min(max(self.positions // 8192, _SMALLEST_BATCH), _LARGEST_BATCH)

    @property
    def learning_rate(self) -> float:
        return 2e-3 / math.sqrt(1 + self.positions / 700_000)

    @property
    def entropy(self) -> float:
        """The bonus for variety, which is shared among a stretch's choices."""
        return (0.12 + 0.6 / (1 + self.positions / 1_500_000)) / min(max(self.length, 2), 40)

    @property
    def advantage_lambda(self) -> float:
        """In a long game, the value head's next opinion is a far steadier guide than the result."""
        return min(max(1.6 / self.length, 0.25), 0.8)

    @property
    def value_lambda(self) -> float:
        return 0.6 + 0.4 * self.advantage_lambda

    @property
    def averaged(self) -> float:
        """The positions over which weights are averaged. Short games go round in wider circles."""
        return self.positions * min(max(0.6 / self.length, 0.05), 0.3)
