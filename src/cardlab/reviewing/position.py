"""A decision as its seat knew it. The judge is given nothing else."""

from __future__ import annotations

from collections.abc import Sequence

from cardlab.core.state import State, View

MOVES_RECALLED = 24

Position = Sequence[View]
"""A seat's view before each of the round's latest moves, and last its view of the decision."""


def position_after(start: State, actions: Sequence[int], seat: int) -> Position:
    """Play `actions` on `start`, and return what `seat` then knows."""
    views = []
    for number, action in enumerate(actions):
        if number >= len(actions) - MOVES_RECALLED:
            views.append(start.view(seat))
        start.apply(action)
    return [*(view for view in views if view.round == start.round), start.view(seat)]
