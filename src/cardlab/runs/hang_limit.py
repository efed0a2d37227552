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

_FIRST_BLOCKS = 3


class HangLimit:
    def __init__(self, store: RunStore, schedule: Schedule, timed: Iterable[str]) -> None:
        self._store = store
        seated = {*schedule.bots, *schedule.seated}
        # A contest's own rules put an end to such a bot's match, and its blocks are few.
        names = [] if contest_of(schedule.game) else [name for name in timed if name in seated]
        self._first_blocks: dict[str, list[Block]] = {name: [] for name in names}
        self._verdicts: dict[str, bool] = {}
        wanted = _FIRST_BLOCKS * len(names)
        for block in schedule:
            if not wanted:
                break
            for name in self._first_blocks.keys() & block.lineup:
                if len(self._first_blocks[name]) < _FIRST_BLOCKS:
                    self._first_blocks[name].append(block)
                    wanted -= 1
        self._all_first_blocks = {
            block for blocks in self._first_blocks.values() for block in blocks
        }

    def disqualified(self, block: Block) -> frozenset[str] | None:
        """Return the bots that forfeit a block without playing, or None if not yet known."""
        if block in self._all_first_blocks:
            return frozenset()
        verdicts = {
            name: self._always_fails(name) for name in self._first_blocks.keys() & block.lineup
        }
        if None in verdicts.values():
            return None
        return frozenset(name for name, fails in verdicts.items() if fails)

    def _always_fails(self, name: str) -> bool | None:
        if name not in self._verdicts:
            found = [(block, self._store.find(block)) for block in self._first_blocks[name]]
            failed = [_failed(name, block, played) for block, played in found if played]
            if all(failed) and len(failed) < len(found):
                return None
            self._verdicts[name] = all(failed)
        return self._verdicts[name]


def _failed(name: str, block: Block, played: BlockResult) -> bool:
    """Return whether no game of a block was played out, and this bot hung or died in it."""
    own = (forfeit["error"] for forfeit in played.forfeits if forfeit["bot"] == name)
    return sum(played.errors) >= block.games and any(map(is_hang_or_death, own))
