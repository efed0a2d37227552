"""The forward pass, in Numba.

A layer adds up the rows of its weights that belong to inputs other than 0. That skips most of the
work, and the sums vectorise without being reordered, so every machine rounds them the same way.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cardlab.kernels.jit import compiled

Floats = NDArray[np.float32]
Wholes = NDArray[np.int64]

# The rows of `shapes`, each of which holds a layer's offset in the weights, inputs and outputs.
READER, TRUNK, VALUE, CONTEXT, ACTION, HEAD, POLICY, BELIEF, HIDDEN = range(9)


@compiled
def _layer(
    weights: Floats, shapes: Wholes, layer: int, at: Wholes, of: Floats, count: int, out: Floats
) -> None:
    """Set `out` from the first `count` inputs, numbered `at` and with the values `of`."""
    # Unsigned indices spare Numba its test for negative ones, which would stop it vectorising.
    first, width = np.uint64(shapes[layer, 0]), np.uint64(shapes[layer, 2])
    bias = first + np.uint64(shapes[layer, 1]) * width
    for unit in range(width):
        out[unit] = weights[bias + unit]
    for k in range(0, count - 3, 4):
        a, b = first + np.uint64(at[k]) * width, first + np.uint64(at[k + 1]) * width
        c, d = first + np.uint64(at[k + 2]) * width, first + np.uint64(at[k + 3]) * width
        p, q, r, s = of[k], of[k + 1], of[k + 2], of[k + 3]
        for unit in range(width):
            one = p * weights[a + unit] + q * weights[b + unit]
            out[unit] += one + (r * weights[c + unit] + s * weights[d + unit])
    for k in range(count - count % 4, count):
        a, p = first + np.uint64(at[k]) * width, of[k]
        for unit in range(width):
            out[unit] += p * weights[a + unit]


@compiled
def _active(units: Floats, width: int, at: Wholes, of: Floats) -> int:
    """List the units above 0, and return how many there are. This is the ReLU."""
    count = np.uint64(0)
    for unit in range(np.uint64(width)):
        at[count], of[count] = unit, units[unit]
        count += np.uint64(units[unit] > 0)
    return int(count)


@compiled
def _output(weights: Floats, shapes: Wholes, layer: int, units: Floats) -> np.float32:
    first, width = np.uint64(shapes[layer, 0]), np.uint64(shapes[layer, 1])
    total: np.float32 = weights[first + width]
    for unit in range(width):
        total += max(units[unit], np.float32(0)) * weights[first + unit]
    return total


@compiled
def forward(
    weights: Floats,
    shapes: Wholes,
    indices: Wholes,
    values: NDArray[np.float64],
    ends: Wholes,
    rows: int,
    of_guesses: bool,
) -> Floats:
    """Return the value of each row of a view in a batch, and the score of each other row.

    Those are actions or, if `of_guesses`, guesses at hidden cards.
    """
    room = shapes[:, 2].max()
    start = 0
    for row in range(rows):
        room = max(room, (ends[row] >> 1) - start)
        start = ends[row] >> 1
    floats = np.zeros((3, room), np.float32)
    units, context, of = floats[0], floats[1], floats[2]
    at = np.empty(room, np.int64)
    results = np.empty(rows, np.float32)
    start = 0
    for row in range(rows):
        layer = READER if ends[row] & 1 == 0 else HIDDEN if of_guesses else ACTION
        count = (ends[row] >> 1) - start
        for k in range(count):
            at[k], of[k] = indices[start + k], values[start + k]
            if not 0 <= at[k] < shapes[layer, 1]:
                raise IndexError("a feature lies outside the model's layout")
        start += count
        _layer(weights, shapes, layer, at, of, count, units)
        if layer == HIDDEN:
            results[row] = 0
            for unit in range(shapes[HIDDEN, 2]):
                results[row] += units[unit] * context[unit]
            continue
        if layer == ACTION:
            for unit in range(np.uint64(shapes[ACTION, 2])):
                units[unit] += context[unit]
        count = _active(units, shapes[layer, 2], at, of)
        if layer == READER and row + 1 < rows and ends[row + 1] & 1:
            _layer(weights, shapes, BELIEF if of_guesses else CONTEXT, at, of, count, context)
        _layer(weights, shapes, layer + 1, at, of, count, units)
        results[row] = _output(weights, shapes, layer + 2, units)
    return results
