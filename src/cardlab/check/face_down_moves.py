"""Catch a face-down move whose action names the card.

The leak test replays the same actions, so it cannot see a leak that lies in the action itself.
"""

from __future__ import annotations

from collections.abc import Sequence

from cardlab.check.knowledge import KnowledgeCheck
from cardlab.check.trace import CheckFailed
from cardlab.core.layout import HIDDEN

# An action's number may equal a card's by chance, but not this many different cards', every time.
_CARDS_NEEDED = 4


class FaceDownCheck:
    def __init__(self) -> None:
        self._named: set[int] = set()
        self._coincidence = False

    def observe(self, observers: Sequence[KnowledgeCheck]) -> None:
        """Check the move that `observers` have just seen."""
        for observer in observers:
            acted = next((event for event in observer.new_events if event.kind == "acted"), None)
            if acted is None or acted.seat is None or acted.seat == observer.seat:
                continue
            mover = observers[acted.seat]
            heard, made = (
                next((event for event in seat.new_events if event.kind == "moved"), None)
                for seat in (observer, mover)
            )
            if heard is None or made is None or heard.card != HIDDEN or made.card == HIDDEN:
                continue
            if made.card is not None and made.card == acted.value:
                self._named.add(made.card)
            else:
                self._coincidence = True
        if len(self._named) >= _CARDS_NEEDED and not self._coincidence:
            raise CheckFailed(
                "leak",
                "a card moves face down, but its action names it; play it with face_up=True or"
                ' to a zone with seen_by="all" or, if it is to stay hidden, define is_secret',
            )
