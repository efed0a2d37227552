"""Run a method's generations within a budget, storing each, so that the run can be resumed."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cardlab.core.errors import UserError
from cardlab.loading.bot_specs import BotSpec
from cardlab.results.tally import RunTotals
from cardlab.runs.runner import Runner
from cardlab.runs.store import RunMismatch
from cardlab.stats.intervals import Moments
from cardlab.time_budget import TimeBudget
from cardlab.tuning.budget import TuneBudget
from cardlab.tuning.elimination import Elimination, EliminationResult, heat_stages
from cardlab.tuning.field import Opponent
from cardlab.tuning.methods import Method, Point, Values

MOST_GAMES_EACH = 100_000

_PAST_BUDGET = "it has gone further than this budget reaches"


class _OutOfTime(Exception):  # noqa: N818
    pass


@dataclass(frozen=True)
class TunerGeneration:
    deals: int
    points: list[Point]
    outcome: EliminationResult
    totals: RunTotals

    def to_json(self) -> dict[str, Any]:
        scores = [[m.count, m.mean, m.variance] for m in self.outcome.scores]
        outcome = vars(self.outcome) | {"scores": scores}
        return vars(self) | {"outcome": outcome, "totals": vars(self.totals)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> TunerGeneration:
        scores = [Moments.of(*score) for score in stored["outcome"]["scores"]]
        outcome = EliminationResult(**stored["outcome"] | {"scores": scores})
        totals = RunTotals(**stored["totals"] | {"errors": Counter(stored["totals"]["errors"])})
        return cls(stored["deals"], stored["points"], outcome, totals)


class Tuner:
    """It is given only the training opponents, so it cannot fit to the held-out ones."""

    def __init__(
        self,
        runner: Runner,
        start: BotSpec,
        opponents: Sequence[Opponent],
        method: Method,
        elimination: Elimination,
        budget: TuneBudget,
        seed: str,
    ) -> None:
        self._runner, self._start, self._method, self._elimination = (
            runner,
            start,
            method,
            elimination,
        )
        self._opponents = {opponent.spec.name: opponent.spec for opponent in opponents}
        self._budget, self._seed, self._store = budget, seed, runner.store
        self._progress = runner.progress
        if math.isfinite(budget.search_seconds):
            runner.consider_compiling(budget.search_seconds)
        self._time = TimeBudget(budget.search_seconds, self._store.read("seconds") or 0.0)
        self.replaying = True
        self.totals = RunTotals()
        self.candidates = 0
        self._finished = 0
        self.out_of_time = False

    def generations(self) -> Generator[TunerGeneration]:
        """Yield each generation, stored or new, once the method has learnt from it."""
        unit = self._elimination.unit
        try:
            for number in itertools.count():
                left = (self._budget.candidates or 10**18) - self.candidates
                points = self._method.ask(left)
                room = (self._budget.search_games - self.totals.games) / (len(points) + 1)
                each = self._method.games_each * (1 + self._method.growth * number)
                deals = self._elimination.deals(round(min(each, MOST_GAMES_EACH)))
                last = room < self._elimination.games(deals)
                if last:  # a generation that is cut to under half would do more harm than good
                    deals, planned = int(room // self._elimination.games(unit)) * unit, deals
                    if number and 2 * deals < planned:
                        break
                    if not deals and self._elimination.by_block:
                        raise self._too_few((len(points) + 1) * self._elimination.games(unit))
                generation = self._generation(number, points, max(deals, 1))
                self._method.tell(generation.points, generation.outcome)
                self.totals.merge(generation.totals)
                self.candidates += len(points)
                self._finished += 1
                yield generation
                if last or len(points) >= left:
                    break
            if self.replaying and self._store.read(f"generation {self._finished}"):
                raise RunMismatch(_PAST_BUDGET)
        except _OutOfTime:
            self.out_of_time = True
            self._store.write(seconds=self._time.spent)
        finally:
            self._runner.progress = self._progress

    def _too_few(self, games: int) -> UserError:
        if not self._runner.has_learner():
            return UserError(
                f"points take whole matches, so a generation is {games:,} games."
                " Raise --games, or use --objective payoff"
            )
        return UserError(
            f"a bot here learns, so a generation takes whole blocks: {games:,} games."
            " Raise --games or, if it keeps nothing between games, give it LEARNS = False"
        )

    def load_candidates(self, values: Sequence[Values]) -> list[str]:
        """Make the runner ready to play these candidates, and return their names."""
        specs = [self._start.changed(self._elimination.game, own) for own in values]
        self._runner.specs = self._opponents | {spec.name: spec for spec in specs}
        return [spec.name for spec in specs]

    def _generation(self, number: int, points: list[Point], deals: int) -> TunerGeneration:
        key = f"generation {number}"
        if self.replaying and (stored := self._store.read(key)):
            generation = TunerGeneration.from_json(stored)
            if (generation.deals, len(generation.points)) == (deals, len(points)):
                return generation
            if generation.deals > deals or len(generation.points) > len(points):
                raise RunMismatch(_PAST_BUDGET)
        self.replaying = False
        totals = RunTotals()
        self._check_progress(totals)
        names = self.load_candidates([self._method.best, *map(self._method.values, points)])
        name = f"{self._seed}, {key}"
        self._runner.progress = lambda *_: self._check_progress(totals)
        outcome = self._elimination.run(self._runner, names, deals, name, totals)
        generation = TunerGeneration(deals, points, outcome, self.merge_candidates(totals))
        described = generation.to_json()
        self._store.write(**{key: described}, seconds=self._time.spent)
        self._store.discard(heat_stages(name))
        # Reading it back gives, to the last digit, what a resumed run will see.
        return TunerGeneration.from_json(described)

    def merge_candidates(self, totals: RunTotals) -> RunTotals:
        """Return `totals` with the candidates' errors put down to the bot being tuned."""

        def owner(name: str) -> str:
            return name if name in self._opponents else self._start.name

        merged = replace(totals, errors=Counter(), forfeits=[])
        for name, count in totals.errors.items():
            merged.errors[owner(name)] += count
        merged.merge(RunTotals(forfeits=[f | {"bot": owner(f["bot"])} for f in totals.forfeits]))
        return merged

    def _check_progress(self, totals: RunTotals) -> None:
        """Stop if the time is spent, and show the whole run's progress rather than a heat's."""
        if not self._time.left:
            raise _OutOfTime
        if self._progress is None:
            return
        if self._time.limited:
            self._progress("tuning, seconds", *self._time.progress())
        elif math.isfinite(total := self._budget.search_games):
            done = min(self.totals.games + totals.games, total)
            self._progress("tuning, games", round(done), round(max(total, 1)))
        elif most := self._budget.candidates:
            self._progress("tuning, candidates", min(self.candidates, most), most)
