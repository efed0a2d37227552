"""One table: who is at it, what they ask for, and what they are sent."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cardlab.core.errors import IllegalAction
from cardlab.core.state import View
from cardlab.web import limits
from cardlab.web.catalog import OfferedGame
from cardlab.web.claim_race import ClaimRace
from cardlab.web.connection import Connection
from cardlab.web.editing.game_versions import GameVersions
from cardlab.web.game_session import GameSession
from cardlab.web.limits import Refusal
from cardlab.web.messages import MoveMessage
from cardlab.web.room_frames import game_frame, header_frame, waiting_frame
from cardlab.web.sealed_choice import SealedChoice
from cardlab.web.store import StoredMove, StoredTable, TableStore


class Room:
    """Every change is checked, made, stored and only then shown, with no `await` in between."""

    def __init__(
        self, offer: OfferedGame, record: StoredTable, store: TableStore, versions: GameVersions
    ) -> None:
        self.offer, self.record, self._store, self.versions = offer, record, store, versions
        self.connections: list[Connection] = []
        self.changed = asyncio.Event()
        """Set whenever the `TableDriver` may have something new to do."""
        self._reset_last_seen()
        self.covered: set[int] = set()
        """The people's seats that a bot is playing."""
        self.fault: str | None = None
        self._restore()

    def _reset_last_seen(self) -> None:
        self.last_seen = dict.fromkeys(range(len(self.record.people)), time.monotonic())

    def _restore(self) -> None:
        self.table = self.offer.table_with(self.record.settings)
        self.session = GameSession(self.table, self.record, self._store.moves(self.record.id))
        self._start_waiting()

    def _start_waiting(self) -> None:
        """Note what the table now waits for."""
        self.since = time.monotonic()
        self.countdowns: dict[int, float] = {}
        """When a bot will stand in, for each person whom the table has warned of that."""
        self.unready = set(self.session.seat_logs) if self.session.at_break else set()
        """At a break, the people who have yet to ask to go on."""
        self._open_choices()

    @limits.rules_time_limit()
    def _open_choices(self) -> None:
        """Open a race or a sealed choice, if one is next, with the answers that are stored."""
        session = self.session
        self.race = None if self.unready else ClaimRace.opening(session)
        self.sealed = None if self.unready or self.race else SealedChoice.opening(session)
        for step, seat, action, ms in self.record.answers:
            if self.race and step == session.step:
                self.race.answers[seat] = action, ms
            elif self.sealed and step == session.step:
                self.sealed.answers[seat] = action

    # People

    def seat_of(self, player: str) -> int | None:
        return self.record.seat_of(player)

    def present(self) -> set[int]:
        return {
            seat
            for connection in self.connections
            if (seat := self.seat_of(connection.player)) is not None
        }

    def enter(self, connection: Connection) -> None:
        seat = self.seat_of(connection.player)
        if seat is None and self.record.started:
            raise Refusal("this game has started, and you have no seat at it", 403)
        # Onlookers cannot crowd out a player.
        same_seat = [other for other in self.connections if self.seat_of(other.player) == seat]
        if len(same_seat) >= limits.CONNECTIONS_PER_SEAT:
            raise Refusal("too many browsers have this table open", 429)
        if not self.present():  # nobody was kept waiting, so the others' time starts now
            self._reset_last_seen()
            self.since, self.countdowns = time.monotonic(), {}
        if connection.player in self.record.removed:
            self.update_record(removed=[p for p in self.record.removed if p != connection.player])
        self.connections.append(connection)
        self.fault = None
        if seat is not None:
            self.covered.discard(seat)
            self.countdowns.pop(seat, None)
            self.last_seen[seat] = time.monotonic()
        self.broadcast(connection)
        self._start_if_agreed()

    def leave(self, connection: Connection) -> None:
        if connection not in self.connections:
            return
        self.connections.remove(connection)
        if (seat := self.seat_of(connection.player)) is not None:
            self.last_seen[seat] = time.monotonic()
            self.broadcast()

    def change(self, record: StoredTable, offer: OfferedGame | None = None) -> None:
        """Store and show a change. Before the game, that may be to the seats or to the rules."""
        waited = not self.record.started
        self._store.save(record)
        self.record, self.offer = record, offer or self.offer
        if waited:
            self._reset_last_seen()
            self._restore()
        for connection in self.connections:
            if record.started and self.seat_of(connection.player) is None:
                connection.close("this game has started, and you have no seat at it")
        self.broadcast()
        self._start_if_agreed()

    def _start_if_agreed(self) -> None:
        record = self.record
        everyone = self.present() == set(self.session.seat_logs)
        if record.starts_itself and not record.invited and everyone:
            self.change(replace(record, started=True, starts_itself=False))

    def come_back(self, seat: int) -> None:
        self.last_seen[seat] = time.monotonic()
        if seat in self.covered or seat in self.countdowns:
            self.covered.discard(seat)
            self.countdowns.pop(seat, None)
            self.broadcast()

    def awaited(self) -> list[int]:
        """Return the seats that must act before the game can go on."""
        if not self.record.started or self.session.over:
            return []
        if self.race:
            return [seat for seat in self.race.views if seat not in self.race.answers]
        if self.sealed:
            return self.sealed.choosing
        return sorted(self.unready) or [self.session.state.to_move()]

    def ready(self, seats: set[int]) -> None:
        if self.unready & seats and self.record.started:
            if self.unready >= set(self.session.seat_logs):  # only now is anyone kept waiting
                self.since = time.monotonic()
            self.unready -= seats
            if not self.unready:
                self.session.end_break()
                self.since = time.monotonic()
                self._open_choices()
            self.broadcast()

    def update_record(self, **changes: Any) -> None:
        record = replace(self.record, **changes)
        self._store.save(record)
        self.record = record

    # Moves

    def choices(self, seat: int) -> list[int]:
        """Return the moves that a person may make now."""
        if not self.record.started or self.unready or self.fault:
            return []
        if self.race:
            actions = self.race.choices(seat)
        elif self.sealed:
            actions = self.sealed.choices(seat)
        else:
            actions = self.view_of(seat).legal_actions()
        scripted = self.session.scripted(self.asked_before(seat))
        return actions if scripted is None else [a for a in actions if a == scripted]

    def view_of(self, seat: int) -> View:
        """Return a person's view. While it has a sealed choice to make, it is the seat to move."""
        if self.sealed and seat in self.sealed.choosing:
            return self.sealed.views[seat]
        return self.session.seat_logs[seat].view

    def asked_before(self, seat: int) -> int:
        """Return how many seats the rules ask before this one, in a race."""
        asked = list(self.race.views) if self.race else []
        return asked.index(seat) if seat in asked else 0

    def move(self, seat: int, move: MoveMessage) -> None:
        session, race = self.session, self.race
        if not self.record.started or session.over:
            raise Refusal("the game is over" if session.over else "the game has not started")
        if move.step != session.step:
            raise Refusal("the table has moved on since that move was chosen")
        if self.unready:
            raise Refusal("the round has not begun")
        if self.sealed:
            self.sealed.check(seat, move.action)
            self._store_answer(seat, move.action, None)
            self.seal(seat, move.action)
            return
        if race is None and seat != session.state.to_move():
            raise Refusal("it is not your turn")
        if session.scripted(self.asked_before(seat)) not in (None, move.action):
            raise Refusal("in this lesson, make the move that the coach asks for")
        if race is None:
            self.play([StoredMove(move.action, None, True)])
            return
        answer = race.checked_answer(seat, move.action, move.ms)
        self._store_answer(seat, *answer)
        race.answers[seat] = answer
        self.broadcast(to=seat)

    def _store_answer(self, seat: int, action: int, ms: int | None) -> None:
        step = self.session.step
        earlier = [each for each in self.record.answers if each[0] == step]
        self.update_record(answers=[*earlier, [step, seat, action, ms]])

    def bot_move(self, seat: int, action: int) -> StoredMove:
        return StoredMove(action, by_stand_in=self.record.people[seat] is not None)

    def seal(self, seat: int, action: int, by_bot: bool = False) -> None:
        """Take a seat's sealed choice. With the last, all of them are played."""
        sealed = self.sealed
        assert sealed
        sealed.answers[seat] = action
        self.countdowns.pop(seat, None)
        if by_bot:
            sealed.by_bots.add(seat)
        if sealed.choosing:
            self.broadcast()
        else:
            self.reveal()

    def reveal(self) -> None:
        sealed = self.sealed
        assert sealed
        moves = [
            self.bot_move(seat, action)
            if seat in sealed.by_bots
            else StoredMove(action, None, True)
            for seat, action in sorted(sealed.answers.items())
        ]
        try:
            self.play(moves)
        except Refusal:  # the rules cannot play these choices, so everyone chooses again
            self.update_record(answers=[])
            self._open_choices()
            self.broadcast()
            raise

    def play(
        self, moves: Sequence[StoredMove], private_lines: dict[int, str] | None = None
    ) -> None:
        """Make moves, all or none. `private_lines` are lines for single seats, to follow them."""
        session = self.session
        step = session.step
        try:
            for move in moves:
                session.play(move)
            result, first = session.result(), next(iter(session.seat_logs.values()))
            ending = (result, first.marks) if result else None
            self._store.add_moves(self.record.id, step, moves, ending)
        except Exception as error:
            if isinstance(error, IllegalAction) and session.step == step:
                raise Refusal(str(error)) from None
            unready = self.unready
            self._restore()
            self.ready(self.unready - unready)
            raise self.failure(error) from error
        for seat, seat_log in session.seat_logs.items():
            if private_lines and seat in private_lines:
                seat_log.say(private_lines[seat])
        self._start_waiting()
        self.broadcast()

    def failure(self, error: Exception) -> Refusal:
        return limits.failure(f"table {self.record.id}", error)

    # Frames

    @limits.rules_time_limit()
    def broadcast(self, newcomer: Connection | None = None, to: int | None = None) -> None:
        """Send everyone, or one seat, the table as they may see it."""
        self.changed.set()
        unsent = {seat: seat_log.take_unsent() for seat, seat_log in self.session.seat_logs.items()}
        for connection in self.connections:
            seat = self.seat_of(connection.player)
            if to is not None and seat != to:
                continue
            frame = header_frame(self, seat)
            if not self.record.started:
                frame |= waiting_frame(self)
            elif seat is not None:
                frame |= game_frame(self, seat) | unsent[seat]
                if connection is newcomer:
                    frame["log"] = list(self.session.seat_logs[seat].log)
                    frame["looks"] = list(self.session.seat_logs[seat].looks.faces.items())
            connection.send(frame)

    @property
    def allows_hints(self) -> bool:
        return self.record.mode != "daily" and len(self.session.seat_logs) == 1

    async def wait_for_change(self, seconds: float) -> None:
        """Wait until something happens, or for so long."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds if seconds < limits.IDLE_SECONDS else None):
                await self.changed.wait()
