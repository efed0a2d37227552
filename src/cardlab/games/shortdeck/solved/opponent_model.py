"""A model of the opponent: its chance of each action, by context and by the level of its hand.

Most hands are never shown, so the model is fitted by expectation-maximisation. Its logits are the
strategy's own plus a sum of effects, from broad to narrow, each with a normal prior. So a few hands
move whole families of decisions, and many hands move single ones.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.games.shortdeck.solved.coarse_game import (
    CONTEXTS,
    CUTS,
    KINDS,
    LEVELS,
    CoarseGame,
    Floats,
)
from cardlab.kernels.jit import compiled

Hands = NDArray[np.int64]
"""A row a hand: its level on each street or -1, a count, and the opponent's nodes and actions."""

MOST_MOVES = 16

_COUNT = 4
_SWEEPS = 3


def _effects() -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]:
    """Return each effect's group by context and level, its regressor, and its prior's deviation."""
    street, kind = np.divmod(np.arange(CONTEXTS)[:, None], KINDS)
    level = np.arange(LEVELS)
    slope = math.sqrt(12) * ((CUTS[1:] + CUTS[:-1]) / 2 - 0.5)
    flat, top = np.ones(LEVELS), 2 * np.maximum(slope - 0.8, 0)
    context, faces = street * KINDS + kind, kind > 1
    broad, middling = 2 * (street > 0) + faces, KINDS * (street > 0) + kind
    effects = (
        *((1 * faces, flat, 1.0), (1 * faces, slope, 0.7), (broad, flat, 0.8), (broad, slope, 0.7)),
        *((broad, top, 0.5), (middling, flat, 0.6), (middling, slope, 0.4), (context, flat, 0.5)),
        *((context, slope, 0.3), (broad * LEVELS + level, flat, 0.5)),
        (context * LEVELS + level, flat, 0.35),
    )
    shape = CONTEXTS, LEVELS
    groups = np.array([np.broadcast_to(group, shape).ravel() for group, _, _ in effects], np.int64)
    return groups, np.array([x for _, x, _ in effects]), np.array([sd for _, _, sd in effects])


_GROUPS, _REGRESSORS, _DEVIATIONS = _effects()


@compiled
def _explain(
    chain: tuple[Any, Any, Any],
    policy: Floats,
    rows: NDArray[np.int64],
    hands: Hands,
    weights: NDArray[np.float64],
    counts: NDArray[np.float64],
) -> float:
    """Return the log-likelihood of `hands`, and add their expected actions to `counts`, if any."""
    first, steps, stages = chain
    seen, ahead, behind = np.empty((4, LEVELS)), np.empty((4, LEVELS)), np.empty((4, LEVELS))
    behind.fill(1)
    total = 0.0
    for number, hand in enumerate(hands):
        for street in range(4):
            for level in range(LEVELS):
                seen[street, level] = hand[street] < 0 or hand[street] == level
        for at in range(_COUNT + 1, _COUNT + 1 + 2 * hand[_COUNT], 2):
            for level in range(LEVELS):
                seen[stages[hand[at]], level] *= policy[rows[hand[at]], level, hand[at + 1]]
        for street in range(4):
            for level in range(LEVELS):
                arriving = 0.0 if street else first[level]
                for other in range(LEVELS if street else 0):
                    arriving += ahead[street - 1, other] * steps[street - 1, other, level]
                ahead[street, level] = arriving * seen[street, level]
        likelihood = 1e-300
        for level in range(LEVELS):
            likelihood += ahead[3, level]
        total += math.log(likelihood)
        if not len(counts):
            continue
        for street in range(2, -1, -1):
            for level in range(LEVELS):
                leaving = 0.0
                for other in range(LEVELS):
                    after = seen[street + 1, other] * behind[street + 1, other]
                    leaving += steps[street, level, other] * after
                behind[street, level] = leaving
        for at in range(_COUNT + 1, _COUNT + 1 + 2 * hand[_COUNT], 2):
            street, weight = stages[hand[at]], weights[number] / likelihood
            for level in range(LEVELS):
                share = ahead[street, level] * behind[street, level]
                counts[rows[hand[at]], level, hand[at + 1]] += weight * share
    return total


def _refit(
    odds: NDArray[np.float64],
    sizes: NDArray[np.float64],
    counts: NDArray[np.float64],
    deviations: NDArray[np.float64],
) -> None:
    """Take a damped Newton step in each effect's `sizes`, and keep the unnormalised `odds` true."""
    taken, capped = counts[:CONTEXTS], counts[CONTEXTS:]
    # A call where no raise is allowed may have been any wish but to fold.
    taken[:, :, 0] += capped[:, :, 0]
    taken[:, :, 1:] += (
        capped[:, :, 1:2] * odds[:, :, 1:] / odds[:, :, 1:].sum(axis=2, keepdims=True)
    )
    cells = odds.reshape(-1, 4), taken.reshape(-1, 4)
    for groups, regressors, own, deviation in zip(
        _GROUPS, _REGRESSORS, sizes, deviations, strict=True
    ):
        curves = np.full_like(own, deviation**-2)
        _step(*cells, groups, regressors, own, -own * curves, curves)


@compiled
def _step(
    odds: Any, taken: Any, groups: Any, regressors: Any, sizes: Any, slopes: Any, curves: Any
) -> None:
    for cell in range(len(odds)):
        whole = odds[cell, 0] + odds[cell, 1] + odds[cell, 2] + odds[cell, 3]
        times = taken[cell, 0] + taken[cell, 1] + taken[cell, 2] + taken[cell, 3]
        for action in range(4):
            chance, x = odds[cell, action] / whole, regressors[cell % LEVELS]
            slopes[groups[cell], action] += x * (taken[cell, action] - times * chance)
            curves[groups[cell], action] += 2 * x * x * times * chance * (1 - chance)
    for group in range(len(sizes)):
        for action in range(4):
            slopes[group, action] = min(
                max(slopes[group, action] / curves[group, action], -1.0), 1.0
            )
            sizes[group, action] += slopes[group, action]
    for cell in range(len(odds)):
        for action in range(4):
            odds[cell, action] *= math.exp(regressors[cell % LEVELS] * slopes[groups[cell], action])


class OpponentModel:
    def __init__(self, outline: CoarseGame, memory: float, openness: float) -> None:
        """A hand counts half as much after `memory` more. `openness` scales the priors."""
        self._coarse, self._fading = outline, 0.5 ** (1 / memory)
        self._chain = outline.first, outline.level_steps, outline.tree.stages
        self._nodes = np.arange(len(outline.contexts))
        self._deviations = openness * _DEVIATIONS
        self._odds = outline.typical + np.float64(0.02)
        kinds = np.arange(CONTEXTS) % KINDS
        self._odds[(kinds < 2) & (np.arange(CONTEXTS) > 0), :, 0] = 0  # nothing is owed there
        self._sizes = np.zeros((len(_GROUPS), CONTEXTS * LEVELS, 4))
        self._hands: Hands = np.zeros(
            (math.ceil(5 * memory), _COUNT + 1 + 2 * MOST_MOVES), np.int64
        )
        self._weights = np.zeros(len(self._hands))
        self._no_counts = np.zeros((0, LEVELS, 4))
        self._added = self._fitted = 0
        self.policy = self._policy()
        """By context, as in `CoarseGame.contexts`, and then by level and action."""

    def add(self, levels: list[int], moves: list[int]) -> float:
        """Keep a hand. Return how many nats better than the strategy the model foresaw it."""
        at = self._added % len(self._hands)
        self._added += 1
        moves = moves[: 2 * MOST_MOVES]
        self._hands[at, : _COUNT + 1 + len(moves)] = [*levels, len(moves) // 2, *moves]
        self._weights[at] = self._fading ** (self._fitted - self._added)
        given = self._hands[at : at + 1], self._weights, self._no_counts
        outline, chain = self._coarse, self._chain
        ours = _explain(chain, self.policy, outline.contexts, *given)
        return ours - _explain(chain, outline.usual, self._nodes, *given)

    def forget(self, kept: float) -> None:
        self._weights *= kept

    def fit(self) -> None:
        self._weights *= self._fading ** (self._added - self._fitted)
        self._fitted = self._added
        hands = self._hands[: self._added]
        for _ in range(_SWEEPS):
            counts = np.zeros((2 * CONTEXTS, LEVELS, 4))
            _explain(self._chain, self.policy, self._coarse.contexts, hands, self._weights, counts)
            _refit(self._odds, self._sizes, counts, self._deviations)
            self.policy = self._policy()

    def _policy(self) -> Floats:
        free = self._odds / self._odds.sum(axis=2, keepdims=True)
        capped = np.zeros_like(free)
        capped[:, :, 0], capped[:, :, 1] = free[:, :, 0], 1 - free[:, :, 0]
        return np.concatenate([free, capped]).astype(np.float32)
