"""A best response, in outline, to a model of the opponent."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from cardlab.games.shortdeck.solved.coarse_game import GRADES, LEVELS, CoarseGame, Floats
from cardlab.kernels.jit import compiled, helper
from cardlab.solver.abstraction import FOLDED, SHOWDOWN

_RARE = 3e-4  # a line that the opponent allows less often than this is taken to be checked down


@helper
def _mix(weights: Floats, rows: Floats, scale: float, out: Floats) -> None:
    for column in range(u64(len(out))):
        out[column] = 0
    for row in range(u64(len(weights))):
        weight = np.float32(scale) * weights[row]
        for column in range(u64(len(out))):
            out[column] += weight * rows[row, column]


@compiled
def _respond(
    tree: tuple[Any, ...],
    chains: tuple[Any, ...],
    policy: Floats,
    player: int,
    found: tuple[Any, Any],
) -> None:
    """Fill in each node's values by grade, as its parent sees them, times the opponent's reach."""
    actors, stages, children, stakes, called, contexts, ends = tree
    first, level_steps, grade_steps, edges = chains
    values, reached = found
    reach = np.empty((len(actors), LEVELS), np.float32)
    opens, order = np.zeros(len(actors), np.bool_), np.empty(len(actors), np.int64)
    scratch = np.empty(GRADES, np.float32)
    for level in range(LEVELS):
        reach[0, level] = first[level]
    reached.fill(0)
    node = count = 0
    while node < len(actors):
        order[count], count = node, count + 1
        total = np.float32(0)
        for level in range(LEVELS):
            total += reach[node, level]
        if actors[node] == FOLDED:
            values[node].fill((1 - 2 * player) * stakes[node] * total)
        elif actors[node] == SHOWDOWN or total < _RARE:
            _mix(reach[node], edges[stages[node]], np.float64(called[node]), values[node])
        else:
            reached[node] = total
            for action in range(4):
                child = children[node, action]
                if child < 0:
                    continue
                for level in range(LEVELS):
                    chance = 1 if actors[node] == player else policy[contexts[node], level, action]
                    scratch[level] = reach[child, level] = chance * reach[node, level]
                if stages[child] > stages[node]:
                    opens[child] = True
                    _mix(scratch[:LEVELS], level_steps[stages[node]], 1.0, reach[child])
        node = node + 1 if reached[node] else ends[node]
    while count:
        count -= 1
        node = order[count]
        own = values[node]
        if reached[node]:
            own.fill(-np.inf if actors[node] == player else 0.0)
            for child in children[node]:
                if child >= 0 and actors[node] == player:
                    for grade in range(u64(GRADES)):
                        own[grade] = max(own[grade], values[u64(child), grade])
                elif child >= 0:
                    for grade in range(u64(GRADES)):
                        own[grade] += values[u64(child), grade]
        if opens[node]:
            for grade in range(u64(GRADES)):
                scratch[grade] = own[grade]
            _mix(scratch, grade_steps[stages[node] - 1], 1.0, own)


class Response:
    """One player's: 0 has the button."""

    def __init__(self, outline: CoarseGame, player: int) -> None:
        self._coarse, self._player = outline, player
        size = len(outline.contexts)
        self._values = np.empty((size, GRADES), np.float32)
        self._reached = np.zeros(size, np.float32)
        self._answered: Floats | None = None

    def worth(self, policy: Floats, node: int, grade: int) -> list[float] | None:
        """Return the chips that each action should win, or None where the model has no opinion."""
        outline, tree = self._coarse, self._coarse.tree
        if policy is not self._answered:
            shape = tree.arrays
            more = outline.called, outline.contexts, outline.ends
            back: NDArray[Any] = outline.grade_steps.transpose(0, 2, 1).copy()
            chains = outline.first, outline.level_steps, back, outline.edges
            _respond(shape + more, chains, policy, self._player, (self._values, self._reached))
            self._answered = policy
        reached = self._reached.item(node)
        if not reached:
            return None
        children = tree.children[node].tolist()
        return [self._values.item(c, grade) / reached if c >= 0 else -np.inf for c in children]
