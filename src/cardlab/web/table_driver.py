"""Keeps a table going: it plays the bots, closes races, and covers for people who stay away."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardlab.core.state import View
from cardlab.extensions.contest import stand_in
from cardlab.user_code.user_file import reference
from cardlab.web import bot_worker
from cardlab.web.bot_pool import BotPool, BotProcessError, RemoteBot
from cardlab.web.bot_worker import BotRecipe
from cardlab.web.claim_race import ClaimRace
from cardlab.web.limits import Refusal, Timing
from cardlab.web.room import Room
from cardlab.web.sealed_choice import SealedChoice
from cardlab.web.store import StoredMove

_PAUSE = 0.9
"""The seconds from one move to a bot's next, at the usual pace."""
_LESSON_PAUSE = 2.5


class TableDriver:
    def __init__(self, room: Room, bots: BotPool, timing: Timing) -> None:
        self._room, self._bots, self._timing = room, bots, timing
        self._seat_bots: dict[int | str, RemoteBot] = {}
        self._last_ended = -1
        """The last game whose result the bots have heard."""

    async def run(self) -> None:
        room = self._room
        while True:
            room.changed.clear()
            try:
                wait = await self._advance()
            except Exception as error:
                room.fault = str(error if isinstance(error, Refusal) else room.failure(error))
                room.broadcast()
                continue
            if wait > 0:
                await room.wait_for_change(wait)

    async def champion_move(self, view: View) -> int:
        """Return the hint for a view. It is the same whenever it is asked for."""
        action, fell_to = await self.ask_champion(bot_worker.hint, view)
        if fell_to:
            self._note_fallback(self._room.offer.champion.partition(":")[0], fell_to)
        return int(action)

    async def ask_champion(self, task: Callable[..., Any], view: View, moves: int = 1) -> Any:
        champion = self._bot("champion", self._room.offer.champion, False)
        try:
            return await champion.ask(task, view, moves)
        except BotProcessError as error:
            raise Refusal("the champion has no answer", 503) from error

    async def _advance(self) -> float:
        """Do the next thing, if it is due. Return the seconds until one may be."""
        room = self._room
        session = room.session
        if room.fault or not room.record.started or session.over or not room.present():
            return math.inf
        if session.state.is_over() and self._last_ended < session.deal:
            self._last_ended = session.deal
            for seat in range(len(room.record.people)):
                if seat in self._seat_bots:
                    self._seat_bots[seat].queue_on_end(session.state.parting_view(seat))
        if room.unready:
            return min(self._wait_at_break(seat) for seat in list(room.unready))
        if room.race:
            return await self._run_race(room.race)
        if room.sealed:
            return await self._run_sealed(room.sealed)
        seat = session.state.to_move()
        if not self._bot_plays(seat):
            return self._wait_for([seat])
        step, scripted = session.step, session.scripted()
        action = await self._act(session.state.view(seat)) if scripted is None else scripted
        due = room.since + self._timing.pace * (_PAUSE if scripted is None else _LESSON_PAUSE)
        due += self._timing.pace * max(seat_log.pause for seat_log in session.seat_logs.values())
        while (left := due - time.monotonic()) > 0:
            room.changed.clear()
            await room.wait_for_change(left)
        if room.session.step == step and self._bot_plays(seat):
            room.play([room.bot_move(seat, action)])
        return 0

    def _bot_plays(self, seat: int) -> bool:
        return self._room.record.people[seat] is None or seat in self._room.covered

    def _patience_ends(self, seat: int, if_present: float) -> float:
        """Return when the table stops waiting on a person: never, unless that holds up another."""
        room = self._room
        present = room.present() - room.covered
        if seat in room.covered and present:
            return 0
        if not present - {seat, *room.awaited()}:
            return math.inf
        if seat in present:
            return max(room.since, room.last_seen[seat]) + if_present
        return room.last_seen[seat] + self._timing.away

    def _wait_at_break(self, seat: int) -> float:
        left = self._patience_ends(seat, self._timing.away) - time.monotonic()
        if left <= 0:
            self._room.ready({seat})
        return left

    def _wait_for(self, seats: Sequence[int]) -> float:
        """Wait on people to move. Everyone is shown a countdown before a bot stands in."""
        room, timing, now = self._room, self._timing, time.monotonic()
        ends = {seat: self._patience_ends(seat, timing.idle) for seat in seats}
        countdowns = {
            seat: max(end, room.countdowns.get(seat, now + timing.countdown))
            for seat, end in ends.items()
            if end - timing.away <= now
        }
        late = {seat for seat, end in countdowns.items() if end <= now}
        if late or countdowns != room.countdowns:
            room.covered |= late
            room.countdowns = {seat: end for seat, end in countdowns.items() if seat not in late}
            room.broadcast()
        return min(countdowns.get(seat, end - timing.away) for seat, end in ends.items()) - now

    async def _run_race(self, race: ClaimRace) -> float:
        room = self._room
        session = room.session
        for seat, view in race.views.items():
            if self._bot_plays(seat) and seat not in race.answers:
                idles = session.scripted() is not None
                action = race.choices(seat)[0] if idles else await self._act(view)
                race.answers.setdefault(seat, (action, None))
        if room.race is not race:
            return 0
        awaited = any(seat not in race.answers for seat in room.present() & set(race.views))
        if (left := race.seconds_left(awaited, self._timing.pace)) > 0:
            return left
        moves = [
            room.bot_move(seat, action)
            if ms is None and seat in race.answers
            else StoredMove(action, ms, ms is not None)
            for seat, action, ms in race.outcome()
        ]
        timings = room.table.race(session.state, race.answers).lines
        room.play(moves, dict(timings) if race.timed else None)
        return 0

    async def _run_sealed(self, sealed: SealedChoice) -> float:
        """Bots choose while people do. If no person is choosing, they take the usual pause."""
        room = self._room
        if not sealed.choosing:  # the server stopped between the last choice and its move
            room.reveal()
            return 0
        seat = next(filter(self._bot_plays, sealed.choosing), None)
        if seat is None:
            return self._wait_for(sealed.choosing)
        pause = room.since + self._timing.pace * _PAUSE - time.monotonic()
        if pause > 0 and all(map(self._bot_plays, sealed.views)):
            return pause
        action = await self._act(sealed.views[seat])
        if room.sealed is sealed and seat in sealed.choosing and self._bot_plays(seat):
            room.seal(seat, action, by_bot=True)
        return 0

    async def _act(self, view: View) -> int:
        room = self._room
        stands_in = room.record.people[view.seat] is not None
        bot = room.offer.opponent(room.offer.usual_bots[0] if stands_in else room.record.bot)
        remote = self._bot(view.seat, bot.spec, bot.quick)
        action = await remote.act(view)
        if action is None or remote.fell_to:
            self._note_fallback(bot.name, None if action is None else remote.fell_to)
        return stand_in(view.known) if action is None else action

    def _note_fallback(self, name: str, weaker: str | None) -> None:
        record = self._room.record
        fallback = [name, weaker and Path(weaker.partition(":")[0]).name]
        if fallback not in record.fallbacks:
            self._room.change(replace(record, fallbacks=[*record.fallbacks, fallback]))

    def _bot(self, role: int | str, spec: str, quick: bool) -> RemoteBot:
        if role not in self._seat_bots:
            room = self._room
            settings = tuple(room.record.settings.items())
            seed = room.session.bot_seed(role)
            rules = type(room.offer.game)
            recipe = BotRecipe(
                reference(rules), rules.__module__, settings, spec, seed, room.record.id
            )
            self._seat_bots[role] = self._bots.bot(recipe, quick, room.offer.files)
        return self._seat_bots[role]
