"""Where each physical card lies, so that copies of one card can be told apart across a move."""

from __future__ import annotations

from cardlab.core.game import Game
from cardlab.core.layout import ID_SHIFT
from cardlab.core.table import Table

SHARED = -1


def zone_owners(game: Game) -> list[int]:
    """Return the seat that each zone belongs to, or `SHARED`."""
    owners = [SHARED] * game.layout.zones
    for zones in game.layout.numbers.values():
        for seat, zone in enumerate(zones if len(zones) > 1 else ()):
            owners[zone] = seat
    return owners


def cells_of(table: Table, zone: int) -> list[int]:
    """Return a zone's cells, bottom first. A cell holds a card and the seats that have seen it."""
    start = table.layout.start[zone]
    return list(table.cells[start : start + table.size(zone)])


def identity(cell: int) -> int:
    return cell >> ID_SHIFT


def places_of(table: Table) -> dict[int, tuple[int, int]]:
    """Return the zone and the place of every card, by its identity."""
    return {
        cell >> ID_SHIFT: (zone, place)
        for zone in range(table.layout.zones)
        for place, cell in enumerate(cells_of(table, zone), table.layout.start[zone])
        if cell
    }
