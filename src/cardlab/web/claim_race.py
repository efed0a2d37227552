"""A race: the rules ask the seats in turn, and at the table they all answer at once."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator

from cardlab.core.state import View
from cardlab.extensions.web_table import Answers
from cardlab.web.game_session import GameSession
from cardlab.web.limits import Refusal

_LATENCY_MS = 300
"""The network delay, there and back, that does not count against a person."""
_LESSON_MS = 400


class ClaimRace:
    def __init__(self, session: GameSession, views: dict[int, View]) -> None:
        self._session = session
        self._opened = time.monotonic()
        self.step = session.step
        self.views = views
        """What each seat in the race sees when the rules ask it, in the order that they do."""
        self.answers: dict[int, tuple[int, int | None]] = {}
        self.timed = session.coaching(False) is None

    @classmethod
    def opening(cls, session: GameSession) -> ClaimRace | None:
        """Return the race that the state is at the start of, if it is."""
        state, table = session.state, session.table
        views: dict[int, View] = {}
        while table.race_ms and not state.is_over() and state.to_move() not in views:
            view = state.view(state.to_move())
            actions = table.race_actions(view)
            if not actions:
                break
            views[view.seat] = view
            state = state.copy()
            state.apply(actions[0])
        return cls(session, views) if views else None

    @property
    def elapsed_ms(self) -> float:
        return (time.monotonic() - self._opened) * 1000

    def choices(self, seat: int) -> list[int]:
        if seat not in self.views or seat in self.answers:
            return []
        return self._session.table.race_actions(self.views[seat])

    def checked_answer(self, seat: int, action: int, claimed_ms: float | None) -> tuple[int, int]:
        """Return a person's answer. The browser's timing is believed, as far as it is possible."""
        if seat in self.answers:
            raise Refusal("you have already answered in this window")
        if seat not in self.views:
            raise Refusal("you have no part in this window")
        if action not in self.choices(seat):
            reason = self.views[seat].known.refusal(action) if 0 <= action < 1 << 24 else None
            raise Refusal(reason or "there is no such action")
        if not self.timed:
            return action, _LESSON_MS
        elapsed = min(self.elapsed_ms, self._session.table.race_ms + _LATENCY_MS)
        ms = elapsed if claimed_ms is None else claimed_ms
        return action, round(min(max(ms, elapsed - _LATENCY_MS, 0), elapsed))

    def seconds_left(self, awaited: bool, pace: float) -> float:
        """Return how long it stays open. `awaited` says whether a person may yet answer."""
        if not self.timed:
            return math.inf if awaited else 0
        table = self._session.table
        settled = table.race(self._session.state, self.answers).settled_ms
        if awaited:
            closes = min(settled or math.inf, table.race_ms) + _LATENCY_MS
        else:
            closes = (settled or 0) * min(pace, 1)  # a bot's hand still takes its time
        return (closes - self.elapsed_ms) / 1000

    def outcome(self) -> Iterator[tuple[int, int, int | None]]:
        """Yield each seat with its action and reaction, in the order that the rules ask."""
        answers: Answers = self.answers
        for seat, view in self.views.items():
            yield seat, *answers.get(seat, (self._session.table.race_actions(view)[0], None))
