"""A player's tables, as the home page lists them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from cardlab.web.store import ListedTable

_FINISHED_TABLES = 10


def latest(tables: Iterable[ListedTable]) -> list[ListedTable]:
    """Return every table that is still in play, and the first few of those that are over."""
    tables = list(tables)
    finished = [table for table in tables if table.over][:_FINISHED_TABLES]
    return [table for table in tables if not table.over] + finished


def entry(table: ListedTable, player: str, old_rules: bool, playable: bool) -> dict[str, Any]:
    """`playable` says whether the server still has the rules that the table was opened under."""
    record = table.record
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
        "old_rules": old_rules and record.started,
        "playable": playable or not record.started,
    }
