"""Work that is timed a turn at a time."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Timer:
    name: str
    rate: Callable[[], float]
    """Takes one turn, and returns the work done in a CPU second."""
    unit: str = "games"
    is_ours: bool = False
    """Whether it too is compared with the timers that follow it. The first of a group always is."""


def repeated(work: Callable[[int], float], seconds: float) -> Callable[[], float]:
    """Return a turn that calls `work`, which says how much it did, with 0, 1, 2 and so on."""

    def rate() -> float:
        done, started = 0.0, time.process_time()
        numbers = itertools.count()
        while (spent := time.process_time() - started) < seconds or not done:
            done += work(next(numbers))
        return done / spent

    return rate
