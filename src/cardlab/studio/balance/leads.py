"""Who is ahead as a game goes on, in a game that may keep no running score.

At a few points, one seat imagines the cards that it cannot see, and the rest of the game is played
at random. A team takes the lead when those playouts clearly pay it more than the leader.
"""

from __future__ import annotations

import math

import numpy as np

from cardlab.core.errors import Unplayable
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State
from cardlab.results.tally import Array
from cardlab.teams import Teams

_POINTS = 8

_PLAYOUTS, _MOST_DRAWS = 16, 100
_CLEAR = 2.6  # standard errors, which a level game seldom shows


class LeadWatcher:
    """Follows one game of so many `moves`, from the view of one seat."""

    def __init__(self, game: Game, teams: Teams, moves: int, seat: int, rng: Rng) -> None:
        self._game, self._moves, self._seat, self._rng = game, moves, seat, rng
        self._firsts = [team[0] for team in teams.members]
        self._points = {moves * point // _POINTS for point in range(_POINTS)}
        self._leader: int | None = None
        self._since = self._changes = 0

    def before_move(self, state: State, number: int) -> None:
        if number not in self._points:
            return
        payoffs = np.array([self._playout(state) for _ in range(_PLAYOUTS)])[:, self._firsts]
        best, second, *_ = np.argsort(-payoffs.mean(axis=0), kind="stable").tolist()
        rival = second if self._leader is None else self._leader
        if _is_clear(payoffs[:, best] - payoffs[:, rival]):
            self._changes += self._leader is not None
            self._leader, self._since = best, number

    def record(self, won: list[bool]) -> list[float]:
        """Return the share of the game that was played before it was settled, and the changes."""
        if self._leader is None or not won[self._leader]:
            return [1.0, self._changes + (self._leader is not None)]
        return [self._since / self._moves, self._changes]

    def _playout(self, position: State) -> list[float]:
        state = position._blank()
        # If so few deals fit what the seat knows, it all but knows the true one.
        if not position.view(self._seat)._draw(state, self._rng, _MOST_DRAWS):
            state = position.copy()
        for _ in range(self._game.move_limit):
            if state.is_over():
                break
            state.apply(self._rng.choice(state.legal_actions()))
        if not state.is_over():
            raise Unplayable(f"a random game has not ended after {self._game.move_limit} moves")
        return state.payoffs()


def _is_clear(gaps: Array) -> bool:
    return bool(gaps.mean() > _CLEAR * gaps.std(ddof=1) / math.sqrt(len(gaps)))
