"""A strategy's game in outline: small enough to model an opponent in, and to answer it, in play.

Buckets become a few levels of strength for the opponent and finer grades for the bot itself. Each
moves from street to street by a Markov chain of its own.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.games.shortdeck.constants import CHECK_CALL, FOLD, RAISE_HALF
from cardlab.games.shortdeck.solved.blueprint import Blueprint
from cardlab.games.shortdeck.solved.buckets import HANDS, TEXTURES
from cardlab.solver.abstraction import FOLDED
from cardlab.solver.sampled import GRAIN

Floats = NDArray[np.float32]

CUTS = np.array([0, 0.1, 0.22, 0.36, 0.5, 0.62, 0.73, 0.82, 0.9, 0.96, 1])
"""Where the levels end, as shares of all hands. It is the top that decides big pots."""
LEVELS = len(CUTS) - 1
GRADES = 32

# What a decision is, within a street: to open or to act second; facing a first raise, small or
# large; facing a later one, small or large; or facing the last few chips.
KINDS = 7
CONTEXTS = 4 * KINDS

_DOUBT = 0.02  # of the strategy's chances, spread over all actions so that none is impossible


class CoarseGame:
    def __init__(self, blueprint: Blueprint) -> None:
        self.tree = blueprint.tree
        self.levels = _ranked(blueprint, 0, CUTS)
        self.grades = _ranked(blueprint, 1, 1 - np.linspace(1, 0, GRADES + 1) ** 1.3)
        """Like `levels`, by street and bucket."""
        hands = blueprint.sample.reshape(-1, 5)
        levels = [self.levels[street][hands[:, street]] for street in range(4)]
        grades = [self.grades[street][hands[:, street]] for street in range(4)]
        self.first = _shares(np.bincount(levels[0], minlength=LEVELS))
        self.level_steps, self.grade_steps = _steps(levels, LEVELS), _steps(grades, GRADES)
        self.edges = self._edges(levels[3], grades[3], blueprint.sample[:, :, 4])
        """By street, level and grade: the chance that the grade wins, less that it loses."""
        self.called = blueprint.called
        self.contexts, self.ends = self._contexts()
        """By node: its context, plus `CONTEXTS` if it allows no raise; and its subtree's end."""
        self.usual = self._by_level(blueprint, hands)
        """The strategy, by node, level and action."""
        self.typical = self._by_context()

    def _edges(self, levels: NDArray[Any], grades: NDArray[Any], strengths: NDArray[Any]) -> Floats:
        theirs, own = np.nonzero(1 - np.eye(HANDS))
        pairs = levels.reshape(-1, HANDS)[:, theirs] * GRADES + grades.reshape(-1, HANDS)[:, own]
        leads = np.sign(strengths[:, own] - strengths[:, theirs]).ravel()
        sums, counts = (np.bincount(pairs.ravel(), w, LEVELS * GRADES) for w in (leads, None))
        edges = [(sums / np.maximum(counts, 1)).reshape(LEVELS, GRADES)]
        for street in (2, 1, 0):
            edges.insert(0, self.level_steps[street] @ edges[0] @ self.grade_steps[street].T)
        return np.array(edges, np.float32)

    def _contexts(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        tree = self.tree
        children, stages = tree.children.tolist(), tree.stages.tolist()
        raises, opened = [0] * len(children), [False] * len(children)
        for node in np.flatnonzero(tree.actors < FOLDED).tolist():
            for action, child in enumerate(children[node]):
                if child >= 0 and stages[child] == stages[node]:
                    raises[child], opened[child] = raises[node] + (action >= RAISE_HALF), True
        ends = list(range(1, len(children) + 1))
        for node in reversed(range(len(children))):
            ends[node] = max(ends[node], ends[max(children[node])] * (max(children[node]) > 0))
        odds = (1 - np.abs(tree.stakes[tree.children[:, FOLD]]) / self.called.clip(1)) / 2
        facing = np.where(odds < 0.2, 6, 2 + (odds > 0.29) + 2 * (np.array(raises) > 1))
        kinds = np.where(np.array(raises) > 0, facing, opened)
        capped = tree.children[:, RAISE_HALF] < 0
        return tree.stages * KINDS + kinds + CONTEXTS * capped, np.array(ends)

    def _by_level(self, blueprint: Blueprint, hands: NDArray[Any]) -> Floats:
        tree = self.tree
        usual = np.zeros((len(tree.actors), LEVELS, 4), np.float32)
        for street, count in enumerate(blueprint.counts):
            nodes, cells = blueprint.street_cells(street)
            weights = np.zeros((LEVELS, count), np.float32)
            weights[self.levels[street], range(count)] = np.bincount(hands[:, street], None, count)
            mixed = np.einsum("lb,bx->lx", _shares(weights), cells.reshape(count, -1)) / GRAIN
            usual[nodes] = mixed.reshape(LEVELS, len(nodes), 4).transpose(1, 0, 2)
        return _shares((usual + _DOUBT / 4) * (tree.children >= 0)[:, None])

    def _by_context(self) -> Floats:
        """Return the strategy by context, level and action, as it plays against itself."""
        tree = self.tree
        totals = np.zeros((CONTEXTS, LEVELS, 4))
        nodes: NDArray[Any] = np.zeros(1, np.int64)
        reach = np.tile(self.first, (1, 2, 1))
        while len(nodes):  # a depth of the tree at a time
            rows, actors, contexts = np.arange(len(nodes)), tree.actors[nodes], self.contexts[nodes]
            taken = reach[rows, actors][:, :, None] * self.usual[nodes]
            often = taken * reach[rows, 1 - actors].sum(axis=1)[:, None, None]
            often[contexts >= CONTEXTS, :, CHECK_CALL:] = often[contexts >= CONTEXTS, :, 1:2] * (
                0.7, 0.15, 0.15,
            )  # fmt: skip
            np.add.at(totals, contexts % CONTEXTS, often)
            rows, actions = np.nonzero(tree.children[nodes] >= 0)
            children, reach = tree.children[nodes[rows], actions], reach[rows]
            reach[np.arange(len(rows)), actors[rows]] = taken[rows, :, actions]
            streets = tree.stages[nodes[rows]]
            later = tree.stages[children] > streets
            reach[later] = reach[later] @ self.level_steps[streets[later]]
            going = tree.actors[children] < FOLDED
            nodes, reach = children[going], reach[going]
        return _shares(totals)


outline_of = functools.lru_cache(maxsize=2)(CoarseGame)


def _ranked(blueprint: Blueprint, feature: int, cuts: NDArray[Any]) -> list[NDArray[np.int64]]:
    """Return each bucket's place among `cuts`, by the share of hands below it in a feature."""
    _, centres, firsts, _, _ = blueprint.buckets
    places = []
    for street, count in enumerate(blueprint.counts):
        order = centres[firsts[street * TEXTURES] :][:count, feature].argsort(kind="stable")
        shares = _shares(np.bincount(blueprint.sample[:, :, street].ravel(), minlength=count))[
            order
        ]
        below = np.empty(count)
        below[order] = np.cumsum(shares) - shares / 2
        places.append(np.searchsorted(cuts[1:-1], below))
    return places


def _steps(places: list[NDArray[np.int64]], size: int) -> Floats:
    counts = [np.bincount(places[s] * size + places[s + 1], minlength=size**2) for s in range(3)]
    return _shares(np.reshape(counts, (3, size, size)) + 0.01)


def _shares(weights: NDArray[Any]) -> Floats:
    totals = np.maximum(weights.sum(axis=-1, keepdims=True), 1e-30)
    shares: Floats = (weights / totals).astype(np.float32)
    return shares
