"""Play one generation's candidates on the same deals, and drop the poor ones early."""

from __future__ import annotations

import contextlib
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cardlab.arena.schedules import Gauntlet
from cardlab.core.game import Game
from cardlab.loading.teams import teams_of
from cardlab.results.tally import Array, RunTotals, difference, observations
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import Moments, pooled, verdict_of
from cardlab.tuning.comparison import games_by_opponent
from cardlab.tuning.objective import Objective

HEATS = 4
_FEWEST_DEALS = 2  # against one opponent in one heat


@dataclass(frozen=True)
class EliminationResult:
    scores: list[Moments]
    """A dropped candidate's mean is the first bot's, plus its gain on the deals that it played."""
    order: list[int]
    """The candidates, best first."""
    dropped: int


@dataclass(frozen=True)
class Elimination:
    game: Game
    weights: Mapping[str, float]
    objective: Objective
    safe_share: float
    """A candidate is dropped when it clearly trails the last of this top share."""
    by_block: bool
    """Whether to play whole blocks: for points, or to let a learner live as in a match."""

    @property
    def unit(self) -> int:
        return self.game.block_deals if self.by_block else 1

    @property
    def seatings(self) -> int:
        """The times that each deal is played."""
        return teams_of(self.game).count

    def deals(self, games_each: int) -> int:
        """Return the deals against each opponent that make up about `games_each`."""
        return -(-games_each // self.games(self.unit)) * self.unit

    def games(self, deals: int) -> int:
        return deals * self.seatings * len(self.weights)

    def run(
        self,
        runner: Runner,
        bots: Sequence[str],
        deals: int,
        name: str,
        totals: RunTotals,
    ) -> EliminationResult:
        """The first bot is never dropped. `name` is the seed, and names the stored blocks."""
        running = list(dict.fromkeys(bots))
        seen: dict[str, dict[str, list[Array]]] = {bot: defaultdict(list) for bot in running}
        behind: dict[str, tuple[int, Moments]] = {}
        step = max(-(-deals // (HEATS * self.unit)) * self.unit, _FEWEST_DEALS)
        for heat, done in enumerate(range(0, deals, step)):
            for bot in self._trailing(running, seen) if heat else ():
                running.remove(bot)
                behind[bot] = heat, self._gain(seen[bot], seen[bots[0]])
            stage, games = heat_stages(name)[heat], min(step, deals - done) * self.seatings
            gauntlet = Gauntlet(self.game, stage, tuple(running), games, (*self.weights,), stage)
            with contextlib.closing(games_by_opponent(runner, gauntlet, totals)) as met:
                for opponent, played in met:
                    for bot, own in zip(running, played, strict=True):
                        values = self.objective.values(own, smoothed=True)
                        seen[bot][opponent].append(observations(values, self.by_block))
        scores = {bot: self._gain(seen[bot], None) for bot in running}
        for bot, (_, gain) in behind.items():
            scores[bot] = Moments.of(gain.count, scores[bots[0]].mean + gain.mean, gain.variance)
        lasted = [behind[bot][0] if bot in behind else HEATS for bot in bots]
        order = sorted(range(len(bots)), key=lambda at: (-lasted[at], -scores[bots[at]].mean))
        return EliminationResult(
            [scores[bot] for bot in bots], order, sum(bot in behind for bot in bots)
        )

    def _trailing(
        self, running: Sequence[str], seen: Mapping[str, Mapping[str, list[Array]]]
    ) -> list[str]:
        ranked = sorted(running, key=lambda bot: -self._gain(seen[bot], None).mean)
        cutoff, *rest = ranked[
            max(min(math.ceil(self.safe_share * len(seen)), len(ranked)), 1) - 1 :
        ]
        return [
            bot
            for bot in rest
            if bot != running[0] and self._is_loss(self._gain(seen[bot], seen[cutoff]))
        ]

    def _is_loss(self, gain: Moments) -> bool:
        # A wrong drop costs one candidate, so no allowance is made for results not yet seen.
        plain = Moments.of(gain.count, gain.mean, gain.variance)
        return verdict_of(self.objective.gain_interval(plain)) == "weaker"

    def _gain(
        self, own: Mapping[str, list[Array]], other: Mapping[str, list[Array]] | None
    ) -> Moments:
        parts = []
        for opponent, weight in self.weights.items():
            moments = Moments()
            values = np.hstack(own[opponent])[np.newaxis]
            moments.add(values if other is None else difference(values, np.hstack(other[opponent])))
            parts.append((weight, moments))
        return pooled(parts)


def heat_stages(name: str) -> list[str]:
    return [f"{name}, heat {heat}" for heat in range(HEATS)]
