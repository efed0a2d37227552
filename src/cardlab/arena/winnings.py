"""Where a bot's payoff comes from, by the ways of splitting it that its game declares."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from cardlab.arena.tally import Estimate, Games, Record
from cardlab.core.game import Game
from cardlab.stats.intervals import Interval


@dataclass(frozen=True)
class Share(Record):
    by: str
    name: str
    games: int
    payoff: float
    """What these games add to the mean payoff. The shares of one split sum to it."""
    payoff_ci: Interval


class Winnings:
    def __init__(self, game: Game, by_block: bool) -> None:
        self._groups = {
            (by, name): np.array([group == name for group in groups])
            for by, groups in game.breakdowns.items()
            for name in groups
        }
        self._payoffs: dict[tuple[str, str], Estimate] = defaultdict(lambda: Estimate(by_block))
        self._games: dict[tuple[str, str], float] = defaultdict(float)

    def add(self, *blocks: tuple[Games, int]) -> None:
        """Take blocks of the same deals, each with the bot's position in its lineup."""
        if not self._groups:
            return
        classes = np.vstack([games.of(at, games.classes) for games, at in blocks]).astype(np.intp)
        payoffs = np.vstack([games.of(at, games.payoffs) for games, at in blocks])
        for key, members in self._groups.items():
            self._games[key] += np.count_nonzero(members[classes])
            self._payoffs[key].add(payoffs * members[classes])

    def shares(self) -> list[Share]:
        return [
            Share(*key, int(self._games[key]), own.mean, own.mean_interval(-math.inf, math.inf))
            for key, own in self._payoffs.items()
        ]
