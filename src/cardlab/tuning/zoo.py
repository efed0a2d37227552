"""A bot's score against a whole field."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardlab.arena.schedules import Gauntlet
from cardlab.extensions.contest import contest_of
from cardlab.results.contest_scoring import ContestResult, ContestTally
from cardlab.results.tally import JsonRecord, Result, RunTotals, Showing, common_fields
from cardlab.results.winnings import Share, Winnings
from cardlab.runs.runner import Runner
from cardlab.stats.interval_text import in_brackets, span
from cardlab.stats.intervals import Interval, pooled, rate_interval
from cardlab.tuning.comparison import games_by_opponent
from cardlab.tuning.field import Opponent, families_of, weights_of

# Where payoff is the objective, an opponent is worth its verdict: a score must lie from 0 to 1.
_POINTS = {"stronger": 1.0, "unclear": 0.5, "weaker": 0.0}


@dataclass(frozen=True)
class PairResult(JsonRecord):
    bot: str
    win_rate: float
    win_rate_ci: Interval
    mean_payoff: float
    mean_payoff_ci: Interval
    payoff_lead: float
    payoff_lead_ci: Interval
    verdict: str
    contest: ContestResult | None


@dataclass(frozen=True)
class FamilyScore(JsonRecord):
    name: str
    weight: float
    """Its share of the field's weight."""
    held_out: bool
    score: float
    score_ci: Interval
    opponents: list[PairResult]


@dataclass(frozen=True)
class ZooResult(Result):
    MAIN_TABLE = "families.opponents"

    score: float
    score_ci: Interval
    families: list[FamilyScore]
    winnings: list[Share]
    summary: str


def play_zoo(runner: Runner, gauntlet: Gauntlet, field: Sequence[Opponent]) -> ZooResult:
    game, by_block, totals = gauntlet.game, runner.has_learner(), RunTotals()
    showings: dict[str, Showing] = defaultdict(lambda: Showing(game, by_block))
    contest = contest_of(game)
    matches = {name: ContestTally(contest, 0) for name in gauntlet.opponents if contest}
    winnings = Winnings(game, by_block)
    for opponent, (games,) in games_by_opponent(runner, gauntlet, totals):
        winnings.add((games, 0))
        if matches:
            matches[opponent].add(games)
        showings[opponent].add(games)
    met = {
        name: PairResult(
            name,
            own.wins.mean,
            own.wins.rate_interval(),
            own.payoff.mean,
            own.payoff.mean_interval(*game.payoff_range()),
            own.lead.mean,
            own.lead.mean_interval(),
            matches[name].verdict(own.verdict()) if matches else own.verdict(),
            matches[name].result() if matches else None,
        )
        for name, own in showings.items()
    }

    def score(opponents: Sequence[Opponent]) -> tuple[float, Interval]:
        weights = weights_of(opponents)
        if game.objective == "payoff" and not matches:
            return _verdict_score(weights, met)
        scores = {n: matches[n].points if matches else showings[n].wins.moments() for n in weights}
        rate = pooled([(weight, scores[name]) for name, weight in weights.items()])
        return min(max(rate.mean, 0.0), 1.0), rate_interval(rate)

    whole = sum(opponent.weight for opponent in field)
    families = [
        FamilyScore(
            name,
            sum(opponent.weight for opponent in members) / whole,
            members[0].held_out,
            *score(members),
            [met[opponent.spec.name] for opponent in members],
        )
        for name, members in families_of(field).items()
    ]
    total, (low, high) = score(field)
    bounds = in_brackets((low, high), "{:.3f}")
    if game.objective != "wins" and not matches:
        bounds = f"(with unclear verdicts either way: {span((low, high), '{:.3f}')})"
    summary = (
        f"{gauntlet.bots[0]} scores {total:.3f} against the field, over {totals.games:,} games"
        f" {bounds}"
    )
    return ZooResult(
        **common_fields(runner, gauntlet, totals),
        score=total,
        score_ci=(low, high),
        families=families,
        winnings=winnings.shares(),
        summary=summary,
    )


def _verdict_score(
    weights: Mapping[str, float], met: Mapping[str, PairResult]
) -> tuple[float, Interval]:
    """The interval runs from every unclear verdict being a loss to every one being a win."""
    shares = dict.fromkeys(_POINTS, 0.0)
    for name, weight in weights.items():
        shares[met[name].verdict] += weight
    whole = sum(shares.values())
    score = sum(_POINTS[verdict] * share for verdict, share in shares.items()) / whole
    return score, (shares["stronger"] / whole, 1 - shares["weaker"] / whole)
