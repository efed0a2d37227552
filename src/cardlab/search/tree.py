"""The statistics of an information-set search below its first move, in flat arrays."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardlab.core.events import NONE, Log
from cardlab.search.running_variance import RunningVariance

MOST_NODES: Final = 250_000


@final
class SearchTree:
    """A node is a situation, known by its key. Its edges lie side by side, one for each move."""

    def __init__(self, exploration: float) -> None:
        self._exploration: Final = exploration
        self._spread: Final = RunningVariance()

        # An open-addressed hash table, since a dict would allocate an integer for every look-up.
        self._slots = vec[i64]([NONE] * 64)
        self._keys = vec[i64]()
        self._visits = vec[i64]()
        self._first_edge = vec[i64]()
        self._end_edge = vec[i64]()

        self._actions = vec[i64]()
        self._tries = vec[float]()
        self._totals = vec[float]()

        self._path: Final = Log()
        self._movers: Final = Log()

    def visit(self, key: i64) -> i64:
        """Count a visit to a situation, and return its node: `NONE` if there is no room for it."""
        slot = self._slot_of(key)
        node = self._slots[slot]
        if node != NONE:
            self._visits[node] += 1
            return node
        node = len(self._keys)
        if node == MOST_NODES:
            return NONE
        self._slots[slot] = node
        self._keys = append(self._keys, key)
        self._visits = append(self._visits, 1)
        self._first_edge = append(self._first_edge, NONE)
        self._end_edge = append(self._end_edge, NONE)
        if 2 * node > len(self._slots):
            self._grow()
        return node

    def visits(self, node: i64) -> i64:
        return self._visits[node]

    def is_leaf(self, node: i64) -> bool:
        return self._first_edge[node] == NONE

    def expand(self, node: i64, actions: list[int]) -> None:
        self._first_edge[node] = len(self._actions)
        for action in actions:
            self._actions = append(self._actions, action)
            self._tries = append(self._tries, 0.0)
            self._totals = append(self._totals, 0.0)
        self._end_edge[node] = len(self._actions)

    def choose(self, node: i64, seat: i64) -> i64:
        """Return the action that UCB1 picks for `seat`, and remember it for `back_up`."""
        tries, totals = self._tries, self._totals
        doubt = math.sqrt(math.log(float(self._visits[node])))
        width = self._exploration * self._spread.deviation() * doubt
        chosen, highest = self._first_edge[node], -math.inf
        for edge in range(self._first_edge[node], self._end_edge[node]):
            if tries[edge] == 0.0:
                chosen = edge
                break
            bound = (totals[edge] + width * math.sqrt(tries[edge])) / tries[edge]
            if bound > highest or (bound == highest and tries[edge] < tries[chosen]):
                chosen, highest = edge, bound
        tries[chosen] += 1.0
        self._path.add(chosen)
        self._movers.add(seat)
        return self._actions[chosen]

    def back_up(self, values: vec[float]) -> None:
        """Credit each move chosen since the last call with the value to the seat that chose it."""
        for step in range(self._path.size):
            value = values[self._movers.items[step]]
            self._totals[self._path.items[step]] += value
            self._spread.add(value)
        self._path.size = 0
        self._movers.size = 0

    def _slot_of(self, key: i64) -> i64:
        slots = self._slots
        last = len(slots) - 1
        slot = (key ^ key >> 29) & last
        while slots[slot] != NONE and self._keys[slots[slot]] != key:
            slot = (slot + 1) & last
        return slot

    def _grow(self) -> None:
        self._slots = vec[i64]([NONE] * (4 * len(self._slots)))
        for node in range(len(self._keys)):
            self._slots[self._slot_of(self._keys[node])] = node
