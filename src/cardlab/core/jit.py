"""Numba, as every kernel uses it. Importing this takes about half a second."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np
from numpy import uint64 as u64

F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """Compile a function when it is first called, and keep the result on disk if that can be."""
    try:
        return cast(F, numba.njit(cache=True, error_model="numpy")(function))
    except RuntimeError:  # there is no folder to write the cache in
        return cast(F, numba.njit(error_model="numpy")(function))


@compiled
def scrambled(counter: int) -> int:
    """Return 57 random bits for a counter, by SplitMix64."""
    bits = u64(counter) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> u64(31)) >> u64(7))  # type: ignore[return-value]
