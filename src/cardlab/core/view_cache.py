"""A seat's view that is updated in place, which is far quicker than making a new one."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.core.masking import mask_changes
from cardlab.core.state import State, View


@final
class ViewCache:
    """Keeps one reusable view of a state up to date, copying only what has changed."""

    def __init__(self, state: State, seat: i64) -> None:
        self._state: Final = state
        self._view: Final = state.view(seat)
        self._changes: i64 = state.table.read_changes()
        self._heard: i64 = state.table.events.log.size
        self._rounds: i64 = state.table.events.rounds

    def view(self) -> View:
        """Return the view, valid until the next call."""
        view = self._view
        table = self._state.table
        view.known._copy_all_but_table(self._state)
        if view.sampler is not None:
            view.sampler = None
        if table.changes != self._changes:
            mask_changes(view.table, table, view.seat, self._changes)
            self._changes = table.read_changes()
        events = table.events
        if events.rounds != self._rounds:
            self._rounds = events.rounds
            self._heard = 0
            view.table.events.log.size = 0
        if events.log.size != self._heard:
            view.table.events.hear(events, view.seat, self._heard)
            self._heard = events.log.size
        return view
