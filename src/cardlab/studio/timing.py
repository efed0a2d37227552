"""What a bot's games cost, and the stored decisions that depended on time."""

from __future__ import annotations

import contextlib
import itertools
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cardlab.core.bot import choice_of
from cardlab.core.errors import IllegalAction, UserError
from cardlab.core.game import Game
from cardlab.core.view_cache import ViewCache
from cardlab.loading.bot_specs import BotSpec, load_bot
from cardlab.loading.fallback import rated
from cardlab.loading.isolation import without_side_effects
from cardlab.progress import Progress
from cardlab.runs.store import RunStore
from cardlab.time_budget import TimeBudget
from cardlab.user_code.user_file import explain, placed_at

_SECONDS_BETWEEN_SAVES = 5.0


@dataclass(frozen=True)
class Cost:
    seconds: float
    """CPU time for one seat's part of a game."""
    moves: float
    """Those of a whole game."""
    choices: float
    """The moves of one seat that had an alternative."""


def cost_of(game: Game, spec: BotSpec, seconds: float, typical: Cost | None = None) -> Cost:
    """Time a bot in every seat. If it ends no game in time, a `typical` length is assumed."""
    with contextlib.redirect_stdout(sys.stderr), rated(), without_side_effects(game, [spec]):
        bots = [load_bot(game, spec, seat) for seat in range(game.seats)]
        try:
            first = game.start("pace")
            bots[first.to_move()].act(first.view(first.to_move()))  # which may load or compile
            started, moves, choices = time.process_time(), 0, 0
            for deal in itertools.count():
                state = game.start("pace", deal)
                caches = [ViewCache(state, seat) for seat in range(game.seats)]
                for _ in range(game.move_limit):
                    if state.is_over():
                        break
                    view = caches[state.to_move()].view()
                    choices += len(view.legal_actions()) > 1
                    state.apply(choice_of(bots[view.seat], view))
                    moves += 1
                    if (
                        typical
                        and not deal
                        and (spent := time.process_time() - started) > 2 * seconds
                    ):
                        whole = max(typical.moves, moves)
                        return Cost(spent * whole / moves / game.seats, whole, typical.choices)
                if (spent := time.process_time() - started) > seconds:
                    break
        except IllegalAction as error:  # act has returned, so no traceback has its line
            raise UserError(
                placed_at(f"{spec.name} cannot play: {error}", spec.kind.act)
            ) from error
        except (Exception, SystemExit) as error:
            raise UserError(f"{spec.name} cannot play: {explain(error)}") from error
    seats = (deal + 1) * game.seats
    return Cost(spent / seats, moves / (deal + 1), choices / seats)


class StepLog:
    """Stores each decision that depended on time, so that a resumed run makes the same one."""

    def __init__(self, store: RunStore, seconds: float, progress: Progress | None) -> None:
        self._store, self._progress = store, progress
        self.budget = TimeBudget(seconds, store.read("spent") or 0.0)

    def once(self, name: str, decide: Callable[[], Any]) -> Any:
        """Return what `decide` returned the first time, as JSON holds it."""
        key = f"step {name}"
        if self._store.read(key) is None:
            self._store.write(**{key: [decide()], "spent": self.budget.spent})
        self.tick()
        return self._store.read(key)[0]

    def keep_so_far(self, figures: dict[str, Any]) -> None:
        self._store.keep_so_far(figures)

    def tick(self, stage: str = "", done: int = 0, total: int = 0) -> None:
        """Serves as the `progress` of each run within this one."""
        if self.budget.save_is_due(_SECONDS_BETWEEN_SAVES):
            self._store.write(spent=self.budget.spent)
        if self._progress is not None:
            self._progress("seconds", *self.budget.progress())
