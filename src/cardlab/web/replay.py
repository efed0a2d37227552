"""A finished table, move by move as one seat saw it, with the champion's second opinions."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from typing import Any

from cardlab.web.game_session import GameSession
from cardlab.web.room import Room
from cardlab.web.store import StoredMove
from cardlab.web.table_driver import TableDriver


async def review(
    room: Room, croupier: TableDriver, moves: Sequence[StoredMove], seat: int
) -> dict[str, Any]:
    """A scene before a move that the champion would not have made has a `mark`."""
    sitting, table = GameSession(room.table, room.record), room.table
    witness = sitting.witnesses[seat]
    scenes = [sitting.scene(seat) | witness.take_news()]
    decisions = 0
    for move in moves:
        await asyncio.sleep(0)  # a long game must not hold up the other tables
        if witness.summary:
            sitting.deal_on()
            scenes.append(sitting.scene(seat) | witness.take_news())
        view = witness.view
        if move.by_person and sitting.scripted() is None and len(view.legal_actions()) > 1:
            decisions += 1
            better = await croupier.advise(view, move.action)
            if better != move.action:
                if "mark" in scenes[-1]:
                    scenes.append(sitting.scene(seat) | witness.take_news())
                scenes[-1] |= sitting.scene(seat)
                scenes[-1]["mark"] = {
                    "played": table.label(view, move.action),
                    "better": table.label(view, better),
                    "path": table.paths(view, better)[0],
                }
        sitting.play(move)
        if witness.news.lines or witness.summary:
            scenes.append(sitting.scene(seat) | witness.take_news())
    return {"table": room.outline(seat), "scenes": scenes, "decisions": decisions}
