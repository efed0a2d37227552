"""Read what a run has played so far, without its bots and while it may still be playing."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import replace
from typing import TypeVar

from cardlab.arena.blocks import Block, BlockOptions, BlockResult
from cardlab.arena.schedules import Gauntlet, RandomTables, Schedule
from cardlab.runs.runner import Runner
from cardlab.runs.store import RunStore

S = TypeVar("S", bound=Schedule)

_SPAN = 1000  # blocks to look for at once


class StoredRunner(Runner):
    """Serves any code that scores a `Runner`'s results, but never plays a game."""

    def __init__(self, store: RunStore, corrected: bool, learns: bool) -> None:
        super().__init__(store, {}, 1, options=BlockOptions(corrected=corrected))
        self._learns = learns

    def has_learner(self) -> bool:
        return self._learns

    def results(self, schedule: Schedule) -> Generator[tuple[Block, BlockResult]]:
        return ((block, self.store.get(block)) for block in schedule)

    def stored_part(self, schedule: S) -> S:
        """Return the longest start of a schedule that every one of its lineups has played.

        Later blocks are left out, since those that finish first are no fair sample.
        """
        span = 1 if isinstance(schedule, RandomTables | Gauntlet) else _SPAN
        blocks, deals = iter(replace(schedule, span=span)), 0
        others = range(len(schedule.lineups(0)) - 1)
        for first in blocks:
            same_deals = first, *(next(blocks) for _ in others)
            held = min(map(self._deals_held, same_deals))
            deals += held
            if held < first.deals:
                break
        return replace(schedule, games_wanted=deals * len(schedule.seatings()))

    def _deals_held(self, block: Block) -> int:
        gaps = self.store.gaps(block)
        return gaps[0].first_deal - block.first_deal if gaps else block.deals
