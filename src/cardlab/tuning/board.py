"""Play several bots against the same opponents on the same deals, and compare them."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Generator, Mapping
from dataclasses import dataclass

from cardlab.arena.runner import Runner
from cardlab.arena.schedules import Gauntlet
from cardlab.arena.tally import Estimate, Games, Record, Totals
from cardlab.stats.intervals import Interval, Moments, pooled
from cardlab.tuning.objective import Objective


@dataclass(frozen=True)
class Comparison(Record):
    """Two bots' scores, and the gain of one over the other, deal by deal."""

    new: float
    new_ci: Interval
    old: float
    old_ci: Interval
    gain: float
    gain_ci: Interval


def meetings(
    runner: Runner, gauntlet: Gauntlet, totals: Totals
) -> Generator[tuple[str, list[Games]]]:
    """Yield an opponent and each bot's games on one block of its deals, in turn."""
    results = runner.results(gauntlet)
    try:
        for opponent in itertools.cycle(gauntlet.opponents):
            blocks = list(itertools.islice(results, len(gauntlet.bots)))
            if not blocks:
                return
            for block, played in blocks:
                totals.add(block, played)
            yield opponent, [Games(block, played) for block, played in blocks]
    finally:
        results.close()


class Board:
    """Each bot's score against each opponent, and its gain over the first bot."""

    def __init__(self, runner: Runner, gauntlet: Gauntlet, objective: Objective) -> None:
        by_block = runner.has_learner()
        self._objective, self._first = objective, gauntlet.bots[0]
        self._scores: dict[tuple[str, str], Estimate] = defaultdict(lambda: Estimate(by_block))
        self._gains: dict[tuple[str, str], Estimate] = defaultdict(lambda: Estimate(by_block))
        self._by_deal: dict[str, Estimate] = defaultdict(lambda: Estimate(by_block=False))
        self.totals = Totals()
        for opponent, games in meetings(runner, gauntlet, self.totals):
            scores = [objective.values(own) for own in games]
            self._by_deal[opponent].add(scores[0])
            for bot, own in zip(gauntlet.bots, scores, strict=True):
                self._scores[bot, opponent].add(own)
                self._gains[bot, opponent].add(own - scores[0])

    def score(self, bot: str, weights: Mapping[str, float]) -> Moments:
        return pooled([(w, self._scores[bot, rival].moments()) for rival, w in weights.items()])

    def spread(self, weights: Mapping[str, float]) -> float:
        """Return the standard deviation of the first bot's score on a deal."""
        parts = [(w, self._by_deal[rival].moments()) for rival, w in weights.items()]
        return math.sqrt(pooled(parts).variance)

    def compare(self, bot: str, weights: Mapping[str, float]) -> Comparison:
        """Return how `bot` does beside the first bot, against some of the opponents."""
        new, old = self.score(bot, weights), self.score(self._first, weights)
        gain = pooled([(w, self._gains[bot, rival].moments()) for rival, w in weights.items()])
        return Comparison(
            new.mean,
            self._objective.interval(new),
            old.mean,
            self._objective.interval(old),
            gain.mean,
            self._objective.gain_interval(gain),
        )
