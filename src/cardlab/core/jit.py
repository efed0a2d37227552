"""Numba, as every kernel uses it. Importing this takes about half a second."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """Compile a function when it is first called, and keep the result on disk if that can be."""
    try:
        return cast(F, numba.njit(cache=True, error_model="numpy")(function))
    except RuntimeError:  # there is no folder to write the cache in
        return cast(F, numba.njit(error_model="numpy")(function))
