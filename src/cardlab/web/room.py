"""One table: who is at it, what they ask for, and what they are sent."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cardlab.core.errors import IllegalAction
from cardlab.web import limits
from cardlab.web.catalog import OfferedGame
from cardlab.web.claim_race import ClaimRace
from cardlab.web.connection import Connection
from cardlab.web.game_session import GameSession
from cardlab.web.limits import Refusal
from cardlab.web.messages import MoveMessage
from cardlab.web.store import Person, StoredMove, StoredTable, TableStore


class Room:
    """Every change is checked, made, stored and only then shown, with no `await` in between."""

    def __init__(self, offer: OfferedGame, record: StoredTable, store: TableStore) -> None:
        self.offer, self.record, self._store = offer, record, store
        self.table = offer.table_with(record.settings)
        self.lines: list[Connection] = []
        self.stirred = asyncio.Event()
        """Set whenever the croupier may have something new to do."""
        self.last_seen = dict.fromkeys(range(len(record.people)), time.monotonic())
        self.covered: set[int] = set()
        """The people's seats that a bot is playing."""
        self.fault: str | None = None
        self._restore()

    def _restore(self) -> None:
        self.sitting = GameSession(self.table, self.record, self._store.moves(self.record.id))
        self._settle()
        if self.window:
            self.window.answers |= {
                seat: (action, ms)
                for step, seat, action, ms in self.record.answers
                if step == self.window.step
            }

    def _settle(self) -> None:
        """Note what the table now waits for."""
        self.since = time.monotonic()
        self.unready = set(self.sitting.witnesses) if self.sitting.at_break else set()
        """At a break, the people who have yet to ask to go on."""
        self.window = None if self.unready else ClaimRace.opening(self.sitting)

    # People

    def seat_of(self, player: str) -> int | None:
        seats = (seat for seat, p in enumerate(self.record.people) if p and p.player == player)
        return next(seats, None)

    def present(self) -> set[int]:
        return {seat for line in self.lines if (seat := self.seat_of(line.player)) is not None}

    def enter(self, line: Connection) -> None:
        seat = self.seat_of(line.player)
        if seat is None and self.record.started:
            raise Refusal("this game has started, and you have no seat at it", 403)
        # Onlookers cannot crowd out a player.
        rivals = [other for other in self.lines if self.seat_of(other.player) == seat]
        if len(rivals) >= limits.CONNECTIONS_A_SEAT:
            raise Refusal("too many browsers have this table open", 429)
        if not self.present():  # nobody was kept waiting, so the others' time starts now
            self.last_seen = dict.fromkeys(self.last_seen, time.monotonic())
            self.since = time.monotonic()
        self.lines.append(line)
        self.fault = None
        if seat is not None:
            self.covered.discard(seat)
            self.last_seen[seat] = time.monotonic()
        self.show(line)

    def leave(self, line: Connection) -> None:
        if line not in self.lines:
            return
        self.lines.remove(line)
        if (seat := self.seat_of(line.player)) is not None:
            self.last_seen[seat] = time.monotonic()
            self.show()

    def sit(self, player: str, name: str) -> None:
        people = list(self.record.people)
        if self.seat_of(player) is not None:
            raise Refusal("you already have a seat")
        if self.record.started or None not in people:
            raise Refusal("every seat is taken")
        people[people.index(None)] = Person(player, name)
        self.amend(people=people)
        self._restore()
        self.show()

    def start(self) -> None:
        if self.record.started:
            raise Refusal("the game has already started")
        self.amend(started=True)
        self._settle()
        for line in self.lines:
            if self.seat_of(line.player) is None:
                line.close("this game has started, and you have no seat at it")
        self.show()

    def come_back(self, seat: int) -> None:
        self.last_seen[seat] = time.monotonic()
        if seat in self.covered:
            self.covered.remove(seat)
            self.show()

    def ready(self, seats: set[int]) -> None:
        if self.unready & seats and self.record.started:
            self.unready -= seats
            if not self.unready:
                self.sitting.deal_on()
                self.since = time.monotonic()
                self.window = ClaimRace.opening(self.sitting)
            self.show()

    def amend(self, **changes: Any) -> None:
        record = replace(self.record, **changes)
        self._store.save(record)
        self.record = record

    # Moves

    def choices(self, seat: int) -> list[int]:
        """Return the moves that a person may make now."""
        if not self.record.started or self.unready or self.fault:
            return []
        if self.window:
            actions = self.window.choices(seat)
        else:
            actions = self.sitting.witnesses[seat].view.legal_actions()
        scripted = self.sitting.scripted(self._ahead(seat))
        return actions if scripted is None else [a for a in actions if a == scripted]

    def _ahead(self, seat: int) -> int:
        """Return how many seats the rules ask before this one, in a race."""
        asked = list(self.window.views) if self.window else []
        return asked.index(seat) if seat in asked else 0

    def move(self, seat: int, move: MoveMessage) -> None:
        sitting, window = self.sitting, self.window
        if not self.record.started or sitting.over:
            raise Refusal("the game is over" if sitting.over else "the game has not started")
        if move.step != sitting.step:
            raise Refusal("the table has moved on since that move was chosen")
        if self.unready:
            raise Refusal("the round has not begun")
        if window is None and seat != sitting.state.to_move():
            raise Refusal("it is not your turn")
        if sitting.scripted(self._ahead(seat)) not in (None, move.action):
            raise Refusal("in this lesson, make the move that the coach asks for")
        if window is None:
            self.play([StoredMove(move.action, None, True)])
            return
        answer = window.vet(seat, move.action, move.ms)
        earlier = [each for each in self.record.answers if each[0] == window.step]
        self.amend(answers=[*earlier, [window.step, seat, *answer]])
        window.answers[seat] = answer
        self.show(to=seat)

    def play(self, moves: Sequence[StoredMove], asides: dict[int, str] | None = None) -> None:
        """Make moves, all or none. `asides` are lines for single seats, to follow them."""
        sitting = self.sitting
        step = sitting.step
        try:
            for move in moves:
                sitting.play(move)
            first = sitting.witnesses[0]
            result = (sitting.banked[0], first.marks) if sitting.over else None
            self._store.add_moves(self.record.id, step, moves, result)
        except Exception as error:
            if isinstance(error, IllegalAction) and sitting.step == step:
                raise Refusal(str(error)) from None
            unready = self.unready
            self._restore()
            self.ready(self.unready - unready)
            raise self.failure(error) from error
        for seat, witness in sitting.witnesses.items():
            if asides and seat in asides:
                witness.say(asides[seat])
        self._settle()
        self.show()

    def failure(self, error: Exception) -> Refusal:
        return limits.failure(f"table {self.record.id}", error)

    # Frames

    def show(self, newcomer: Connection | None = None, to: int | None = None) -> None:
        """Send everyone, or one seat, the table as they may see it."""
        self.stirred.set()
        news = {seat: witness.take_news() for seat, witness in self.sitting.witnesses.items()}
        for line in self.lines:
            seat = self.seat_of(line.player)
            if to is not None and seat != to:
                continue
            frame = self.outline(seat)
            if seat is not None and self.record.started:
                frame |= self._play_for(seat) | news[seat]
                if line is newcomer:
                    frame["log"] = list(self.sitting.witnesses[seat].log)
            line.send(frame)

    def outline(self, seat: int | None) -> dict[str, Any]:
        record, present = self.record, self.present()
        return {
            "type": "table",
            "game": record.game,
            "mode": record.mode,
            "day": record.day,
            "games": record.games,
            "bot": self.offer.opponent(record.bot).name,
            "seat": seat,
            "people": [
                person
                and {"name": person.name, "here": at in present, "covered": at in self.covered}
                for at, person in enumerate(record.people)
            ],
            "started": record.started,
            "sequel": record.sequel,
            "fault": self.fault,
        }

    def _play_for(self, seat: int) -> dict[str, Any]:
        sitting, window = self.sitting, self.window
        frame = sitting.scene(seat) | {
            "step": sitting.step,
            "moves": sitting.moves(seat, self.choices(seat)),
            "unready": sorted(self.unready),
            "coach": sitting.coaching(bool(self.unready), self._ahead(seat)),
            "hints": self.allows_hints,
        }
        if window:
            left = max(self.table.race_ms - window.elapsed_ms, 0)
            frame["window"] = {
                "left_ms": round(left) if window.timed else None,
                "ms": self.table.race_ms,
                "answered": seat in window.answers,
            }
        if sitting.over:
            frame["result"] = {"ranks": sitting.ranks(), "payoffs": sitting.banked}
        return frame

    @property
    def allows_hints(self) -> bool:
        return self.record.mode != "daily" and len(self.sitting.witnesses) == 1

    async def stir(self, seconds: float) -> None:
        """Wait until something happens, or for so long."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds if seconds < limits.IDLE_SECONDS else None):
                await self.stirred.wait()
