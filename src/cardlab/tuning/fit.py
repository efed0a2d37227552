"""A whole tuning run: the search, the winner measured again on fresh deals, and the result."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from cardlab.arena.schedules import Gauntlet
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.options import Value
from cardlab.extensions.contest import contest_of
from cardlab.loading.bot_specs import BotSpec
from cardlab.results.tally import JsonRecord, Result, common_fields
from cardlab.runs.runner import Runner
from cardlab.runs.store import RunStore
from cardlab.stats.intervals import Interval, verdict_of
from cardlab.tuning.budget import TuneBudget
from cardlab.tuning.comparison import Comparison, PairedScores, payoff_text
from cardlab.tuning.effects import Effect, Level, Trial, levels_of
from cardlab.tuning.elimination import Elimination
from cardlab.tuning.field import Opponent, weights_of
from cardlab.tuning.methods import Method, Sweep
from cardlab.tuning.objective import Objective
from cardlab.tuning.space import Axis
from cardlab.tuning.tuner import Tuner

_FEWEST_OBSERVATIONS = 4  # to measure the winner: with fewer, it has next to no interval
_MOST_STEPS = 200  # that are kept for an unfinished run's chart, which is stored at every step

Save = Callable[[BotSpec, TuneBudget], tuple[str | None, str]]
"""Writes a bot's parameter file, given the budget that repeats it; returns its path and command."""


@dataclass(frozen=True)
class TuneStep(JsonRecord):
    """The score of the best values so far, on the fresh deals of the next generation."""

    games: int
    score: float
    score_ci: Interval


@dataclass(frozen=True)
class GridPoint(JsonRecord):
    params: dict[str, Value]
    score: float
    score_ci: Interval


@dataclass(frozen=True)
class TuneResult(Result):
    MAIN_TABLE = "effects"

    spec: str | None
    """The parameter file. A bot whose class is in no file gets none."""
    params: dict[str, Value]
    """All of the winner's parameters."""
    command: str
    """The command that repeats the run, with a count in place of a time."""
    opponents: list[str]
    candidates: int
    dropped: int
    check: Comparison
    """The winner (`new`) beside the start (`old`), on deals that played no part in the choice."""
    check_games: int
    history: list[TuneStep]
    effects: list[Effect]
    grid: list[GridPoint]
    summary: str


@dataclass(frozen=True)
class TuneJob:
    game: Game
    start: BotSpec
    opponents: Sequence[Opponent]
    objective: Objective
    method: Method
    axes: Sequence[Axis]
    budget: TuneBudget
    seed: str


def kept_objective(store: RunStore, game: Game, objective: Objective) -> Objective:
    """Return the objective of a run in a contest: that of its stored generations, if it has any."""
    if contest_of(game) is None or objective.name not in ("points", game.objective):
        return objective
    if store.read("generation 0"):
        return Objective("points" if store.read("by points") else game.objective)
    store.write(**{"by points": objective.name == "points"})
    return objective


def fit(runner: Runner, job: TuneJob, save: Save) -> TuneResult:
    game, method, objective, budget = job.game, job.method, job.objective, job.budget
    weights = weights_of(job.opponents)
    by_block = runner.has_learner() or objective.name == "points"
    elimination = Elimination(game, weights, objective, method.safe_share, by_block)
    tuner = Tuner(runner, job.start, job.opponents, method, elimination, budget, job.seed)
    history: list[TuneStep] = []
    trials: list[Trial] = []
    dropped = 0
    with contextlib.closing(tuner.generations()) as generations:
        for number, generation in enumerate(generations):
            best, *scores = generation.outcome.scores
            before = tuner.totals.games - generation.totals.games
            history.append(TuneStep(before, best.mean, objective.interval(best)))
            for point, score in zip(generation.points, scores, strict=True):
                trials.append((number, method.values(point), score))
            dropped += generation.outcome.dropped
            if not tuner.replaying:
                so_far = replace(budget, minutes=None, candidates=tuner.candidates)
                path, _ = save(job.start.changed(game, method.best), so_far)
                runner.store.keep_so_far(_so_far(job, tuner, history, path))
    if not history:
        raise UserError(
            "the time ran out before one generation had finished;"
            " raise --minutes, or "
            + ("use --objective payoff" if objective.name == "points" else "lower --games-each")
        )

    wanted = budget.check(tuner.totals.games)
    if budget.minutes is not None:
        reached = tuner.candidates if tuner.out_of_time else budget.candidates
        budget = replace(budget, minutes=None, candidates=reached, check_games=wanted)
    winner = job.start.changed(game, method.best)
    path, command = save(winner, budget)

    names = tuple(dict.fromkeys(tuner.load_candidates([{}, method.best])))
    deals = max(
        elimination.deals(wanted), -(-_FEWEST_OBSERVATIONS // len(weights)) * elimination.unit
    )
    gauntlet = Gauntlet(
        game, f"{job.seed}, check", names, deals * elimination.seatings, (*weights,), "check"
    )
    paired = PairedScores(runner, gauntlet, objective)
    check = paired.compare(winner.name, weights)
    history.append(TuneStep(tuner.totals.games, check.new, check.new_ci))
    tuner.totals.merge(tuner.merge_candidates(paired.totals))

    grid = _grid(method, objective) if isinstance(method, Sweep) else []
    levels = _slices(grid, method.best) if grid else levels_of(job.axes, trials)
    effects = [
        Effect(name, job.start.params[name], winner.params[name], own)
        for name, own in zip(method.best, levels, strict=True)
    ]
    verbs = {"stronger": "does better than", "weaker": "does worse than"}
    verb = verbs.get(verdict_of(check.gain_ci), "cannot be told from")
    summary = (
        f"on fresh deals the winner {verb} {job.start.name}:"
        f" {objective.score_text(check.new)} beside {objective.score_text(check.old)},"
        f" {objective.gain_text(check.gain, check.gain_ci)}"
        f"{payoff_text(check.payoff_gain, check.payoff_gain_ci)}"
    )
    common = common_fields(runner, gauntlet, tuner.totals, [job.start.name])
    common.update(objective=objective.name, seed=job.seed)
    return TuneResult(
        **common,
        spec=path,
        params=winner.declared,
        command=command,
        opponents=gauntlet.seated,
        candidates=tuner.candidates,
        dropped=dropped,
        check=check,
        check_games=elimination.games(deals),
        history=history,
        effects=effects,
        grid=grid,
        summary=summary,
    )


def _so_far(
    job: TuneJob, tuner: Tuner, history: list[TuneStep], path: str | None
) -> dict[str, object]:
    values, stride = job.method.best.items(), len(history) // _MOST_STEPS + 1
    return {
        "game": job.game.name,
        "objective": job.objective.name,
        "games": tuner.totals.games,
        "candidates": tuner.candidates,
        "spec": path,
        "history": [step.to_dict() for step in history[(len(history) - 1) % stride :: stride]],
        "effects": [Effect(n, job.start.params[n], best, []).to_dict() for n, best in values],
    }


def _grid(sweep: Sweep, objective: Objective) -> list[GridPoint]:
    pairs = zip(sweep.grid, sweep.scores, strict=True)
    return [GridPoint(values, score.mean, objective.interval(score)) for values, score in pairs]


def _slices(grid: Sequence[GridPoint], best: dict[str, Value]) -> list[list[Level]]:
    """Return, for each parameter, the grid's line through its best point."""
    return [
        [
            Level(point.params[name], point.score, point.score_ci)
            for point in grid
            if point.params | {name: best[name]} == best
        ]
        for name in best
    ]
