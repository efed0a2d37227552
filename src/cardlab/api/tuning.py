"""The command `tune`, as a function."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cardlab.api.option_help import KEPT_OUT, explained, games_help
from cardlab.api.run import (
    File,
    Folder,
    GameLike,
    Run,
    as_typed,
    bots_in,
    default_folder,
    positive,
    seated,
    timing,
    usual_games,
    whole,
    words_in,
)
from cardlab.core.errors import UserError, unknown
from cardlab.core.game import Game
from cardlab.extensions.contest import contest_of
from cardlab.formats.parameter_file import write_parameters
from cardlab.formats.provenance import Provenance, no_stale_warnings
from cardlab.loading.bot_specs import BotLike, BotSpec, parse_spec, rebase_paths
from cardlab.loading.teams import teams_of
from cardlab.progress import Progress
from cardlab.runs.description import command_line, describe
from cardlab.runs.kinds import PARAMETERS_NAME
from cardlab.tuning.budget import DEFAULT_GAMES, DEFAULT_MATCHES, TuneBudget
from cardlab.tuning.field import training_opponents
from cardlab.tuning.fit import TuneJob, TuneResult, fit, kept_objective
from cardlab.tuning.methods import METHODS, CmaEs, Method, Sweep
from cardlab.tuning.objective import Objective
from cardlab.tuning.space import Axis, axes_of, grid_of
from cardlab.tuning.tuner import MOST_GAMES_EACH


@explained(
    method="How to search: cmaes (an evolution strategy, the default), random or hill (hill"
    " climbing).",
    params="The parameters to fit, each with a range if you like. Default: every number that has"
    " a range.",
    sweep="Try exactly these values of a parameter. Repeat it to try every combination.",
    from_defaults="Start from the values that the bot had before it was tuned.",
    minutes="Stop after about this many minutes.",
    games=games_help("to play in all", DEFAULT_GAMES, DEFAULT_MATCHES)
    + " That default is for cmaes, when no other limit is given.",
    candidates="Stop after trying this many sets of values. Default:"
    f" {METHODS['random'].candidates} for random, and {METHODS['hill'].candidates} for hill.",
    games_each="The number of games for each set of values. Default:"
    f" {METHODS['random'].games_each} for random, {METHODS['hill'].games_each} for hill, and for"
    f" cmaes {CmaEs.games_each} at first and then more.",
    check_games="At the end, measure the best values and the starting ones by this many fresh"
    " games each.",
    out=KEPT_OUT,
)
def tune(
    game: GameLike,
    bot: BotLike,
    *,
    against: BotLike | Iterable[BotLike] | None = None,
    field: File = None,
    objective: str | None = None,
    method: str | None = None,
    params: str | Iterable[str] | None = None,
    sweep: str | Iterable[str] | None = None,
    from_defaults: bool = False,
    minutes: float | None = None,
    games: int | None = None,
    candidates: int | None = None,
    games_each: int | None = None,
    check_games: int | None = None,
    seats: int | None = None,
    seed: int | str = 0,
    move_time: float | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> TuneResult:
    """Fit a bot's parameters, and write them to a file that is itself a bot spec.

    The opponents are `against` (bots or training families), or else the training families of
    `field` or of the game's own field. The run is kept in `out`, by default a folder under `runs`.
    """
    game = seated(game, seats)
    with no_stale_warnings():  # refitting is what the warning asks for
        named = parse_spec(game, bot)
    start = _unfitted(game, named) if from_defaults else named
    gauntlet = bots_in(against)
    opponents = training_opponents(game, gauntlet, field)
    goal = Objective.against_field(game, objective)
    fitted, swept = words_in(params), [sweep] if isinstance(sweep, str) else list(sweep or ())
    search, axes = _method(start, method, fitted, swept, str(seed))
    budget = TuneBudget(
        None if games is None else whole("games", games),
        None if minutes is None else positive("minutes", minutes),
        None if candidates is None else whole("candidates", candidates),
        None if check_games is None else whole("check-games", check_games),
    )
    if budget.search_games <= 0:
        raise UserError("--check-games, for the winner and the start, would use up all of --games")
    if games_each is not None:
        search.games_each = whole("games-each", games_each, 1, MOST_GAMES_EACH)
    if (games, minutes, candidates) == (None, None, None):
        usual = search.usual_candidates(sized=games_each is not None)
        games = None if usual else usual_games(game, None, DEFAULT_GAMES, DEFAULT_MATCHES)
        budget = replace(budget, candidates=usual, games=games)
    matches = len(opponents) * teams_of(game).count * game.block_deals
    quick = not budget.affords(matches) or (games_each or matches) < matches
    if objective is None and quick and not (start.learns or any(o.spec.learns for o in opponents)):
        goal = Objective.of(game)  # points would take whole matches

    options = {
        "against": as_typed(game, gauntlet),
        "field": None if field is None else str(field),
        "objective": objective
        and (goal.name if contest_of(game) or goal != Objective.of(game) else None),
        "method": None if isinstance(search, CmaEs | Sweep) else str(method).strip().lower(),
        "params": ",".join(fitted) or None,
        "sweep": swept,
        "from-defaults": from_defaults,
        "games-each": games_each,
    } | timing(move_time)
    rivals = [opponent.identity() for opponent in opponents]
    description = describe("tune", game, str(seed), [named], budget.flags(), options, rivals)
    specs = [start, *(opponent.spec for opponent in opponents)]
    run = Run(
        game, specs, description, default_folder(named.family, description) if out is None else out
    )

    def save(winner: BotSpec, reached: TuneBudget) -> tuple[str | None, str]:
        flags = reached.flags() | options | ({"objective": goal.name} if contest_of(game) else {})
        command = command_line("tune", game, str(seed), [named.name], flags)
        if winner.source is None:
            return None, command
        folder = run.folder
        values = winner.declared | {
            name: rebase_paths(str(winner.params[name]), Path(), folder)
            for name in (*winner.inner, *winner.models)
        }
        path, source = folder / PARAMETERS_NAME, rebase_paths(winner.source, Path(), folder)
        write_parameters(path, source, values, Provenance.of(game, command))
        return str(path), command

    with run.open(workers, progress, cluster) as runner:
        goal = kept_objective(runner.store, game, goal)
        job = TuneJob(game, start, opponents, goal, search, axes, budget, str(seed))
        return run.finish(runner, fit(runner, job, save))


def _unfitted(game: Game, spec: BotSpec) -> BotSpec:
    if not spec.unfitted:
        return spec
    kept = {name: value for name, value in spec.params.items() if value != spec.preset[name]}
    bare = spec.changed(game, {**spec.unfitted, **kept})
    return replace(bare, stem=f"unfitted {spec.stem}", preset={**spec.preset, **spec.unfitted})


def _method(
    start: BotSpec, name: str | None, fitted: list[str], swept: list[str], seed: str
) -> tuple[Method, list[Axis]]:
    if swept:
        if name is not None or fitted:
            raise UserError("--sweep names its own values, and takes no --method or --params")
        return Sweep(grid_of(start, swept), start.params), []
    kind = METHODS.get((name or "cmaes").lower().replace("-", "").strip())
    if kind is None:
        raise unknown("method", str(name), METHODS)
    axes = axes_of(start, fitted)
    return kind(axes, start.params, seed), axes
