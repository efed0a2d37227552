"""Play the blocks that a store lacks, and store them as they finish."""

from __future__ import annotations

import contextlib
import itertools
import math
import queue
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field

from cardlab.arena.blocks import NO_EXTRAS, Block, Extras, Played, play_blocks
from cardlab.arena.schedules import Schedule
from cardlab.arena.store import Store
from cardlab.arena.workers import Pool, executor
from cardlab.core.contest import Outsider
from cardlab.core.progress import Progress
from cardlab.core.specs import BotSpec

_REPORT_SECONDS = 0.5


@dataclass
class Runner:
    store: Store
    specs: Mapping[str, BotSpec]
    workers: int
    progress: Progress | None = None
    extras: Extras = NO_EXTRAS
    cluster: Pool | None = None
    """It takes the place of local workers, and is not the runner's to close."""
    _seconds_a_game: dict[str, float] = field(default_factory=dict)
    _pool: Pool | None = None
    _pool_size: int = 0
    _pool_owner: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)

    def has_learner(self) -> bool:
        """Return whether any bot learns, so that a whole block is one observation."""
        return any(spec.learns for spec in self.specs.values())

    def close(self) -> None:
        """Stop the workers, which otherwise wait for the next schedule, and any bots' servers."""
        self._stop_workers()
        for spec in self.specs.values():
            if issubclass(spec.kind, Outsider):
                spec.kind.release()

    def _stop_workers(self) -> None:
        self._pool, self._pool_size = None, 0
        self._pool_owner.close()

    def pool(self) -> Pool:
        """Return all the workers, for work that is not a block."""
        return self._at_least(self.workers)

    def results(self, schedule: Schedule) -> Generator[tuple[Block, Played]]:
        """Yield a schedule's blocks in order, however they finish. Close it to stop early."""
        arrivals = self._play_missing(schedule)
        try:
            for block in schedule:
                while not self.store.has(block):
                    next(arrivals)
                yield block, self.store.get(block)
        finally:
            arrivals.close()

    def _play_missing(self, schedule: Schedule) -> Generator[None]:
        """Yield each time that more blocks have been stored."""
        total = schedule.games
        # Counted by looking, but no further than the store reaches: a test's cap may be huge.
        last = self.store.last_number(schedule.stage)
        begun = itertools.takewhile(lambda block: block.number <= last, schedule)
        done = sum(block.games for block in begun if self.store.has(block))
        self._report(schedule, done, total)
        missing = (block for block in schedule if not self.store.has(block))
        first = list(itertools.islice(missing, self.workers))
        in_flight: dict[Future[list[tuple[Played, float]]], list[Block]] = {}
        finished: queue.SimpleQueue[Future[list[tuple[Played, float]]]] = queue.SimpleQueue()
        try:
            pool = self._at_least(len(first))
            tasks = self._tasks(itertools.chain(first, missing), pool, total - done)
            while True:
                for task in itertools.islice(tasks, max(pool.room - len(in_flight), 0)):
                    specs = {name: self.specs[name] for block in task for name in block.lineup}
                    arguments = schedule.game, schedule.seed, specs, task, self.extras
                    in_flight[future := pool.submit(play_blocks, *arguments)] = task
                    future.add_done_callback(finished.put)
                with contextlib.suppress(queue.Empty):
                    ready = [finished.get(timeout=_REPORT_SECONDS)]
                    ready += [finished.get() for _ in range(finished.qsize())]
                    done += self._keep({future: in_flight.pop(future) for future in ready})
                self._report(schedule, done, total)
                yield
        finally:
            for future in in_flight:
                future.cancel()
            if in_flight:
                self.close()

    def _at_least(self, workers: int) -> Pool:
        if self.cluster is not None:
            return self.cluster
        if self._pool is None or self._pool_size < workers:
            self._stop_workers()
            pool = executor(workers, apart=self.extras.move_time is not None)
            self._pool, self._pool_size = self._pool_owner.enter_context(pool), workers
        return self._pool

    def _tasks(self, blocks: Iterator[Block], pool: Pool, left: int) -> Iterator[list[Block]]:
        """Group blocks, of `left` games in all, into tasks by what their bots' games last cost."""
        task: list[Block] = []
        seconds, games = 0.0, 0
        for block in blocks:
            if self.extras.guards(self.specs[name] for name in block.lineup):
                yield from filter(None, [task, [block]])
                task, seconds, games = [], 0.0, 0
                continue
            task.append(block)
            stems = (self.specs[name].stem for name in block.lineup)
            costs = (self._seconds_a_game.get(stem, math.inf) for stem in stems)
            seconds += block.games * max(costs)
            games += block.games
            if seconds >= pool.task_seconds or 3 * pool.size * games >= left:
                yield task
                task, seconds, games = [], 0.0, 0
        if task:
            yield task

    def _keep(self, ended: Mapping[Future[list[tuple[Played, float]]], list[Block]]) -> int:
        """Store what some tasks played, even if another has failed, and return the games."""
        results = [
            result
            for future, task in ended.items()
            if future.exception() is None
            for result in zip(task, future.result(), strict=True)
        ]
        self.store.put((block, played) for block, (played, _) in results)
        for future in ended:
            future.result()
        for block, (_, seconds) in results:
            for name in block.lineup:
                self._seconds_a_game[self.specs[name].stem] = seconds / block.games
        return sum(block.games for block, _ in results)

    def _report(self, schedule: Schedule, done: int, total: int) -> None:
        if self.progress is not None:
            self.progress(schedule.stage, done, total)
