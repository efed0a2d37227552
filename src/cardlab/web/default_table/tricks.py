"""Who played each card of a trick or a pile, and who took the last trick, from a round's events."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from cardlab.core.events import Event
from cardlab.core.named.actions import Action
from cardlab.core.named.parts import AnySeat
from cardlab.roles.zones import ZoneRoles


@dataclass
class Trick:
    plays: list[tuple[int | None, int]] = field(default_factory=list)
    """Each card in order, after the seat that played it."""
    winner: int | None = None
    announced: bool = False
    """Whether the rules said who took it."""


def tricks_in(zones: ZoneRoles, zone: int, events: Sequence[Event], turn: int) -> list[Trick]:
    """Return the tricks of a zone. The last is in play, and may be empty. `turn` moves next.

    A trick goes to the seat that is given its cards, or else is announced, or else leads next.
    """
    zone_of, seats = zones.layout.zone_of, zones.layout.seats
    tricks, named = [Trick()], None
    just_taken: Trick | None = None
    for event in events:
        if event.kind in ("acted", "acted_in_secret"):
            if just_taken and just_taken.winner is None:
                just_taken.winner = event.seat
            just_taken = named = None
        elif event.kind == "announced" and named is None:
            named = seat_in(event.value)
        elif event.kind == "moved" and event.source is not None and event.target is not None:
            if zone_of[event.target] == zone and event.card is not None:
                tricks[-1].plays.append((zones.owner_at(event.source), event.card))
                if zones.name[zone] in zones.uncleared and len(tricks[-1].plays) == seats:
                    just_taken = tricks[-1]
                    tricks.append(Trick())
            elif zone_of[event.source] == zone and tricks[-1].plays:
                just_taken = tricks[-1]
                just_taken.winner = zones.owner_at(event.target)
                tricks.append(Trick())
        if just_taken and named is not None and just_taken.winner in (None, named):
            just_taken.winner, just_taken.announced = named, True
    if just_taken and just_taken.winner is None and turn >= 0:
        just_taken.winner = turn
    return tricks


def seat_in(announcement: object) -> int | None:
    """Return the first seat that an announcement names."""
    if not isinstance(announcement, Action):
        return None
    seats = [name for name, part in announcement.parts.items() if isinstance(part, AnySeat)]
    return getattr(announcement, seats[0]) if seats else None
