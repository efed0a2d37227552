"""What a game is like when one bot plays every seat: who wins, how soon, and by which moves."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

import numpy as np

from cardlab.arena.game_loop import GameLoop
from cardlab.arena.seats import Seat, play_seating
from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.fallback import rated
from cardlab.loading.isolation import Isolation, isolated
from cardlab.loading.teams import teams_of
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import Moments
from cardlab.user_code.user_file import explain

ACTION = "action "
"""Starts the name of each figure that counts a kind of action."""

_GAMES_A_TASK = 100

Summary = dict[str, tuple[int, float, float]]
"""Each figure's count, mean and variance."""


class _GameFigures:
    """Follows games, and takes each one's figures."""

    def __init__(self, game: Game) -> None:
        self._kind_of = functools.cache(game.action_kind)
        self._teams = teams_of(game)
        self.games: list[dict[str, float]] = []

    def wrap(self, player: Bot, bot: Bot) -> Bot:
        return player

    def attach(self, loop: GameLoop) -> None:
        pass

    def end_game(self, ended: State) -> None:
        moves, ranks, teams = ended.moves(), ended.ranks(), self._teams
        won = [any(ranks[seat] == 1 for seat in team) for team in teams.members]
        winners = sum(won)
        figures: dict[str, float] = defaultdict(float)
        figures |= {"moves": len(moves), "rounds": int(ended.round) + 1}
        figures |= {"draw": winners == teams.count > 1, "shared": winners > 1}
        for seat, (team, payoff) in enumerate(zip(teams.of_seat, ended.payoffs(), strict=True)):
            figures |= {f"wins {seat}": won[team] / max(winners, 1), f"payoff {seat}": payoff}
        for action, count in Counter(action for action, _ in moves).items():
            figures[ACTION + str(self._kind_of(action))] += count
        self.games.append(figures)


def count_games(game: Game, seed: str, spec: BotSpec, first: int, deals: int) -> Summary:
    """Play a run of deals. For a bot that learns, the whole run is one observation."""

    def play(isolation: Isolation) -> tuple[_GameFigures, list[Seat], GameLoop]:
        isolation.reset(seed, first)
        counter = _GameFigures(game)
        makers = (functools.partial(spec.make, game, (seed, first, at)) for at in range(game.seats))
        seats = [Seat(game, spec, make, False) for make in makers]
        return counter, seats, play_seating(game, seed, seats, first, deals, [counter], None)

    with contextlib.redirect_stdout(sys.stderr), rated():
        counter, seats, loop = isolated(game, [spec], play)
    faults = [fault[1::2] for fault in loop.faults]
    faults += [fault[::2] for seat in seats if seat.referee for fault in seat.referee.faults]
    for deal, error in faults:  # a forfeit would pass for a short game, and a seat's bad luck
        raise UserError(f"{spec.name} failed (seed {seed}, deal {deal}): {explain(error)}")
    summary = {}
    for name in {name: None for figures in counter.games for name in figures}:
        values = np.array([figures.get(name, 0.0) for figures in counter.games], np.float64)
        moments = Moments()
        moments.add(values.mean() if spec.learns else values)
        summary[name] = moments.count, moments.mean, moments.variance
    return summary


def game_stats(
    runner: Runner, stage: str, game: Game, seed: str, spec: BotSpec, games: int
) -> dict[str, Moments]:
    """Return each figure over `games` games. What the store has is not played again."""
    size = game.block_deals if spec.learns else _GAMES_A_TASK
    totals: dict[str, Moments] = {}
    done = 0
    for first, summary in _summaries(runner, stage, (game, seed, spec), range(0, games, size)):
        count = summary["moves"][0]
        for name in totals | summary:  # a kind of action may be missing from some parts
            total = totals.setdefault(name, Moments.of(done, 0.0, 0.0))
            total.merge(Moments.of(*summary.get(name, (count, 0.0, 0.0))))
        done += count
        if runner.progress is not None:
            runner.progress(stage, min(first + size, games), games)
    return totals


def _summaries(
    runner: Runner, stage: str, what: tuple[Game, str, BotSpec], firsts: range
) -> Iterator[tuple[int, Summary]]:
    waiting: deque[tuple[int, str, Future[Any] | None]] = deque()

    def oldest() -> tuple[int, Summary]:
        first, key, future = waiting.popleft()
        if future is not None:
            runner.store.write(**{key: future.result()})
        return first, runner.store.read(key)

    for first in firsts:
        deals = min(firsts.step, firsts.stop - first)
        key, future = f"{stage}, {deals} from {first}", None
        if runner.store.read(key) is None:
            future = runner.pool().submit(count_games, *what, first, deals)
        waiting.append((first, key, future))
        if len(waiting) >= runner.pool().most_in_flight:
            yield oldest()
    while waiting:
        yield oldest()
