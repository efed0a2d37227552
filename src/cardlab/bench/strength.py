"""Matches between a game's champion and another library's bot, at equal time a move."""

from __future__ import annotations

import importlib.util
import itertools
import math
import time
from collections.abc import Sequence
from typing import Any

from cardlab.compiler.activation import run_compiled
from cardlab.compiler.preparation import AutoCompiler
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.extensions.benchmarks import Rival
from cardlab.loading.bot_specs import BotSpec, parse_spec
from cardlab.progress import Progress
from cardlab.stats.intervals import Moments, mean_interval
from cardlab.workers.executors import core_count, executor

_MS = 20.0
_TASKS = 50  # of `seconds` each, for every core


def bench_strength(game: Game, seconds: float, progress: Progress | None) -> dict[str, Any]:
    """Return the champion's lead over the rival, on deals that are fresh each time."""
    if "rival" not in game.extensions:
        raise UserError(f"{game.name} has no other library's bot to play; try hearts or gin")
    if importlib.util.find_spec("pyspiel") is None:
        raise UserError(
            "strength needs OpenSpiel, the peers extra: pip install '.[peers]' in a clone"
        )
    spec, seed = parse_spec(game, f"champion:ms={_MS}"), f"strength-{time.time_ns()}"
    approved = AutoCompiler(game).consider([spec], _TASKS * seconds)
    leads, void, count = Moments(), 0, _TASKS * core_count()
    with executor(core_count()) as pool:
        tasks = [
            pool.submit(_play, game, spec, approved, f"{seed}-{number}", number, seconds)
            for number in range(count)
        ]
        for done, task in enumerate(tasks, 1):
            found = task.result()
            leads.add([lead for lead in found if lead is not None])
            void += found.count(None)
            if progress is not None:
                progress("matches", done, count)
    low, high = mean_interval(leads, -math.inf, math.inf)
    name = game.extensions["rival"](game, _MS).name
    figures = {"lead": leads.mean, "95% from": low, "95% to": high}
    return {"rival": name, "ms": _MS, "games": leads.count, "void games": void, **figures}


def lead_of(game: Game, payoffs: Sequence[float], seat: int) -> float:
    """In a zero-sum game for two, a payoff is already one seat's score less the other's."""
    own = payoffs[seat]
    if game.zero_sum and game.seats == 2:
        return own
    return own - (sum(payoffs) - own) / (game.seats - 1)


def _play(
    game: Game, spec: BotSpec, approved: frozenset[str], seed: str, first: int, seconds: float
) -> list[float | None]:
    """Return the champion's lead in each game that it plays in some time. It sits in every seat."""

    def games() -> list[float | None]:
        rival: Rival = game.extensions["rival"](game, _MS)
        bot, end = spec.make(game, seed), time.monotonic() + seconds
        leads: list[float | None] = []
        for deal in itertools.count(first):
            state, seat = game.start(seed, deal), deal % game.seats
            counts = rival.play(state, seat, bot)
            leads.append(lead_of(game, state.payoffs(), seat) if counts else None)
            if time.monotonic() > end:
                break
        return leads

    return run_compiled(game, [spec], approved, games)
