"""A finished table, move by move as one seat saw it, with its costly moves marked."""

from __future__ import annotations

import asyncio
import functools
from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

from cardlab.core.state import View
from cardlab.core.state_pickling import snapshot
from cardlab.extensions.web_table import WebTable
from cardlab.reviewing.playouts import unit_of
from cardlab.reviewing.position import MOVES_RECALLED
from cardlab.web import bot_worker
from cardlab.web.game_session import GameSession
from cardlab.web.limits import Refusal
from cardlab.web.room import Room
from cardlab.web.room_frames import header_frame
from cardlab.web.store import StoredMove
from cardlab.web.table_driver import TableDriver

_MOVES_TO_JUDGE = 6
"""The judge may take as long over a decision as a bot may over so many moves."""


async def review(
    room: Room, driver: TableDriver, moves: Sequence[StoredMove], seat: int
) -> dict[str, Any]:
    """A scene has a `mark` if the move that follows it is clearly worse than the hint there.

    If the champion fails to answer, the rest of the game is not `judged`.
    """
    session = GameSession(room.table, room.record)
    seat_log = session.seat_logs[seat]
    scenes = [session.scene(seat) | seat_log.take_unsent()]
    earlier: deque[View] = deque(maxlen=MOVES_RECALLED)
    decisions, judged = 0, True
    for move in moves:
        await asyncio.sleep(0)  # a long game must not hold up the other tables
        if seat_log.summary:
            session.end_break()
            scenes.append(session.scene(seat) | seat_log.take_unsent())
        view, mark = seat_log.view, None
        if move.by_person and session.scripted() is None and len(view.legal_actions()) > 1:
            decisions += 1
            try:
                mark = (
                    await _mark(room.table, driver, earlier, view, move.action) if judged else None
                )
            except Refusal:
                judged = False
        if mark:
            if "mark" in scenes[-1]:
                scenes.append(session.scene(seat) | seat_log.take_unsent())
            scenes[-1] |= session.scene(seat) | {"mark": mark}
        earlier.append(view)
        session.play(move)
        if session.state.is_over() or session.state.round != view.round:
            earlier.clear()
        if seat_log.unsent.lines or seat_log.summary:
            scenes.append(session.scene(seat) | seat_log.take_unsent())
    header = header_frame(room, seat)
    return {"table": header, "scenes": scenes, "decisions": decisions, "judged": judged}


async def _mark(
    table: WebTable, driver: TableDriver, earlier: Iterable[View], view: View, played: int
) -> dict[str, Any] | None:
    hint = await driver.champion_move(view)
    if hint == played:
        return None
    job = functools.partial(bot_worker.cost, [snapshot(v.known) for v in earlier], played, hint)
    cost = await driver.ask_champion(job, view, _MOVES_TO_JUDGE)
    if not cost:
        return None
    size = f"{float(f'{cost:.2g}'):g}"
    by_wins = unit_of(table.game) == "wins"
    return {
        "played": table.label(view, played),
        "better": table.label(view, hint),
        "would": table.verb_phrase(view, hint),
        "path": table.paths(view, hint)[0],
        "cost": cost,
        "cost_text": f"{max(cost, 0.01):.0%} in the chance of winning"
        if by_wins
        else f"{size} {table.unit.removesuffix('s') if size == '1' else table.unit}",
    }
