"""How much of the result the deal explains: the correlation between two plays of one deal.

A bot that always makes the same move would repeat itself exactly, and so make any game look like
pure luck. So in these games it slips now and then, as a person does, and moves at random.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardlab.stats.jackknife import GroupSums, JackknifeEstimate, ratio

_SLIPS_A_GAME, _FEWEST_SLIPS, _MOST_SLIPS = 2, 0.01, 0.1


def slip_rate(moves: float) -> float:
    """Return the share of moves that are random, in games of some length."""
    return min(max(_SLIPS_A_GAME / max(moves, 1), _FEWEST_SLIPS), _MOST_SLIPS)


class LuckShare:
    def __init__(self, sums: GroupSums) -> None:
        self._sums = sums
        self._origin: float | None = None  # so that equal results vary by exactly 0
        self._largest = 0.0

    def add(self, observation: int, results: Sequence[Sequence[float]]) -> None:
        """Take in each seat's result in two plays of one deal."""
        self._origin = results[0][0] if self._origin is None else self._origin
        one, other = np.array(results) - self._origin
        self._largest = max(self._largest, float(np.square(one - other).sum()) / 2)
        powers = np.ones_like(one), (one + other) / 2, one * other, (one**2 + other**2) / 2
        self._sums.add(observation, "replays", powers)

    def estimate(self) -> JackknifeEstimate | None:
        if "replays" not in self._sums:
            return None
        deals, *sums = self._sums["replays"].swapaxes(0, 1)
        mean, product, square = (ratio(each, deals) for each in sums)
        common, total = ((each - mean**2).sum(axis=1) for each in (product, square))
        count, variance = float(deals[0, 0]), float(total[0])
        # One more deal might be as lopsided as any that was seen.
        reach = max(self._largest / variance if variance > 0 else 0, 2)
        return JackknifeEstimate(ratio(common, total), count, reach / count)
