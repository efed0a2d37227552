"""A finished table, move by move as one seat saw it, with the champion's choices beside."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from typing import Any

from cardlab.web.game_session import GameSession
from cardlab.web.room import Room
from cardlab.web.room_frames import header_frame
from cardlab.web.store import StoredMove
from cardlab.web.table_driver import TableDriver


async def review(
    room: Room, driver: TableDriver, moves: Sequence[StoredMove], seat: int
) -> dict[str, Any]:
    """A scene before a move that the champion would not have made has a `mark`."""
    session, table = GameSession(room.table, room.record), room.table
    seat_log = session.seat_logs[seat]
    scenes = [session.scene(seat) | seat_log.take_unsent()]
    decisions = 0
    for move in moves:
        await asyncio.sleep(0)  # a long game must not hold up the other tables
        if seat_log.summary:
            session.end_break()
            scenes.append(session.scene(seat) | seat_log.take_unsent())
        view = seat_log.view
        if move.by_person and session.scripted() is None and len(view.legal_actions()) > 1:
            decisions += 1
            better = await driver.champion_move(view, move.action)
            if better != move.action:
                if "mark" in scenes[-1]:
                    scenes.append(session.scene(seat) | seat_log.take_unsent())
                scenes[-1] |= session.scene(seat)
                scenes[-1]["mark"] = {
                    "played": table.label(view, move.action),
                    "better": table.label(view, better),
                    "path": table.paths(view, better)[0],
                }
        session.play(move)
        if seat_log.unsent.lines or seat_log.summary:
            scenes.append(session.scene(seat) | seat_log.take_unsent())
    return {"table": header_frame(room, seat), "scenes": scenes, "decisions": decisions}
