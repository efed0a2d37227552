"""All the tables of one server: making them, waking them from the store, and letting them go."""

from __future__ import annotations

import asyncio
import secrets
import sqlite3
import time
from dataclasses import dataclass, field, replace
from typing import Any

from cardlab.core.errors import quote
from cardlab.web import daily, limits
from cardlab.web.bot_pool import BotPool
from cardlab.web.catalog import OfferedGame
from cardlab.web.connection import Connection
from cardlab.web.limits import Refusal, Timing
from cardlab.web.messages import Message, MoveMessage, NewTable, SitMessage
from cardlab.web.replay import review
from cardlab.web.room import Room
from cardlab.web.store import Person, StoredTable, TableStore
from cardlab.web.table_driver import TableDriver

_SWEEP_SECONDS = 1.0
_EXPIRY_SECONDS = 60.0
_AWAKE_SECONDS = 120.0
"""How long an empty table stays in memory."""
_LATEST_TABLES = 5
_GONE = "there is no such table; one that nobody plays at for three days is cleared away"


@dataclass
class LiveTable:
    room: Room
    croupier: TableDriver
    running: asyncio.Task[None]
    used: float = 0.0
    reviews: dict[int, asyncio.Task[dict[str, Any]]] = field(default_factory=dict)
    hint: asyncio.Task[None] | None = None


class TableRegistry:
    def __init__(self, offers: dict[str, OfferedGame], store: TableStore, timing: Timing) -> None:
        self.offers, self.store, self._timing = offers, store, timing
        self._lanes = BotPool(timing.think)
        self._awake: dict[str, LiveTable] = {}

    def offer(self, game: str) -> OfferedGame:
        if game not in self.offers:
            raise Refusal(f"this server has no game called {quote(game)}", 404)
        return self.offers[game]

    def tables_of(self, player: str) -> list[dict[str, Any]]:
        return [
            {
                "id": record.id,
                "game": record.game,
                "mode": record.mode,
                "over": over,
                "bot": record.bot,
                "others": [p.name for p in record.people if p and p.player != player],
            }
            for record, over in self.store.tables_of(player, _LATEST_TABLES)
            if record.game in self.offers
        ]

    def open(self, order: NewTable, player: str) -> str:
        """Make a table, and return its id. A second try at a day's challenge is the first."""
        offer = self.offer(order.game)
        bot, seed, day = order.bot or offer.regulars[0], secrets.token_hex(32), None
        if bot not in offer.opponents:
            raise Refusal(f"no bot called {quote(bot)} is on offer")
        settings, games, seats = offer.terms(order.length, order.seats)
        if order.mode == "daily":
            day = daily.today()
            if tried := self.store.daily_try(day, offer.name, player):
                return tried
            bot, seed = daily.opponent(offer, day), daily.seed(self.store.secret, offer.name, day)
            settings, games, seats = offer.terms(None, None)
        elif order.mode == "lesson":
            if offer.table.lesson is None:
                raise Refusal(f"{offer.table.title} has no lesson")
            usual = next(length for length in offer.table.lengths if length.usual)
            settings, games, bot = dict(usual.settings), usual.games, offer.table.lesson.bot
            seats = offer.table_with(settings).game.seats
        people: list[Person | None] = [Person(player, order.name), *[None] * (seats - 1)]
        terms = offer.name, order.mode, offer.rules, settings, games, seed, bot, people
        return self._add(StoredTable("", *terms, started=order.mode != "room", day=day))

    def wake(self, table: str) -> LiveTable:
        awake = self._awake.get(table)
        if awake is None:
            record = self.store.record(table)
            if record is None:
                raise Refusal(_GONE, 404)
            offer = self.offer(record.game)
            if record.rules != offer.rules:
                raise Refusal("the game's rules have changed since this table was opened", 409)
            try:
                room = Room(offer, record, self.store)
            except Exception as error:
                raise limits.failure(f"table {table}", error) from None
            croupier = TableDriver(room, self._lanes, self._timing)
            awake = self._awake[table] = LiveTable(
                room, croupier, asyncio.create_task(croupier.run())
            )
        awake.used = time.monotonic()
        return awake

    def hear(self, awake: LiveTable, line: Connection, message: Message) -> None:
        room = awake.room
        if isinstance(message, SitMessage):
            room.sit(line.player, message.name)
            return
        seat = room.seat_of(line.player)
        if seat is None:
            raise Refusal("take a seat first")
        if isinstance(message, MoveMessage):
            room.move(seat, message)
        elif message.type == "start":
            room.start()
        elif message.type == "ready":
            room.ready({seat})
        elif message.type == "again":
            self._rematch(room)
        elif message.type == "hint":
            if not room.allows_hints:
                raise Refusal("there are no hints in the daily challenge, or against people")
            if room.window or not room.choices(seat):
                raise Refusal("a hint is for your own turn")
            if awake.hint and not awake.hint.done():
                raise Refusal("the champion is still thinking")
            awake.hint = asyncio.create_task(self._hint(awake, line, seat))
        room.come_back(seat)

    async def replay(self, table: str, player: str) -> dict[str, Any]:
        awake = self.wake(table)
        room, seat = awake.room, awake.room.seat_of(player)
        if seat is None:
            raise Refusal("a replay is for those who played", 403)
        if not room.sitting.over:
            raise Refusal("the replay comes when the game is over", 409)
        if seat not in awake.reviews:
            work = review(room, awake.croupier, self.store.moves(table), seat)
            awake.reviews[seat] = asyncio.create_task(work)
        try:
            return await asyncio.shield(awake.reviews[seat])
        except Refusal:
            awake.reviews.pop(seat, None)
            raise

    async def keep(self) -> None:
        """Look after the store and the memory, until cancelled."""
        tidied = -_EXPIRY_SECONDS
        try:
            while True:
                try:
                    if time.monotonic() > tidied + _EXPIRY_SECONDS and not self._tidy():
                        tidied = time.monotonic()
                    await asyncio.to_thread(self.store.flush)
                except (sqlite3.Error, OSError) as error:
                    limits.failure("the store", error)
                await asyncio.sleep(_SWEEP_SECONDS)
        finally:
            for awake in self._awake.values():
                awake.running.cancel()
            self._lanes.stop()

    def _tidy(self) -> bool:
        """Expire idle tables and let empty ones sleep. Return whether more may be due."""
        expired = self.store.expire(time.time() - limits.IDLE_SECONDS)
        for table, awake in list(self._awake.items()):
            if awake.room.lines or not all(task.done() for task in awake.reviews.values()):
                awake.used = time.monotonic()
            if table in expired or awake.used < time.monotonic() - _AWAKE_SECONDS:
                for line in awake.room.lines:
                    line.close(_GONE)
                self._awake.pop(table).running.cancel()
        return bool(expired)

    def _add(self, record: StoredTable) -> str:
        if self.store.count() >= limits.TABLES:
            raise Refusal(f"this server is full: it keeps {limits.TABLES:,} tables", 503)
        record = replace(record, id=secrets.token_urlsafe(12))
        self.store.save(record)
        return record.id

    def _rematch(self, room: Room) -> None:
        record = room.record
        if not room.sitting.over or record.day:
            raise Refusal("a rematch follows a finished game, but not the daily challenge")
        if record.sequel is None:
            mode = "solo" if record.mode == "lesson" else record.mode
            fresh = replace(record, seed=secrets.token_hex(32), mode=mode, answers=[])
            room.amend(sequel=self._add(fresh))
        room.show()

    async def _hint(self, awake: LiveTable, line: Connection, seat: int) -> None:
        sitting = awake.room.sitting
        view, step, action = sitting.witnesses[seat].view, sitting.step, sitting.scripted()
        try:
            action = await awake.croupier.advise(view) if action is None else action
        except Refusal as refusal:
            line.refuse(refusal)
            return
        label, path = sitting.table.label(view, action), sitting.table.paths(view, action)[0]
        line.send({"type": "hint", "step": step, "label": label, "path": path})
