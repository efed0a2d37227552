"""Decide whether a generation is promoted, and measure it against the bot without a model."""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass

from cardlab.arena.schedules import Gauntlet
from cardlab.learn.plan import Plan
from cardlab.loading.teams import teams_of
from cardlab.results.forfeit_scoring import run_test
from cardlab.results.tally import JsonRecord, RunTotals, difference, observations
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import Interval
from cardlab.stats.sprt import MIN_OBSERVATIONS, Sprt
from cardlab.tuning.comparison import PairedScores, games_by_opponent
from cardlab.tuning.field import weights_of
from cardlab.tuning.gate import usual_tolerance
from cardlab.tuning.objective import Objective

_DECIDABLE_ELO = 1100  # n games usually detect a gain of this many Elo divided by sqrt(n)
_STAGES = ("test", "held-out", "strength")


@dataclass(frozen=True)
class GenerationGate(JsonRecord):
    verdict: str
    """"promoted", "no gain" or "overfit"."""
    incumbent: str
    test_games: int
    llr: float
    elo1: float
    """The gain in Elo that the sequential test would accept: 0, if the incumbent is a model."""
    held_out_gain: float | None
    """Beside the incumbent. It is measured only for a generation that passes the test."""
    held_out_gain_ci: Interval | None
    strength: float
    """Its score against the bot without a model, on deals that had no part in the verdict."""
    strength_ci: Interval


class GateRunner:
    def __init__(self, runner: Runner, plan: Plan, generation: int, games: int) -> None:
        self._runner, self._plan, self._generation = runner, plan, generation
        self._game = plan.games[0]
        self._teams = teams_of(self._game)
        self._games = max(games, MIN_OBSERVATIONS * self._teams.count)
        self._objective = Objective.of(self._game)
        self.totals = RunTotals()

    def evaluate(self, candidate: str, incumbent: str, baseline: str) -> GenerationGate:
        """The first model must clearly beat the `baseline`. A later one must not clearly lose.

        Each generation gains too little to prove in a few games, and seldom loses anything.
        """
        edge = _DECIDABLE_ELO / math.sqrt(self._games)
        is_first = incumbent == baseline
        test = self._test(candidate, incumbent, *((0, edge) if is_first else (-edge, 0)))
        passes = test.verdict == "H1" or not (is_first or test.verdict)
        test_games = self.totals.games
        verdict, gain, gain_ci = "no gain", None, None
        if passes and not self._plan.held_out:
            verdict = "promoted"
        elif passes:
            weights = weights_of(self._plan.held_out)
            each = math.ceil(self._games / 2 / len(weights))
            paired = self._play_paired("held-out", (incumbent, candidate), each, tuple(weights))
            held_out = paired.compare(candidate, weights)
            gain, gain_ci = held_out.gain, held_out.gain_ci
            lost = gain < -usual_tolerance(self._objective, paired, weights) and gain_ci[1] < 0
            verdict = "overfit" if lost else "promoted"
        paired = self._play_paired("strength", (candidate,), self._games // 2, (baseline,))
        score = paired.score(candidate, {baseline: 1.0})
        figures = gain, gain_ci, score.mean, self._objective.interval(score)
        return GenerationGate(verdict, incumbent, test_games, test.llr, test.elo1, *figures)

    def clear(self) -> None:
        """Drop the gate's games from the store, which would otherwise grow without end."""
        self._runner.store.discard(map(self._stage, _STAGES))

    def _test(self, candidate: str, incumbent: str, elo0: float, elo1: float) -> Sprt:
        game = self._game
        if self._teams.cooperative:
            return self._test_copies(candidate, incumbent, elo0, elo1)
        test = Sprt(elo0, elo1, objective=game.objective, seats=self._teams.count)
        gauntlet = self._gauntlet("test", (candidate,), self._games, (incumbent,))
        run_test(self._runner, gauntlet, test, self.totals)
        return test

    def _test_copies(self, candidate: str, incumbent: str, elo0: float, elo1: float) -> Sprt:
        """Test the gap between two bots' scores on the same deals, each with copies of itself."""
        test, by_block = Sprt(elo0, elo1, objective="payoff", seats=2), self._runner.has_learner()
        deals = max(self._games // 2, MIN_OBSERVATIONS)
        gauntlet = self._gauntlet("test", (candidate, incumbent), deals, (incumbent,))
        with contextlib.closing(games_by_opponent(self._runner, gauntlet, self.totals)) as blocks:
            for _, games in blocks:
                new, old = map(self._objective.values, games)
                gaps = observations(difference(new, old), by_block)
                test.add(gaps, -gaps)
                if test.verdict:
                    break
        return test

    def _play_paired(
        self, stage: str, bots: tuple[str, ...], games: int, rivals: tuple[str, ...]
    ) -> PairedScores:
        paired = PairedScores(
            self._runner, self._gauntlet(stage, bots, games, rivals), self._objective
        )
        self.totals.merge(paired.totals)
        return paired

    def _gauntlet(
        self, stage: str, bots: tuple[str, ...], games: int, rivals: tuple[str, ...]
    ) -> Gauntlet:
        name = self._stage(stage)
        return Gauntlet(self._game, f"{self._plan.seed}/{name}", bots, games, rivals, name)

    def _stage(self, stage: str) -> str:
        return f"{stage} {self._generation}"
