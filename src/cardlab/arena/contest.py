"""A contest's verdict on each match, by the judge's own formula, and their tally."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from cardlab.arena.tally import Games, Record
from cardlab.core.contest import Contest
from cardlab.stats.intervals import Interval, Moments, rate_interval

_POINTS = {"win": 1.0, "chop": 0.5, "loss": 0.0}
_VERDICTS = {"win": "stronger", "chop": "unclear", "loss": "weaker"}
_MATCHES_LISTED = 100
FEWEST_MATCHES = 5


@dataclass(frozen=True)
class Judged(Record):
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
class ContestResult(Record):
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
    first_matches: list[Judged]

    @property
    def too_few(self) -> bool:
        """Whether the matches are too few to be the observations, so that the deals must do."""
        return self.matches < FEWEST_MATCHES


def judges_interval(scores: Moments) -> Interval:
    margin = 1.96 * math.sqrt(scores.variance / scores.count) if scores.count > 1 else math.inf
    return scores.mean - margin, scores.mean + margin


def _verdict(interval: Interval) -> str:
    return "win" if interval[0] > 0 else "loss" if interval[1] < 0 else "chop"


class Matches:
    """One bot's matches so far."""

    def __init__(self, contest: Contest, listed: int = _MATCHES_LISTED) -> None:
        self._contest, self._listed = contest, listed
        self.points = Moments()
        self._verdicts: Counter[str] = Counter()
        self._first: list[Judged] = []
        self._forfeited = np.zeros(2, np.int64)
        self._bank_left = np.full(2, math.inf)
        self._scores = Moments()
        self._deals_a_match = 0

    def add(self, games: Games, position: int = 0) -> None:
        payoffs, scores = games.of(position, games.payoffs), Moments()
        for moments in (scores, self._scores):
            moments.add(payoffs.sum(axis=0) / self._contest.stake)
        if banks := games.conduct["bank_left"]:
            self._bank_left = np.minimum(self._bank_left, (banks[position], banks[1 - position]))
        if scores.count < self._deals_a_match:  # what is left over after whole matches is none
            return
        self._deals_a_match = scores.count
        interval, halves = judges_interval(scores), payoffs.sum(axis=1).tolist()
        forfeited = [games.conduct["forfeited"][at] for at in (position, 1 - position)]
        verdict = "loss" if forfeited[0] else "win" if forfeited[1] else _verdict(interval)
        self.points.add(_POINTS[verdict])
        self._verdicts[verdict] += 1
        self._forfeited += forfeited
        if len(self._first) < self._listed:
            deviation = math.sqrt(scores.variance)
            self._first.append(Judged(verdict, scores.mean, interval, deviation, halves, forfeited))

    def verdict(self, by_payoff: str) -> str:
        """Return the verdict on them all: the judge's, where the usual one cannot be had."""
        if self._forfeited.any():
            return _VERDICTS[_verdict((self._verdicts["win"] - self._verdicts["loss"],) * 2)]
        if self.points.count < FEWEST_MATCHES:
            return _VERDICTS[_verdict(judges_interval(self._scores))]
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
