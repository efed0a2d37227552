"""What a browser is sent of a table. All that concerns the cards comes from its seat's view."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from cardlab.loading.teams import teams_of

if TYPE_CHECKING:
    from cardlab.web.room import Room


def header_frame(room: Room, seat: int | None) -> dict[str, Any]:
    record, present = room.record, room.present()
    return {
        "type": "table",
        "game": record.game,
        "mode": record.mode,
        "day": record.day,
        "games": record.games,
        "bot": room.offer.opponent(record.bot).name,
        "seat": seat,
        "people": [
            person and {"name": person.name, "here": at in present, "covered": at in room.covered}
            for at, person in enumerate(record.people)
        ],
        "started": record.started,
        "sequel": record.sequel,
        "fault": room.fault,
        "old_rules": room.versions.is_old(record),
        "broken_edit": room.versions.fault(room.offer),
        "fallbacks": record.fallbacks,
    }


def waiting_frame(room: Room) -> dict[str, Any]:
    record, game = room.record, room.table.game
    return {
        "host": record.seat_of(record.host),
        "invited": [record.seat_of(player) for player in record.invited],
        "starts_itself": record.starts_itself,
        "teams": teams_of(game).to_json(),
        "seat_names": list(game.seat_labels) if game.seat_names else None,
    }


def game_frame(room: Room, seat: int) -> dict[str, Any]:
    session, race, view = room.session, room.race, room.view_of(seat)
    frame = session.scene(seat, view) | {
        "step": session.step,
        "moves": session.moves(seat, room.choices(seat), view),
        "unready": sorted(room.unready),
        "new_deal": session.seat_logs[seat].looks.deal_is_new,
        "coach": session.coaching(bool(room.unready), room.asked_before(seat)),
        "hints": room.allows_hints,
        "countdowns": [
            {"seat": awaited, "left_ms": round(1000 * (due - time.monotonic()))}
            for awaited, due in room.countdowns.items()
        ],
    }
    if race:
        left = max(room.table.race_ms - race.elapsed_ms, 0)
        frame["window"] = {
            "left_ms": round(left) if race.timed else None,
            "ms": room.table.race_ms,
            "answered": seat in race.answers,
        }
    if room.sealed:
        frame |= _sealed_choice(room, seat)
    if session.over:
        frame["result"] = session.result()
    return frame


def _sealed_choice(room: Room, seat: int) -> dict[str, Any]:
    """`choosing` has the seats that have yet to choose, and `sealed` this seat's own choice."""
    assert room.sealed
    choosing, own = room.sealed.choosing, None
    if (action := room.sealed.answers.get(seat)) is not None:
        view = room.sealed.views[seat]
        own = {"label": room.table.label(view, action), "path": room.table.paths(view, action)[0]}
    turn = seat if seat in choosing or not choosing else choosing[0]
    return {"turn": turn, "choosing": choosing, "sealed": own}
