"""What a bot is scored by."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cardlab.arena.tally import Array, Games
from cardlab.core.errors import unknown
from cardlab.core.game import Game
from cardlab.stats.intervals import (
    Interval,
    Moments,
    mean_interval,
    rate_change_interval,
    rate_interval,
)

_NAMES = ("wins", "payoff", "round")


@dataclass(frozen=True)
class Objective:
    name: str
    """"wins" is the win rate; "payoff" and "round" are the mean payoff a game and a round."""

    @classmethod
    def of(cls, game: Game, name: str | None = None) -> Objective:
        if name is None:
            return cls(game.objective if game.seats > 1 else "payoff")
        if name.strip().lower() not in _NAMES:
            raise unknown("objective", name, _NAMES)
        return cls(name.strip().lower())

    def values(self, games: Games) -> Array:
        """Return the first bot's scores by seating and deal."""
        if self.name == "wins":
            return games.of(0, games.wins)
        payoffs = games.of(0, games.payoffs)
        if self.name == "payoff":
            return payoffs
        # The delta method: these have the mean of total payoff over total rounds, and its error.
        ratio = payoffs.sum() / games.rounds.sum()
        values: Array = ratio + (payoffs - ratio * games.rounds) / games.rounds.mean()
        return values

    def interval(self, scores: Moments) -> Interval:
        by_wins = self.name == "wins"
        return rate_interval(scores) if by_wins else mean_interval(scores, -math.inf, math.inf)

    def gain_interval(self, gains: Moments) -> Interval:
        """Return the interval of paired differences between two bots' scores."""
        return rate_change_interval(gains) if self.name == "wins" else self.interval(gains)

    @property
    def title(self) -> str:
        return {"wins": "Win rate", "payoff": "Payoff a game", "round": "Payoff a round"}[self.name]

    @property
    def scale(self) -> int:
        """What a figure is multiplied by to be shown."""
        return 100 if self.name == "wins" else 1

    def figure(self, value: float | None, signed: bool = True) -> str:
        if value is None or math.isinf(value):
            return "?"
        if self.name == "wins":
            return f"{100 * value:+z.1f}" if signed else f"{100 * value:.1f}"
        return f"{value:+z.3f}"

    def span(self, interval: Sequence[float | None], signed: bool = True) -> str:
        return " to ".join(self.figure(end, signed) for end in interval)

    def score_text(self, score: float) -> str:
        return self.figure(score, signed=False) + ("%" if self.name == "wins" else "")

    def gain_text(self, gain: float, interval: Interval | None = None) -> str:
        unit = {"wins": "points of win rate", "payoff": "a game", "round": "a round"}[self.name]
        text = f"{self.figure(gain)} {unit}"
        return text if interval is None else f"{text} (95%: {self.span(interval)})"
