"""Hand a review's work to the workers, and store each answer as it comes."""

from __future__ import annotations

import itertools
import json
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from cardlab.arena.blocks import Block, BlockResult
from cardlab.arena.schedules import Schedule
from cardlab.progress import Progress
from cardlab.results.tally import RunTotals
from cardlab.reviewing.judge import Loss
from cardlab.reviewing.judging import (
    Disagreement,
    JudgedDeal,
    PlayedGame,
    ReviewPlan,
    judge_games,
    value_again,
)
from cardlab.runs.runner import Runner

COSTLIEST_SHOWN = 5

_TICK_SECONDS = 0.5
_TASK_SECONDS = 0.5
_FEWEST_DEALS = 2
_SHARE_FOR_COSTLIEST = 0.1
"""The playouts of each of the two further valuations, as a share of those of the first."""
_SHORTLIST_DEALS, _MOST_SHORTLISTED, _MOST_FINAL_DEALS = 24, 100, 600

Costly = tuple[PlayedGame, Disagreement, Loss]
_Task = tuple[Sequence[str], Callable[..., Any], tuple[Any, ...]]
"""The names under which its answers are stored, a function, and its arguments."""


class ReviewScheduler:
    def __init__(self, runner: Runner, plan: ReviewPlan, progress: Progress) -> None:
        self._runner, self._store, self._plan = runner, runner.store, plan
        self._pool = runner.pool()
        self._progress = progress
        self._stage, self._done, self._total = "", 0, 0
        self._seconds_a_game = math.inf
        # Closing the runner's generator would stop the workers, so it lives as long as this does.
        self._blocks: Iterator[tuple[Block, BlockResult]] = iter(())
        self.totals = RunTotals()
        runner.progress = lambda *_: self._report()

    def judge(
        self,
        schedule: Schedule,
        has_time: Callable[[], bool],
        on_more: Callable[[list[JudgedDeal]], None],
    ) -> list[JudgedDeal]:
        """Judge the schedule's deals in order, for as long as there is time.

        `on_more` is given the finished deals whenever they have grown by a quarter.
        """
        begun: deque[list[PlayedGame]] = deque()
        finished: list[JudgedDeal] = []
        self._stage, self._done, self._total = "games", 0, schedule.games

        def missing() -> Iterator[PlayedGame]:
            for number, deal in enumerate(self._deals(schedule)):
                new = [played for played in deal if self._store.read(played.key) is None]
                if len(new) == len(deal) and number >= _FEWEST_DEALS and not has_time():
                    return
                begun.append(deal)
                self._done += len(deal) - len(new)
                yield from new

        def collect() -> int:
            while begun and all(answers := [self._store.read(played.key) for played in begun[0]]):
                finished.append(list(zip(begun.popleft(), answers, strict=True)))
            return len(finished)

        def tasks(games: Iterator[PlayedGame]) -> Iterator[_Task]:
            """Tasks start small, until the time that a game takes is known."""
            while True:
                size = 1 + min(int(_TASK_SECONDS / self._seconds_a_game), self._done)
                if not (some := [*itertools.islice(games, size)]):
                    return
                yield [played.key for played in some], judge_games, (self._plan, some)

        told = 1
        for judged in self._run(tasks(missing())):
            self._seconds_a_game = max(sum(g["cpu_seconds"] for g in judged) / len(judged), 1e-3)
            if collect() >= 1.25 * told:
                told = len(finished)
                on_more(finished)
        collect()
        return finished

    def costliest(self, deals: Sequence[JudgedDeal]) -> list[Costly]:
        """Return the worst decisions.

        The worst of many estimates is partly bad luck. So fresh deals choose among a shortlist, and
        yet other deals give the figures.
        """
        games = [game for deal in deals for game in deal]
        pairs = _SHARE_FOR_COSTLIEST * sum(judged["playouts"] for _, judged in games) / 2
        found = [(p, each, each["loss"]) for p, judged in games for each in judged["disagreements"]]
        listed = min(max(round(pairs / _SHORTLIST_DEALS), COSTLIEST_SHOWN), _MOST_SHORTLISTED)
        final_deals = min(max(round(pairs / COSTLIEST_SHOWN), _SHORTLIST_DEALS), _MOST_FINAL_DEALS)
        shortlist = _worst(found, listed)
        if len(shortlist) > COSTLIEST_SHOWN:
            again = self._value_again(shortlist, _SHORTLIST_DEALS, "shortlist")
            shortlist = _worst([(p, each, loss.mean) for p, each, loss in again], COSTLIEST_SHOWN)
        final = self._value_again(shortlist, final_deals, "final")
        return sorted((c for c in final if c[2].exceeds(2)), key=lambda costly: -costly[2].mean)

    def _value_again(
        self, decisions: Sequence[tuple[PlayedGame, Disagreement]], deals: int, stage: str
    ) -> list[Costly]:
        named = {f"{p.key} move {each['move']} {stage} {deals}": (p, each) for p, each in decisions}
        missing = [name for name in named if self._store.read(name) is None]
        self._stage, self._done, self._total = f"{stage} of costly decisions", 0, len(missing)
        tasks = (
            ([name], value_again, (self._plan, *named[name], deals, stage)) for name in missing
        )
        for _ in self._run(tasks):
            pass
        return [(*decision, Loss(**self._store.read(name))) for name, decision in named.items()]

    def _deals(self, schedule: Schedule) -> Iterator[list[PlayedGame]]:
        """Yield the games of each deal. Blocks are played only as they are needed."""
        self._blocks, first = self._runner.results(schedule), 0
        for block, played in self._blocks:
            self.totals.add(block, played)
            logs = json.loads(self._store.get(block, with_log=True).log)
            for deal in range(block.deals):
                yield [
                    PlayedGame(
                        first + at,
                        block.first_deal + deal,
                        tuple(seat for seat, place in enumerate(seating) if place == 0),
                        [decision[0] for decision in logs[at]],
                        frozenset(n for n, d in enumerate(logs[at]) if len(d) < 3 or not d[2]),
                    )
                    for seating, at in zip(block.seatings, itertools.count(deal, block.deals))
                ]
            first += block.games

    def _run(self, tasks: Iterator[_Task]) -> Iterator[list[Any]]:
        """Yield each task's answers, once they are stored."""
        in_flight: dict[Future[Any], Sequence[str]] = {}
        while True:
            # One task a worker, so that a review ends soon after its time is up.
            for names, function, arguments in itertools.islice(
                tasks, max(self._pool.size - len(in_flight), 0)
            ):
                in_flight[self._runner.submit(self._plan.game, function, *arguments)] = names
            if not in_flight:
                return
            for future in wait(in_flight, _TICK_SECONDS, FIRST_COMPLETED).done:
                answers = future.result()
                self._store.write(**dict(zip(in_flight.pop(future), answers, strict=True)))
                self._done += len(answers)
                yield answers
            self._report()

    def _report(self) -> None:
        self._progress(self._stage, self._done, self._total)


def _worst(
    found: Iterable[tuple[PlayedGame, Disagreement, float]], most: int
) -> list[tuple[PlayedGame, Disagreement]]:
    ranked = sorted((item for item in found if item[2] > 0), key=lambda item: -item[2])
    return [(played, decision) for played, decision, _ in ranked[:most]]
