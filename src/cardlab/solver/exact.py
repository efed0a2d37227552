"""CFR+ and discounted CFR over a whole tree, and best responses in it."""

from __future__ import annotations

from typing import Any

import numpy as np

from cardlab.kernels.jit import compiled
from cardlab.solver.tree import Floats, GameTree, Integers

Shape = tuple[Integers, Integers]
"""The first sequence of each situation, and the sequence that leads to it."""


@compiled
def _normalised(shape: Shape, weights: Floats) -> Floats:
    """Return each sequence's share of its situation's positive weights, or an equal one."""
    starts = shape[0]
    shares = np.ones(len(weights))
    for situation in range(len(starts) - 1):
        first, end, total = starts[situation], starts[situation + 1], 0.0
        for sequence in range(first, end):
            total += max(weights[sequence], 0.0)
        for sequence in range(first, end):
            shares[sequence] = max(weights[sequence], 0.0) / total if total else 1 / (end - first)
    return shares


@compiled
def _reach(shape: Shape, policy: Floats) -> Floats:
    starts, parents = shape
    reach = policy.copy()
    for situation in range(len(parents)):
        for sequence in range(starts[situation], starts[situation + 1]):
            reach[sequence] *= reach[parents[situation]]
    return reach


@compiled
def _gains(pairs: Integers, payoffs: Floats, seat: int, theirs: Floats, size: int) -> Floats:
    """Return what each of a seat's sequences wins in the games that end with no more of them."""
    gains, sign = np.zeros(size), 1 - 2 * seat
    for ending in range(len(payoffs)):
        gains[pairs[seat, ending]] += sign * payoffs[ending] * theirs[pairs[1 - seat, ending]]
    return gains


@compiled
def _best_response(shape: Shape, gains: Floats) -> float:
    starts, parents = shape
    for situation in range(len(parents) - 1, -1, -1):
        gains[parents[situation]] += gains[starts[situation] : starts[situation + 1]].max()
    return float(gains[0])


@compiled
def _add_regrets(shape: Shape, policy: Floats, gains: Floats, regrets: Floats) -> None:
    starts, parents = shape
    for situation in range(len(parents) - 1, -1, -1):
        value = 0.0
        for sequence in range(starts[situation], starts[situation + 1]):
            value += policy[sequence] * gains[sequence]
        for sequence in range(starts[situation], starts[situation + 1]):
            regrets[sequence] += gains[sequence] - value
        gains[parents[situation]] += value


@compiled
def _iterate(
    shapes: tuple[Shape, Shape],
    pairs: Integers,
    payoffs: Floats,
    regrets: tuple[Floats, Floats],
    sums: tuple[Floats, Floats],
    first: int,
    count: int,
    discounted: bool,
) -> None:
    """The seats take turns. Discounted CFR has its authors' exponents: 3/2, 0 and 2."""
    theirs = _reach(shapes[1], _normalised(shapes[1], regrets[1]))
    for number in range(first, first + count):
        t = float(number)
        ahead, behind, weight = (t**1.5 / (t**1.5 + 1), 0.5, t * t) if discounted else (1.0, 0.0, t)
        for seat in range(2):
            shape, own, total = shapes[seat], regrets[seat], sums[seat]
            policy = _normalised(shape, own)
            reach = _reach(shape, policy)
            _add_regrets(shape, policy, _gains(pairs, payoffs, seat, theirs, len(own)), own)
            for sequence in range(len(own)):
                total[sequence] += weight * reach[sequence]
                own[sequence] *= ahead if own[sequence] > 0 else behind
            theirs = _reach(shape, _normalised(shape, own))


def evaluate_policies(tree: GameTree, policies: tuple[Floats, Floats]) -> tuple[float, list[float]]:
    """Return seat 0's value under the policies, and what a best response wins in each seat."""
    shapes = [own.arrays() for own in tree.seats]
    reach = [_reach(shape, policy) for shape, policy in zip(shapes, policies, strict=True)]
    gains = [_gains(tree.pairs, tree.payoffs, s, reach[1 - s], len(reach[s])) for s in range(2)]
    value = float(gains[0] @ reach[0])
    return value, [_best_response(shape, own) for shape, own in zip(shapes, gains, strict=True)]


class ExactSolver:
    exact = True
    step = 10

    def __init__(self, tree: GameTree, discounted: bool) -> None:
        self.tree, self._discounted = tree, discounted
        self._shapes = tree.seats[0].arrays(), tree.seats[1].arrays()
        self.state = {
            f"{name}.{seat}": np.zeros(len(own.actions))
            for name in ("regrets", "sums")
            for seat, own in enumerate(tree.seats)
        }
        self.advance(0, 0)  # Numba loads now, and not on the iterations' time

    def advance(self, done: int, count: int) -> None:
        tree, state = self.tree, self.state
        own = ((state[f"{name}.0"], state[f"{name}.1"]) for name in ("regrets", "sums"))
        _iterate(self._shapes, tree.pairs, tree.payoffs, *own, done + 1, count, self._discounted)  # type: ignore[call-arg, arg-type]

    def policies(self) -> tuple[Floats, Floats]:
        first, second = (_normalised(self._shapes[s], self.state[f"sums.{s}"]) for s in range(2))
        return first, second

    def exploitability(self, done: int) -> float:
        return sum(evaluate_policies(self.tree, self.policies())[1]) / 2

    def facts(self) -> dict[str, Any]:
        return {
            "value": evaluate_policies(self.tree, self.policies())[0],
            "information_states": sum(len(own.parents) for own in self.tree.seats),
            "endings": self.tree.endings,
        }

    def strategy(self) -> tuple[str, dict[str, Any]]:
        """Return the bot that plays the average policy, and the tensors that it needs."""
        seats = self.tree.seats
        return "strategy", {
            "keys": np.array(seats[0].hashes + seats[1].hashes, np.int64),
            "counts": np.concatenate([np.diff(own.starts) for own in seats]).astype(np.int32),
            "actions": np.array(seats[0].actions[1:] + seats[1].actions[1:], np.int32),
            "chances": np.concatenate([policy[1:] for policy in self.policies()]),
        }
