"""Search a game for the worst that can happen to a seat, which is what a forfeit must cost."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardlab.core.rng import Rng

if TYPE_CHECKING:
    from cardlab.core.game import Game

_PLAYOUTS = 1000
_MOVES = 100_000  # in all the playouts together
_LONGEST_HABIT = 2000  # moves, after which a seat plays at random, as a habit may never end a game

Habit = Callable[[Sequence[int]], int]


@dataclass(frozen=True)
class WorstPayoff:
    worst: float = math.inf
    """The lowest payoff of any seat."""
    spread: float = 0.0
    """The widest gap between two seats in one game."""

    def __or__(self, other: WorstPayoff) -> WorstPayoff:
        return WorstPayoff(min(self.worst, other.worst), max(self.spread, other.spread))


@dataclass(frozen=True)
class _Playout:
    deal: int
    actions: list[int]
    found: WorstPayoff


def search_worst_payoff(game: Game) -> WorstPayoff:
    """Return the extremes of some playouts, the same each time.

    In half of them each seat keeps to a habit. The rest replay the start of the worst game so far,
    or of the most uneven one, and go on from there with other habits.
    """
    rng, moves = Rng("extremes"), 0
    lowest = widest = _Playout(0, [], WorstPayoff())
    for number in range(_PLAYOUTS):
        model = lowest if number % 4 == 1 else widest
        start = model.actions[: rng.below(len(model.actions) + 1)] if number % 2 else []
        actions: list[int] = []
        # A fault in the rules that only this search reaches is no reason to end a run.
        with contextlib.suppress(Exception):
            played = _play(game, model.deal if number % 2 else number, start, actions, rng)
            lowest = played if played.found.worst <= lowest.found.worst else lowest
            widest = played if played.found.spread >= widest.found.spread else widest
        if (moves := moves + len(actions)) > _MOVES:
            break
    return lowest.found | widest.found


def _play(game: Game, deal: int, start: list[int], actions: list[int], rng: Rng) -> _Playout:
    """Play a game from the moves in `start`, and note each move in `actions`."""
    state = game.start("extremes", deal)
    habits = [_habit(rng) for _ in range(game.seats)]
    if rng.below(2):
        habits = habits[:1] * game.seats
    while not state.is_over():
        made = len(actions)
        if made == game.move_limit:
            return _Playout(deal, [], WorstPayoff())
        habit = habits[state.turn] if made < _LONGEST_HABIT else rng.choice
        actions.append(start[made] if made < len(start) else habit(state.legal_actions()))
        state.apply(actions[-1])
    payoffs = state.payoffs()
    return _Playout(deal, actions, WorstPayoff(min(payoffs), max(payoffs) - min(payoffs)))


def _habit(rng: Rng) -> Habit:
    """Return a way of choosing: the first action, the last, by a fixed taste, or at random."""
    tastes: dict[int, float] = {}

    def favourite(legal: Sequence[int]) -> int:
        return max(legal, key=lambda action: tastes.setdefault(action, rng.random()))

    habits: list[Habit] = [lambda legal: legal[0], lambda legal: legal[-1], favourite, favourite]
    return [*habits, rng.choice][rng.below(len(habits) + 1)]
