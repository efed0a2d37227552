"""The time that a long run may take, counted across interruptions."""

import math
import time


class TimeBudget:
    """A run stores `spent`, and passes it back in when it resumes. `seconds` may be infinite."""

    def __init__(self, seconds: float, spent: float = 0.0) -> None:
        self.seconds = seconds
        self._saved = time.monotonic()
        self._began = self._saved - spent

    @property
    def spent(self) -> float:
        return time.monotonic() - self._began

    @property
    def left(self) -> float:
        return max(self.seconds - self.spent, 0.0)

    @property
    def limited(self) -> bool:
        return math.isfinite(self.seconds)

    def progress(self) -> tuple[int, int]:
        """Return the whole seconds spent and allowed, for the progress bar of a limited budget."""
        total = max(round(self.seconds), 1)
        return min(round(self.spent), total), total

    def save_is_due(self, every: float) -> bool:
        """Return true at most once in `every` seconds."""
        if due := time.monotonic() - self._saved > every:
            self._saved = time.monotonic()
        return due
