"""A match: how the first bot does against the others."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

import numpy as np

from cardlab.arena.schedules import Schedule
from cardlab.core.game import Game
from cardlab.extensions.contest import contest_of
from cardlab.loading.teams import teams_sum_to_zero
from cardlab.results.contest_scoring import ContestResult, ContestTally
from cardlab.results.forfeit_scoring import ForfeitScorer, in_spans, run_test
from cardlab.results.tally import (
    Estimate,
    GameArrays,
    JsonRecord,
    Result,
    RunTotals,
    Showing,
    common_fields,
)
from cardlab.results.winnings import Share, Winnings
from cardlab.runs.runner import Runner
from cardlab.stats.interval_text import in_brackets
from cardlab.stats.intervals import Interval, elo_of
from cardlab.stats.sprt import Sprt

VERBS = {"stronger": "beats", "weaker": "loses to", "unclear": "cannot be told from"}


@dataclass(frozen=True)
class SprtResult(JsonRecord):
    verdict: str | None
    """"H1" if the edge is `elo1` rather than `elo0`, "H0" for the reverse, None if undecided."""
    llr: float
    bounds: Interval
    elo0: float
    elo1: float
    model: str


@dataclass(frozen=True)
class Corrected(JsonRecord):
    """The mean payoff with most of the luck taken out."""

    mean_payoff: float
    mean_payoff_ci: Interval
    variance_ratio: float | None
    """The variance of a deal's result, as a share of the raw one's: the share of games it needs."""


@dataclass(frozen=True)
class MatchResult(Result):
    """The figures are those of the first bot, or of its team."""

    win_rate: float | None
    """None in a cooperative game, where `mean_payoff` is the team's score."""
    win_rate_ci: Interval | None
    win_rate_by_seat: list[float]
    win_rate_by_seat_ci: list[Interval]
    mean_payoff: float
    mean_payoff_ci: Interval
    payoff_lead: float | None
    """The mean payoff less that of the seats that it plays against. None if there are none."""
    payoff_lead_ci: Interval | None
    mean_payoff_per_round: float
    mean_payoff_per_round_ci: Interval
    elo: float | None
    elo_ci: Interval | None
    verdict: str | None
    """"stronger", "weaker" or "unclear", by the game's objective. None with no opponents."""
    sprt: SprtResult | None
    contest: ContestResult | None
    corrected: Corrected | None
    winnings: list[Share]
    summary: str


class _LessLuck:
    def __init__(self, by_block: bool) -> None:
        self._payoff = Estimate(by_block)
        self._by_deal, self._raw_by_deal = Estimate(False), Estimate(False)

    def add(self, games: GameArrays) -> None:
        raw, corrected = games.of(0, games.payoffs), games.of(0, games.corrected)
        corrected = raw if np.isnan(corrected).any() else corrected  # as after an error
        self._payoff.add(corrected)
        self._by_deal.add(corrected)
        self._raw_by_deal.add(raw)

    def result(self, by_deal: bool) -> Corrected:
        interval = (self._by_deal if by_deal else self._payoff).mean_interval()
        left, raw = self._by_deal.moments().variance, self._raw_by_deal.moments().variance
        return Corrected(self._payoff.mean, interval, left / raw if raw else None)


def play_match(runner: Runner, schedule: Schedule, sprt: Sprt | None) -> MatchResult:
    game, teams = schedule.game, schedule.teams
    by_block = runner.has_learner()
    showing = Showing(game, by_block)
    wins, payoff, lead = showing.wins, showing.payoff, showing.lead
    by_seat = [Estimate(by_block) for _ in range(0 if teams.cooperative else game.seats)]
    totals, rounds = RunTotals(), 0
    errors = [0] * len(schedule.bots)
    matches, winnings = (
        ContestTally(rules) if (rules := contest_of(game)) else None,
        Winnings(game, by_block),
    )
    less_luck = _LessLuck(by_block) if runner.options.corrected else None
    if sprt is None:
        scorer = in_spans(runner, schedule)
    else:
        scorer = ForfeitScorer(runner, schedule, run_test(runner, schedule, sprt, RunTotals()))
    with contextlib.closing(scorer.results()) as results:
        for block, played in results:
            games = scorer.games(block, played)
            totals.add(block, played)
            rounds += int(games.rounds.sum())
            for position, count in enumerate(played.errors):
                errors[min(position, len(errors) - 1)] += count
            own_wins = games.of(0, games.wins)
            for seat, estimate in enumerate(by_seat):
                estimate.add(own_wins[games.seatings[:, teams.of_seat[seat]] == 0])
            showing.add(games)
            winnings.add((games, 0))
            if matches:
                matches.add(games)
            if less_luck:
                less_luck.add(games)

    rate_ci = wins.rate_interval()
    payoff_ci = payoff.mean_interval(*game.payoff_range())
    rounds_a_game = rounds / totals.games
    elo, elo_ci, verdict = None, None, None
    if teams.count > 1:
        elo, low, high = (elo_of(rate, totals.games, teams.count) for rate in (wins.mean, *rate_ci))
        elo_ci = low, high
        verdict = showing.verdict()
    contest = matches.result() if matches else None
    if matches and verdict:
        verdict = matches.verdict(verdict)
    summary = _who(schedule, verdict) + _figures(game, showing, elo, matches)
    corrected = less_luck.result(bool(contest and contest.too_few)) if less_luck else None
    if corrected:
        mean, bounds = corrected.mean_payoff, corrected.mean_payoff_ci
        summary += f"; with less luck, {mean:+z.3f} {in_brackets(bounds)}"
    common = common_fields(runner, schedule, totals)
    common["errors"] = errors  # by position, since a bot may be playing itself
    return MatchResult(
        **common,
        win_rate=None if teams.cooperative else wins.mean,
        win_rate_ci=None if teams.cooperative else rate_ci,
        win_rate_by_seat=[estimate.mean for estimate in by_seat],
        win_rate_by_seat_ci=[estimate.rate_interval() for estimate in by_seat],
        mean_payoff=payoff.mean,
        mean_payoff_ci=payoff_ci,
        payoff_lead=lead.mean if verdict else None,
        payoff_lead_ci=lead.mean_interval() if verdict else None,
        mean_payoff_per_round=payoff.mean / rounds_a_game,
        mean_payoff_per_round_ci=(payoff_ci[0] / rounds_a_game, payoff_ci[1] / rounds_a_game),
        elo=elo,
        elo_ci=elo_ci,
        verdict=verdict,
        sprt=None if sprt is None else _sprt_result(sprt),
        contest=contest,
        corrected=corrected,
        winnings=winnings.shares(),
        summary=summary,
    )


def _sprt_result(sprt: Sprt) -> SprtResult:
    return SprtResult(sprt.verdict, sprt.llr, sprt.bounds, sprt.elo0, sprt.elo1, sprt.model)


def _who(schedule: Schedule, verdict: str | None) -> str:
    if schedule.teams.has_partners:
        return _which_teams(schedule, verdict)
    first, *others = schedule.lineups(0)[0]
    if len(others) > 1 and len(set(others)) == 1:
        others = [f"{len(others)} copies of {others[0]}"]
    return f"{first} {VERBS[verdict]} {', '.join(others)}: " if verdict else f"{first}, alone: "


def _which_teams(schedule: Schedule, verdict: str | None) -> str:
    teams, lineup = schedule.teams, schedule.lineups(0)[0]
    sides = [[bot] for bot in lineup]
    if len(lineup) > teams.count:
        sides = [[*dict.fromkeys(lineup[seat] for seat in team)] for team in teams.members]
    first, *others = (" and ".join(side) for side in sides)
    if verdict is None:
        return f"{first}{' together' if len(sides[0]) > 1 else ', with copies of itself'}: "
    rivals = ", ".join(f"a team of {other}" for other in others)
    if len(others) > 1 and len(set(others)) == 1:
        rivals = f"{len(others)} teams of {others[0]}"
    return f"a team of {first} {VERBS[verdict]} {rivals}: "


def _figures(game: Game, showing: Showing, elo: float | None, matches: ContestTally | None) -> str:
    wins, payoff, lead = showing.wins, showing.payoff, showing.lead
    if (contest := contest_of(game)) and matches:
        return _contest_figures(game.seats / contest.stake, payoff, matches)
    if game.objective == "payoff" or elo is None:
        figure = f"{payoff.mean:+z.3f} a game over {payoff.games:,} games"
        figure += f" {in_brackets(payoff.mean_interval(*game.payoff_range()))}"
    else:
        figure = f"{wins.mean:.1%} of {wins.games:,} games"
        figure += f" {in_brackets(wins.rate_interval(), '{:.1f}', 100)}, {round(elo):+} Elo"
    if teams_sum_to_zero(game) or elo is None:
        return figure
    ahead = f"a lead of {lead.mean:+z.3f} a game {in_brackets(lead.mean_interval())}"
    if game.objective == "wins":
        return f"{figure}, and {ahead}"
    return f"{ahead} over {payoff.games:,} games, with a payoff of {payoff.mean:+z.3f} a game"


def _contest_figures(scale: float, payoff: Estimate, matches: ContestTally) -> str:
    contest = matches.result()
    observed = matches.by_deal if contest.too_few else payoff
    record = f"{contest.wins:,} won, {contest.chops:,} chopped, {contest.losses:,} lost"
    if contest.matches == 1:
        record = f"a {contest.first_matches[0].verdict}"
    if any(contest.forfeited):
        record += " by forfeit" if contest.matches == 1 else ", with forfeits"
    figure = f"{contest.mean:+z.3f} {contest.unit} over {payoff.games:,} games"
    return f"{figure} {in_brackets(observed.mean_interval(), scale=scale)}; {record}"
