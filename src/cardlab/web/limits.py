"""What one server accepts, and how it refuses the rest."""

from __future__ import annotations

import contextlib
import logging
import signal
import sqlite3
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

from cardlab.user_code.user_file import explain, lines_of, placed

MESSAGE_BYTES = 1024
FRAME_BYTES = 16 * MESSAGE_BYTES
"""A longer WebSocket frame is not even read, and ends its connection."""
NAME_LENGTH = 24
MESSAGE_RATE = 50.0, 300
"""From one connection: so many a second, after a burst of so many."""
REQUEST_RATE = 2.0, 300
"""Likewise, of the new tables and replays for one address."""
TABLES = 10_000
CONNECTIONS = 2_000
CONNECTIONS_PER_SEAT = 16
"""At one table. Those who have no seat count as one more."""
UNSENT_FRAMES = 1_000
"""A browser that falls this far behind is dropped, and catches up as it reconnects."""
IDLE_SECONDS = 3 * 86_400
"""Longer than a day, or a daily challenge could expire while it still counts."""
LEADERS = 50
RULES_SECONDS = 20.0
"""The CPU time after which loading a game, or a move, is taken never to end."""
PING_SECONDS = 5.0, 15.0
"""How often a connection is pinged, and how long it has to answer before it counts as lost."""


@dataclass(frozen=True)
class Timing:
    pace: float = 1.0
    """Scales the pauses that let people follow the bots."""
    think: float = 5.0
    """The seconds that a bot has for a move."""
    away: float = 30.0
    """The seconds for which others wait on a seat that has lost its connection."""

    @property
    def idle(self) -> float:
        """The seconds for which they wait on one that is there, but does not move."""
        return 4 * self.away

    @property
    def countdown(self) -> float:
        """The fewest seconds of warning before a bot stands in."""
        return self.away / 3


class Refusal(Exception):  # noqa: N818
    """A request that changes nothing. The message says why, to the player."""

    def __init__(self, reason: str, status: int = 400) -> None:
        super().__init__(reason)
        self.status = status


def failure(where: str, error: Exception) -> Refusal:
    """Log a fault. Its text might name hidden cards, so players are told only its sort and line."""
    logging.getLogger("cardlab").error("%s: %s", where, explain(error))
    if isinstance(error, sqlite3.Error):
        return Refusal("the server could not store that, so it has not happened", 503)
    sort = placed(type(error).__name__, lines_of(error))
    return Refusal(f"the game's rules have failed with {sort}; the server's log says more", 500)


@contextlib.contextmanager
def rules_time_limit() -> Iterator[None]:
    """Raise `TimeoutError` in rules that loop for ever, which would stop every table."""
    if not hasattr(signal, "SIGPROF") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise TimeoutError(f"the rules were still running after {RULES_SECONDS:g} s")

    signal.signal(signal.SIGPROF, stop)
    outer = signal.setitimer(signal.ITIMER_PROF, RULES_SECONDS, 0.1)  # the rules may catch one
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *outer)


class RateLimit:
    """A token bucket."""

    def __init__(self, rate: float, burst: int) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._at = float(burst), time.monotonic()

    def spend(self) -> bool:
        """Take one, and return whether there was one to take."""
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._at) * self._rate)
        self._at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
