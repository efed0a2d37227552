"""The learner's settings, which follow from how far it has come and how long the game is.

None depends on the budget, so a run that is extended equals one that was long from the start.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

_SHORTEST_STEP, _LONGEST_STEP = 4096, 32_768
_STRETCHES_A_STEP = 4000
_SMALLEST_BATCH, _LARGEST_BATCH = 256, 1024


@dataclass(frozen=True)
class LearningSchedule:
    positions: int
    """Those learnt from so far."""
    length: float
    """The choices that a seat makes in a stretch of play."""

    @property
    def step(self) -> int:
        """The positions to play before the policy changes."""
        wanted = min(self.positions // 64, round(_STRETCHES_A_STEP * self.length), _LONGEST_STEP)
        return max(wanted, _SHORTEST_STEP)

    @property
    def batch(self) -> int:
        return min(max(self.positions // 8192, _SMALLEST_BATCH), _LARGEST_BATCH)

    @property
    def learning_rate(self) -> float:
        return 2e-3 / math.sqrt(1 + self.positions / 700_000)

    @property
    def entropy(self) -> float:
        """The bonus for variety, which is shared among a stretch's choices."""
        return (0.12 + 0.6 / (1 + self.positions / 1_500_000)) / min(max(self.length, 6), 40)

    @property
    def barrier(self) -> float:
        """The bonus for leaving no move without a chance, which matters most in a short game."""
        return self.entropy * 1.6 / max(self.length, 2)

    @property
    def anchor(self) -> float:
        """The pull towards the average policy, without which a short game's bluffs go in circles.

        It slows learning, so it starts only when such a game has been learnt in outline.
        """
        shortness = min(max((4 - self.length) / 1.5, 0), 1)
        return 0.6 * shortness * min(max(self.positions / 1_000_000 - 1, 0), 1)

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
        return self.positions * min(max(0.6 / self.length, 0.05), 0.1)
