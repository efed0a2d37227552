"""What a bot is scored by."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from cardlab.core.errors import UserError, unknown
from cardlab.core.game import Game
from cardlab.extensions.contest import contest_of
from cardlab.loading.teams import teams_of
from cardlab.results.contest_scoring import points_of, smoothed_points_of
from cardlab.results.tally import Array, GameArrays
from cardlab.stats.interval_text import SIGNED, Ends, in_brackets, span
from cardlab.stats.intervals import (
    Interval,
    Moments,
    cautious,
    mean_interval,
    rate_change_interval,
    rate_interval,
)

# For each objective: its title, and the unit of a gain.
_WORDS = {
    "wins": ("Win rate", "points of win rate"),
    "payoff": ("Payoff a game", "a game"),
    "round": ("Payoff a round", "a round"),
    "points": ("Points a match", "points a match"),
}


@dataclass(frozen=True)
class Objective:
    name: str
    """The win rate ("wins"), the mean "payoff" a game or a "round", or a contest's "points"."""

    @classmethod
    def of(cls, game: Game, name: str | None = None) -> Objective:
        if name is None:
            return cls(game.objective if teams_of(game).count > 1 else "payoff")
        if name.strip().lower() not in _WORDS:
            raise unknown("objective", name, _WORDS)
        if name.strip().lower() == "points" and contest_of(game) is None:
            raise UserError(f"points are paid for a contest's matches, and {game.name} has none")
        if name.strip().lower() == "wins" and teams_of(game).cooperative:
            raise UserError(f"{game.name} is cooperative, so there is nobody to win against")
        return cls(name.strip().lower())

    @classmethod
    def against_field(cls, game: Game, name: str | None = None) -> Objective:
        """A contest pays for each opponent beaten, and nothing for the margin."""
        return cls("points") if name is None and contest_of(game) else cls.of(game, name)

    @property
    def is_rate(self) -> bool:
        return self.name in ("wins", "points")

    def values(self, games: GameArrays, smoothed: bool = False) -> Array:
        """Return the first bot's scores by seating and deal. A match's points are one score."""
        if self.name == "points":
            return np.array([[smoothed_points_of(games) if smoothed else points_of(games)]])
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
        if self.is_rate:
            return rate_interval(scores)
        return mean_interval(cautious(scores), -math.inf, math.inf)

    def gain_interval(self, gains: Moments) -> Interval:
        """Return the interval of paired differences between two bots' scores."""
        return rate_change_interval(gains) if self.is_rate else self.interval(gains)

    @property
    def title(self) -> str:
        return _WORDS[self.name][0]

    @property
    def scale(self) -> int:
        """What a figure is multiplied by to be shown."""
        return 100 if self.name == "wins" else 1

    def figure(self, value: float | None, signed: bool = True) -> str:
        if value is None or math.isinf(value):
            return "?"
        return self._form(signed).format(self.scale * value)

    def _form(self, signed: bool) -> str:
        if self.name == "wins":
            return "{:+z.1f}" if signed else "{:.1f}"
        return "{:.3f}" if self.is_rate and not signed else SIGNED

    def span(self, interval: Ends, signed: bool = True) -> str:
        return span(interval, self._form(signed), self.scale)

    def in_brackets(self, interval: Ends, signed: bool = True) -> str:
        return in_brackets(interval, self._form(signed), self.scale)

    def score_text(self, score: float) -> str:
        return self.figure(score, signed=False) + ("%" if self.name == "wins" else "")

    def gain_text(self, gain: float, interval: Interval | None = None) -> str:
        text = f"{self.figure(gain)} {_WORDS[self.name][1]}"
        return text if interval is None else f"{text} {self.in_brackets(interval)}"
