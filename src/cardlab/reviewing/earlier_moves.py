"""The other seats' earlier moves in a round, and what each would have seen in an imagined deal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardlab.core.errors import IllegalAction
from cardlab.core.events import Event
from cardlab.core.layout import HIDDEN, Layout
from cardlab.core.rng import Rng
from cardlab.core.state import State, View
from cardlab.reviewing.position import Position

_PROBES = 3
_TRIES = 6

_Origin = int | tuple[int, int] | None
"""A card of an earlier moment: known by now; or still hidden, in this zone and at this index among
its hidden cards; or lost track of."""


@dataclass(frozen=True)
class EarlierMove:
    """A move that any hand could have made, such as a bet. Only its choice says what was held."""

    view: View
    """That of the seat under review, just before the move."""
    action: int
    unseen: Sequence[tuple[int, int | tuple[int, int]]]
    """Each place that only the mover could see, with the origin of its card."""

    def movers_view(self, hidden: dict[int, list[int]], rng: Rng) -> View | None:
        """Return what the mover saw, if each zone's `hidden` cards are now these.

        None means that no such table was found.
        """
        wanted = {p: at if isinstance(at, int) else hidden[at[0]][at[1]] for p, at in self.unseen}
        state: State = self.view.known.game.state(self.view.known.game)
        for _ in range(_TRIES):
            if _imagine_with(self.view, state, wanted, rng):
                return state.view(state.to_move())
        return None


def earlier_moves(position: Position, rng: Rng) -> list[EarlierMove]:
    """Return the moves that may say something of the hidden cards, the latest first."""
    *before, now = position
    table, layout, events = now.table, now.table.layout, now.events()
    zones: list[list[_Origin]] = []
    for zone in range(layout.zones):
        numbers = iter(range(table.size(zone)))
        zones.append([(zone, next(numbers)) if c == HIDDEN else c for c in table.cards(zone)])
    moves, end = [], len(events)
    for view in reversed(before):
        start = len(view.events())
        news, end = events[start:end], start
        if not all(_undo(layout, zones, event) for event in reversed(news)):
            break
        unseen = list(_seen_by_mover(view, zones))
        traced = [(place, origin) for place, origin in unseen if origin is not None]
        if news and traced and traced == unseen:
            action = _action_heard(view, news[0], rng)
            moves += [] if action is None else [EarlierMove(view, action, traced)]
    return moves


def hidden_cards(view: View, imagined: State, zone: int) -> list[int]:
    """Return what an imagined state has for the cards of a zone that `view` hides."""
    known, cards = view.table.cards(zone), imagined.table.cards(zone)
    if view.table.layout.ordered[zone]:
        return [card for card, seen in zip(cards, known, strict=True) if seen == HIDDEN]
    for card in known:
        if card != HIDDEN:
            cards.remove(card)
    return cards


def _undo(layout: Layout, zones: list[list[_Origin]], event: Event) -> bool:
    """Put the cards back as they lay before an event. Return False if that cannot be told."""
    if event.kind not in ("moved", "shuffled", "zones_exchanged") or event.source is None:
        return True
    source = layout.zone_of[event.source]
    if event.target is None:
        zones[source] = [None] * len(zones[source])
        return True
    target = layout.zone_of[event.target]
    cards = zones[target]
    if event.kind == "zones_exchanged":
        zones[source], zones[target] = cards, zones[source]
        return True
    if layout.holes[source] or not cards:
        return False
    if layout.ordered[target]:
        if event.target - layout.start[target] != len(cards) - 1:
            return False
        card = cards.pop()
    elif event.card in cards:
        card = cards.pop(cards.index(event.card))
    else:  # any of the hand's hidden cards may be the one that came
        card, zones[target] = None, [None] * (len(cards) - 1)
    zones[source].insert(event.source - layout.start[source], card)
    return True


def _seen_by_mover(view: View, zones: list[list[_Origin]]) -> Iterator[tuple[int, _Origin]]:
    table, layout, mover = view.table, view.table.layout, view.to_move()
    for zone in range(1, layout.zones):
        cards, origins = table.cards(zone), list(zones[zone])
        if len(origins) != len(cards):  # the game has moved cards without saying so
            origins = [None] * len(cards)
        if not layout.ordered[zone]:
            for card in (card for card in cards if card != HIDDEN and card in origins):
                origins.remove(card)
            origins = [origins.pop() if card == HIDDEN else card for card in cards]
        for place, (card, origin) in enumerate(
            zip(cards, origins, strict=True), layout.start[zone]
        ):
            if card == HIDDEN and table.has_seen(mover, place):
                yield place, origin


def _action_heard(view: View, heard: Event, rng: Rng) -> int | None:
    """Return the action that an event tells of, unless it was forced or needed a certain card."""
    found: set[int | None] = set()
    for _ in range(_PROBES):
        state = view.imagine(rng)
        legal = state.legal_actions()
        if view.known.game.events:
            fitting = [action for action in legal if _first_event(view, state, action) == heard]
        else:
            fitting = [action for action in legal if (heard.kind, heard.value) == ("acted", action)]
        if len(fitting) != 1 or len(legal) == 1:
            return None
        found.add(fitting[0])
    return found.pop() if len(found) == 1 else None


def _first_event(view: View, state: State, action: int) -> Event | None:
    after = state.copy()
    try:
        after.apply(action)
    except IllegalAction:
        return None
    return next(iter(after.view(view.seat).events()[len(view.events()) :]), None)


def _imagine_with(view: View, state: State, wanted: dict[int, int], rng: Rng) -> bool:
    """Imagine a deal into `state`, with the `wanted` cards at their places."""
    sampler, table = view._deal_hidden(state, rng), state.table
    free = [place for place in sampler.places]  # noqa: C416
    cards = [table.card(place) for place in free]
    for place, card in wanted.items():
        if card not in cards:
            return False
        own = free.index(place)
        holder = own if cards[own] == card else cards.index(card)
        if not sampler.swap(table, place, free[holder]):
            return False
        cards[holder] = cards[own]
        del free[own], cards[own]
    view._finish_deal(state, sampler, rng)
    return True
