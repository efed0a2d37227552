"""Where a bot's payoff comes from, by the ways of splitting it that its game declares."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from cardlab.core.game import Game
from cardlab.results.tally import Estimate, GameArrays, JsonRecord
from cardlab.stats.intervals import Interval, Moments


@dataclass(frozen=True)
class Share(JsonRecord):
    by: str
    name: str
    games: int
    payoff: float
    """What these games add to the mean payoff. The shares of one split sum to it."""
    payoff_ci: Interval


class Winnings:
    def __init__(self, game: Game, by_block: bool) -> None:
        groups = {
            (by, name): [group == name for group in groups]
            for by, groups in game.extensions.get("breakdowns", {}).items()
            for name in groups
        }
        self._by_block = by_block
        self._members = np.array([*groups.values()], np.bool_)  # by group, then class
        self._payoffs = {key: Estimate(by_block) for key in groups}
        self._games = np.zeros(len(groups))

    def add(self, *blocks: tuple[GameArrays, int]) -> None:
        """Take blocks of the same deals, each with the bot's position in its lineup."""
        if not self._payoffs:
            return
        classes = np.vstack([games.of(at, games.classes) for games, at in blocks]).astype(np.intp)
        payoffs = np.vstack([games.of(at, games.payoffs) for games, at in blocks])
        kinds, deals = self._members.shape[1], payoffs.shape[1]
        count = 1 if self._by_block else deals  # of observations
        cells = classes * count + np.arange(deals) % count
        by_class = np.bincount(cells.ravel(), payoffs.ravel(), kinds * count).reshape(kinds, count)
        sums = np.stack([by_class[members].sum(axis=0) for members in self._members])
        observed = sums * (count / payoffs.size)
        means, variances = observed.mean(axis=1), observed.var(axis=1, ddof=count > 1)
        self._games += self._members @ np.bincount(classes.ravel(), minlength=kinds)
        figures = np.stack([sums.sum(axis=1), means, variances], axis=1).tolist()
        for own, (total, mean, variance) in zip(self._payoffs.values(), figures, strict=True):
            own.merge(total, payoffs.size, Moments.of(count, mean, variance))

    def shares(self) -> list[Share]:
        return [
            Share(*key, int(games), own.mean, own.mean_interval(-math.inf, math.inf))
            for (key, own), games in zip(self._payoffs.items(), self._games, strict=True)
        ]
