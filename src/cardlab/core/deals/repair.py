"""Find a deal that the rules call possible, when few are.

More draws come first, since a deal found by drawing is exactly uniform. They take turns with a
repair, which swaps hidden cards and keeps the swaps with which `is_possible` runs at least as many
lines as before. Rules give up at the first condition that fails, so this meets their conditions
one at a time, where a draw must meet them all at once.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from cardlab.core.errors import Unplayable
from cardlab.core.rng import Rng
from cardlab.core.table_storage import TableStorage
from cardlab.user_code.source_lines import defined_at

MOST_TRIES = 1_000_000
_FIRST_TURN = 4000  # draws; each turn has half as many again as the one before
_DRAWS_A_SWAP = 4  # a swap is traced, and so costs several draws
_MIXING_SWAPS_A_CARD = 20


def find_possible(view: Any, state: Any, rng: Rng) -> None:
    """Imagine a possible deal of a `View` into a `State`, or raise `Unplayable`."""
    tries, draws = 0, _FIRST_TURN
    while tries < MOST_TRIES:
        draws = min(draws, MOST_TRIES - tries)
        if view._draw(state, rng, draws):
            return
        repair = _Repair(view, rng)
        if repair.climb(draws // _DRAWS_A_SWAP):
            repair.mix(state)
            return
        tries += draws + repair.tries
        draws += draws // 2
    rules = type(state)
    raise Unplayable(
        f"{rules.__name__}.is_possible refused all {tries:,} deals that were tried for seat"
        f" {view.seat}, so its inference is too rare to find by drawing, or is wrong"
        + defined_at(rules, "is_possible")
    )


class _Repair:
    """One deal that fits a view, changed a swap or two at a time."""

    def __init__(self, view: Any, rng: Rng) -> None:
        self._view, self._rng = view, rng
        self._trial = view.known._blank()
        self._sampler = view._deal_hidden(self._trial, rng)
        # A completed state has its hands sorted, so the swaps are made in a copy that never is.
        self._deal = TableStorage(view.table.layout)
        self._deal.copy_cells(self._trial.table)
        self._places = list(self._sampler.places)
        self._in_play = self._places[self._sampler.in_deck :] or self._places
        self._counting = False
        self._lines = 0
        self.tries = 0

    def climb(self, patience: int) -> bool:
        """Return True once the deal is possible, or False after `patience` tries with no gain."""
        best, stalled = -1, 0
        with self._tracing():
            while self._places and stalled < patience and self.tries < MOST_TRIES:
                swaps = self._swap()
                if self._is_possible():
                    return True
                stalled = 0 if self._lines > best else stalled + 1
                if self._lines < best:
                    self._undo(swaps)
                best = max(best, self._lines)
        return False

    def mix(self, state: Any) -> None:
        """Walk at random among possible deals, which evens out their chances, and keep the last."""
        state._copy_from(self._trial)
        for _ in range(_MIXING_SWAPS_A_CARD * len(self._places)):
            swaps = self._swap()
            if self._is_possible():
                state._copy_from(self._trial)
            else:
                self._undo(swaps)

    def _swap(self) -> list[tuple[int, int]]:
        """Make a change that is just as likely as its reverse, and return its swaps."""
        rng = self._rng
        made: list[tuple[int, int]] = []
        for _ in range(1 + rng.below(2)):
            first, second = rng.choice(self._in_play), rng.choice(self._places)
            if not self._sampler.swap(self._deal, first, second):
                self._undo(made)
                return []
            made.append((first, second))
        return made

    def _undo(self, swaps: list[tuple[int, int]]) -> None:
        for first, second in reversed(swaps):
            self._sampler.swap(self._deal, first, second)

    def _is_possible(self) -> bool:
        trial = self._trial
        self._view._copy_known(trial)
        trial.table.copy_cells(self._deal)
        self._view._finish_deal(trial, self._sampler, self._rng)
        self.tries += 1
        self._lines, self._counting = 0, True
        possible = trial.is_possible()
        self._counting = False
        return bool(possible)

    @contextlib.contextmanager
    def _tracing(self) -> Iterator[None]:
        def count(frame: FrameType, event: str, argument: object) -> Any:
            self._lines += event == "line"
            return count

        def enter(frame: FrameType, event: str, argument: object) -> Any:
            # The engine's lines would count only where it is interpreted, and results must agree.
            if self._counting and not frame.f_globals.get("__name__", "").startswith("cardlab."):
                return count
            return None

        earlier = sys.gettrace()
        sys.settrace(enter)
        try:
            yield
        finally:
            sys.settrace(earlier)
