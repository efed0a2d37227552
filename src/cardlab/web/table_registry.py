"""All the tables of one server: it makes them, loads them from the store, and expires them."""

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
_LIVE_SECONDS = 120.0
"""How long an empty table stays in memory."""
_LATEST_TABLES = 5
_GONE = "there is no such table; one that nobody plays at for three days is cleared away"


@dataclass
class LiveTable:
    room: Room
    driver: TableDriver
    running: asyncio.Task[None]
    used: float = 0.0
    reviews: dict[int, asyncio.Task[dict[str, Any]]] = field(default_factory=dict)
    hint: asyncio.Task[None] | None = None


class TableRegistry:
    def __init__(self, offers: dict[str, OfferedGame], store: TableStore, timing: Timing) -> None:
        self.offers, self.store, self._timing = offers, store, timing
        self._bots = BotPool(timing.think)
        self._live: dict[str, LiveTable] = {}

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

    def open(self, request: NewTable, player: str) -> str:
        """Make a table, and return its id. A second try at a day's challenge is the first."""
        offer = self.offer(request.game)
        bot, seed, day = request.bot or offer.usual_bots[0], secrets.token_hex(32), None
        if bot not in offer.opponents:
            raise Refusal(f"no bot called {quote(bot)} is on offer")
        settings, games, seats = offer.setup(request.length, request.seats)
        if request.mode == "daily":
            day = daily.today()
            if tried := self.store.daily_try(day, offer.name, player):
                return tried
            bot, seed = daily.opponent(offer, day), daily.seed(self.store.secret, offer.name, day)
            settings, games, seats = offer.setup(None, None)
        elif request.mode == "lesson":
            if offer.table.lesson is None:
                raise Refusal(f"{offer.table.title} has no lesson")
            usual = next(length for length in offer.table.lengths if length.usual)
            settings, games, bot = dict(usual.settings), usual.games, offer.table.lesson.bot
            seats = offer.table_with(settings).game.seats
        people: list[Person | None] = [Person(player, request.name), *[None] * (seats - 1)]
        setup = offer.name, request.mode, offer.rules, settings, games, seed, bot, people
        return self._add(StoredTable("", *setup, started=request.mode != "room", day=day))

    def load(self, table: str) -> LiveTable:
        live = self._live.get(table)
        if live is None:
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
            driver = TableDriver(room, self._bots, self._timing)
            live = self._live[table] = LiveTable(room, driver, asyncio.create_task(driver.run()))
        live.used = time.monotonic()
        return live

    def handle(self, live: LiveTable, connection: Connection, message: Message) -> None:
        room = live.room
        if isinstance(message, SitMessage):
            room.sit(connection.player, message.name)
            return
        seat = room.seat_of(connection.player)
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
            if room.race or not room.choices(seat):
                raise Refusal("a hint is for your own turn")
            if live.hint and not live.hint.done():
                raise Refusal("the champion is still thinking")
            live.hint = asyncio.create_task(self._hint(live, connection, seat))
        room.come_back(seat)

    async def replay(self, table: str, player: str) -> dict[str, Any]:
        live = self.load(table)
        room, seat = live.room, live.room.seat_of(player)
        if seat is None:
            raise Refusal("a replay is for those who played", 403)
        if not room.session.over:
            raise Refusal("the replay comes when the game is over", 409)
        if seat not in live.reviews:
            work = review(room, live.driver, self.store.moves(table), seat)
            live.reviews[seat] = asyncio.create_task(work)
        try:
            return await asyncio.shield(live.reviews[seat])
        except Refusal:
            live.reviews.pop(seat, None)
            raise

    async def maintain(self) -> None:
        """Expire tables and flush the store, until cancelled."""
        expired_at = -_EXPIRY_SECONDS
        try:
            while True:
                try:
                    if time.monotonic() > expired_at + _EXPIRY_SECONDS and not self._expire():
                        expired_at = time.monotonic()
                    await asyncio.to_thread(self.store.flush)
                except (sqlite3.Error, OSError) as error:
                    limits.failure("the store", error)
                await asyncio.sleep(_SWEEP_SECONDS)
        finally:
            for live in self._live.values():
                live.running.cancel()
            self._bots.stop()

    def _expire(self) -> bool:
        """Delete idle tables and unload empty ones. Return whether more may be due."""
        expired = self.store.expire(time.time() - limits.IDLE_SECONDS)
        for table, live in list(self._live.items()):
            if live.room.connections or not all(task.done() for task in live.reviews.values()):
                live.used = time.monotonic()
            if table in expired or live.used < time.monotonic() - _LIVE_SECONDS:
                for connection in live.room.connections:
                    connection.close(_GONE)
                self._live.pop(table).running.cancel()
        return bool(expired)

    def _add(self, record: StoredTable) -> str:
        if self.store.count() >= limits.TABLES:
            raise Refusal(f"this server is full: it keeps {limits.TABLES:,} tables", 503)
        record = replace(record, id=secrets.token_urlsafe(12))
        self.store.save(record)
        return record.id

    def _rematch(self, room: Room) -> None:
        record = room.record
        if not room.session.over or record.day:
            raise Refusal("a rematch follows a finished game, but not the daily challenge")
        if record.sequel is None:
            mode = "solo" if record.mode == "lesson" else record.mode
            fresh = replace(record, seed=secrets.token_hex(32), mode=mode, answers=[])
            room.update_record(sequel=self._add(fresh))
        room.broadcast()

    async def _hint(self, live: LiveTable, connection: Connection, seat: int) -> None:
        session = live.room.session
        view, step, action = live.room.view_of(seat), session.step, session.scripted()
        try:
            action = await live.driver.champion_move(view) if action is None else action
        except Refusal as refusal:
            connection.refuse(refusal)
            return
        label, path = session.table.label(view, action), session.table.paths(view, action)[0]
        connection.send({"type": "hint", "step": step, "label": label, "path": path})
