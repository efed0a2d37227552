"""Timers for OpenSpiel, and for any other program."""

from __future__ import annotations

import os
import shlex
import subprocess
from pathlib import Path

from cardlab.bench.timers import Timer, repeated
from cardlab.core.errors import UserError, quote, unknown
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.extensions.benchmarks import Benchmark
from cardlab.loading.bot_specs import parse_spec

_BATCH = 200  # games between two readings of the clock


def open_spiel(game: Game, benchmark: Benchmark, seconds: float) -> Timer:
    import pyspiel

    theirs = pyspiel.load_game(benchmark.open_spiel)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.seats)]

    def play(batch: int) -> int:
        for seed in range(batch * _BATCH, (batch + 1) * _BATCH):
            pyspiel.evaluate_bots(theirs.new_initial_state(), bots, seed)
        return _BATCH

    return Timer(f"OpenSpiel {benchmark.open_spiel}", repeated(play, seconds))


def open_spiel_search(game: Game, benchmark: Benchmark, seconds: float) -> Timer:
    """Time OpenSpiel's C++ search as ours is timed, with one random rollout a simulation."""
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
    return Timer(name, repeated(search, seconds), benchmark.unit)


def parse_command(text: str, known: list[str]) -> tuple[str, Timer]:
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

    return game, Timer(shlex.join([Path(words[0]).name, *words[1:]]), rate)
