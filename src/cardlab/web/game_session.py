"""The games of one table, played move by move, and what each person has been shown of them."""

from __future__ import annotations

import hashlib
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from cardlab.core.state import State, View
from cardlab.extensions.web_table import Narration, WebTable, round_began
from cardlab.formats.view_text import EventReader
from cardlab.loading.teams import teams_of
from cardlab.web.limits import rules_time_limit
from cardlab.web.recent_looks import RecentLooks
from cardlab.web.store import StoredMove, StoredTable

_LINES_KEPT = 80


class SeatLog:
    """What one seat has been told."""

    def __init__(self, state: State, seat: int) -> None:
        self.start_game(state, seat)
        self.log: deque[str] = deque(maxlen=_LINES_KEPT)
        self.pause = 0.0
        """The seconds that the last move takes to read, beyond the usual."""
        self.unsent = Narration()
        """What has yet to be sent."""
        self.summary: dict[str, Any] | None = None
        """Of the round that the last move ended."""
        self.marks = ""
        """A sign for each round: won, lost or level."""
        self.after_break: list[str] = []
        """The lines about the next round, which wait until its cards are on show."""

    def start_game(self, state: State, seat: int) -> None:
        self._reader = EventReader(state, seat)
        self.view, _ = self._reader.look()
        self.looks = RecentLooks()

    def update(self, table: WebTable, mover: int, stood_in: Collection[int]) -> None:
        """`stood_in` has the people's seats whose latest move was a bot's."""
        view, events = self._reader.look()
        told = table.tell(self.view, view, events)
        for seat in stood_in:
            if seat == mover or any(e.seat == seat and e.kind == "acted" for e in events):
                _credit_stand_in(told, seat, seat == mover)
        told.lines = [table.addressed(line, view.seat) for line in told.lines]
        self.view, self.summary = view, told.summary
        began = round_began(view.round)
        cut = told.lines.index(began) if told.summary and began in told.lines else len(told.lines)
        self.say(*told.lines[:cut])
        self.after_break = told.lines[cut:]
        self.looks.add(table, told)
        self.pause = told.pause
        self.unsent.flights += told.flights
        self.unsent.looks += told.looks
        if told.summary:
            gains, team = told.summary["gains"], teams_of(view.game).with_seat(view.seat)
            own = max(gains[seat] for seat in team)
            best = max((gain for seat, gain in enumerate(gains) if seat not in team), default=0)
            self.marks += "▲" if own > best else "▼" if own < best else "●"

    def say(self, *lines: str) -> None:
        self.log += lines
        self.unsent.lines += lines

    def take_unsent(self) -> dict[str, Any]:
        unsent, self.unsent = self.unsent, Narration()
        return {"lines": unsent.lines, "flights": unsent.flights, "looks": unsent.looks}


def _credit_stand_in(told: Narration, seat: int, has_moved: bool) -> None:
    """Make the lines that tell of a seat's move say that a bot made it."""
    name, lines = f"{{@{seat}}}", told.lines
    deeds = [at for at, line in enumerate(lines) if line.startswith(f"{name} ")]
    for at in deeds[:1] if told.summary else deeds:  # the round's score is still the player's
        lines[at] = f"A bot standing in for {lines[at]}"
    if lines and has_moved and not deeds:
        lines.insert(0, f"A bot moved for {name}.")


class GameSession:
    """A finished game stays on the table until `end_break`, or a further move, starts the next."""

    def __init__(
        self, table: WebTable, record: StoredTable, moves: Iterable[StoredMove] = ()
    ) -> None:
        self.table, self._record = table, record
        self.lesson = table.lesson if record.mode == "lesson" else None
        self.step = self.deal = 0
        self.totals = [0.0] * table.game.seats
        self.state = self._start()
        self._stood_in: set[int] = set()
        self.seat_logs = {
            seat: SeatLog(self.state, seat) for seat, person in enumerate(record.people) if person
        }
        for move in moves:
            self.play(move)
        for seat_log in self.seat_logs.values():
            seat_log.take_unsent()

    @property
    def over(self) -> bool:
        return self.state.is_over() and self.deal + 1 == self._record.games

    @property
    def at_break(self) -> bool:
        """Whether people have a round's result to read, or a first deal to study."""
        ended = any(seat_log.summary for seat_log in self.seat_logs.values())
        return not self.over and (ended or (self.step == 0 and self.table.studies))

    @rules_time_limit()
    def play(self, move: StoredMove) -> None:
        self.end_break()
        seat = self.state.to_move()
        self.state.apply(move.action, move.reaction_ms)
        (self._stood_in.add if move.by_stand_in else self._stood_in.discard)(seat)
        if (mover := self.seat_logs.get(seat)) and move.by_person:
            mover.looks.moved(self.table, mover.view)
        self.step += 1
        if self.state.is_over():
            payoffs = self.state.payoffs()
            self.totals = [sum(pair) for pair in zip(self.totals, payoffs, strict=True)]
        for seat_log in self.seat_logs.values():
            seat_log.update(self.table, seat, self._stood_in)

    def end_break(self) -> None:
        """Clear a round's result, and start the next game if one has ended."""
        starts = self.state.is_over() and not self.over
        if starts:
            self.deal += 1
            self.state = self._start()
        for seat, seat_log in self.seat_logs.items():
            seat_log.say(*seat_log.after_break)
            seat_log.summary, seat_log.after_break = None, []
            if starts:
                seat_log.start_game(self.state, seat)
                seat_log.say(f"{self.table.game_word} {self.deal + 1} began.")

    def scripted(self, ahead: int = 0) -> int | None:
        """Return the move that a lesson calls for: now or, in a race, so many answers ahead."""
        if self.lesson is None or self.step + ahead >= len(self.lesson.script):
            return None
        named = {self.table.game.action_name(a): a for a in self.state.legal_actions()}
        return named[self.lesson.script[self.step + ahead][0]]

    def coaching(self, at_break: bool, ahead: int = 0) -> str | None:
        lesson, step = self.lesson, self.step + ahead
        if lesson is None:
            return None
        learner = self.seat_logs[0]
        if learner.marks:  # its round is over
            return lesson.ending if at_break and len(learner.marks) == 1 else None
        if at_break:
            return lesson.opening
        return lesson.script[step][1] if step < len(lesson.script) else lesson.advice(learner.view)

    def bot_seed(self, purpose: object) -> str:
        """Return a seed from which the deal's cannot be worked out."""
        return hashlib.sha256(f"{self._record.seed} {purpose}".encode()).hexdigest()

    def scene(self, seat: int, view: View | None = None) -> dict[str, Any]:
        """Return all that a browser needs to draw the table from a person's seat."""
        seat_log, table = self.seat_logs[seat], self.table
        view = view or seat_log.view
        return {
            "deal": self.deal,
            "round": view.round,
            "turn": None if view.is_over() else view.to_move(),
            "zones": table.zones(view),
            "facts": table.facts(view),
            "scores": table.scores(view, self.totals),
            "summary": seat_log.summary,
        }

    def moves(self, seat: int, actions: Sequence[int], view: View | None = None) -> list[list[Any]]:
        """Return each way to make each move: the action, and then its path."""
        view = view or self.seat_logs[seat].view
        return [[action, *path] for action in actions for path in self.table.paths(view, action)]

    def result(self) -> dict[str, Any] | None:
        """Return how the table ended, if it has."""
        if not self.over:
            return None
        view = next(iter(self.seat_logs.values())).view
        return {
            "ranks": self.ranks(),
            "payoffs": self.totals,
            "teams": teams_of(self.table.game).to_json(),
            "scores": list(self.table.scores(view, self.totals)),
        }

    def ranks(self) -> list[int]:
        if self._record.games == 1:
            return self.state.ranks()
        return [1 + sum(other > own for other in self.totals) for own in self.totals]

    @rules_time_limit()
    def _start(self) -> State:
        game, decks = self.table.game, None
        if self.lesson and self.deal == 0:
            decks = {0: [game.card(name) for name in self.lesson.deck.split()]}
        return game.start(self._record.seed, self.deal, decks=decks)
