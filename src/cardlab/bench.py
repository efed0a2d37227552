"""Speed, by CPU time on one core, beside whichever peers are installed."""

from __future__ import annotations

import os
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cardlab
from cardlab.api.rating import match
from cardlab.core.errors import UserError, quote, unknown
from cardlab.core.game import Benchmark, Game
from cardlab.core.progress import Progress
from cardlab.core.registry import game_names, load_game

# Machines speed up and slow down by the second, so rivals take short turns, and a ratio is the
# median of the turns' ratios.
_TURNS = 7


@dataclass(frozen=True)
class _Timer:
    name: str
    rate: Callable[[], float]
    """Takes one turn, and returns games a CPU second."""


def bench(
    games: Sequence[str] = (),
    seconds: float = 2.0,
    against: Sequence[str] = (),
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Time each game's benchmarks for about `seconds` each.

    Each of `against` is `GAME:N:COMMAND`: another program that plays N games of GAME.
    """
    if not 0 < seconds <= 600:
        raise UserError(f"seconds must be above 0 and at most 600, not {seconds:g}")
    loaded = [load_game(name) for name in games or game_names()]
    commands = [_parse_command(text, [game.name for game in loaded]) for text in against]
    turn = seconds / _TURNS
    groups, skipped = [], []
    for game in loaded:
        for benchmark in game.benchmarks or [Benchmark(("random",))]:
            timers = [_arena(game, benchmark, turn)]
            timers += [timer for name, timer in commands if name == game.name]
            if benchmark.open_spiel:
                try:
                    timers.append(_open_spiel(benchmark.open_spiel, turn))
                except ImportError:
                    skipped = ["OpenSpiel is not installed; the peers extra has it"]
            groups.append(timers)
    rates, ratios = {}, {}
    for number, timers in enumerate(groups):
        turns = []
        for taken in range(_TURNS):
            turns.append([timer.rate() for timer in timers])
            if progress is not None:
                progress("bench", number * _TURNS + taken + 1, len(groups) * _TURNS)
        for index, timer in enumerate(timers):
            rates[timer.name] = statistics.median(row[index] for row in turns)
            if index:
                ratio = statistics.median(row[0] / row[index] for row in turns)
                ratios[f"{timers[0].name} / {timer.name}"] = ratio
    return {"compiled": cardlab.COMPILED, "rates": rates, "ratios": ratios, "skipped": skipped}


def _arena(game: Game, benchmark: Benchmark, seconds: float) -> _Timer:
    """Time whole matches on one worker: views, legality checks, fresh bots and results."""
    games, seed = 2 * game.seats, 0

    def rate() -> float:
        nonlocal games, seed
        while True:
            seed += 1
            result = match(game, *benchmark.bots, games=games, seed=seed, workers=1)
            spent = max(result.cpu_seconds, 1e-4)
            games = max(1, round(result.games * seconds / spent))
            if spent > seconds / 2:
                return result.games / spent

    return _Timer(f"{game.name} {' v '.join(benchmark.bots)}", rate)


def _open_spiel(name: str, seconds: float) -> _Timer:
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]

    def rate() -> float:
        games, started = 0, time.process_time()
        while (spent := time.process_time() - started) < seconds:
            for seed in range(games, games + 200):
                pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
            games += 200
        return games / spent

    return _Timer(f"OpenSpiel {name}", rate)


def _parse_command(text: str, known: list[str]) -> tuple[str, _Timer]:
    try:
        game, count, command = text.split(":", 2)
        games, words = int(count), shlex.split(command)
    except ValueError:
        games, words = 0, []
    if games < 1 or not words:
        raise UserError(f"--against takes GAME:N:COMMAND, not {quote(text)}")
    if game not in known:
        raise unknown("game", game, known)

    def rate() -> float:
        before = os.times()
        try:
            subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        except (OSError, subprocess.CalledProcessError) as error:
            raise UserError(f"cannot time {words[0]}: {error}") from None
        after = os.times()
        spent = after.children_user + after.children_system
        spent -= before.children_user + before.children_system
        if spent < 0.05:
            raise UserError(f"{words[0]} ends too soon to be timed; let it play more games")
        return games / spent

    return game, _Timer(shlex.join([Path(words[0]).name, *words[1:]]), rate)
