"""Each parameter's effect on the score, from the candidates that were played."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cardlab.core.options import Value
from cardlab.results.tally import Array, JsonRecord
from cardlab.stats.intervals import Interval, Moments, critical_value
from cardlab.tuning.space import Axis, point_of

Trial = tuple[int, Mapping[str, Value], Moments]
"""A candidate's generation, values and score."""

_MOST_BINS = 7
_FEWEST_IN_A_BIN = 6
_TRIALS_A_TERM = 4
_FEWEST_CLUSTERS = 6


@dataclass(frozen=True)
class Level(JsonRecord):
    value: Value
    effect: float
    effect_ci: Interval


@dataclass(frozen=True)
class Effect(JsonRecord):
    """Only the differences between a parameter's levels have a meaning."""

    name: str
    start: Value
    best: Value
    levels: list[Level]


def levels_of(axes: Sequence[Axis], trials: Sequence[Trial]) -> list[list[Level]]:
    """For each axis, bin the candidates along it, and regress their scores on the bins.

    A tuner moves all parameters at once, and the scores rise as it does. So candidates are compared
    only within a generation, where their values are random, and the other axes are allowed for.
    """
    generations = np.array([generation for generation, _, _ in trials])
    shares = np.array([point_of(axes, values) for _, values, _ in trials])
    scores = _centred(generations, np.array([[score.mean] for _, _, score in trials]))[:, 0]
    errors = np.sqrt([score.variance / score.count for _, _, score in trials])
    freedom = len(trials) - len(set(generations))
    powers = [p for p in (1, 2) if freedom >= _TRIALS_A_TERM * (p * len(axes) + 2)]
    curves = [_centred(generations, shares**power) for power in powers]
    found = []
    for index, axis in enumerate(axes):
        members = _bins(shares[:, index])
        design = np.hstack(
            [_centred(generations, members), *(np.delete(c, index, axis=1) for c in curves)]
        )
        contrast, residuals, spare = _regress(design, scores, members.shape[1], freedom)
        effects = (contrast @ scores).tolist()
        if spare <= 0:
            margins = [math.inf] * len(effects)
        else:
            margins = _margins(contrast, residuals, spare, generations, members, errors)
        middles = shares[:, index] @ members / members.sum(axis=0)
        found.append(
            [
                Level(axis.value(middle), effect, (effect - margin, effect + margin))
                for middle, effect, margin in zip(middles.tolist(), effects, margins, strict=True)
            ]
        )
    return found


def _bins(shares: Array) -> Array:
    """Return a column of 0 and 1 for each bin. Equal values share a bin."""
    count = min(_MOST_BINS, max(len(shares) // _FEWEST_IN_A_BIN, 2))
    places = shares
    if len(np.unique(shares)) > count:
        edges = np.quantile(shares, np.arange(1, count) / count)
        places = np.searchsorted(edges, shares).astype(np.float64)
    members: Array = (places[:, np.newaxis] == np.unique(places)).astype(np.float64)
    return members


def _centred(groups: Array, columns: Array) -> Array:
    """Return the columns less their mean in each group."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    centred: Array = columns - (_sums(groups, columns) / sizes[:, np.newaxis])[group]
    return centred


def _regress(design: Array, scores: Array, bins: int, freedom: int) -> tuple[Array, Array, int]:
    """Return the weights that give each bin's effect, the residuals, and the freedom left."""
    gram = design.T @ design
    solver = np.linalg.pinv(gram, rcond=1e-10, hermitian=True) @ design.T
    residuals = scores - design @ (solver @ scores)
    rank = int(np.linalg.matrix_rank(gram, hermitian=True))
    return solver[:bins] - solver[:bins].mean(axis=0), residuals, freedom - rank


def _margins(
    contrast: Array, residuals: Array, spare: int, generations: Array, members: Array, errors: Array
) -> list[float]:
    """Similar candidates have correlated errors, so White's standard errors are too small."""
    scatter = contrast * residuals * math.sqrt(len(residuals) / spare)
    white = critical_value(spare) * np.sqrt((scatter**2).sum(axis=1))
    clustered = (_sums(generations, scatter.T) ** 2).sum(axis=0)
    cells = generations * members.shape[1] + members.argmax(axis=1)
    all_shared = (_sums(cells, (contrast * errors).T) ** 2).sum(axis=0)
    margins = []
    for index, weights in enumerate(_sums(generations, np.abs(contrast).T).T ** 2):
        count = weights.sum() ** 2 / (weights**2).sum() if weights.any() else 0  # Kish's
        if count >= _FEWEST_CLUSTERS:
            shared = critical_value(count - 1) * math.sqrt(clustered[index] * count / (count - 1))
        else:  # too few generations bear on this bin to tell, so take it to share all its luck
            shared = critical_value() * math.sqrt(all_shared[index])
        margins.append(float(max(white[index], shared)))
    return margins


def _sums(groups: Array, columns: Array) -> Array:
    """Return the columns' sums in each group, in the order of the groups' numbers."""
    numbers, group = np.unique(groups, return_inverse=True)
    sums = np.zeros((len(numbers), columns.shape[1]))
    np.add.at(sums, group, columns)
    return sums
