"""Keeps a table going: it plays the bots, closes races, and covers for people who stay away."""

from __future__ import annotations

import math
import time

from cardlab.core.state import View
from cardlab.extensions.contest import stand_in
from cardlab.user_code.user_file import reference
from cardlab.web.bot_pool import BotPool, RemoteBot
from cardlab.web.bot_worker import BotRecipe
from cardlab.web.claim_race import ClaimRace
from cardlab.web.limits import Refusal, Timing
from cardlab.web.room import Room
from cardlab.web.sealed_choice import SealedChoice
from cardlab.web.store import StoredMove

_PAUSE = 0.9
"""The seconds from one move to a bot's next, at the usual pace."""
_LESSON_PAUSE = 2.5
_CHAMPION_TRIES = 4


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

    async def champion_move(self, view: View, played: int | None = None) -> int:
        """Return the champion's move. It mixes its play, so `played` gets several chances."""
        room = self._room
        champion = self._bot("champion", room.offer.champion, False)
        for _ in range(1 if played is None else _CHAMPION_TRIES):
            action = await champion.act(view)
            if action in (played, None):
                break
        if action is None:
            del self._seat_bots["champion"]
            raise Refusal("the champion has no answer", 503)
        return action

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
            return min(self._wait_for(seat, at_break=True) for seat in list(room.unready))
        if room.race:
            return await self._run_race(room.race)
        if room.sealed:
            return await self._run_sealed(room.sealed)
        seat = session.state.to_move()
        if not self._bot_plays(seat):
            return self._wait_for(seat)
        step, scripted = session.step, session.scripted()
        action = await self._act(session.state.view(seat)) if scripted is None else scripted
        due = room.since + self._timing.pace * (_PAUSE if scripted is None else _LESSON_PAUSE)
        while (left := due - time.monotonic()) > 0:
            room.changed.clear()
            await room.wait_for_change(left)
        if room.session.step == step and self._bot_plays(seat):
            room.play([StoredMove(action)])
        return 0

    def _bot_plays(self, seat: int) -> bool:
        return self._room.record.people[seat] is None or seat in self._room.covered

    def _wait_for(self, seat: int, at_break: bool = False) -> float:
        """Wait on a person, for ever unless that keeps someone else waiting."""
        room, timing = self._room, self._timing
        present = room.present()
        busy = room.sealed.choosing if room.sealed else room.unready
        others = present - {seat, *room.covered, *busy}
        if not others and not (seat in room.covered and present - room.covered):
            return math.inf
        due = room.last_seen[seat] + timing.away
        if seat in present:
            due = max(room.since, room.last_seen[seat]) + (timing.away if at_break else timing.idle)
        if seat not in room.covered and due > time.monotonic():
            return due - time.monotonic()
        if at_break:
            room.ready({seat})
        else:
            room.covered.add(seat)
            room.broadcast()
        return 0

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
        moves = [StoredMove(action, ms, ms is not None) for _, action, ms in race.outcome()]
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
            return min(self._wait_for(seat) for seat in sealed.choosing)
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
        action = await self._bot(view.seat, bot.spec, bot.quick).act(view)
        return stand_in(view.known) if action is None else action

    def _bot(self, role: int | str, spec: str, quick: bool) -> RemoteBot:
        if role not in self._seat_bots:
            room = self._room
            settings = tuple(room.record.settings.items())
            seed = room.session.bot_seed(role)
            recipe = BotRecipe(
                reference(type(room.offer.game)), settings, spec, seed, room.record.id
            )
            self._seat_bots[role] = self._bots.bot(recipe, quick)
        return self._seat_bots[role]
