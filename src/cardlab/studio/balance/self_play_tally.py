"""Add up the games of self-play, in memory that does not grow with their number."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any

import numpy as np

from cardlab.stats.jackknife import GroupSums, JackknifeEstimate, Replicates, ratio
from cardlab.studio.balance.choices import ChoiceEffects
from cardlab.studio.balance.dealt_cards import DealtEffects
from cardlab.studio.balance.luck import LuckShare
from cardlab.studio.balance.records import Spread
from cardlab.studio.balance.self_play import GameRecord
from cardlab.teams import Teams

Figure = tuple[str, Any]
"""Such as ("wins", 0), ("action", "draw") or ("moves", "")."""

_MOST_BINS = 30
_PERCENTILES = 0.05, 0.25, 0.5, 0.75, 0.95


class SelfPlayTally:
    def __init__(self, teams: Teams) -> None:
        self._teams = teams
        self.sums = GroupSums()
        self.dealt, self.choices = DealtEffects(self.sums), ChoiceEffects(self.sums)
        self.luck = LuckShare(self.sums)
        self.games = self.observations = 0
        self.largest: dict[Figure, float] = {}
        """For each figure, the farthest that one game has had it from 0."""
        self.values: dict[str, Counter[float]] = {"score": Counter(), "length": Counter()}
        self.failures: Counter[str] = Counter()
        self.causes: dict[str, str] = {}
        self._origin: dict[str, float] = {}

    def add(self, observation: int, record: GameRecord) -> None:
        won, teams = record["won"], self._teams
        figures: dict[Figure, float] = {(name, ""): record[name] for name in ("moves", "rounds")}
        figures |= {("draw", ""): sum(won) == teams.count > 1, ("shared", ""): sum(won) > 1}
        for seat, team in enumerate(teams.of_seat):
            figures["wins", seat] = won[team] / max(sum(won), 1)
            figures["payoff", seat] = record["payoffs"][seat]
        figures |= {("action", kind): count for kind, count in record["actions"].items()}
        for name, count in record["events"].items():
            figures |= {("event", name): count, ("has event", name): count != 0}
        for figure, value in figures.items():
            self.sums.add(observation, figure, float(value))
            self.largest[figure] = max(self.largest.get(figure, 0.0), abs(value))
        self.games, self.observations = self.games + 1, observation + 1
        self.sums.add(observation, "games", 1.0)
        scores = [record["payoffs"][team[0]] for team in teams.members]
        for name, values in ("score", scores), ("length", [record["moves"]]):
            self.values[name].update(float(f"{value:.6g}") for value in values)
            self._add_powers(observation, name, values)
        self._add_powers(observation, "result", record["results"])
        self._add_study(observation, record)

    def _add_powers(self, observation: int, name: str, values: list[float]) -> None:
        origin = self._origin.setdefault(name, values[0])  # so that equal values vary by exactly 0
        gaps = [value - origin for value in values]
        self.sums.add(observation, name, (len(gaps), sum(gaps), sum(gap * gap for gap in gaps)))

    def _add_study(self, observation: int, record: GameRecord) -> None:
        if "turns" in record:
            self.sums.add(observation, "turns", (1, *record["turns"]))
            self.dealt.add(observation, record["dealt"], record["results"])
        if "offers" in record:
            self.sums.add(observation, "with offers", 1.0)
            self.choices.add(observation, record["offers"], record["trials"])
        if "replays" in record:
            self.luck.add(observation, record["replays"])
        if "leads" in record:
            self.sums.add(observation, "leads", (1, *record["leads"]))
        for what, cause in record.get("failed", {}).items():
            self.failures[what] += 1
            self.causes.setdefault(what, cause)

    def mean(self, figure: Figure, reach: float = 0.0) -> JackknifeEstimate:
        """`reach` is how far from the mean one game could be, beyond those that were seen."""
        return JackknifeEstimate(
            ratio(self.sums[figure], self.sums["games"]), unseen=reach / self.games
        )

    def deviation(self, name: str) -> Replicates:
        """Return the standard deviation of a "score", a "length" or a seat's "result"."""
        count, total, squares = self.sums[name].T
        return np.sqrt(np.maximum(ratio(squares, count) - ratio(total, count) ** 2, 0))

    def range_of(self, name: str) -> float:
        return max(self.values[name]) - min(self.values[name])

    def spread(self, name: str) -> Spread:
        values, counts = np.array(sorted(self.values[name].items())).T
        below = np.cumsum(counts) / counts.sum()
        if (values == values.round()).all():  # each bin then holds as many whole numbers
            width = math.ceil((values[-1] - values[0] + 1) / _MOST_BINS)
            edges = values[0] - 0.5 + width * np.arange((values[-1] - values[0]) // width + 2)
        else:
            edges = np.histogram_bin_edges(values, _MOST_BINS)
        deviation = JackknifeEstimate(self.deviation(name))
        return Spread(
            deviation.value,
            deviation.interval(0),
            values[np.searchsorted(below, _PERCENTILES)].tolist(),
            edges.tolist(),
            np.histogram(values, edges, weights=counts / counts.sum())[0].tolist(),
        )
