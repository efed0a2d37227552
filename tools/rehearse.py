"""The work that the build profiles, so that the C compiler knows which paths are hot.

It runs before cardlab's dependencies are installed, so it uses the compiled engine alone. Code that
it never reaches is compiled for size: a new hot path belongs here.
"""

import pkgutil

import cardlab
import cardlab.games
from cardlab.arena.loop import Sitting


def play(game: cardlab.Game, names: list[str], decisions: int) -> None:
    bots = [cardlab.load_bot(game, names[seat % len(names)], seat) for seat in range(game.seats)]
    sitting = Sitting(game, "rehearsal", bots, [])
    while sitting.decisions < decisions:
        sitting.play(len(sitting.rounds), 5)


def search(game: cardlab.Game, decisions: int) -> None:
    """Make the calls that a searching bot does."""
    rng = cardlab.Rng(0)
    state = game.start()
    for deal in range(decisions):
        view = state.view(state.to_move())
        view.key()
        game.imagine(view, rng).copy().apply(rng.choice(view.legal_actions()))
        state.apply(rng.choice(state.legal_actions()))
        if state.is_over():
            state.payoffs()
            state = game.start(0, deal)


def main() -> None:
    for module in pkgutil.iter_modules(cardlab.games.__path__):
        game = cardlab.load_game(module.name)
        for benchmark in game.benchmarks:
            play(game, list(benchmark.bots), 1_000_000)
        for name, entry in game.bots().items():
            if not entry.slow:
                play(game, [name], 30_000)
        search(game, 20_000)


if __name__ == "__main__":
    main()
