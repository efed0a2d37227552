"""How long a search may take over one decision."""

from __future__ import annotations

import signal
import time
from typing import Final, final

from mypy_extensions import i64

MOST_SIMULATIONS: Final = 10_000_000  # on a clock too, which keeps memory bounded
_STEPS_BETWEEN_BREATHS: Final = 128


@final
class SearchBudget:
    """A count of simulations or, if `ms` is not 0, a time by the clock."""

    def __init__(self, simulations: int, ms: float) -> None:
        self.simulations: Final[i64] = MOST_SIMULATIONS if ms else simulations
        self._seconds: Final = ms / 1000.0
        self._deadline = 0.0
        self._steps: i64 = 0

    def start(self) -> None:
        if self._seconds:
            self._deadline = time.perf_counter() + self._seconds

    def out_of_time(self) -> bool:
        """Return whether to stop early. Ask after every step of a search."""
        self._steps += 1
        if self._steps % _STEPS_BETWEEN_BREATHS == 0:
            # Ctrl-C and other threads wait until interpreted code runs, as it does in here.
            signal.getsignal(signal.SIGINT)
        return self._seconds != 0.0 and time.perf_counter() >= self._deadline
