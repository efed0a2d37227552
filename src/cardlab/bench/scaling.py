"""How runs scale: with more workers, and with more games."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from cardlab.api.matches import PAIR_GAMES, ladder, match
from cardlab.api.run import usual_games
from cardlab.arena.schedules import RoundRobin
from cardlab.bench.local_cluster import local_cluster
from cardlab.core.game import Game
from cardlab.extensions.contest import contest_of
from cardlab.loading.bot_specs import parse_spec, quick_bots
from cardlab.progress import Progress
from cardlab.results.ladder import RoundRobinTally
from cardlab.runs.description import describe
from cardlab.runs.runner import Runner
from cardlab.runs.store import open_run
from cardlab.workers.cluster import connected
from cardlab.workers.executors import Pool, executor, task_seconds

_MANY_WORKERS = 1000  # workers
_LONG_MATCH = 14_000  # matches of a contest
_TIMES = 10
_TURNS = 5
_LONGER = 5
_IDLE_SECONDS = 10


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
        "local": _main_process_cost(game, _LONGER * games, None, progress),
        "cluster": None,
    }
    if importlib.util.find_spec("distributed") is not None:
        with local_cluster() as cluster:
            cluster.add_worker(threads=2)
            with connected(cluster.address, game, {}, None) as pool:
                figures["cluster"] = _main_process_cost(game, _LONGER * games, pool, progress)
    return figures


def _turn(game: Game, games: int, workers: int, progress: Progress | None) -> tuple[float, float]:
    """Return the games, and the CPU seconds of play, in a second by the clock."""
    started = time.perf_counter()
    result = ladder(game, games=max(workers * games // 2, 1), workers=workers, progress=progress)
    seconds = time.perf_counter() - started
    return result.games / seconds, result.cpu_seconds / seconds


def _main_process_cost(
    game: Game, games: int, cluster: Pool | None, progress: Progress | None
) -> dict[str, float | None]:
    """Find what each further block costs a ladder's main process: sending, storing and tallying.

    Starting, and keeping watch on a scheduler, cost the same whatever the number of blocks. They
    are timed apart, and left out of all but the figure `with_fixed_costs`.
    """
    # The first run pays for imports, which would flatter the difference of the others.
    _, short, long = (_time_ladder(game, size, cluster, progress) for size in (1, 1, games))
    started = time.process_time()
    time.sleep(_IDLE_SECONDS)
    idle = (time.process_time() - started) / _IDLE_SECONDS
    blocks, play = long.blocks - short.blocks, long.play - short.play
    main = long.main - short.main - idle * (long.clock - short.clock)
    measurable = blocks > 0 and main > 0  # among slow bots, the cost may be lost in the noise
    return {
        "blocks": long.blocks,
        "play_ms_a_block": 1000 * long.play / long.blocks,
        "main_ms_a_block": 1000 * main / blocks if measurable else None,
        "start_ms": 1000 * short.main,
        "idle_ms_a_second": 1000 * idle,
        "workers_fed": (1 - idle) * play / main if measurable else None,
        "workers_fed_with_fixed_costs": long.play / long.main,
    }


class _LadderTimes(NamedTuple):
    """A ladder's blocks, and its seconds: the workers' CPU, the main process's, and the clock's."""

    blocks: int
    play: float
    main: float
    clock: float


def _time_ladder(
    game: Game, games: int, cluster: Pool | None, progress: Progress | None
) -> _LadderTimes:
    specs = {name: parse_spec(game, name) for name in quick_bots(game)}
    schedule = RoundRobin(game, "bench", tuple(specs), games)
    description = describe("ladder", game, schedule.seed, [*specs.values()], {}, {})
    with tempfile.TemporaryDirectory() as folder, open_run(Path(folder), description) as store:
        runner = Runner(store, specs, 2, progress, cluster=cluster)
        runner.task_seconds = task_seconds(_MANY_WORKERS)
        with contextlib.closing(runner), tempfile.TemporaryFile() as scratch:
            main, clock = time.process_time(), time.perf_counter()
            result = RoundRobinTally(runner, schedule, scratch).totals
            main, clock = time.process_time() - main, time.perf_counter() - clock
    return _LadderTimes(sum(1 for _ in schedule), result.cpu_seconds, main, clock)


def bench_scale(game: Game, progress: Progress | None = None) -> dict[str, Any]:
    """Play a stored run, and one ten times as long, on two workers.

    The longer is ten times the default ladder or, in a contest, 14,000 matches of random play.
    """
    usual = usual_games(game, None, PAIR_GAMES[0], _LONG_MATCH // _TIMES)
    runs = []
    for number, games in enumerate((usual, _TIMES * usual)):
        if progress is not None:
            progress("runs", number, 2)
        with executor(1, own_process=True) as pool:  # a fresh process, to have a peak of its own
            runs.append(pool.submit(_long_run, game, games).result())
    return {"runs": runs, "ratios": {name: runs[1][name] / runs[0][name] for name in runs[0]}}


def _long_run(game: Game, games: int) -> dict[str, float]:
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        how: dict[str, Any] = {"games": games, "workers": 2, "out": folder}
        result = match(game, "random", **how) if contest_of(game) else ladder(game, **how)
        stored = sum(path.stat().st_size for path in Path(folder).iterdir())
    workers = os.times()  # Windows does not count the time of children
    return {
        "games": result.games,
        "seconds": time.perf_counter() - started,
        "cpu_seconds": time.process_time() + workers.children_user + workers.children_system,
        "main_cpu_seconds": time.process_time(),
        "main_peak_mb": _peak_bytes() / 1e6,
        "stored_mb": stored / 1e6,
    }


def _peak_bytes() -> int:
    # On Linux, the usual figure starts from the peak of the process that started this one.
    with contextlib.suppress(OSError):
        return 1024 * int(Path("/proc/self/status").read_bytes().partition(b"VmHWM:")[2].split()[0])
    if sys.platform == "win32":
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
