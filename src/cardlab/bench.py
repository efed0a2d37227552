"""Speed, by CPU time on one core, beside whichever peers are installed."""

from __future__ import annotations

import itertools
import os
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cardlab
from cardlab.api.rating import match
from cardlab.core.errors import UserError, quote, unknown
from cardlab.core.game import Benchmark, Game, Work
from cardlab.core.progress import Progress
from cardlab.core.registry import game_names, load_game
from cardlab.core.rng import Rng
from cardlab.core.specs import load_bot, parse_spec

# Machines speed up and slow down by the second, so rivals take short turns, and a ratio is the
# median of the turns' ratios.
_TURNS = 7
_BATCH = 200  # games between two readings of the clock


@dataclass(frozen=True)
class _Timer:
    name: str
    rate: Callable[[], float]
    """Takes one turn, and returns the work done in a CPU second."""
    unit: str = "games"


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
    groups = []
    skipped: list[str] = []
    for game in loaded:
        rivals = [timer for name, timer in commands if name == game.name]
        for benchmark in game.benchmarks or [Benchmark(("random",))]:
            own = {"simulations": _search, "turns": _turns}.get(benchmark.unit, _arena)
            timers = [own(game, benchmark, turn)]
            if benchmark.beside:
                timers.append(own(game, replace(benchmark, bots=benchmark.beside), turn))
            if benchmark.unit == "games":
                timers, rivals = timers + rivals, []  # beside the first such line alone
            if benchmark.peer:
                timers += _peer(game, benchmark.peer, turn, skipped)
            if benchmark.open_spiel:
                peer = _open_spiel_search if benchmark.unit == "simulations" else _open_spiel
                try:
                    timers.append(peer(game, benchmark, turn))
                except ImportError:
                    skipped.append(_missing("OpenSpiel"))
            groups.append(timers)
        for work in game.workloads:
            timer = _work(game, replace(work, name=f"{game.name} {work.name}"), turn)
            groups.append([timer, *(_peer(game, work.peer, turn, skipped) if work.peer else ())])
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
    return {
        "compiled": cardlab.COMPILED,
        "rates": rates,
        "units": {timer.name: timer.unit for timers in groups for timer in timers},
        "ratios": ratios,
        "skipped": list(dict.fromkeys(skipped)),
    }


def _work(game: Game, work: Work, seconds: float) -> _Timer:
    a_little = work.prepare(game)
    return _Timer(work.name, _repeated(lambda _: a_little(), seconds), work.unit)


def _peer(game: Game, work: Work, seconds: float, skipped: list[str]) -> list[_Timer]:
    try:
        return [_work(game, work, seconds)]
    except ImportError:
        skipped.append(_missing(work.name.split()[0]))
        return []


def _missing(peer: str) -> str:
    return f"{peer} is not installed; the peers extra has it."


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
                return (result.games if benchmark.unit == "games" else result.decisions) / spent

    name = f"{game.name} {' v '.join(benchmark.bots)}"
    return _Timer(name if benchmark.unit == "games" else f"{name} decisions", rate, benchmark.unit)


def _turns(game: Game, benchmark: Benchmark, seconds: float) -> _Timer:
    """Time a bot in every seat. Early turns cost the most, so only whole rounds are counted."""
    bot = load_bot(game, benchmark.bots[0])
    deals = itertools.count()

    def rate() -> float:
        turns, spent = 0, 0.0
        while spent < seconds:
            state, last = game.start("bench", next(deals)), None
            while state.round == 0 and not state.is_over():
                view = state.view(state.to_move())
                started = time.process_time()
                action = bot.act(view)
                spent += time.process_time() - started
                turns += view.seat != last
                last = view.seat
                state.apply(action)
        return turns / spent

    return _Timer(f"{game.name} {benchmark.bots[0]}", rate, benchmark.unit)


def _search(game: Game, benchmark: Benchmark, seconds: float) -> _Timer:
    """Time whole searches, each from the first decision of a new deal."""
    spec = parse_spec(game, benchmark.bots[0])
    bot = load_bot(game, spec)

    def search(deal: int) -> int:
        state = game.start("bench", deal)
        bot.act(state.view(state.to_move()))
        return int(spec.params["simulations"])

    return _Timer(f"{game.name} {spec.family}", _repeated(search, seconds), benchmark.unit)


def _open_spiel(game: Game, benchmark: Benchmark, seconds: float) -> _Timer:
    import pyspiel

    theirs = pyspiel.load_game(benchmark.open_spiel)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.seats)]

    def play(batch: int) -> int:
        for seed in range(batch * _BATCH, (batch + 1) * _BATCH):
            pyspiel.evaluate_bots(theirs.new_initial_state(), bots, seed)
        return _BATCH

    return _Timer(f"OpenSpiel {benchmark.open_spiel}", _repeated(play, seconds))


def _open_spiel_search(game: Game, benchmark: Benchmark, seconds: float) -> _Timer:
    """Time OpenSpiel's C++ search as `_search` times ours, with one random rollout a simulation."""
    import pyspiel

    theirs = pyspiel.load_game(benchmark.open_spiel)
    simulations = int(parse_spec(game, benchmark.bots[0]).params["simulations"])
    rollout = pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.ISMCTSBot(0, rollout, theirs.max_utility(), simulations)

    def search(deal: int) -> int:
        state, rng = theirs.new_initial_state(), Rng(deal)
        while state.is_chance_node():
            state.apply_action(rng.choice(state.legal_actions()))
        bot.step(state)
        return simulations

    name = f"OpenSpiel {benchmark.open_spiel} ISMCTS"
    return _Timer(name, _repeated(search, seconds), benchmark.unit)


def _repeated(work: Callable[[int], float], seconds: float) -> Callable[[], float]:
    """Return a turn that calls `work`, which says how much it did, with 0, 1, 2 and so on."""

    def rate() -> float:
        done, started = 0.0, time.process_time()
        numbers = itertools.count()
        while (spent := time.process_time() - started) < seconds or not done:
            done += work(next(numbers))
        return done / spent

    return rate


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
