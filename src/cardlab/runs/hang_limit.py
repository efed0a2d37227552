"""Under `--move-time`, give up on a bot that hangs or dies all through its first blocks.

The verdict rests on blocks chosen by the schedule alone, and later ones wait for it, so it is the
same on any number of workers.
"""

from __future__ import annotations

from collections.abc import Iterable

from cardlab.arena.blocks import Block, BlockResult
from cardlab.arena.schedules import Schedule
from cardlab.extensions.contest import contest_of
from cardlab.runs.store import RunStore
from cardlab.workers.process_pool import is_hang_or_death

TRIAL_BLOCKS = 3


class HangLimit:
    def __init__(self, store: RunStore, schedule: Schedule, timed: Iterable[str]) -> None:
        self._store = store
        seated = {*schedule.bots, *schedule.seated}
        # A contest's own rules put an end to such a bot's match, and its blocks are few.
        names = [] if contest_of(schedule.game) else [name for name in timed if name in seated]
        self._trials: dict[str, list[Block]] = {name: [] for name in names}
        self._verdicts: dict[str, bool] = {}
        wanted = TRIAL_BLOCKS * len(names)
        for block in schedule:
            if not wanted:
                break
            for name in self._trials.keys() & block.lineup:
                if len(self._trials[name]) < TRIAL_BLOCKS:
                    self._trials[name].append(block)
                    wanted -= 1
        self._on_trial = {block for blocks in self._trials.values() for block in blocks}

    def benched(self, block: Block) -> frozenset[str] | None:
        """Return the bots that forfeit a block unasked, or None if that is not known yet."""
        if block in self._on_trial:
            return frozenset()
        verdicts = {name: self._hopeless(name) for name in self._trials.keys() & block.lineup}
        if None in verdicts.values():
            return None
        return frozenset(name for name, hopeless in verdicts.items() if hopeless)

    def _hopeless(self, name: str) -> bool | None:
        if name not in self._verdicts:
            found = [(block, self._store.find(block)) for block in self._trials[name]]
            failed = [_failed(name, block, played) for block, played in found if played]
            if all(failed) and len(failed) < len(found):
                return None
            self._verdicts[name] = all(failed)
        return self._verdicts[name]


def _failed(name: str, block: Block, played: BlockResult) -> bool:
    """Return whether no game of a block was played out, and this bot hung or died in it."""
    own = (forfeit["error"] for forfeit in played.forfeits if forfeit["bot"] == name)
    return sum(played.errors) >= block.games and any(map(is_hang_or_death, own))
