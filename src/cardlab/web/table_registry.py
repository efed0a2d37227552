"""All the tables of one server: it makes them, loads them from the store, and expires them."""

from __future__ import annotations

import asyncio
import secrets
import sqlite3
import time
from dataclasses import dataclass, field, replace
from typing import Any

from cardlab.web import limits
from cardlab.web.bot_pool import BotPool
from cardlab.web.catalog import OfferedGame
from cardlab.web.connection import Connection
from cardlab.web.editing.game_versions import GameVersions
from cardlab.web.limits import Refusal, Timing
from cardlab.web.lobby import daily, new_tables, seating
from cardlab.web.lobby.table_lists import TableLists
from cardlab.web.messages import (
    FreeMessage,
    Message,
    MoveMessage,
    NewTable,
    RenameMessage,
    SitMessage,
)
from cardlab.web.replay import review
from cardlab.web.room import Room
from cardlab.web.store import ListedTable, StoredTable, TableStore
from cardlab.web.table_driver import TableDriver

_SWEEP_SECONDS = 1.0
_EXPIRY_SECONDS = 60.0
_LIVE_SECONDS = 120.0
"""How long an empty table stays in memory."""
_GONE = "there is no such table; one that nobody plays at for three days is cleared away"


class RulesChanged(Refusal):
    """A table's moves were made under rules that this process has never had."""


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
        self.versions, self.store, self._timing = GameVersions(offers.values()), store, timing
        self._bots = BotPool(timing.think)
        self._live: dict[str, LiveTable] = {}
        self.lists = TableLists(store, self.versions, self._loaded_room)
        for offer in self.versions:
            if offer.code != offer.rules:
                store.rename_rules(offer.name, offer.code, offer.rules)

    def offer(self, game: str) -> OfferedGame:
        self.take_edits()
        return self.versions.current(game)

    def take_edits(self) -> None:
        """Load edited games. A waiting room moves to the new rules, and other tables are told."""
        if not self.versions.refresh():
            return
        self._bots.renew()
        for table, live in list(self._live.items()):
            room, offer = live.room, self.versions.current(live.room.record.game)
            try:
                if room.record.started:
                    room.broadcast()
                else:
                    room.change(new_tables.under(offer, room.record), offer)
            except Exception as error:
                self._unload(
                    table, str(error if isinstance(error, Refusal) else room.failure(error))
                )

    def open(self, request: NewTable, player: str) -> str:
        """Make a table, and return its id. A second try at a day's challenge is the first."""
        offer = self.offer(request.game)
        record = new_tables.requested(offer, request, player, self.store)
        tried = record.day and self.store.daily_try(daily.challenge(offer, record.day), player)
        return tried or self._add(record)

    def rematch(self, table: str, player: str) -> str:
        """Make the table that follows another, or accept a seat at it, and return its id."""
        self.take_edits()
        listed = self._own(table, player)
        record, offer = listed.record, self.versions.current(listed.record.game)
        if record.day or not (listed.over or self.versions.is_old(record)):
            raise Refusal("a rematch follows a finished game, but not the daily challenge")
        sequel = self.store.record(record.sequel or "")
        if sequel is None:
            made = self._add(new_tables.rematch(offer, record, player))
        elif sequel.started and sequel.seat_of(player) is None:
            raise Refusal("the rematch has started without you")
        else:
            made = sequel.id
            self._change(seating.accept(sequel, player))
        self._change(replace(record, sequel=made))
        return made

    def remove(self, table: str, player: str) -> None:
        """Leave a waiting room, or take a game off one's list. The last to go clears it away."""
        record = self._own(table, player).record
        if record.started:
            record = replace(record, removed=sorted({*record.removed, player}))
            # A daily challenge's table stays, since it is the player's one try.
            wanted = bool(record.day) or len(record.removed) < sum(map(bool, record.people))
        else:
            record = seating.leave(record, player)
            wanted = bool(record.host)
        if wanted:
            self._change(record)
        else:
            self.store.delete(table)
            self._unload(table, "everyone has left this table")

    def load(self, table: str) -> LiveTable:
        live = self._live.get(table)
        if live is None:
            record = self.store.record(table)
            if record is None:
                raise Refusal(_GONE, 404)
            current = self.versions.current(record.game)
            if not record.started and self.versions.is_old(record):
                self.store.save(record := new_tables.under(current, record))
            if (offer := self.versions.played_at(record)) is None:
                raise RulesChanged("the game's rules have changed since this table was opened", 409)
            try:
                room = Room(offer, record, self.store, self.versions)
            except Exception as error:
                raise limits.failure(f"table {table}", error) from None
            driver = TableDriver(room, self._bots, self._timing)
            live = self._live[table] = LiveTable(room, driver, asyncio.create_task(driver.run()))
        live.used = time.monotonic()
        return live

    def handle(self, live: LiveTable, connection: Connection, message: Message) -> None:
        room, player = live.room, connection.player
        if message.type == "ping":
            connection.send({"type": "pong"})
            return
        if isinstance(message, SitMessage):
            room.change(seating.sit(room.record, player, message.name, message.seat))
            return
        seat = room.seat_of(player)
        if seat is None:
            raise Refusal("take a seat first")
        if isinstance(message, MoveMessage):
            room.move(seat, message)
        elif isinstance(message, RenameMessage):
            room.change(seating.rename(room.record, player, message.name))
        elif isinstance(message, FreeMessage):
            room.change(seating.free(room.record, player, message.seat))
        elif message.type == "start":
            self.take_edits()
            room.change(seating.start(room.record, player))
        elif message.type == "ready":
            room.ready({seat})
        elif message.type == "again":
            self.rematch(room.record.id, player)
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
        """Take up edits, expire tables and flush the store, until cancelled."""
        expired_at = -_EXPIRY_SECONDS
        try:
            await self.lists.note_missing_results()
            while True:
                try:
                    self.take_edits()
                    self._bots.stop_unused({live.room.offer.files for live in self._live.values()})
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
                self._unload(table, _GONE)
        return bool(expired)

    def _unload(self, table: str, reason: str) -> None:
        if live := self._live.pop(table, None):
            live.running.cancel()
            for connection in live.room.connections:
                connection.close(reason)

    def _own(self, table: str, player: str) -> ListedTable:
        if (listed := self.store.listed(table)) is None:
            raise Refusal(_GONE, 404)
        if listed.record.seat_of(player) is None:
            raise Refusal("you have no seat at this table", 403)
        return listed

    def _loaded_room(self, table: str) -> Room | None:
        return self._live[table].room if table in self._live else None

    def _change(self, record: StoredTable) -> None:
        if room := self._loaded_room(record.id):
            room.change(record)
        else:
            self.store.save(record)

    def _add(self, record: StoredTable) -> str:
        if self.store.count() >= limits.TABLES:
            raise Refusal(f"this server is full: it keeps {limits.TABLES:,} tables", 503)
        record = replace(record, id=secrets.token_urlsafe(12))
        self.store.save(record)
        return record.id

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
