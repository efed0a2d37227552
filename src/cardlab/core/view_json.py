"""Views and events as plain data and as text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cardlab.core.attributes import own_fields, plain
from cardlab.core.card_constraints import note_bit
from cardlab.core.layout import EMPTY, HIDDEN

if TYPE_CHECKING:
    from cardlab.core.events import Event
    from cardlab.core.game import Game
    from cardlab.core.table_storage import TableStorage
    from cardlab.core.view import View


def describe_view(view: View) -> dict[str, Any]:
    """Return all that a view holds. A hidden card's name is None."""
    known, table = view.known, view.table
    layout = table.layout
    game = known.game
    described = {
        "game": game.name,
        "seat": view.seat,
        "round": known.round,
        "to_move": None if known._over else known.turn,
        "legal_actions": view.legal_actions(),
        "public": plain(own_fields(known, False)),
        "zones": {
            name: [_describe_place(table, table.place(zone, at)) for at in range(table.size(zone))]
            for zone, name in enumerate(layout.names)
        },
        "notes": [
            {"none_of" if note.barred else "among": [layout.card_name(card) for card in note.cards]}
            for note in table.notes
        ],
        "closing_events": [describe_event(game, event) for event in view.closing_events()],
        "events": [describe_event(game, event) for event in view.events()],
    }
    if known._over:
        described |= {"payoffs": view.payoffs(), "ranks": view.ranks()}
    return described


def main_fields(view: View) -> dict[str, Any]:
    """Return a view's public attributes, the size of the deck, and each other zone as text."""
    table = view.table
    layout = table.layout
    fields: dict[str, Any] = plain(own_fields(view.known, False))
    fields[f"{layout.names[0]}_size"] = table.count(0)
    for zone in range(1, layout.zones):
        fields[layout.names[zone]] = " ".join(map(layout.card_name, table.cards(zone)))
    return fields


def _describe_place(table: TableStorage, place: int) -> dict[str, Any] | None:
    card = table.card(place)
    if card == EMPTY:
        return None
    described: dict[str, Any] = {
        "card": None if card == HIDDEN else table.layout.card_name(card),
        "seen_by": [seat for seat in range(table.layout.seats) if table.has_seen(seat, place)],
    }
    if table.tag(place):
        described["tag"] = table.tag(place)
    if notes := [n for n in range(len(table.notes)) if table.cells[place] & note_bit(n)]:
        described["notes"] = notes
    return described


def describe_event(game: Game, event: Event) -> dict[str, Any]:
    """Return an event with names for its card and places, less what does not apply."""
    described = {name: value for name, value in event._asdict().items() if value is not None}
    if event.card is not None:
        described["card"] = None if event.card == HIDDEN else game.card_name(event.card)
    for end in ("source", "target"):
        if end in described:
            described[end] = game.layout.place_name(described[end])
    return described


def event_text(game: Game, event: Event) -> str:
    """Return an event as a short line, such as "seat 0 drew 7h"."""
    words = [] if event.seat is None else [f"seat {event.seat}"]
    words.append(event.kind.replace("_", " "))
    if event.card is not None:
        words.append(game.card_name(event.card))
    places = [place for place in (event.source, event.target) if place is not None]
    if places:
        words.append(f"({' to '.join(map(game.layout.place_name, places))})")
    if event.value is not None:
        words.append(game.action_name(event.value) if event.kind == "acted" else str(event.value))
    return " ".join(words)
