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
_MATCHES_LISTED = 100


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
    forfeited: list[int]
    """The matches that this bot forfeited, and that its opponent did."""
    bank_left: list[float] | None
    """On the clock, the fewest seconds with which this bot ended a half, and its opponent."""
    first_matches: list[Judged]


def judge(contest: Contest, games: Games, position: int) -> Judged:
    payoffs = games.of(position, games.payoffs)
    scores = payoffs.sum(axis=0) / contest.stake
    mean = float(scores.mean())
    deviation = float(np.std(scores, ddof=1)) if len(scores) > 1 else math.inf
    margin = 1.96 * deviation / math.sqrt(len(scores))
    own, other = (games.conduct["forfeited"][at] for at in (position, 1 - position))
    if own or other:
        verdict = "loss" if own else "win"
    else:
        verdict = "win" if mean - margin > 0 else "loss" if mean + margin < 0 else "chop"
    halves = payoffs.sum(axis=1).tolist()
    return Judged(verdict, mean, (mean - margin, mean + margin), deviation, halves, [own, other])


class Matches:
    """One bot's matches so far."""

    def __init__(self, contest: Contest, listed: int = _MATCHES_LISTED) -> None:
        self._contest, self._listed = contest, listed
        self.points = Moments()
        self._verdicts: Counter[str] = Counter()
        self._first: list[Judged] = []
        self._forfeited = np.zeros(2, np.int64)
        self._bank_left = np.full(2, math.inf)
        self._total, self._deals = 0.0, 0

    def add(self, games: Games, position: int = 0) -> None:
        judged = judge(self._contest, games, position)
        self.points.add(_POINTS[judged.verdict])
        self._verdicts[judged.verdict] += 1
        self._forfeited += judged.forfeited
        self._total += sum(judged.halves) / self._contest.stake
        self._deals += games.payoffs.shape[1]
        if len(self._first) < self._listed:
            self._first.append(judged)
        if banks := games.conduct["bank_left"]:
            self._bank_left = np.minimum(self._bank_left, (banks[position], banks[1 - position]))

    def verdict(self, by_payoff: str) -> str:
        """Return the verdict on them all: the judge's, where chips cannot give one."""
        if self.points.count > 1 and not self._forfeited.any():
            return by_payoff
        lead = self._verdicts["win"] - self._verdicts["loss"]
        return "stronger" if lead > 0 else "weaker" if lead < 0 else "unclear"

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
            mean=self._total / self._deals,
            forfeited=self._forfeited.tolist(),
            bank_left=None if self._contest.bank is None else self._bank_left.tolist(),
            first_matches=self._first,
        )
