"""Rates by CPU time on one core, and their ratios to the peers'."""

from __future__ import annotations

import contextlib
import itertools
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cardlab.api.matches import match
from cardlab.bench.peers import open_spiel, open_spiel_search, parse_command
from cardlab.bench.plain_rules import plain_timers
from cardlab.bench.timers import Timer, repeated
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.extensions import lazy
from cardlab.extensions.benchmarks import Benchmark, Workload
from cardlab.formats.provenance import game_word
from cardlab.loading.bot_specs import load_bot, parse_spec
from cardlab.loading.games import load_game
from cardlab.progress import Progress
from cardlab.studio.new_game import TEMPLATE

# Machines speed up and slow down by the second, so rivals take short turns, and a ratio is the
# median of the turns' ratios.
_TURNS = 7
_SEARCH = Benchmark(("ismcts:simulations=1000",), unit="simulations")
_THEIR_TRICKS = lazy("cardlab.bench.open_spiel_tricks:searcher")
_THEIR_SEARCH = Workload("OpenSpiel tricks in Python ISMCTS", "simulations", _THEIR_TRICKS)


def bench_rates(
    games: Sequence[Game],
    template: bool,
    seconds: float,
    against: Sequence[str],
    progress: Progress | None,
) -> dict[str, Any]:
    """Time each game's benchmarks for about `seconds` each, and perhaps the template's search.

    Each of `against` is `GAME:N:COMMAND`: another program that plays N games of GAME.
    """
    if not 0 < seconds <= 600:
        raise UserError(f"seconds must be above 0 and at most 600, not {seconds:g}")
    usual = {True: [], False: [Benchmark(("random",)), _SEARCH]}
    plans = [(game, game.extensions.get("benchmarks", usual[game.plain_state])) for game in games]
    if template:
        plans.append((load_game(TEMPLATE), [replace(_SEARCH, peer=_THEIR_SEARCH)]))
    commands = [parse_command(text, [game.name for game in games]) for text in against]
    turn = seconds / _TURNS
    groups = []
    skipped: list[str] = []
    for game, benchmarks in plans:
        rivals = [timer for name, timer in commands if name == game.name]
        if not benchmarks:
            first, *rest = plain_timers(
                game, partial(_match_timer, game, seconds=turn), turn, skipped
            )
            groups += [first + rivals, *rest]
        for benchmark in benchmarks:
            own = {"simulations": _search_timer, "turns": _turn_timer}.get(
                benchmark.unit, _match_timer
            )
            timers = [own(game, benchmark, turn)]
            if benchmark.beside:
                timers.append(own(game, replace(benchmark, bots=benchmark.beside), turn))
            if benchmark.unit == "games":
                timers, rivals = timers + rivals, []  # beside the first such line alone
            if benchmark.peer:
                with _skipping(benchmark.peer.name, skipped):
                    timers.append(_workload_timer(game, benchmark.peer, turn))
            if benchmark.open_spiel:
                peer = open_spiel_search if benchmark.unit == "simulations" else open_spiel
                with _skipping("OpenSpiel", skipped):
                    timers.append(peer(game, benchmark, turn))
            groups.append(timers)
        for work in game.extensions.get("workloads", ()):
            timers = [_workload_timer(game, replace(work, name=f"{game.name} {work.name}"), turn)]
            if work.peer:
                with _skipping(work.peer.name, skipped):
                    timers.append(_workload_timer(game, work.peer, turn))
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
            for ours in (at for at in range(index) if at == 0 or timers[at].is_ours):
                ratio = statistics.median(row[ours] / row[index] for row in turns)
                ratios[f"{timers[ours].name} / {timer.name}"] = ratio
    return {
        "rates": rates,
        "units": {timer.name: timer.unit for timers in groups for timer in timers},
        "ratios": ratios,
        "skipped": list(dict.fromkeys(skipped)),
    }


def _workload_timer(game: Game, work: Workload, seconds: float) -> Timer:
    step = work.prepare(game)
    return Timer(work.name, repeated(lambda _: step(), seconds), work.unit)


@contextlib.contextmanager
def _skipping(peer: str, skipped: list[str]) -> Iterator[None]:
    try:
        yield
    except ImportError:
        skipped.append(f"{peer.split()[0]} is not installed; the peers extra has it.")


def _match_timer(game: Game, benchmark: Benchmark, seconds: float) -> Timer:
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

    name = f"{Path(game_word(game)).name} {' v '.join(benchmark.bots)}"
    return Timer(name if benchmark.unit == "games" else f"{name} decisions", rate, benchmark.unit)


def _turn_timer(game: Game, benchmark: Benchmark, seconds: float) -> Timer:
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

    return Timer(f"{game.name} {benchmark.bots[0]}", rate, benchmark.unit)


def _search_timer(game: Game, benchmark: Benchmark, seconds: float) -> Timer:
    """Time whole searches, each from the first decision of a new deal."""
    spec = parse_spec(game, benchmark.bots[0])
    bot = load_bot(game, spec)

    def search(deal: int) -> int:
        state = game.start("bench", deal)
        bot.act(state.view(state.to_move()))
        return int(spec.params["simulations"])

    return Timer(f"{game.name} {spec.family}", repeated(search, seconds), benchmark.unit)
