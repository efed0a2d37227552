"""How long work reports its progress."""

import datetime
import time
from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, its games or steps finished, and how many there are in all."""

_STAGES = {"pairs": "round robin", "tables": "tournament"}


def stage_name(stage: str) -> str:
    """Return what a stage is called for people."""
    return _STAGES.get(stage, stage)


class ProgressText:
    """Puts progress in words. The time left goes by a stage's pace since it was first reported."""

    def __init__(self) -> None:
        self._starts: dict[str, tuple[float, int]] = {}

    def line(self, stage: str, done: int, total: int) -> str:
        now, text = time.monotonic(), f"{stage_name(stage)}: {done:,}/{total:,}"
        began, at_first = self._starts.setdefault(stage, (now, done))
        if done <= at_first:
            return text
        left = round((total - done) * (now - began) / (done - at_first))
        return f"{text}, {datetime.timedelta(seconds=left)} left"
