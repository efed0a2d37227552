"""How runs scale: with more workers, and with more games."""

from __future__ import annotations

import contextlib
import importlib.util
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from cardlab.api.rating import PAIR_GAMES, ladder, match
from cardlab.api.run import usual_games
from cardlab.arena.cluster import connected
from cardlab.arena.description import describe
from cardlab.arena.ladder import RoundRobinTally
from cardlab.arena.loopback import loopback
from cardlab.arena.runner import Runner
from cardlab.arena.schedules import RoundRobin
from cardlab.arena.store import open_run
from cardlab.arena.workers import Pool, executor, task_seconds
from cardlab.core.game import Game
from cardlab.core.progress import Progress
from cardlab.core.specs import parse_spec, quick_bots

_MANY = 1000  # workers
_LONG_MATCH = 14_000  # matches of a contest
_TIMES = 10
_TURNS = 5
_LONGER = 5


def bench_workers(game: Game, progress: Progress | None = None) -> dict[str, Any]:
    """Compare two workers with one on a game's ladder, and time the main process through it.

    A process can feed as many workers as its own CPU time goes into theirs. For that figure, the
    ladder is five times the default, and tasks are as long as they would be for 1,000 workers.
    """
    games = usual_games(game, None, *PAIR_GAMES)
    # A machine's speed wanders, so the two take turns of about equal length.
    turns = [[_turn(game, games, workers, progress) for workers in (1, 2)] for _ in range(_TURNS)]
    speedups = [two[0] / one[0] for one, two in turns]
    figures: dict[str, Any] = {
        "speedup": statistics.median(speedups),
        "speedup_by_turn": speedups,
        "speedup_at_equal_speed": statistics.median(two[1] / one[1] for one, two in turns),
        "local": _feeding(game, _LONGER * games, None, progress),
        "cluster": None,
    }
    if importlib.util.find_spec("distributed") is not None:
        with loopback() as cluster:
            cluster.add_worker(threads=2)
            with connected(cluster.address, game, [], [], None) as pool:
                figures["cluster"] = _feeding(game, _LONGER * games, pool, progress)
    return figures


def _turn(game: Game, games: int, workers: int, progress: Progress | None) -> tuple[float, float]:
    """Return the games, and the CPU seconds of play, in a second by the clock."""
    started = time.perf_counter()
    result = ladder(game, games=max(workers * games // 2, 1), workers=workers, progress=progress)
    seconds = time.perf_counter() - started
    return result.games / seconds, result.cpu_seconds / seconds


def _feeding(
    game: Game, games: int, cluster: Pool | None, progress: Progress | None
) -> dict[str, float]:
    """Time all that a ladder's main process does block by block: sending, storing and tallying."""
    specs = {name: parse_spec(game, name) for name in quick_bots(game)}
    schedule = RoundRobin(game, "bench", tuple(specs), games)
    description = describe("ladder", game, schedule.seed, [*specs.values()], {}, {})
    with tempfile.TemporaryDirectory() as folder, open_run(Path(folder), description) as store:
        runner = Runner(store, specs, 2, progress, cluster=cluster)
        runner.task_seconds = task_seconds(_MANY)
        with contextlib.closing(runner), tempfile.TemporaryFile() as scratch:
            started = time.process_time()
            result = RoundRobinTally(runner, schedule, scratch).totals
            spent = time.process_time() - started
    blocks = sum(1 for _ in schedule)
    return {
        "blocks": blocks,
        "play_ms_a_block": 1000 * result.cpu_seconds / blocks,
        "main_ms_a_block": 1000 * spent / blocks,
        "workers_fed": result.cpu_seconds / spent,
    }


def bench_scale(game: Game, progress: Progress | None = None) -> dict[str, Any]:
    """Play a stored run, and one ten times as long, on two workers.

    The longer is ten times the default ladder or, in a contest, 14,000 matches of random play.
    """
    usual = usual_games(game, None, PAIR_GAMES[0], _LONG_MATCH // _TIMES)
    runs = []
    for number, games in enumerate((usual, _TIMES * usual)):
        if progress is not None:
            progress("runs", number, 2)
        with executor(1, apart=True) as pool:  # a fresh process, to have a peak of its own
            runs.append(pool.submit(_long_run, game, games).result())
    return {"runs": runs, "ratios": {name: runs[1][name] / runs[0][name] for name in runs[0]}}


def _long_run(game: Game, games: int) -> dict[str, float]:
    import resource

    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        how: dict[str, Any] = {"games": games, "workers": 2, "out": folder}
        result = match(game, "random", **how) if game.contest else ladder(game, **how)
        stored = sum(path.stat().st_size for path in Path(folder).iterdir())
    workers = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "games": result.games,
        "seconds": time.perf_counter() - started,
        "cpu_seconds": time.process_time() + workers.ru_utime + workers.ru_stime,
        "main_cpu_seconds": time.process_time(),
        "main_peak_mb": _peak_bytes() / 1e6,
        "stored_mb": stored / 1e6,
    }


def _peak_bytes() -> int:
    import resource

    # On Linux, the usual figure starts from the peak of the process that started this one.
    with contextlib.suppress(OSError):
        return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
