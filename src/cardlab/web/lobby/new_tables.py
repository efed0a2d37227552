"""The record of a new table: one that a browser has asked for, or one that follows another."""

from __future__ import annotations

import secrets
from dataclasses import replace

from cardlab.core.errors import quote
from cardlab.web.catalog import OfferedGame
from cardlab.web.limits import Refusal
from cardlab.web.lobby import daily, seating
from cardlab.web.messages import NewTable
from cardlab.web.store import Person, StoredTable, TableStore


def requested(offer: OfferedGame, request: NewTable, player: str, store: TableStore) -> StoredTable:
    bot, seed, day = request.bot or offer.usual_bots[0], secrets.token_hex(32), None
    if bot not in offer.opponents:
        raise Refusal(f"no bot called {quote(bot)} is on offer")
    settings, games, seats = offer.setup(request.length, request.seats)
    if request.mode == "daily":
        day = daily.today()
        bot, seed, settings, games, seats = daily.terms(store, offer, day)
    elif request.mode == "lesson":
        if offer.table.lesson is None:
            raise Refusal(f"{offer.table.title} has no lesson")
        usual = next(length for length in offer.table.lengths if length.usual)
        settings, games, bot = dict(usual.settings), usual.games, offer.table.lesson.bot
        seats = offer.table_with(settings).game.seats
    empty: list[Person | None] = [None] * seats
    setup = offer.name, request.mode, offer.rules, settings, games, seed, bot, empty
    record = StoredTable("", *setup, started=False, day=day, host=player)
    return replace(seating.sit(record, player, request.name, 0), started=request.mode != "room")


def rematch(offer: OfferedGame, last: StoredTable, player: str) -> StoredTable:
    """The same people in the same seats. With friends, it waits until they have all accepted."""
    invited = [p.player for p in last.people if p and p.player != player]
    mode = "solo" if last.mode == "lesson" else last.mode
    setup = (
        mode,
        last.rules,
        last.settings,
        last.games,
        secrets.token_hex(32),
        last.bot,
        last.people,
    )
    record = StoredTable("", last.game, *setup, started=not invited, host=player)
    return under(offer, replace(record, invited=invited, starts_itself=bool(invited)))


def under(offer: OfferedGame, record: StoredTable) -> StoredTable:
    """Return a table that has yet to be played, moved to a game's rules as they now are."""
    if (record.game, record.rules) == (offer.name, offer.rules):
        return record
    people = list(record.people)
    persons = len([*filter(None, people)])
    sizes = [size for size in offer.sizes if size >= persons]
    if not sizes:
        raise Refusal(f"{offer.table.title} no longer has seats for {persons} people")
    seats = min(sizes, key=lambda size: abs(size - len(people)))
    while len(people) > seats:
        del people[max(at for at, person in enumerate(people) if person is None)]
    people += [None] * (seats - len(people))
    settings = offer.nearest_settings(record.settings, seats)
    bot = offer.opponent(record.bot).name
    return replace(
        record, game=offer.name, rules=offer.rules, settings=settings, people=people, bot=bot
    )
