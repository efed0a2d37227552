"""A contest's verdict on each match, by the judge's own formula, and their tally."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from cardlab.extensions.contest import Contest
from cardlab.results.tally import Estimate, GameArrays, JsonRecord
from cardlab.stats.intervals import (
    Interval,
    Moments,
    rate_change_interval,
    rate_interval,
    verdict_of,
)

_POINTS = {"win": 1.0, "chop": 0.5, "loss": 0.0}
_JUDGES_ERRORS = 1.96  # standard errors on each side of the judge's interval
_MATCHES_LISTED = 100
FEWEST_MATCHES = 5


@dataclass(frozen=True)
class JudgedMatch(JsonRecord):
    """One match, for one bot."""

    verdict: str
    """"win", "chop" or "loss"."""
    mean: float
    """The score of a deal, in the contest's unit."""
    ci: Interval
    """The judge's, which takes the deals to be independent even where a bot learns."""
    deviation: float
    halves: list[float]
    """The total payoff of each."""
    forfeited: list[bool]
    """By this bot, and by the other."""


@dataclass(frozen=True)
class ContestResult(JsonRecord):
    unit: str
    matches: int
    wins: int
    chops: int
    losses: int
    points: float
    """The mean of 1 for a win, a half for a chop and 0 for a loss."""
    points_ci: Interval
    mean: float
    ci: Interval
    """By the judge's formula, over all the deals."""
    forfeited: list[int]
    """The matches that this bot forfeited, and that its opponent did."""
    bank_left: list[float] | None
    """On the clock, the fewest seconds with which this bot ended a half, and its opponent."""
    first_matches: list[JudgedMatch]

    @property
    def too_few(self) -> bool:
        """Whether the matches are too few to be the observations, so that the deals must do."""
        return self.matches < FEWEST_MATCHES


def judges_interval(scores: Moments) -> Interval:
    error = math.sqrt(scores.variance / scores.count) if scores.count > 1 else math.inf
    margin = _JUDGES_ERRORS * error
    return scores.mean - margin, scores.mean + margin


def _scores(games: GameArrays, position: int, stake: float = 1.0) -> Moments:
    scores = Moments()
    scores.add(games.of(position, games.payoffs).sum(axis=0) / stake)
    return scores


def _forfeited(games: GameArrays, position: int) -> list[bool]:
    return [games.conduct["forfeited"][at] for at in (position, 1 - position)]


def _verdict(scores: Moments, forfeited: list[bool]) -> str:
    if any(forfeited):
        return "loss" if forfeited[0] else "win"
    low, high = judges_interval(scores)
    return "win" if low > 0 else "loss" if high < 0 else "chop"


def points_of(games: GameArrays) -> float:
    """Return the first bot's points for a match."""
    return _POINTS[_verdict(_scores(games, 0), _forfeited(games, 0))]


def smoothed_points_of(games: GameArrays) -> float:
    """Return the points that the first bot could expect, if this match showed its true edge.

    Unlike the judge's, they tell a narrow win from a safe one, and so give a search a slope.
    """
    scores = _scores(games, 0)
    if any(_forfeited(games, 0)) or not scores.variance:
        return points_of(games)
    errors = scores.mean / math.sqrt(scores.variance / scores.count)
    return sum(NormalDist().cdf(errors + side * _JUDGES_ERRORS) for side in (-1, 1)) / 2


class ContestTally:
    """One bot's matches so far."""

    def __init__(self, contest: Contest, listed: int = _MATCHES_LISTED) -> None:
        self._contest, self._listed = contest, listed
        self.points, self._margins = Moments(), Moments()
        self._verdicts: Counter[str] = Counter()
        self._first: list[JudgedMatch] = []
        self._forfeited = np.zeros(2, np.int64)
        self._bank_left = np.full(2, math.inf)
        self._scores = Moments()
        self._deals_a_match = 0
        self._errors = np.zeros(2, np.int64)
        self.by_deal = Estimate(by_block=False)
        """The payoff, with each deal as an observation."""

    def add(self, games: GameArrays, position: int = 0) -> None:
        payoffs = games.of(position, games.payoffs)
        scores = _scores(games, position, self._contest.stake)
        self._scores.merge(scores)
        self.by_deal.add(payoffs, [games.of(1 - position, games.payoffs)], games.swing)
        self._errors += games.errors[position], games.errors[1 - position]
        if banks := games.conduct["bank_left"]:
            self._bank_left = np.minimum(self._bank_left, (banks[position], banks[1 - position]))
        if scores.count < self._deals_a_match:  # what is left over after whole matches is none
            return
        self._deals_a_match = scores.count
        interval, halves = judges_interval(scores), payoffs.sum(axis=1).tolist()
        forfeited = _forfeited(games, position)
        verdict = _verdict(scores, forfeited)
        self.points.add(_POINTS[verdict])
        self._margins.add(0 if all(forfeited) else 2 * _POINTS[verdict] - 1)
        self._verdicts[verdict] += 1
        self._forfeited += forfeited
        if len(self._first) < self._listed:
            deviation = math.sqrt(scores.variance)
            self._first.append(
                JudgedMatch(verdict, scores.mean, interval, deviation, halves, forfeited)
            )

    def verdict(self, by_payoff: str) -> str:
        """Return the verdict on them all. A forfeit is paid in points, so it then goes by those."""
        for side, verdict in enumerate(("weaker", "stronger")):
            if self._forfeited[side] == self.points.count and not self._errors[1 - side]:
                return verdict
        if self._forfeited.any():
            return verdict_of(rate_change_interval(self._margins))
        if self.points.count < FEWEST_MATCHES:
            return verdict_of(self.by_deal.mean_interval())
        return by_payoff

    def result(self) -> ContestResult:
        wins, chops, losses = (self._verdicts[verdict] for verdict in _POINTS)
        return ContestResult(
            unit=self._contest.unit,
            matches=self.points.count,
            wins=wins,
            chops=chops,
            losses=losses,
            points=(wins + chops / 2) / self.points.count,
            points_ci=rate_interval(self.points),
            mean=self._scores.mean,
            ci=judges_interval(self._scores),
            forfeited=self._forfeited.tolist(),
            bank_left=None if self._contest.bank is None else self._bank_left.tolist(),
            first_matches=self._first,
        )
