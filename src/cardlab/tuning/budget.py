"""How long a tuning run goes on, and how much of that is kept to measure the winner."""

from __future__ import annotations

import math
from dataclasses import dataclass

DEFAULT_GAMES = 100_000
DEFAULT_MATCHES = 5000  # in a contest

_CHECK_SHARE = 0.1
_LONGEST_CHECK = 300.0  # seconds
_LARGEST_CHECK = 200_000  # games for each of the winner and the start
_USUAL_CHECK = 2000
# The least that a search by a contest's points needs: candidates, or else minutes.
_FEWEST_BY_POINTS, _SHORTEST_BY_POINTS = 50, 10


@dataclass(frozen=True)
class TuneBudget:
    """The search ends at whichever limit it meets first."""

    games: int | None = None
    minutes: float | None = None
    candidates: int | None = None
    check_games: int | None = None

    def flags(self) -> dict[str, float]:
        return {name.replace("_", "-"): n for name, n in vars(self).items() if n is not None}

    @property
    def search_games(self) -> float:
        if self.games is None:
            return math.inf
        kept = self.check_games or min(_CHECK_SHARE * self.games / 2, _LARGEST_CHECK)
        return self.games - 2 * kept

    @property
    def search_seconds(self) -> float:
        if self.minutes is None:
            return math.inf
        return 60 * self.minutes - min(_CHECK_SHARE * 60 * self.minutes, _LONGEST_CHECK)

    def affords(self, games_each: int) -> bool:
        """Return whether it is enough for a search in which each candidate plays whole matches."""
        long_enough = self.minutes is None or self.minutes >= _SHORTEST_BY_POINTS
        return long_enough and self.search_games >= _FEWEST_BY_POINTS * games_each

    def check(self, played: int) -> int:
        """Return the games for each of the winner and the start, after a search of `played`."""
        if self.check_games is not None:
            return self.check_games
        wanted = float(_LARGEST_CHECK)
        if self.games is not None:
            wanted = min(wanted, _CHECK_SHARE * self.games / 2)
        if self.minutes is not None:
            wanted = min(wanted, played * (60 * self.minutes / self.search_seconds - 1) / 2)
        if self.games is None and self.minutes is None:
            wanted = min(wanted, max(_CHECK_SHARE * played / 2, min(played / 4, _USUAL_CHECK)))
        return max(round(wanted), 1)
