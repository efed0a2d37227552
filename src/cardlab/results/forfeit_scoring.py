"""Read a schedule's games in order, with each forfeit scored as the worst result yet seen.

What a forfeit costs may depend on any game of the run, so it is settled here, and not in the
worker that played it. It is then the same however the run was split, stopped or extended.
"""

from __future__ import annotations

import collections
import contextlib
import functools
import itertools
import math
import operator
from collections.abc import Generator, Iterable
from dataclasses import replace

from cardlab.arena.blocks import Block, BlockResult
from cardlab.arena.forfeit_payoffs import WorstPayoff, search_worst_payoff
from cardlab.arena.schedules import Schedule
from cardlab.core.game import Game
from cardlab.extensions.contest import contest_of
from cardlab.loading.teams import teams_of, teams_sum_to_zero
from cardlab.results.tally import GameArrays, RunTotals, observations
from cardlab.runs.runner import Runner
from cardlab.stats.sprt import Sprt

_SPAN_DEALS = 2000


class ForfeitScorer:
    """Yields a schedule's results, or only its first `blocks`, which must have been played."""

    def __init__(self, runner: Runner, schedule: Schedule, blocks: int | None = None) -> None:
        self._runner, self._schedule, self._blocks = runner, schedule, blocks
        self._seen = WorstPayoff()

    def results(self) -> Generator[tuple[Block, BlockResult]]:
        """Yield each block. The first with a forfeit waits until all the games have been played."""
        runner, schedule, done = self._runner, self._schedule, 0
        with contextlib.closing(runner.results(schedule)) as results:
            wanted = itertools.islice(results, self._blocks)
            for block, played in wanted:
                if _has_forfeits(schedule.game, played):
                    break
                yield block, played
                done += 1
            else:
                return
            collections.deque(wanted, maxlen=0)
        self._seen = _extremes(itertools.islice(runner.results(schedule), self._blocks))
        yield from itertools.islice(runner.results(schedule), done, self._blocks)

    def games(self, block: Block, played: BlockResult) -> GameArrays:
        return _scored(self._schedule.game, block, played, self._seen)


def in_spans(runner: Runner, schedule: Schedule) -> ForfeitScorer:
    """Return a scorer that yields several blocks as one, where that is the same."""
    span = _SPAN_DEALS // schedule.block_deals()
    if "breakdowns" in schedule.game.extensions:  # which need every lineup's span at once
        span //= len(schedule.lineups(0))
    if runner.has_learner() or runner.options.corrected or contest_of(schedule.game):
        span = 1
    return ForfeitScorer(runner, replace(schedule, span=max(span, 1)))


def run_test(runner: Runner, schedule: Schedule, test: Sprt, totals: RunTotals) -> int:
    """Give a sequential test the first bot's results until it decides. Return the blocks used."""
    game, by_block = schedule.game, runner.has_learner()
    seen, count = WorstPayoff(), 0

    def add(block: Block, played: BlockResult) -> None:
        games = _scored(game, block, played, seen)
        if game.objective == "wins":
            test.add(observations(games.of(0, games.wins), by_block))
        else:
            own, *others = (observations(lead, by_block) for lead in games.leads())
            test.add(own, others)

    forfeits = False
    with contextlib.closing(runner.results(schedule)) as results:
        for block, played in results:
            totals.add(block, played)
            if game.objective == "payoff":
                before, seen = seen, seen | _extremes([(block, played)])
                if forfeits and seen | search_worst_payoff(game) != before | search_worst_payoff(
                    game
                ):
                    test.clear()  # the earlier forfeits now cost more
                    for earlier in itertools.islice(runner.results(schedule), count):
                        add(*earlier)
            add(block, played)
            forfeits, count = forfeits or _has_forfeits(game, played), count + 1
            if test.verdict:
                break
    return count


def _has_forfeits(game: Game, played: BlockResult) -> bool:
    return contest_of(game) is None and any(played.errors)


def _extremes(results: Iterable[tuple[Block, BlockResult]]) -> WorstPayoff:
    return functools.reduce(operator.or_, (GameArrays(*result).extremes() for result in results))


def _scored(game: Game, block: Block, played: BlockResult, seen: WorstPayoff) -> GameArrays:
    games = GameArrays(block, played, teams_of(game))
    if teams_of(game).cooperative:
        # With no losers at the table, a few games may all score alike, and show no doubt.
        low, high = game.payoff_range()
        if not math.isfinite(high - low):
            low, high = min(game.random_play[0]), max(game.random_play[0])
        games.least_swing = (high - low) / 2
    if _has_forfeits(game, played):
        declared = teams_sum_to_zero(game) and math.isfinite(game.payoff_range()[0])
        games.charge_forfeits(game, WorstPayoff() if declared else seen | search_worst_payoff(game))
    return games
