"""Checks that what a seat sees is what its zones declare and its events tell: no more, no less."""

from __future__ import annotations

from collections import Counter

from cardlab.check.trace import Fault
from cardlab.core.describe import event_text
from cardlab.core.events import Event
from cardlab.core.layout import HIDDEN
from cardlab.core.state import State
from cardlab.core.view import View


class Observer:
    """Follows one seat through a game. Its record comes from events and declarations alone."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.first_seen: dict[int, dict[int, int]] = {}
        """For each round, the move at which the seat first had a right to each card."""
        self.news: list[Event] = []
        """What the last move told the seat."""
        self._round = -1
        self._heard = 0
        self._known: Counter[int] = Counter()

    def observe(self, state: State, move: int) -> None:
        view = state.view(self.seat)
        if state.round != self._round:
            self._round, self._heard, self._known = state.round, 0, Counter()
        events = self.news = view.events()[self._heard :]
        self._heard += len(events)
        known, in_sight = self._read_zones(state, view)
        told = {event.card for event in events if event.card is not None and event.card >= 0}
        seen = self.first_seen.setdefault(state.round, {})
        for card in told | in_sight:
            seen.setdefault(card, move)

        name = state.game.card_name
        for card in (known - self._known).keys() - told - in_sight:
            raise Fault("seen", f"seat {self.seat} sees {name(card)}, but no event showed it")
        hiding = [at for at, event in enumerate(events) if _hides(state, event)]
        for event in events[hiding[-1] + 1 if hiding else 0 :]:
            if event.card is not None and event.card >= 0 and event.card not in known:
                what = f'seat {self.seat} is told "{event_text(state.game, event)}"'
                raise Fault("seen", f"{what}, but the card is hidden in its view; show it")
        if not hiding:
            for card in self._known - known:
                raise Fault("seen", f"seat {self.seat} forgets {name(card)} with no shuffle")
        self._known = known

    def _read_zones(self, state: State, view: View) -> tuple[Counter[int], set[int]]:
        """Return the cards in the view, and those in zones that are declared open to the seat."""
        layout = state.table.layout
        known: Counter[int] = Counter()
        in_sight: set[int] = set()
        for zone, name in enumerate(layout.names):
            cards = view.table.cards(zone)
            known.update(card for card in cards if card >= 0)
            if layout.audience[zone] >> self.seat & 1:
                true = state.table.cards(zone)
                if cards != true:
                    raise Fault("seen", f"{name} is declared open to seat {self.seat}, but is not")
                in_sight.update(card for card in true if card >= 0)
        return known, in_sight


def _hides(state: State, event: Event) -> bool:
    layout = state.table.layout
    if event.card == HIDDEN and event.source is not None:
        return not layout.ordered[layout.zone_of[event.source]]
    return any(kind.hides and kind.name == event.kind for kind in state.game.event_kinds)
