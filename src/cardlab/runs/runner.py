"""Play the blocks that a store lacks, and store them as they finish."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import operator
import queue
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from cardlab.arena.blocks import DEFAULT_OPTIONS, Block, BlockOptions, BlockResult, play_blocks
from cardlab.arena.schedules import Schedule
from cardlab.compiler.activation import run_compiled
from cardlab.compiler.preparation import AutoCompiler
from cardlab.core import engine_is_compiled
from cardlab.core.game import Game
from cardlab.extensions.contest import ExternalBot
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.isolation import game_classes
from cardlab.progress import Progress
from cardlab.runs.hang_limit import HangLimit
from cardlab.runs.spans import pack_spans
from cardlab.runs.store import Row, RunMismatch, RunStore, row_of
from cardlab.workers.executors import Pool, executor

T = TypeVar("T")

_REPORT_SECONDS = 0.5
_FIRST_LOOK = 2.0  # the seconds after which a schedule's pace says whether compiling would pay
_AS_TUPLE = operator.attrgetter(*Block.__slots__)  # which pickles far faster

_TaskResult = tuple[list[Row], dict[str, float]]
"""A task's blocks, and the seconds that a game took, by its bots' stems."""


@dataclass
class Runner:
    store: RunStore
    specs: Mapping[str, BotSpec]
    workers: int
    progress: Progress | None = None
    options: BlockOptions = DEFAULT_OPTIONS
    cluster: Pool | None = None
    """Used in place of local workers. The caller closes it."""
    task_seconds: float | None = None
    """By default, what suits the number of workers."""
    own_process: bool = False
    """Whether even one worker must be a process of its own."""
    compiler: AutoCompiler | None = None
    _seconds_per_game: dict[str, float] = field(default_factory=dict)
    _pool: Pool | None = None
    _pool_size: int = 0
    _pool_stack: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)

    def has_learner(self) -> bool:
        """Return whether any bot learns, so that a whole block is one observation."""
        return any(spec.learns for spec in self.specs.values())

    def close(self) -> None:
        """Stop the workers, which otherwise wait for the next schedule, and any bots' servers."""
        self._stop_workers()
        for spec in self.specs.values():
            if issubclass(spec.kind, ExternalBot):
                spec.kind.release()

    def _stop_workers(self) -> None:
        self._pool, self._pool_size = None, 0
        self._pool_stack.close()

    def pool(self) -> Pool:
        """Return all the workers, for work that is not a block."""
        return self._pool_of(self.workers)

    def submit(self, game: Game, work: Callable[..., T], /, *arguments: object) -> Future[T]:
        """Have a worker do some work with a game, compiled if it can be, and so maybe twice."""
        self.consider_compiling()
        if not self.options.compiled:
            return self.pool().submit(work, *arguments)
        whole = functools.partial(work, *arguments)
        specs = [*self.specs.values()]
        return self.pool().submit(run_compiled, game, specs, self.options.compiled, whole)

    def has_compiled_rules(self, game: Game) -> bool:
        if not game.plain_state:
            return engine_is_compiled()
        is_timed = self.options.times_any(self.specs.values())
        return self.compiler is not None and self.compiler.has_rules() and not is_timed

    def consider_compiling(self, seconds_left: float = 0.0) -> None:
        """Use what is compiled already, and compile the rest if the run will be long enough."""
        if self.compiler is not None and not self.options.times_any(self.specs.values()):
            approved = self.compiler.consider(self.specs.values(), seconds_left)
            self.options = replace(self.options, compiled=approved)

    def results(self, schedule: Schedule) -> Generator[tuple[Block, BlockResult]]:
        """Yield a schedule's blocks in order, however they finish. Close it to stop early."""
        self.consider_compiling()
        if self.store.suspect is not None:
            self._confirm_stored(schedule, self.store.suspect)
        # The hang limit needs a bot's first block against each opponent before any second.
        span = 1 if self._timed_bots() else schedule.span
        # A report on an unfinished run can use only the deals that every lineup has played.
        even = len(schedule.lineups(0)) > 1
        playing = self._play_missing(replace(schedule, span=span, even=even))
        try:
            for block in schedule:
                while (played := self.store.find(block)) is None:
                    next(playing)
                yield block, played
        finally:
            playing.close()

    def _confirm_stored(self, schedule: Schedule, suspect: Callable[[], str | None]) -> None:
        """Play each lineup's first block again, and refuse the run if a file has changed it."""
        self.store.suspect, lineups = None, {*schedule.lineups(0)}
        for block in itertools.islice(replace(schedule, span=1), len(lineups)):
            specs = [self.specs[name] for name in block.lineup]
            stored = self.store.find(block)
            users = game_classes(schedule.game) or any(spec.has_users_code for spec in specs)
            if stored is None or not users or any(stored.errors):
                continue
            specs_by_name = dict(zip(block.lineup, specs, strict=True))
            task = schedule.game, schedule.seed, specs_by_name, [block], self.options
            (again,) = self._pool_of(1).submit(play_blocks, *task).result()
            if again.payoffs != stored.payoffs and (changed := suspect()):
                raise RunMismatch(f"{changed} has changed since")

    def _play_missing(self, schedule: Schedule) -> Generator[None]:
        """Yield each time that more blocks have been stored."""
        total, gaps = schedule.games, self.store.gaps
        # Count no further than the last stored block: a sequential test's cap may be huge.
        last = self.store.last_number(schedule.stage)
        begun = itertools.takewhile(lambda block: block.number <= last, schedule)
        done = sum(block.games - sum(gap.games for gap in gaps(block)) for block in begun)
        self._report(schedule, done, total)
        missing = itertools.chain.from_iterable(
            gaps(block) if block.number <= last else [block] for block in schedule
        )
        first = list(itertools.islice(missing, self.workers))
        started, stored, next_look = time.monotonic(), done, _FIRST_LOOK
        in_flight: dict[Future[_TaskResult], int] = {}  # with their games
        finished: queue.SimpleQueue[Future[_TaskResult]] = queue.SimpleQueue()
        try:
            pool = self._pool_of(min(self.workers, sum(block.count for block in first)))
            tasks = self._tasks(schedule, itertools.chain(first, missing), pool, total - done)
            while True:
                while len(in_flight) < pool.most_in_flight and (task := next(tasks, None)):
                    future = self._send(pool, schedule, *task)
                    in_flight[future] = sum(block.games for block in task[0])
                    future.add_done_callback(finished.put)
                try:
                    ready = [finished.get(timeout=_REPORT_SECONDS)]
                except queue.Empty:
                    self._report(schedule, done, total)
                    continue
                ready += [finished.get() for _ in range(finished.qsize())]
                self._store_results(ready)
                done += sum(map(in_flight.pop, ready))
                if (spent := time.monotonic() - started) > next_look:
                    next_look = 1.5 * spent
                    # A sequential test seldom plays as many games as it may.
                    self.consider_compiling(spent * min((total - done) / (done - stored), 20))
                self._report(schedule, done, total)
                yield
        finally:
            for future in in_flight:
                future.cancel()
            if in_flight:
                self.close()

    def _pool_of(self, workers: int) -> Pool:
        if self.cluster is None and (self._pool is None or self._pool_size < workers):
            self._stop_workers()
            own_process = self.own_process or self.options.move_time is not None
            self._pool = self._pool_stack.enter_context(executor(workers, own_process))
            self._pool_size = workers
        pool = self.cluster or self._pool
        assert pool is not None
        pool.on_read = self.store.inputs.add if self.store.inputs else None
        return pool

    def _timed_bots(self) -> set[str]:
        return {name for name, spec in self.specs.items() if self.options.times_any([spec])}

    def _tasks(
        self, schedule: Schedule, blocks: Iterator[Block], pool: Pool, left: int
    ) -> Iterator[tuple[list[Block], BlockOptions] | None]:
        """Group blocks, of `left` games in all, into tasks. None means that the next must wait."""
        timed = self._timed_bots()
        hang_limit = HangLimit(self.store, schedule, timed)
        for untimed, run in itertools.groupby(blocks, lambda block: timed.isdisjoint(block.lineup)):
            if untimed:
                yield from (
                    (task, self.options) for task in self._group_into_tasks(run, pool, left)
                )
            for block in () if untimed else run:
                while (disqualified := hang_limit.disqualified(block)) is None:
                    yield None
                yield [block], replace(self.options, disqualified=disqualified)

    def _group_into_tasks(
        self, blocks: Iterator[Block], pool: Pool, left: int
    ) -> Iterator[list[Block]]:
        """Size each task by the time that its bots' latest games took."""
        block = next(blocks, None)
        while block is not None:
            task: list[Block] = []
            costs = functools.cache(self._game_seconds)
            seconds, games = self.task_seconds or pool.task_seconds, left / (3 * pool.size)
            while block is not None and seconds > 0 and games > 0:
                cost = costs(block.lineup)
                room = min(games, seconds / cost if cost else math.inf)
                count = max(math.ceil(room * block.count / block.games), 1)
                if count < block.count:
                    task.append(block.within(block.numbers[:count]))
                    block = block.within(block.numbers[count:])
                    break
                task.append(block)
                seconds, games = seconds - block.games * cost, games - block.games
                block = next(blocks, None)
            yield task

    def _game_seconds(self, lineup: tuple[str, ...]) -> float:
        return max(self._seconds_per_game.get(self.specs[name].stem, math.inf) for name in lineup)

    def _send(
        self, pool: Pool, schedule: Schedule, task: list[Block], options: BlockOptions
    ) -> Future[_TaskResult]:
        specs = {name: self.specs[name] for block in task for name in block.lineup}
        parts = [*map(_AS_TUPLE, task)]
        return pool.submit(_play_task, schedule.game, schedule.seed, specs, parts, options)

    def _store_results(self, ended: list[Future[_TaskResult]]) -> None:
        """Store what some tasks played, even if one of them has failed."""
        succeeded = [future.result()[0] for future in ended if future.exception() is None]
        self.store.put([*itertools.chain.from_iterable(succeeded)])
        for future in ended:
            self._seconds_per_game |= future.result()[1]

    def _report(self, schedule: Schedule, done: int, total: int) -> None:
        if self.progress is not None:
            self.progress(schedule.stage, done, total)


def _play_task(
    game: Game, seed: str, specs: Mapping[str, BotSpec], parts: list[Any], options: BlockOptions
) -> _TaskResult:
    """Play blocks in a worker, and make their rows there too, to spare the main process."""
    rows: list[Row] = []
    costs: dict[str, float] = {}
    for span in itertools.starmap(Block, parts):
        blocks, started = span.single_blocks(), time.perf_counter()
        results = zip(blocks, play_blocks(game, seed, specs, blocks, options), strict=True)
        rows += itertools.starmap(row_of, pack_spans(results))
        cost = (time.perf_counter() - started) / span.games
        costs |= {specs[name].stem: cost for name in span.lineup}
    return rows, costs
