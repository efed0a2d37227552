"""The work that `make tuned` profiles, so that the C compiler knows which paths are hot.

It runs before cardlab's dependencies are installed, so it uses the compiled engine alone. Code that
it never reaches is compiled for size: a new hot path belongs here.
"""

import contextlib
import math
import pkgutil
import sys

import cardlab
import cardlab.games
from cardlab.arena.game_loop import GameLoop
from cardlab.arena.referee import Referee
from cardlab.extensions.benchmarks import Benchmark
from cardlab.extensions.contest import contest_of
from cardlab.loading.bot_specs import parse_spec
from cardlab.nn.encoder import Batch, Encoder
from cardlab.studio.new_game import TEMPLATE

SHARE = float(sys.argv[1]) if sys.argv[1:] else 1.0
"""How much of the work to do. A test needs only to see that each part runs."""


class WithoutNumPy:
    """An import hook, so that the profile is the same whether or not these are installed yet."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name in ("numba", "numpy"):
            raise ModuleNotFoundError(name, name=name)


def play(game: cardlab.Game, names: list[str], decisions: int) -> None:
    bots = [cardlab.load_bot(game, names[seat % len(names)], seat) for seat in range(game.seats)]
    loop = GameLoop(game, "rehearsal", bots, [])
    if contest := contest_of(game):
        loop.referees = [Referee(contest.most_errors) for _ in bots]
    while loop.decisions < decisions * SHARE:
        loop.play(len(loop.rounds), 5)


def quick_bots(game: cardlab.Game) -> list[str]:
    return [name for name in entrants(game) if not game.bots()[name].slow]


def slow_bots(game: cardlab.Game) -> list[str]:
    return [name for name in entrants(game) if game.bots()[name].slow]


def entrants(game: cardlab.Game) -> list[str]:
    """Return the roster, less the bots that need more than the engine."""
    names = []
    for name, entry in game.bots().items():
        with contextlib.suppress(ImportError):
            if entry.entrant and parse_spec(game, name, bare=True).make(game, 0):
                names.append(name)
    return names


def quick_benchmarks(game: cardlab.Game) -> list[Benchmark]:
    others = set(game.bots()) - set(quick_bots(game))
    return [line for line in game.extensions.get("benchmarks", ()) if not set(line.bots) & others]


def searching_bots(game: cardlab.Game) -> list[str]:
    """Return the slow bots, and searches by the bots that the game times."""
    timed = {bot for line in quick_benchmarks(game) if line.unit == "games" for bot in line.bots}
    return slow_bots(game) + [f"ismcts:playout={bot}" for bot in sorted(timed)]


def search(game: cardlab.Game, spec: str, decisions: int) -> None:
    """Let a slow bot make a few decisions, where whole games would take too long."""
    bot = parse_spec(game, spec, bare=True).make(game, 0)
    state = game.start()
    for deal in range(math.ceil(decisions * SHARE)):
        state.apply(bot.act(state.view(state.to_move())))
        if state.is_over():
            state = game.start(0, deal)


def describe(game: cardlab.Game, positions: int) -> None:
    """Make features as self-play does. That needs no model, and so no NumPy."""
    encoder, batch, rng = Encoder(game), Batch(), cardlab.Rng(0)
    state = game.start()
    for deal in range(math.ceil(positions * SHARE)):
        view = state.view(state.to_move())
        actions = encoder.actions(view)
        batch.clear()
        encoder.add_view(view, batch)
        for action in actions:
            encoder.add_action(view, action, batch)
        state.apply(rng.choice(actions))
        if state.is_over():
            state = game.start(0, deal)


def imagine(game: cardlab.Game, decisions: int) -> None:
    """Make the calls that a user's own search does."""
    rng = cardlab.Rng(0)
    state = game.start()
    for deal in range(math.ceil(decisions * SHARE)):
        view = state.view(state.to_move())
        view.key()
        game.imagine(view, rng).copy().apply(rng.choice(view.legal_actions()))
        state.apply(rng.choice(state.legal_actions()))
        if state.is_over():
            state.payoffs()
            state = game.start(0, deal)


def plain_python(game: cardlab.Game) -> None:
    """Rules in plain Python, compiled or not, take paths of their own through the engine."""
    play(game, ["random"], 250_000)
    play(game, [entry.name for entry in game.roster[:1]] or ["random"], 4_000)
    search(game, "ismcts:simulations=100", 60)
    search(game, "search:simulations=50", 20)
    describe(game, 5_000)


def main() -> None:
    sys.meta_path.insert(0, WithoutNumPy)
    for module in pkgutil.iter_modules(cardlab.games.__path__):
        if not module.ispkg:
            continue
        game = cardlab.load_game(module.name)
        if not game.state._COMPILED:
            plain_python(game)
            continue
        for benchmark in quick_benchmarks(game):
            searches = benchmark.unit == "simulations"
            play(game, list(benchmark.bots), 300 if searches else 1_000_000)
        for name in quick_bots(game):
            play(game, [name], 30_000)
        for spec in searching_bots(game):
            search(game, spec, 150)
        describe(game, 20_000)
        imagine(game, 20_000)
    plain_python(cardlab.load_game(TEMPLATE))


if __name__ == "__main__":
    main()
