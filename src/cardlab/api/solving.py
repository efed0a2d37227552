"""The command `solve`, as a function."""

from __future__ import annotations

import contextlib
import sys
from dataclasses import dataclass
from typing import Any

import safetensors.numpy

from cardlab.api.option_help import KEPT_OUT, explained
from cardlab.api.run import Folder, GameLike, Run, default_folder, positive, whole
from cardlab.core.errors import UserError, unknown
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.formats.files import replace_file
from cardlab.formats.model_file import strategy_metadata
from cardlab.formats.provenance import Provenance, game_word
from cardlab.loading.games import load_game
from cardlab.progress import Progress
from cardlab.results.tally import JsonRecord
from cardlab.runs.description import command_line, describe
from cardlab.runs.kinds import SOLVER_NAME, STRATEGY_NAME
from cardlab.runs.store import RunMismatch
from cardlab.solver import solve_loop
from cardlab.solver.exact import ExactSolver
from cardlab.solver.sampled import SampledSolver
from cardlab.solver.size import TooLarge, require_two_seats
from cardlab.solver.tree import GameTree
from cardlab.user_code.user_file import explain

_EXACT_METHODS = ("dcfr", "cfr+")
_UNTIL, _MINUTES, _BUCKETS = 0.001, 10.0, 224
_MOST_ITERATIONS = 10**12


@dataclass(frozen=True)
class SolveResult(JsonRecord):
    game: str
    settings: dict[str, Any]
    method: str
    spec: str
    command: str
    """Makes the same strategy again."""
    folder: str
    iterations: int
    cpu_seconds: float
    exploitability: float
    exact: bool
    """If not, `exploitability` is the mean regret: a loose upper bound, within the abstraction."""
    value: float | None
    """Seat 0's, when both seats play the strategy."""
    information_states: int
    endings: int
    history: list[tuple[int, float]]
    summary: str


@explained(
    method="The kind of CFR: dcfr (the default) or cfr+ for a small game, and sampled for a large"
    " one.",
    until="Stop once a perfect opponent could win no more than this in a game. Default for a"
    f" small game: {_UNTIL}.",
    iterations="Stop after this many iterations.",
    minutes=f"Stop after about this many minutes. Default: {_MINUTES:g}.",
    buckets="For sampled, the number of groups that similar hands are sorted into. Default:"
    f" {_BUCKETS}.",
    out=KEPT_OUT,
)
def solve(
    game: GameLike,
    *,
    method: str | None = None,
    until: float | None = None,
    iterations: int | None = None,
    minutes: float | None = None,
    buckets: int | None = None,
    seed: int | str = 0,
    out: Folder = None,
    progress: Progress | None = None,
) -> SolveResult:
    """Find a near-equilibrium, and write it to a file that is a bot spec.

    The run stops at whichever of `until`, `iterations` and `minutes` it meets first. It is kept in
    `out`, by default a folder under `runs`, and a larger budget takes it further.
    """
    game = load_game(game)
    require_two_seats(game)
    size = whole("buckets", _BUCKETS if buckets is None else buckets, 8, 2000)
    abstract = game.extensions.get("abstraction")
    abstraction = abstract(game, size, str(seed)) if abstract else None
    methods = ("sampled",) if abstraction else _EXACT_METHODS
    name = (method or methods[0]).strip().lower().replace("plus", "+").replace("-", "")
    if name not in (*methods, *_EXACT_METHODS):
        raise unknown(f"method for {game.name}", name, methods)
    if buckets is not None and name != "sampled":
        raise UserError("--buckets is for a game that is solved over an abstraction")
    if (until, iterations, minutes) == (None, None, None):
        until, minutes = (None if name == "sampled" else _UNTIL), _MINUTES
    target = solve_loop.Target(
        None if iterations is None else whole("iterations", iterations, 1, _MOST_ITERATIONS),
        None if until is None else positive("until", until),
        None if minutes is None else positive("minutes", minutes),
    )
    other = "leave out --method" if abstraction else "try train, or the bots search and ismcts"
    tree = None if name == "sampled" else tree_of(game, other)

    options = {"method": name, "buckets": size if name == "sampled" else None}
    essence = describe("solve", game, str(seed), [], {}, options)
    description = essence | {
        "command": command_line("solve", game, str(seed), [], vars(target) | options)
    }
    run = Run(game, [], description, default_folder(name, essence) if out is None else out)
    with run.open(1, progress) as runner:
        folder = run.folder
        kept, standing = solve_loop.load(folder / SOLVER_NAME)
        if standing.iterations > (target.iterations or _MOST_ITERATIONS):
            raise RunMismatch(f"it has had {standing.iterations:,} iterations")
        solver: ExactSolver | SampledSolver
        if tree is not None:
            solver = ExactSolver(tree, discounted=name == "dcfr")
        else:
            assert abstraction is not None
            fitted = {
                key: array for key, array in kept.items() if key != SampledSolver.STATE
            } or abstraction.fit()
            solver, kept = SampledSolver(abstraction, fitted, Rng(seed).word()), kept | fitted
        reached = solve_loop.SolveLoop(solver, folder / SOLVER_NAME, kept, standing).run(
            target, progress
        )
        flags = {"iterations": standing.iterations} | options
        command = command_line("solve", game, str(seed), [], flags)
        bot, tensors = solver.strategy()
        about = strategy_metadata(Provenance.of(game, command), bot)
        replace_file(folder / STRATEGY_NAME, safetensors.numpy.save(tensors, about))
        measure = "exploitability" if solver.exact else "mean regret"
        history = dict([*standing.history, (standing.iterations, reached)])
        result = SolveResult(
            game=game.name,
            settings=game.settings,
            method=name,
            spec=str(folder / STRATEGY_NAME),
            command=command,
            folder=str(folder),
            iterations=standing.iterations,
            cpu_seconds=standing.cpu_seconds,
            exploitability=reached,
            exact=solver.exact,
            **solver.facts(),
            history=list(history.items()),
            summary=f"{name} on {game.name}: {measure} {reached:.6f} after"
            f" {standing.iterations:,} iterations",
        )
        return run.finish(runner, result)


def tree_of(game: Game, alternative: str) -> GameTree:
    try:
        with contextlib.redirect_stdout(sys.stderr):
            return GameTree(game)
    except TooLarge as error:
        raise UserError(f"{error}; {alternative}") from None
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"the rules of {game_word(game)} failed: {explain(error)}") from error
