"""Play several bots against the same opponents on the same deals, and compare them."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Generator, Mapping
from dataclasses import dataclass

from cardlab.arena.schedules import Gauntlet
from cardlab.results.forfeit_scoring import ForfeitScorer
from cardlab.results.tally import Estimate, GameArrays, JsonRecord, RunTotals, difference
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import Interval, Moments, pooled
from cardlab.tuning.objective import Objective

PAYOFF = Objective("payoff")


@dataclass(frozen=True)
class Comparison(JsonRecord):
    """Two bots' scores, and the gain of one over the other, deal by deal."""

    new: float
    new_ci: Interval
    old: float
    old_ci: Interval
    gain: float
    gain_ci: Interval
    payoff_gain: float | None
    """Where the scores are a contest's points, the gain in payoff a game."""
    payoff_gain_ci: Interval | None


def payoff_text(gain: float | None, interval: Interval | None) -> str:
    """Return the words that follow a gain in points, if it is one."""
    return "" if gain is None else f", with a payoff of {PAYOFF.gain_text(gain, interval)}"


def games_by_opponent(
    runner: Runner, gauntlet: Gauntlet, totals: RunTotals
) -> Generator[tuple[str, list[GameArrays]]]:
    """Yield an opponent and each bot's games on one block of its deals, in turn."""
    scorer = ForfeitScorer(runner, gauntlet)
    results = scorer.results()
    try:
        for opponent in itertools.cycle(gauntlet.opponents):
            blocks = list(itertools.islice(results, len(gauntlet.bots)))
            if not blocks:
                return
            for block, played in blocks:
                totals.add(block, played)
            yield opponent, [scorer.games(block, played) for block, played in blocks]
    finally:
        results.close()


class PairedScores:
    """Each bot's score against each opponent, and its gain over the first bot."""

    def __init__(self, runner: Runner, gauntlet: Gauntlet, objective: Objective) -> None:
        by_block = runner.has_learner()
        self._objective, self._first = objective, gauntlet.bots[0]
        self._scores: dict[tuple[str, str], Estimate] = defaultdict(lambda: Estimate(by_block))
        self._gains: dict[tuple[str, str], Estimate] = defaultdict(lambda: Estimate(by_block))
        self._payoffs: dict[tuple[str, str], Estimate] = defaultdict(lambda: Estimate(by_block))
        self._by_deal: dict[str, Estimate] = defaultdict(lambda: Estimate(by_block=False))
        self.totals = RunTotals()
        by_points, longest = objective.name == "points", 0
        for opponent, games in games_by_opponent(runner, gauntlet, self.totals):
            if by_points:
                payoffs = [PAYOFF.values(own) for own in games]
                for bot, own in zip(gauntlet.bots, payoffs, strict=True):
                    self._payoffs[bot, opponent].add(difference(own, payoffs[0]))
                longest = max(longest, payoffs[0].size)
                if payoffs[0].size < longest:  # what is left over after whole matches is none
                    continue
            scores = [objective.values(own) for own in games]
            self._by_deal[opponent].add(scores[0])
            for bot, own in zip(gauntlet.bots, scores, strict=True):
                self._scores[bot, opponent].add(own, swing=games[0].least_swing)
                gain = difference(own, scores[0])
                self._gains[bot, opponent].add(gain, swing=games[0].least_swing)

    def score(self, bot: str, weights: Mapping[str, float]) -> Moments:
        return _weighted(self._scores, bot, weights)

    def spread(self, weights: Mapping[str, float]) -> float:
        """Return the standard deviation of the first bot's score on a deal."""
        parts = [(w, self._by_deal[rival].moments()) for rival, w in weights.items()]
        return math.sqrt(pooled(parts).variance)

    def compare(self, bot: str, weights: Mapping[str, float]) -> Comparison:
        """Return how `bot` does beside the first bot, against some of the opponents."""
        new, old = self.score(bot, weights), self.score(self._first, weights)
        gain = _weighted(self._gains, bot, weights, mirrored=True)
        payoff = _weighted(self._payoffs, bot, weights, mirrored=True) if self._payoffs else None
        return Comparison(
            new.mean,
            self._objective.interval(new),
            old.mean,
            self._objective.interval(old),
            gain.mean,
            self._objective.gain_interval(gain),
            None if payoff is None else payoff.mean,
            None if payoff is None else PAYOFF.gain_interval(payoff),
        )


def _weighted(
    estimates: Mapping[tuple[str, str], Estimate],
    bot: str,
    weights: Mapping[str, float],
    mirrored: bool = False,
) -> Moments:
    parts = [(w, estimates[bot, rival].moments()) for rival, w in weights.items()]
    return pooled([(w, part.mirrored() if mirrored else part) for w, part in parts])
