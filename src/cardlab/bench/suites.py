"""The parts of `cardlab bench`, and which of them a command asks for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cardlab
from cardlab.bench import commands
from cardlab.bench.build import build_name
from cardlab.bench.rates import bench_rates
from cardlab.core.errors import UserError, unknown
from cardlab.core.game import Game
from cardlab.loading.games import game_names, load_game
from cardlab.progress import Progress

USUAL = ("rates", "start")
OF_A_GAME = ("compile", "ladder", "record", "strength", "workers", "scale")
SUITES = (*USUAL, "rate", "table", *OF_A_GAME)


def bench(
    games: Sequence[str] = (),
    only: Sequence[str] = (),
    seconds: float = 2.0,
    against: Sequence[str] = (),
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Run some suites. One that needs a game takes `games`, or else those that ask for it."""
    names = [name.strip().lower() for name in only] or USUAL
    for name in names:
        if name not in (*SUITES, "all"):
            raise unknown("benchmark", name, (*SUITES, "all"))
    names = [name for name in SUITES if name in names or "all" in names]
    if against and "rates" not in names:
        raise UserError("--against belongs to the benchmark called rates")
    loaded = [load_game(name) for name in games or game_names()]
    result: dict[str, Any] = {"rates": {}, "units": {}, "ratios": {}, "skipped": []}
    figures = {}
    for name in names:
        if name == "rates":
            result = bench_rates(loaded, not games, seconds, against, progress)
        elif name in OF_A_GAME:
            for game in (
                game for game in loaded if games or name in game.extensions.get("bench_suites", ())
            ):
                figures[f"{name} {game.name}"] = _of_a_game(name, game, seconds, progress)
        else:
            figures[name] = _general(name, games, progress)
    return {"compiled": cardlab.COMPILED, "build": build_name(), **result, "figures": figures}


def _general(name: str, games: Sequence[str], progress: Progress | None) -> dict[str, Any]:
    if name == "rate":
        from cardlab.bench.result_files import bench_rate

        return bench_rate(progress=progress)
    if name == "table":
        from cardlab.bench.web_load import measure

        return measure(games=games)
    return commands.bench_start()


def _of_a_game(name: str, game: Game, seconds: float, progress: Progress | None) -> dict[str, Any]:
    if name == "strength":
        from cardlab.bench.strength import bench_strength

        return bench_strength(game, seconds, progress)
    if name in ("workers", "scale"):
        from cardlab.bench.scaling import bench_scale, bench_workers

        return (bench_workers if name == "workers" else bench_scale)(game, progress)
    if name == "compile":
        return commands.bench_compile(game)
    return (commands.bench_ladder if name == "ladder" else commands.bench_record)(game)
