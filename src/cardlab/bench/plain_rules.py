"""Time rules in plain Python, compiled and interpreted, beside OpenSpiel's C++ of the same game."""

from __future__ import annotations

import contextlib
import functools
import os
import statistics
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardlab.api.compiling import compile_game
from cardlab.bench.peers import open_spiel
from cardlab.bench.timers import Timer, repeated
from cardlab.compiler.activation import run_compiled
from cardlab.compiler.preparation import AutoCompiler
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State
from cardlab.extensions.benchmarks import Benchmark
from cardlab.formats.provenance import game_word
from cardlab.loading.bot_specs import parse_spec

_SIMULATIONS = 1000
_SIMULATIONS_BY_A_BOT = 100
_SEARCH_WITH = 0.8  # of a random game's moves still to come; in Hearts, from the first trick


def plain_timers(
    game: Game, match_timer: Callable[[Benchmark], Timer], seconds: float, skipped: list[str]
) -> list[list[Timer]]:
    """Return random play, search, and search with the roster's first bot, each with its rivals."""
    playout = [entry.name for entry in game.roster[:1]]
    outcome = compile_game(game, playout)
    if not outcome.compiled:
        skipped.append(f"The rules of {game.name} are not compiled: {outcome.reason}.")
    left = round(_SEARCH_WITH * statistics.fmean(len(_played(game, n)) for n in range(20)))
    searches = [f"ismcts:simulations={_SIMULATIONS}"]
    searches += [f"ismcts:simulations={_SIMULATIONS_BY_A_BOT},playout={bot}" for bot in playout]
    makers = [functools.partial(match_timer, Benchmark(("random",)))]
    makers += [functools.partial(_search_timer, game, spec, left, seconds) for spec in searches]
    groups = [
        [_compiled(make), _interpreted(make)] if outcome.compiled else [_interpreted(make)]
        for make in makers
    ]
    try:
        theirs = _open_spiel_name(game)
    except ImportError:
        skipped.append("OpenSpiel is not installed; the peers extra has it.")
        return groups
    if theirs is not None:
        groups[0].append(open_spiel(game, Benchmark(("random",), theirs), seconds))
        groups[1] += _open_spiel_search(theirs, left, seconds)
    return groups


def _compiled(make: Callable[[], Timer]) -> Timer:
    timer = make()
    return replace(timer, name=f"{timer.name}, compiled")


def _interpreted(make: Callable[[], Timer]) -> Timer:
    with _without_compiling():
        timer = make()
    rate = _without_compiling()(timer.rate)
    return Timer(f"{timer.name}, interpreted", rate, timer.unit, is_ours=True)


@contextlib.contextmanager
def _without_compiling() -> Iterator[None]:
    before = os.environ.get("CARDLAB_COMPILE", "")
    os.environ["CARDLAB_COMPILE"] = "0"
    try:
        yield
    finally:
        os.environ["CARDLAB_COMPILE"] = before


def _played(game: Game, deal: int) -> list[int]:
    state, rng = game.start("bench", deal), Rng(deal)
    while not state.is_over():
        state.apply(rng.choice(state.legal_actions()))
    return [action for action, _ in state.moves()]


def _position(game: Game, deal: int, left: int) -> State | None:
    """Return the first real choice of a random game with at most `left` moves to go."""
    moves, state = _played(game, deal), game.start("bench", deal)
    for made, action in enumerate(moves):
        if len(moves) - made <= left and len(state.legal_actions()) > 1:
            return state
        state.apply(action)
    return None


def _search_timer(game: Game, bot: str, left: int, seconds: float) -> Timer:
    spec, compiler = parse_spec(game, bot), AutoCompiler(game)

    def search(deal: int) -> int:
        if (state := _position(game, deal, left)) is not None:
            spec.make(game, deal).act(state.view(state.to_move()))
        return 0 if state is None else int(spec.params["simulations"])

    def rate() -> float:
        return run_compiled(game, [spec], approved(), repeated(search, seconds))

    approved = functools.cache(lambda: compiler.consider([spec]))
    playout = "" if (by := spec.params["playout"]) == "random" else f" with {by} playouts"
    return Timer(f"{Path(game_word(game)).name} ismcts{playout}", rate, "simulations")


def _open_spiel_name(game: Game) -> str | None:
    """OpenSpiel's game must have the same name, or that and one more word, and as many seats."""
    import pyspiel

    names = [name for name in pyspiel.registered_names() if name.rsplit("_", 1)[0] == game.name]
    found = game.name if game.name in names else names[0] if len(names) == 1 else None
    with contextlib.suppress(pyspiel.SpielError):
        if found and pyspiel.load_game(found).num_players() == game.seats:
            return str(found)
    return None


def _open_spiel_search(name: str, left: int, seconds: float) -> list[Timer]:
    """Return no timer for a game in which OpenSpiel cannot imagine deals."""
    import pyspiel

    theirs = pyspiel.load_game(name)
    rollout = pyspiel.RandomRolloutEvaluator(1, 0)

    def position(deal: int) -> Any:
        state, rng, choices = theirs.new_initial_state(), Rng(deal), []
        while not state.is_terminal():
            choices += [] if state.is_chance_node() else [state.clone()]
            state.apply_action(rng.choice(state.legal_actions()))
        return next((each for each in choices[-left:] if len(each.legal_actions()) > 1), choices[0])

    def search(deal: int) -> int:
        pyspiel.ISMCTSBot(deal, rollout, 10.0, _SIMULATIONS).step(position(deal))
        return _SIMULATIONS

    try:
        first = position(0)
        first.resample_from_infostate(first.current_player(), Rng(0).random)
    except (pyspiel.SpielError, RuntimeError):
        return []
    return [Timer(f"OpenSpiel {name} ISMCTS", repeated(search, seconds), "simulations")]
