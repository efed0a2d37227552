"""Who sits where before a game. Each function returns the table as it would be, or refuses."""

from __future__ import annotations

import itertools
from collections.abc import Collection
from dataclasses import replace

from cardlab.web import limits
from cardlab.web.limits import Refusal
from cardlab.web.store import Person, StoredTable


def sit(record: StoredTable, player: str, name: str, seat: int | None) -> StoredTable:
    """Take a seat, by default the first that is empty, or move. The host may swap with anyone."""
    people, own = list(record.people), record.seat_of(player)
    if own is not None and seat is None:
        if player not in record.invited:
            raise Refusal("you already have a seat")
        return accept(record, player)
    _refuse_if_started(record)
    if seat is None:
        if None not in people:
            raise Refusal("every seat is taken")
        seat = people.index(None)
    if _person_at(record, seat) and seat != own and player != record.host:
        raise Refusal("that seat is taken")
    if own is None:
        people[seat] = Person(player, unique_name(record, name))
    else:
        people[own], people[seat] = people[seat], people[own]
    return accept(replace(record, people=people), player)


def accept(record: StoredTable, player: str) -> StoredTable:
    """Take the seat that a rematch has kept."""
    return replace(record, invited=[other for other in record.invited if other != player])


def rename(record: StoredTable, player: str, name: str) -> StoredTable:
    _refuse_if_started(record)
    renamed = Person(player, unique_name(_without(record, {player}), name))
    return replace(
        record, people=[renamed if p and p.player == player else p for p in record.people]
    )


def leave(record: StoredTable, player: str) -> StoredTable:
    """If the host leaves, the next person becomes the host. With nobody left, there is none."""
    _refuse_if_started(record)
    record = _without(record, {player})
    if record.host != player:
        return record
    seated = (p.player for p in record.people if p and p.player not in record.invited)
    return replace(record, host=next(seated, ""))


def free(record: StoredTable, player: str, seat: int) -> StoredTable:
    _refuse_unless_host(record, player, "free a seat")
    if (person := _person_at(record, seat)) is None or person.player == player:
        raise Refusal("nobody else is in that seat")
    return _without(record, {person.player})


def start(record: StoredTable, player: str) -> StoredTable:
    """Whoever has not accepted a rematch loses the seat, so that no bot plays in their name."""
    _refuse_unless_host(record, player, "start the game")
    return replace(_without(record, record.invited), started=True)


def unique_name(record: StoredTable, wanted: str) -> str:
    """Number a name if it is taken, as in "Guest 2". The page calls its own player "You"."""
    taken = {name.casefold() for name in (*(p.name for p in record.people if p), record.bot, "you")}
    numbered = (
        f"{wanted[: limits.NAME_LENGTH - len(suffix)]}{suffix}"
        for suffix in (f" {number}" for number in itertools.count(2))
    )
    return next(
        name for name in itertools.chain([wanted], numbered) if name.casefold() not in taken
    )


def _without(record: StoredTable, players: Collection[str]) -> StoredTable:
    people = [None if p is None or p.player in players else p for p in record.people]
    invited = [player for player in record.invited if player not in players]
    return replace(record, people=people, invited=invited, starts_itself=False)


def _person_at(record: StoredTable, seat: int) -> Person | None:
    if not 0 <= seat < len(record.people):
        raise Refusal("there is no such seat")
    return record.people[seat]


def _refuse_if_started(record: StoredTable) -> None:
    if record.started:
        raise Refusal("the game has already started")


def _refuse_unless_host(record: StoredTable, player: str, deed: str) -> None:
    _refuse_if_started(record)
    if player != record.host:
        raise Refusal(f"only the host can {deed}")
