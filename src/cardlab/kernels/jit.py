"""Numba, as every kernel uses it. Importing this takes about half a second."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy import uint64 as u64

F = TypeVar("F", bound=Callable[..., object])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: F) -> F:
    """Compile a function when it is first called, and keep the result on disk if that can be.

    A packed bot compiles as it starts, against a time limit. So a kernel that a bot needs does
    without the slowest things to compile: assignment to a slice, and NumPy's larger functions.
    """
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # there is no folder to write the cache in
        return cast(F, numba.njit(**_OPTIONS)(function))


def helper(function: F) -> F:
    """Compile a function that only kernels call, without the wrapper that Python would need."""
    registered: F = register_jitable(**_OPTIONS)(function)
    return registered


@helper
def scrambled(counter: int) -> int:
    """Return 57 random bits for a counter, by SplitMix64."""
    bits = u64(counter) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> u64(31)) >> u64(7))  # type: ignore[return-value]
