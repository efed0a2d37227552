"""Each player's tables, as the home page lists them."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

from cardlab.web.editing.game_versions import GameVersions
from cardlab.web.room import Room
from cardlab.web.store import ListedTable, TableStore

_FINISHED_TABLES = 10


class TableLists:
    def __init__(
        self, store: TableStore, versions: GameVersions, loaded: Callable[[str], Room | None]
    ) -> None:
        self._store, self._versions, self._loaded = store, versions, loaded

    async def of(self, player: str) -> list[dict[str, Any]]:
        """Return every table that is still in play, and the latest of those that are over."""
        tables = [t for t in self._store.tables_of(player) if self._versions.find(t.record.game)]
        finished = [table for table in tables if table.over][:_FINISHED_TABLES]
        entries = []
        for table in [table for table in tables if not table.over] + finished:
            if entry := self.entry(table.record.id, player):
                entries.append(entry)
            await asyncio.sleep(0)  # each may have had its moves replayed
        return entries

    def entry(self, table_id: str, player: str) -> dict[str, Any] | None:
        """`playable` says whether the server still has the rules that the table was dealt under."""
        table = self._store.listed(table_id)
        if table is None or table.record.seat_of(player) is None:
            return None
        table, record = self._as_it_stands(table), table.record
        return {
            "id": record.id,
            "game": record.game,
            "mode": record.mode,
            "day": record.day,
            "bot": record.bot,
            "seat": record.seat_of(player),
            "people": [person and {"name": person.name} for person in record.people],
            "others": [p.name for p in record.people if p and p.player != player],
            "started": record.started,
            "invited": player in record.invited,
            "over": table.over,
            "touched": table.touched,
            "awaited": table.awaited or [],
            "result": table.result,
            "sequel": record.sequel,
            "old_rules": record.started and self._versions.is_old(record),
            "playable": not record.started or self._versions.played_at(record) is not None,
        }

    async def note_missing_results(self) -> None:
        """Work out the results that format 1 did not store, while their rules are still known."""
        for table in self._store.lacking_results():
            self._as_it_stands(table)
            await asyncio.sleep(0)

    def _as_it_stands(self, table: ListedTable) -> ListedTable:
        """Fill in a table's result, or whose turn it is, from its moves if need be."""
        record, offer = table.record, self._versions.played_at(table.record)
        if room := self._loaded(record.id):
            table = table._replace(awaited=room.awaited())
        if offer and (table.result if table.over else table.awaited) is None:
            with contextlib.suppress(Exception):  # whoever opens the table is told of the fault
                room = Room(offer, record, self._store, self._versions)
                table = table._replace(result=room.session.result(), awaited=room.awaited())
                self._store.note(record.id, table.result, room.awaited())
        return table
