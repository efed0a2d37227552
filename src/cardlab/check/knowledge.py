"""Checks that what a seat sees is what its zones declare and its events tell: no more, no less."""

from __future__ import annotations

from collections import Counter

from cardlab.check.trace import CheckFailed
from cardlab.core.events import Event, witnesses_of
from cardlab.core.layout import HIDDEN
from cardlab.core.state import State, View
from cardlab.formats.view_text import event_text


class KnowledgeCheck:
    """Follows one seat through a game. Its record comes from events and declarations alone."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.first_seen: dict[int, dict[int, int]] = {}
        """For each round, the move at which the seat first had a right to each card."""
        self.new_events: list[Event] = []
        """What the last move told the seat."""
        self._round = -1
        self._events_read = 0
        self._known: Counter[int] = Counter()

    def observe(self, state: State, move: int) -> None:
        view = state.view(self.seat)
        if state.round != self._round:
            self._round, self._events_read, self._known = state.round, 0, Counter()
        events = self.new_events = view.events()[self._events_read :]
        self._events_read += len(events)
        known, in_sight = self._read_zones(state, view)
        told = {event.card for event in events if event.card is not None and event.card >= 0}
        seen = self.first_seen.setdefault(state.round, {})
        for card in told | in_sight:
            seen.setdefault(card, move)

        name = state.game.card_name
        for card in (known - self._known).keys() - told - in_sight:
            raise CheckFailed("seen", f"seat {self.seat} sees {name(card)}, but no event showed it")
        for card in _passed_through(view, events) - in_sight - self._known.keys():
            raise CheckFailed(
                "seen",
                f"seat {self.seat} sees {name(card)}, which only passed through its zone in one"
                " move; pass whole zones with table.rotate_zones, and single cards straight to"
                " where they end up, or show the card if the seat is meant to see it",
            )
        hiding = [at for at, event in enumerate(events) if _hides(state, event)]
        for event in events[hiding[-1] + 1 if hiding else 0 :]:
            if event.card is not None and event.card >= 0 and event.card not in known:
                what = f'seat {self.seat} is told "{event_text(state.game, event)}"'
                raise CheckFailed("seen", f"{what}, but the card is hidden in its view; show it")
        if not hiding:
            for card in self._known - known:
                raise CheckFailed("seen", f"seat {self.seat} forgets {name(card)} with no shuffle")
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
                    raise CheckFailed(
                        "seen", f"{name} is declared open to seat {self.seat}, but is not"
                    )
                in_sight.update(card for card in true if card >= 0)
        return known, in_sight


def _passed_through(view: View, new_events: list[Event]) -> set[int]:
    """Return the cards that `new_events` names only because they came into the seat's own zones."""
    layout, log = view.table.layout, view.table.events.log
    arrived: set[int] = set()
    shown: set[int] = set()
    exchanged: set[int] = set()
    handed: set[tuple[int, int]] = set()
    for event, packed in zip(new_events, log.to_list()[log.size - len(new_events) :], strict=True):
        if event.kind == "zones_exchanged":
            exchanged |= {
                layout.zone_of[end] for end in (event.source, event.target) if end is not None
            }
            handed.clear()
        elif event.kind != "shown":
            exchanged.clear()
        if event.card is None or event.card < 0 or event.source is None:
            continue
        zone = layout.zone_of[event.source if event.target is None else event.target]
        if witnesses_of(packed) == layout.everyone:
            shown.add(event.card)
        elif event.kind == "shown":
            # An exchange shows each card of its zones once. Any other showing is the rules' own.
            by_exchange = zone in exchanged and (event.card, event.source) not in handed
            (arrived if by_exchange else shown).add(event.card)
            handed.add((event.card, event.source))
        elif event.kind == "moved" and layout.audience[zone] >> view.seat & 1:
            arrived.add(event.card)
    return arrived - shown


def _hides(state: State, event: Event) -> bool:
    layout = state.table.layout
    if event.card == HIDDEN and event.source is not None:
        return not layout.ordered[layout.zone_of[event.source]]
    return any(kind.hides and kind.name == event.kind for kind in state.game.event_kinds)
