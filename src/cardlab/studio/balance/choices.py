"""What a choice does to the result, found by playing on from one position with several choices.

Every branch has the same hidden cards, the same cards to come, and bots with the same luck. So a
card that winners only happen to play shows no effect.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardlab.core.rng import Rng
from cardlab.stats.intervals import Interval, Moments, rate_interval
from cardlab.stats.jackknife import GroupSums, JackknifeEstimate, ratio
from cardlab.studio.balance.card_uses import Use

_OTHER_CHOICES = 3
_FEWEST_TRIALS = 3


def offers(uses: Sequence[tuple[Use, ...]], chosen: int, weight: float) -> list[Any]:
    """Return each use that could be made or avoided, its weight, and whether it was made."""
    forced = set(uses[0]).intersection(*uses)
    free = dict.fromkeys(use for each in uses for use in each if use not in forced)
    return [[*use, weight, use in uses[chosen]] for use in free]


def trials(
    uses: Sequence[tuple[Use, ...]],
    chosen: int,
    weight: float,
    play_on: Callable[[int], float],
    rng: Rng,
) -> list[Any]:
    """Try the bot's choice and a few others. `play_on` gives the result of each, by its index.

    Return each use that was tried, its weight, what it gained over the choices without it, and
    what the bot's own choice gained if it was this one.
    """
    alike = defaultdict(list)
    for index, each in enumerate(uses):
        alike[each].append(index)
    others = [indexes for each, indexes in alike.items() if each != uses[chosen]]
    if not others:
        return []
    rng.shuffle(others)
    tried = [chosen, *map(rng.choice, others[:_OTHER_CHOICES])]
    # Each of the others stands for those that were not tried too.
    stands_for = np.array([1.0, *[len(others) / (len(tried) - 1)] * (len(tried) - 1)])
    results = np.array([*map(play_on, tried)])
    results -= results[0]  # so that equal results differ by exactly 0
    mean = functools.partial(_weighted_mean, results, stands_for)
    found = []
    for use in dict.fromkeys(use for index in tried for use in uses[index]):
        has = np.array([use in uses[index] for index in tried])
        if not has.all():
            own = -mean(~has) if has[0] else None
            found.append([*use, weight * stands_for[has][0], mean(has) - mean(~has), own])
    return found


def _weighted_mean(values: Any, weights: Any, among: Any) -> float:
    return float(values[among] @ weights[among] / weights[among].sum())


@dataclass(frozen=True)
class UseFigures:
    offered: float
    """Times a game."""
    taken_rate: float
    taken_rate_ci: Interval
    effect: JackknifeEstimate | None
    own_gain: JackknifeEstimate | None
    """Its effect in the positions in which the bot chose it."""


class ChoiceEffects:
    def __init__(self, sums: GroupSums) -> None:
        self._sums = sums
        self._uses: set[Use] = set()

    def add(self, observation: int, offered: list[Any], tried: list[Any]) -> None:
        """Take in a game's `offers` and `trials`."""
        for kind, card, weight, taken in offered:
            self._uses.add((kind, card))
            self._sums.add(observation, ("offers", kind, card), (weight, weight**2, weight * taken))
        for kind, card, weight, gain, own in tried:
            for name, value in ("effect", gain), ("own gain", own):
                if value is not None:
                    self._sums.add(
                        observation, (name, kind, card), (weight, weight**2, weight * value)
                    )

    def figures(self, games: float, reach: float) -> dict[Use, UseFigures]:
        """`games` were studied, and `reach` is the range of a seat's result."""
        found = {}
        for use in sorted(self._uses):
            offered, squares, taken = self._sums["offers", *use].T
            rate = JackknifeEstimate(ratio(taken, offered))
            count = max(round(offered[0] ** 2 / squares[0]), 1)  # Kish's effective number
            interval = rate_interval(Moments.of(count, rate.value, count * rate.error**2))
            effects = (self._gain((name, *use), reach) for name in ("effect", "own gain"))
            found[use] = UseFigures(float(offered[0] / games), rate.value, interval, *effects)
        return found

    def _gain(self, name: tuple[str, str, int], reach: float) -> JackknifeEstimate | None:
        if name not in self._sums:
            return None
        weights, squares, gains = self._sums[name].T
        count = float(weights[0] ** 2 / squares[0])
        enough = count >= _FEWEST_TRIALS
        return JackknifeEstimate(ratio(gains, weights), count, reach / count) if enough else None
