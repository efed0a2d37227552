"""Play the games in which one bot has every seat, on the workers, and store each one's figures."""

from __future__ import annotations

import base64
import contextlib
import functools
import json
import math
import sys
import time
import zlib
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from cardlab.arena.game_loop import GameLoop
from cardlab.arena.seats import Seat, play_seating
from cardlab.core.bot import Bot
from cardlab.core.errors import RulesError, UserError, quote
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.fallback import rated
from cardlab.loading.isolation import Isolation, isolated
from cardlab.runs.runner import Runner
from cardlab.studio.balance.game_study import GameStudy, results_of, winners
from cardlab.studio.balance.luck import slip_rate
from cardlab.studio.balance.random_games import RandomGames
from cardlab.user_code.user_file import explain

GameRecord = dict[str, Any]

_FORMAT = 2  # of what is stored. The first held only means, and its games are played again.
_GAMES_A_TASK = 20
_SECONDS_TO_TELL_THE_PACE = 2.0
_MOVES_STUDIED = 200  # for each game that is played; of longer games, only some are studied


@dataclass(frozen=True)
class StudiedSelfPlay:
    game: Game
    seed: str
    spec: BotSpec
    size: RandomGames

    def records(self, runner: Runner, stage: str, games: int) -> Iterator[tuple[int, GameRecord]]:
        """Yield each game's figures, with the number of the observation that it is part of.

        For a bot that learns, a whole block is one. What the store has is not played again.
        """
        step = self.game.block_deals if self.spec.learns else _GAMES_A_TASK
        report = runner.progress or (lambda *_: None)
        report(stage, 0, games)
        started = time.monotonic()
        for first, packed in self._tasks(runner, stage, range(0, games, step)):
            records = json.loads(zlib.decompress(base64.b64decode(packed)))
            for deal, record in enumerate(records, first):
                yield first // step if self.spec.learns else deal, record
            report(stage, done := min(first + step, games), games)
            if (spent := time.monotonic() - started) > _SECONDS_TO_TELL_THE_PACE:
                runner.consider_compiling(spent * (games - done) / done)

    def _tasks(self, runner: Runner, stage: str, firsts: range) -> Iterator[tuple[int, str]]:
        waiting: deque[tuple[int, str, Future[str] | None]] = deque()

        def oldest() -> tuple[int, str]:
            first, key, future = waiting.popleft()
            if future is not None:
                runner.store.write(**{key: future.result()})
            return first, runner.store.read(key)

        for first in firsts:
            deals, future = min(firsts.step, firsts.stop - first), None
            key = f"{stage} of {self.spec.name}, {deals} from {first}, format {_FORMAT}"
            if runner.store.read(key) is None:
                future = runner.submit(self.game, self.play, first, deals)
            waiting.append((first, key, future))
            if len(waiting) >= runner.pool().most_in_flight:
                yield oldest()
        while waiting:
            yield oldest()

    def play(self, first: int, deals: int) -> str:
        """Play and study a run of deals, and return their figures as they are stored."""
        with contextlib.redirect_stdout(sys.stderr), rated():
            records = isolated(self.game, [self.spec], functools.partial(self._play, first, deals))
        return base64.b64encode(zlib.compress(json.dumps(records).encode())).decode()

    def _play(self, first: int, deals: int, isolation: Isolation) -> list[GameRecord]:
        game, seed, spec = self.game, self.seed, self.spec
        isolation.reset(seed, first)
        study = GameStudy(game, seed, spec, self.size)
        counter = _GameFigures(game, study)
        makers = (functools.partial(spec.make, game, (seed, first, at)) for at in range(game.seats))
        seats = [Seat(game, spec, make, False) for make in makers]
        loop = play_seating(game, seed, seats, first, deals, [counter], None)
        faults = [fault[1::2] for fault in loop.faults]
        faults += [fault[::2] for seat in seats if seat.referee for fault in seat.referee.faults]
        for deal, error in faults:  # a forfeit would pass for a short game, and a seat's bad luck
            raise UserError(f"{spec.name} failed (seed {seed}, deal {deal}): {explain(error)}")
        length = sum(map(len, counter.moves)) / deals
        for at in range(0, deals, max(round(length / _MOVES_STUDIED), 1)):
            record = counter.records[at]
            record |= study.of(first + at, counter.moves[at], record["payoffs"], slip_rate(length))
        is_compiled = game.new_state is not game.state
        if is_compiled and any("failed" in record for record in counter.records):
            raise RulesError("a study failed")  # which has the task played again, interpreted
        return counter.records


class _GameFigures:
    """Follows games, and takes the figures that need only a game's end."""

    def __init__(self, game: Game, study: GameStudy) -> None:
        self._game, self._kind_of = game, study.uses.kind_of
        self.moves: list[list[int]] = []
        self.records: list[GameRecord] = []

    def wrap(self, player: Bot, bot: Bot) -> Bot:
        return player

    def attach(self, loop: GameLoop) -> None:
        pass

    def end_game(self, ended: State) -> None:
        self.moves.append(moves := [action for action, _ in ended.moves()])
        events = dict(ended._event_counts or {})
        for name, count in events.items():
            if not isinstance(name, str) or not math.isfinite(count):
                given = f"{quote(name)} and {quote(count)}"
                raise UserError(f"count_event takes a text and a finite number, not {given}")
        self.records.append(
            {
                "moves": len(moves),
                "rounds": int(ended.round) + 1,
                "won": winners(self._game, ended),
                "payoffs": ended.payoffs(),
                "results": results_of(self._game, ended),
                "actions": Counter(map(self._kind_of, moves)),
                "events": events,
            }
        )
