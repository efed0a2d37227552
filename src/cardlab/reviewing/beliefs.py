"""Imagined deals, each as likely as the play so far makes it.

A seat that has bet twice seldom holds nothing. So a deal is weighted by the chance that the other
seats' bots would have played as they did with its cards, or else by the game's own guide.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from cardlab.core.guide import Guide
from cardlab.core.rng import Rng
from cardlab.core.state import State, View
from cardlab.reviewing.earlier_moves import earlier_moves, hidden_cards
from cardlab.reviewing.position import Position

_MOST_DRAWS_A_DEAL = 24
_MOST_MOVES_WEIGHED = 8
_UNEXPLAINED = 1e-3
"""The weight of a move that a deal does not explain. Such deals count only if no other is found."""

Chance = Callable[[View, int], float]
"""Returns the chance that the bot of a view's seat would choose an action."""


class Belief:
    """What one seat may believe of the hidden cards at one decision."""

    def __init__(self, position: Position, guide: Guide, chance: Chance, rng: Rng) -> None:
        self._view, self._chance, self._rng = position[-1], chance, rng
        self._guide = guide if type(guide).weight is not Guide.weight else None
        self._moves = [] if self._guide else earlier_moves(position, rng)[:_MOST_MOVES_WEIGHED]
        origins = (origin for move in self._moves for _, origin in move.unseen)
        self._zones = {origin[0] for origin in origins if isinstance(origin, tuple)}

    def deals(self, count: int) -> list[tuple[State, int]]:
        """Draw `count` fresh deals. Each comes once, with the number of times that it was drawn."""
        states: list[State] = []
        weights = []
        total = squares = 0.0  # of the deals that explain every move
        while len(states) < count * _MOST_DRAWS_A_DEAL:
            states.append(self._view.imagine(self._rng))
            weight, unexplained = self._weight(states[-1])
            weights.append(weight * _UNEXPLAINED**unexplained)
            if not unexplained:
                total, squares = total + weight, squares + weight * weight
            if total * total >= count * squares > 0:
                break
        drawn = _resample(weights if any(weights) else [1.0] * len(states), count, self._rng)
        deals = [(states[index], times) for index, times in drawn.items()]
        self._rng.shuffle(deals)
        return deals

    def _weight(self, state: State) -> tuple[float, int]:
        """Return the chance of the latest moves, and how many older ones are left unexplained."""
        if self._guide:
            return float(self._guide.weight(state, self._view)), 0
        hidden = {zone: hidden_cards(self._view, state, zone) for zone in self._zones}
        weight = 1.0
        for number, move in enumerate(self._moves):
            view = move.movers_view(hidden, self._rng)
            chance = 0.0 if view is None else self._chance(view, move.action)
            if not chance:
                return weight, len(self._moves) - number
            weight *= chance
        return weight, 0


def _resample(weights: list[float], count: int, rng: Rng) -> Counter[int]:
    """Draw indices in proportion to their weights, by systematic resampling."""
    scale, reached = count / sum(weights), rng.random()
    drawn: Counter[int] = Counter()
    # In any other order, the unlikely deals would be drawn all together or not at all.
    for index, weight in sorted(enumerate(weights), key=lambda pair: pair[1]):
        times, reached = divmod(reached + weight * scale, 1)
        if times:
            drawn[index] = int(times)
    return drawn or Counter([len(weights) - 1])
