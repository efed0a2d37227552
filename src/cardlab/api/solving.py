"""The commands `solve` and `exploit`, as functions."""

from __future__ import annotations

import contextlib
import sys
from dataclasses import dataclass
from typing import Any

import safetensors.numpy

from cardlab.api.rating import match
from cardlab.api.run import Folder, GameLike, Run, default_folder, positive, whole
from cardlab.arena.description import command_line, describe
from cardlab.arena.store import SOLVER_NAME, STRATEGY_NAME, Mismatch
from cardlab.arena.tally import Record
from cardlab.core.errors import UserError, unknown
from cardlab.core.fallback import rated
from cardlab.core.files import expanded, replace_file
from cardlab.core.fitted import Origin, game_word
from cardlab.core.game import Game
from cardlab.core.luck import tells_policy
from cardlab.core.modelfile import strategy_metadata
from cardlab.core.progress import Progress
from cardlab.core.registry import load_game
from cardlab.core.rng import Rng
from cardlab.core.specs import BotLike, BotSpec, load_bot, parse_spec
from cardlab.core.userfile import explain
from cardlab.solver import session
from cardlab.solver.exact import ExactSolver, judge
from cardlab.solver.policies import policies_of
from cardlab.solver.sampled import SampledSolver
from cardlab.solver.size import TooLarge, require_two_seats
from cardlab.solver.tree import Tree
from cardlab.stats.intervals import Interval

_EXACT_METHODS = ("dcfr", "cfr+")
_UNTIL, _MINUTES, _BUCKETS = 0.001, 10.0, 224
_RANGE, _RESPONSE_GAMES, _SAMPLES = 64, 10_000, 200
_MOST_ITERATIONS = 10**12


@dataclass(frozen=True)
class SolveResult(Record):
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

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True)
class ExploitResult(Record):
    game: str
    settings: dict[str, Any]
    bot: str
    method: str
    """"best response", or "local best response", which gives a lower bound."""
    exploitability: float
    """What a response wins in a game, as the mean over the seats."""
    exploitability_ci: Interval | None
    exact: bool
    summary: str
    by_seat: list[float] | None = None
    """What a best response wins in each seat."""
    value: float | None = None
    """Seat 0's, when the bot plays itself."""
    games: int | None = None
    range: int | None = None

    def __str__(self) -> str:
        return self.summary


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
    abstraction = game.abstraction(size, str(seed))
    methods = ("sampled",) if abstraction else _EXACT_METHODS
    name = (method or methods[0]).strip().lower().replace("plus", "+").replace("-", "")
    if name not in (*methods, *_EXACT_METHODS):
        raise unknown(f"method for {game.name}", name, methods)
    if buckets is not None and name != "sampled":
        raise UserError("--buckets is for a game that is solved over an abstraction")
    if (until, iterations, minutes) == (None, None, None):
        until, minutes = (None if name == "sampled" else _UNTIL), _MINUTES
    target = session.Target(
        None if iterations is None else whole("iterations", iterations, 1, _MOST_ITERATIONS),
        None if until is None else positive("until", until),
        None if minutes is None else positive("minutes", minutes),
    )
    other = "leave out --method" if abstraction else "try train, or the bots search and ismcts"
    tree = None if name == "sampled" else _tree(game, other)

    options = {"method": name, "buckets": size if name == "sampled" else None}
    essence = describe("solve", game, str(seed), [], {}, options)
    folder = default_folder(name, essence) if out is None else expanded(out)
    description = essence | {
        "command": command_line("solve", game, str(seed), [], vars(target) | options)
    }
    run = Run(game, [], description, folder)
    with run.open(1, progress) as runner:
        kept, standing = session.load(folder / SOLVER_NAME)
        if standing.iterations > (target.iterations or _MOST_ITERATIONS):
            raise Mismatch(f"it has had {standing.iterations:,} iterations")
        solver: ExactSolver | SampledSolver
        if tree is not None:
            solver = ExactSolver(tree, discounted=name == "dcfr")
        else:
            assert abstraction is not None
            fitted = {
                key: array for key, array in kept.items() if key != SampledSolver.STATE
            } or abstraction.fit()
            solver, kept = SampledSolver(abstraction, fitted, Rng(seed).word()), kept | fitted
        reached = session.Session(solver, folder / SOLVER_NAME, kept, standing).run(
            target, progress
        )
        flags = {"iterations": standing.iterations} | options
        command = command_line("solve", game, str(seed), [], flags)
        bot, tensors = solver.strategy()
        about = strategy_metadata(Origin.of(game, command), bot)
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


def exploit(
    game: GameLike,
    bot: BotLike,
    *,
    games: int | None = None,
    range: int | None = None,  # noqa: A002
    samples: int | None = None,
    seed: int | str = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> ExploitResult:
    """Measure what a bot loses to an opponent that knows its policy.

    In a small game that is exact; a bot with no `policy` is asked to act `samples` times in each
    situation. In a game with a local best response it is a lower bound, from `games` games in
    which the responder follows a `range` of sampled hands.
    """
    game = load_game(game)
    spec = parse_spec(game, bot)
    if game.responder:
        if samples is not None:
            raise UserError(f"--samples is for small games; {game.name} takes --games and --range")
        size = whole("range", _RANGE if range is None else range, 2, 10_000)
        count = _RESPONSE_GAMES if games is None else games
        how = {"seed": seed, "workers": workers, "cluster": cluster, "out": out}
        return _locally(game, spec, size, games=count, progress=progress, **how)
    if (games, range, cluster, out) != (None, None, None, None):
        raise UserError(
            f"no games are played for {game.name}: leave out --games, --range, --cluster and --out"
        )
    tree = _tree(game, "rate the bot by match or zoo")
    asked = whole("samples", _SAMPLES if samples is None else samples, 1, 10**6)
    try:
        with contextlib.redirect_stdout(sys.stderr), rated():
            policies, exact = policies_of(tree, load_bot(game, spec, seed), asked, progress)
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        raise UserError(f"{spec.name} failed: {explain(error)}") from error
    value, by_seat = judge(tree, policies)
    lost = sum(by_seat) / 2
    summary = f"a best response wins {lost:.6f} a game from {spec.name}"
    if not exact:
        summary += (
            f"; it has no policy, so it was sampled {asked:,} times, which inflates that a little"
        )
    return ExploitResult(
        game=game.name,
        settings=game.settings,
        bot=spec.name,
        method="best response",
        exploitability=lost,
        exploitability_ci=(lost, lost) if exact else None,
        exact=exact,
        summary=summary,
        by_seat=by_seat,
        value=value,
    )


def _locally(game: Game, spec: BotSpec, size: int, **how: Any) -> ExploitResult:
    """`how` holds the arguments of `match`."""
    if spec.outside:
        raise UserError(f"{spec.name} is a server, which cannot be asked for its policy")
    if not tells_policy(spec.kind):
        raise UserError(
            f"{spec.name} cannot be asked for its policy; give its class a policy method"
        )
    responder = f"{game.responder}:range={size}"
    played = match(game, responder, spec, **how)
    if played.forfeits:
        raise UserError(f"{played.forfeits[0]['bot']} failed: {played.forfeits[0]['error']}")
    low, high = played.mean_payoff_ci
    if game.contest and played.contest and played.contest.too_few:
        low, high = (end * game.contest.stake / 2 for end in played.contest.ci)
    summary = (
        f"a local best response wins {played.mean_payoff:+z.3f} a game from {spec.name} (95%:"
        f" {low:+z.3f} to {high:+z.3f}), over {played.games:,} games with a range of {size} hands;"
        " a true best response wins at least as much, and at least 0"
    )
    return ExploitResult(
        game=game.name,
        settings=game.settings,
        bot=spec.name,
        method="local best response",
        exploitability=played.mean_payoff,
        exploitability_ci=(low, high),
        exact=False,
        summary=summary,
        games=played.games,
        range=size,
    )


def _tree(game: Game, alternative: str) -> Tree:
    try:
        with contextlib.redirect_stdout(sys.stderr):
            return Tree(game)
    except TooLarge as error:
        raise UserError(f"{error}; {alternative}") from None
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"the rules of {game_word(game)} failed: {explain(error)}") from error
