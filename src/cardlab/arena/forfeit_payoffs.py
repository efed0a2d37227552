"""What a forfeit must cost: the worst that can happen to a seat, declared or searched for."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cardlab.core.game import Game
from cardlab.core.rng import Rng

_PLAYOUTS = 1000
_MOVES = 100_000  # in all the playouts together
_MOST_POLICY_MOVES = 2000  # then a seat plays at random, as a policy may never end a game

Policy = Callable[[Sequence[int]], int]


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


def forfeit_payoffs(game: Game, losers: int = 1) -> tuple[float, float]:
    """Return what each seat of a forfeiting team is told it gets, and what each other seat is.

    A run may charge more.
    """
    worst = float(game.payoff_range()[0])
    shared = game.zero_sum and game.seats > 1
    if math.isinf(worst):
        worst = min(game.random_play[0])
    if shared and losers > 1:
        return worst, min(-worst * losers / (game.seats - losers), game.payoff_range()[1])
    if shared:
        return worst, -worst / (game.seats - 1)
    seen = game.random_play[0]
    return worst, math.fsum(seen) / len(seen)


@functools.lru_cache(maxsize=8)
def search_worst_payoff(game: Game) -> WorstPayoff:
    """Return the extremes of some playouts, the same each time. Ask only after a forfeit.

    In half of them each seat keeps to a simple policy. The rest replay the start of the worst game
    so far, or of the most uneven one, and go on from there with other policies.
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
    policies = [_simple_policy(rng) for _ in range(game.seats)]
    if rng.below(2):
        policies = policies[:1] * game.seats
    while not state.is_over():
        made = len(actions)
        if made == game.move_limit:
            return _Playout(deal, [], WorstPayoff())
        policy = policies[state.turn] if made < _MOST_POLICY_MOVES else rng.choice
        actions.append(start[made] if made < len(start) else policy(state.legal_actions()))
        state.apply(actions[-1])
    payoffs = state.payoffs()
    return _Playout(deal, actions, WorstPayoff(min(payoffs), max(payoffs) - min(payoffs)))


def _simple_policy(rng: Rng) -> Policy:
    """Return a way of choosing: the first action, the last, by a fixed priority, or at random."""
    priorities: dict[int, float] = {}

    def favourite(legal: Sequence[int]) -> int:
        return max(legal, key=lambda action: priorities.setdefault(action, rng.random()))

    policies: list[Policy] = [lambda legal: legal[0], lambda legal: legal[-1], favourite, favourite]
    return [*policies, rng.choice][rng.below(len(policies) + 1)]
