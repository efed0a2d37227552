"""Views and events as the plain data of `View.to_dict`."""

from __future__ import annotations

from typing import Any

from cardlab.core.attributes import own_fields, plain
from cardlab.core.card_candidates import allowed_by_clues
from cardlab.core.card_constraints import note_bit
from cardlab.core.events import Event
from cardlab.core.layout import CLUE, EMPTY, HIDDEN, Layout
from cardlab.core.table_storage import TableStorage


def clued_cards(table: TableStorage, place: int) -> list[int]:
    """Return what clues allow a card to be, or nothing if it has had none."""
    cell, constraints = table.cells[place], table.constraints
    if constraints is not None:  # an unmasked table, whose cells use the clue's bits otherwise
        number = constraints.public_clue(cell)
        return sorted(constraints.allowed[number - 1]) if number else []
    return sorted(allowed_by_clues(table, place)) if table.allowed and cell & CLUE else []


def describe_view(view: Any) -> dict[str, Any]:
    """Return all that a `View` holds. A hidden card's name is None."""
    known, table = view.known, view.table
    layout = table.layout
    described = {
        "game": known.game.name,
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
        "closing_events": [describe_event(layout, event) for event in view.closing_events()],
        "events": [describe_event(layout, event) for event in view.events()],
    }
    if known._over:
        described |= {"payoffs": view.payoffs(), "ranks": view.ranks()}
    return described


def _describe_place(table: TableStorage, place: int) -> dict[str, Any] | None:
    card = table.card(place)
    if card == EMPTY:
        return None
    described: dict[str, Any] = {
        "card": None if card == HIDDEN else table.layout.card_name(card),
        "seen_by": [seat for seat in range(table.layout.seats) if table.has_seen(seat, place)],
    }
    if allowed := clued_cards(table, place):
        described["clued_as"] = [*map(table.layout.card_name, allowed)]
    if table.tag(place):
        described["tag"] = table.tag(place)
    if notes := [n for n in range(len(table.notes)) if table.cells[place] & note_bit(n)]:
        described["notes"] = notes
    return described


def describe_event(layout: Layout, event: Event) -> dict[str, Any]:
    """Return an event with names for its card and places, less what does not apply."""
    described = {name: value for name, value in event._asdict().items() if value is not None}
    if event.card is not None:
        described["card"] = None if event.card == HIDDEN else layout.card_name(event.card)
    for end in ("source", "target"):
        if end in described:
            described[end] = layout.place_name(described[end])
    return described
