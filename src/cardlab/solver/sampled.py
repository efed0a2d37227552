"""CFR over an abstraction, sampling the cards and the opponent's actions.

Later deals weigh more: in proportion for regrets, and by the square for the average policy.
"""

from __future__ import annotations

import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from cardlab.core.errors import UserError
from cardlab.kernels.jit import compiled, scrambled
from cardlab.solver.abstraction import FOLDED, MOST_CELLS, SHOWDOWN, Abstraction, Tensors

GRAIN = 50
"""A stored chance is a whole number of parts in this many."""

_WIDTH = 4
# This share of the opponent's moves is random, so that lines which it never takes get answers.
_EXPLORATION = 0.01
_PRUNE_BELOW = -25.0  # stacks of regret, below which an action is seldom tried
_UNPRUNED_SHARE = 0.1  # of walks try those too
_BATCH = 250  # deals


@compiled
def _policy(
    cells: NDArray[np.float32], cell: int, legal: NDArray[np.int32], out: NDArray[np.float64]
) -> None:
    total = count = 0.0
    for action in range(_WIDTH):
        total += max(cells[u64(cell), action], 0.0)
        count += legal[action] >= 0
    for action in range(_WIDTH):
        share = max(cells[u64(cell), action], 0.0) / total if total > 0 else 1 / count
        out[action] = share if legal[action] >= 0 else 0.0


@compiled
def _walk_all(
    tree: tuple[Any, Any, Any, Any],
    layout: tuple[Any, Any],
    cells: NDArray[np.float32],
    deals: NDArray[np.int32],
    first: int,
    seed: int,
) -> None:
    """Let each player learn from each pair of hands. A cell holds regrets, then policy sums."""
    actors, stages, children, stakes = tree
    bases, strides = layout
    size, last, most = len(actors), len(strides), np.abs(stakes).max()
    # The learner's decisions in one walk: node, cell, and the slot of the value that each feeds.
    visits = np.empty((size + 1, 3), np.int64)
    values, policies = np.zeros(_WIDTH * (size + 1)), np.empty((size + 1, _WIDTH))
    theirs, offsets = np.empty(_WIDTH), np.empty((2, last), np.int64)
    for number in range(len(deals)):
        weight = (first + number + 1) / 1e6
        counter, floor = (seed << 40) + ((first + number) << 22), _PRUNE_BELOW * most * weight
        for game in range(2 * deals.shape[1] ** 2):
            learner, one, other = (
                game & 1,
                (game >> 1) // deals.shape[1],
                (game >> 1) % deals.shape[1],
            )
            if one == other:
                continue
            for stage in range(last):
                offsets[0, stage] = deals[number, one, stage] * strides[stage]
                offsets[1, stage] = deals[number, other, stage] * strides[stage]
            sign = 1.0 - 2 * learner
            lead = sign * np.sign(deals[number, one, last] - deals[number, other, last])
            counter += 1
            unpruned = scrambled(counter) < _UNPRUNED_SHARE * 2**57
            count = 1  # visit 0 stands above the root, and has one action
            at = 0
            while at < count:
                for action in range(_WIDTH if at else 1):
                    node, slot = children[visits[at, 0], action] if at else 0, at * _WIDTH + action
                    values[slot] = np.nan
                    if node < 0:
                        continue
                    if at and not unpruned and actors[node] < FOLDED and policies[at, action] == 0:  # noqa: SIM102
                        if cells[u64(visits[at, 1]), action] < floor:
                            continue
                    while actors[node] == 1 - learner:
                        cell = bases[node] + offsets[1 - learner, stages[node]]
                        _policy(cells, cell, children[node], theirs)
                        counter += 1
                        draw, chosen = scrambled(counter) / 2**57, -1
                        explores = draw < _EXPLORATION
                        draw = (draw - _EXPLORATION) / (1 - _EXPLORATION)
                        for reply in range(_WIDTH):
                            cells[u64(cell), _WIDTH + reply] += weight * weight * theirs[reply]
                            if draw >= 0 and theirs[reply] > 0:
                                chosen = reply
                            draw -= theirs[reply]
                        while explores and (chosen < 0 or children[node, chosen] < 0):
                            counter += 1
                            chosen = scrambled(counter) % _WIDTH
                        node = children[node, chosen]
                    if actors[node] == learner:
                        cell = bases[node] + offsets[learner, stages[node]]
                        visits[count, 0], visits[count, 1], visits[count, 2] = node, cell, slot
                        _policy(cells, cell, children[node], policies[count])
                        count += 1
                    else:
                        values[slot] = stakes[node] * (lead if actors[node] == SHOWDOWN else sign)
                at += 1
            for at in range(count - 1, 0, -1):
                value, cell = 0.0, u64(visits[at, 1])
                for action in range(_WIDTH):
                    if policies[at, action] > 0:
                        value += policies[at, action] * values[at * _WIDTH + action]
                for action in range(_WIDTH):
                    if not np.isnan(values[at * _WIDTH + action]):
                        regret = cells[cell, action] + weight * (
                            values[at * _WIDTH + action] - value
                        )
                        cells[cell, action] = max(regret, 1.1 * floor)
                values[visits[at, 2]] = value


class SampledSolver:
    """An iteration is one deal."""

    STATE = "cells"
    exact = False
    step = 100

    def __init__(self, abstraction: Abstraction, buckets: Tensors, seed: int) -> None:
        self._abstraction, self._buckets, self._seed = abstraction, buckets, seed % 2**22
        self._counts = abstraction.adopt(buckets)
        self._bases, self._strides, total = abstraction.tree.layout(self._counts)
        if total > MOST_CELLS:
            raise UserError(
                f"the abstraction has {total:,} situations, and at most {MOST_CELLS:,} fit;"
                " lower --buckets"
            )
        self.state: Tensors = {self.STATE: np.zeros((total, 2 * _WIDTH), np.float32)}
        self._dealer = ThreadPoolExecutor(1)  # it deals the next batch while this one is played
        self._batches: dict[int, Future[NDArray[np.int32]]] = {}
        self._hands = abstraction.deal(0, 1).shape[1]
        self._play(abstraction.deal(0, 0), 0)  # Numba loads now, and not on the iterations' time

    def advance(self, done: int, count: int) -> None:
        for batch in range(done // _BATCH, -(-(done + count) // _BATCH)):
            deal = self._abstraction.deal
            self._batches = {
                number: self._batches.get(number)
                or self._dealer.submit(deal, number * _BATCH, _BATCH)
                for number in (batch, batch + 1)
            }
            first = max(done, batch * _BATCH)
            deals = self._batches[batch].result()
            self._play(deals[first - batch * _BATCH : done + count - batch * _BATCH], first)

    def _play(self, deals: NDArray[np.int32], first: int) -> None:
        tree, layout = self._abstraction.tree, (self._bases, self._strides)
        _walk_all(tree.arrays, layout, self.state[self.STATE], deals, first, self._seed)

    def exploitability(self, done: int) -> float:
        """Return the mean regret, which bounds it within the abstraction, and loosely."""
        regrets = self.state[self.STATE][:, :_WIDTH]
        worst = np.maximum(np.maximum(regrets[:, 0], regrets[:, 1]), regrets[:, 2:].max(axis=1))
        weight = self._hands * (self._hands - 1) * done * (done + 1) / 2e6
        return float(worst.clip(0).sum(dtype=np.float64) / (2 * weight))

    def facts(self) -> dict[str, Any]:
        endings = int((self._abstraction.tree.actors >= FOLDED).sum())
        return {
            "value": None,
            "information_states": len(self.state[self.STATE]),
            "endings": endings,
        }

    def strategy(self) -> tuple[str, Tensors]:
        """A situation that was never reached gets no chances at all."""
        sums = self.state[self.STATE][:, _WIDTH:]
        running = np.cumsum(sums, axis=1)
        running *= GRAIN / np.maximum(running[:, -1:], np.float32(1e-30))
        parts = np.diff(running.round().astype(np.uint8), axis=1, prepend=np.uint8(0))
        packed = np.frombuffer(zlib.compress(parts.T.tobytes(), 6), np.uint8)
        tensors = self._abstraction.tree.tensors() | self._buckets | {"policy": packed}
        return self._abstraction.bot, tensors


def unpack_policy(packed: NDArray[np.uint8], cells: int) -> NDArray[np.uint8]:
    """Return a stored policy by cell and action, or raise `ValueError`."""
    try:
        data = zlib.decompressobj().decompress(
            packed.tobytes(), min(cells, MOST_CELLS) * _WIDTH + 1
        )
    except zlib.error as error:
        raise ValueError(str(error)) from None
    return np.ascontiguousarray(np.frombuffer(data, np.uint8).reshape(_WIDTH, cells).T)
