"""Whole commands, each in a process of its own, with start-up included."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.formats.provenance import game_word

_STARTS = 9
_COMPILED_GAMES = 20_000, 200_000
_RECORDED_GAMES = 1_000_000


def measure(words: Sequence[object], variables: Mapping[str, str] = {}) -> dict[str, float]:
    """Run `cardlab`. The CPU time is of all its processes, and the memory that of the largest."""
    if not hasattr(os, "wait4"):
        raise UserError("this benchmark does not work on Windows")
    command = [sys.executable, "-m", "cardlab", *map(str, words)]
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=errors, env={**os.environ, **variables}
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            raise UserError(f"cardlab {words[0]} failed: {''.join(errors.readlines()[-1:])}")
    return {
        "seconds": time.perf_counter() - started,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "megabytes": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
    }


def bench_start() -> dict[str, float]:
    return {"seconds": statistics.median(measure(["--help"])["seconds"] for _ in range(_STARTS))}


def bench_ladder(game: Game) -> dict[str, float]:
    """The game's default ladder, stored and reported, on two workers."""
    with tempfile.TemporaryDirectory() as folder:
        return measure(["ladder", game_word(game), "--workers", 2, "--out", folder])


def bench_record(game: Game) -> dict[str, float]:
    """A million games of random play, with every decision written to Parquet."""
    words = "match", game_word(game), "random", "--games", _RECORDED_GAMES, "--record"
    with tempfile.TemporaryDirectory() as folder:
        return measure([*words, "--workers", 2, "--out", folder])


def bench_compile(game: Game) -> dict[str, dict[str, float]]:
    """Compiling from nothing; what the cache adds to a short match; memory in a long one."""
    short = "match", game_word(game), "random", "--workers", 1, "--games"
    with tempfile.TemporaryDirectory() as folder:
        cache = {"CARDLAB_CACHE": folder, "CARDLAB_COMPILE": "1"}
        return {
            "first time": measure(["compile", game_word(game), "--bots", "random"], cache),
            "one deal, interpreted": measure([*short, 1], cache | {"CARDLAB_COMPILE": "0"}),
            "one deal, from the cache": measure([*short, 1], cache),
            **{f"{games:,} games": measure([*short, games], cache) for games in _COMPILED_GAMES},
        }
