"""The command `champion`, as a function: make candidates, play them off, rate the winner."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardlab.api.option_help import KEPT_OUT, explained
from cardlab.api.run import (
    Folder,
    GameLike,
    Run,
    as_typed,
    bots_in,
    default_folder,
    positive,
    seated,
    stored_description,
    worker_count,
)
from cardlab.check.suite import faults_in_games
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.formats.files import expanded
from cardlab.formats.provenance import game_word
from cardlab.loading.bot_specs import BotLike, BotSpec, parse_spec, quick_bots
from cardlab.loading.isolation import without_side_effects
from cardlab.loading.teams import objective_of
from cardlab.progress import Progress
from cardlab.report.wording import forfeit_lines
from cardlab.results.tally import JsonRecord
from cardlab.runs.description import Description, command_line, describe, mismatch_reason
from cardlab.runs.store import read_run
from cardlab.studio.champion.choice import Chooser
from cardlab.studio.champion.context import Candidate, ChampionContext, ChampionStep, Json
from cardlab.studio.champion.step_log import StepLog
from cardlab.studio.champion.summary import outlook_of, summary_of
from cardlab.workers.cluster import connected

DEFAULT_MINUTES = 5.0
DEFAULT_MS = 100.0
MOST_OWN_BOTS = 8

_CHECKED_GAMES = 4
_FATAL = ("ends", "raises", "replay", "actions", "bots")
_LEAKS = ("leak", "seen")


@dataclass(frozen=True)
class ChampionResult(JsonRecord):
    MAIN_TABLE = "ratings"

    game: str
    settings: dict[str, Any]
    objective: str
    seed: str
    spec: str
    """The champion's file."""
    champion: str
    """The name of the candidate that won."""
    candidates: list[Candidate]
    steps: list[ChampionStep]
    heats: list[Json]
    """The ladders that chose the champion. They overrate it, because it was chosen by them."""
    final: Json
    """The ladder that measures it, on fresh deals."""
    ratings: list[Json]
    """The final's."""
    games: int
    warnings: list[str]
    command: str
    """Repeats the final."""
    folder: str
    summary: str
    outlook: str = ""
    """Whether more time would help."""
    ms: float | None = None
    """About how long it thinks over a choice, if it searches."""
    rated_ms: float | None = None
    """How long it thought in the final."""
    stages: list[Json] = field(default_factory=list)
    learning_curve: list[Json] = field(default_factory=list)
    thinking: list[Json] = field(default_factory=list)
    """The trials of each search, at each time a move."""
    compiled_rules: bool = False


@explained(
    minutes="Take about this many minutes in all. To carry on, give the same command with more.",
    bots="Bots of your own, which the champion may build on and must beat.",
    ms=f"About how many milliseconds the champion may think over a move. Default: {DEFAULT_MS:g}.",
    out=KEPT_OUT,
)
def champion(
    game: GameLike,
    *,
    minutes: float = DEFAULT_MINUTES,
    bots: BotLike | Iterable[BotLike] | None = None,
    ms: float | None = None,
    seats: int | None = None,
    seed: int | str = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> ChampionResult:
    """Make the best bot that about `minutes` allow, and write a file that is its spec.

    `bots` join the roster, to be built on and beaten. `ms` is about how long a search may think
    over a move. The run is kept in `out`, by default a folder under `runs`, and carries on if it is
    given more minutes.
    """
    started = time.monotonic()
    game = seated(game, seats)
    if game.seats < 2:
        raise UserError("a champion needs two seats or more; at a table of one, try tune")
    own = _own_bots(game, bots_in(bots))
    minutes = positive("minutes", minutes)
    options = {"bots": as_typed(game, own), "ms": None if ms is None else positive("ms", ms)}
    identities = [{"name": spec.name, **spec.identity()} for spec in own]
    description = describe("champion", game, str(seed), [], {}, options, identities)
    folder = default_folder("best", description) if out is None else out
    # The budget is no part of what the run is, so that another one finds the same folder.
    flags = {"minutes": minutes, **options}
    description["command"] = command_line("champion", game, str(seed), [], flags)
    if stored := _result_of_format_3(out, description, minutes):
        rows = {"candidates": Candidate, "steps": ChampionStep}
        stored |= {key: [kind(**row) for row in stored[key]] for key, kind in rows.items()}
        return ChampionResult(**stored)
    count = worker_count(workers)
    if cluster is not None:
        with connected(cluster, game, {}, workers) as pool:
            count = pool.size
    warnings = _check(game, str(seed))
    run = Run(game, own, description, folder)
    with run.open(1, progress) as runner:
        log = StepLog(runner.store, minutes, progress, time.monotonic() - started)
        runner.consider_compiling(log.budget.left)
        where = {"workers": workers, "cluster": cluster}
        context = ChampionContext(
            game, str(seed), run.folder, log, description["command"], count, where
        )
        context.compiled, context.warnings = runner.options.compiled, warnings
        return run.finish(runner, _choose_champion(context, own, float(ms or DEFAULT_MS)))


def _own_bots(game: Game, bots: Sequence[BotLike]) -> list[BotSpec]:
    if len(bots) > MOST_OWN_BOTS:
        raise UserError(f"champion takes at most {MOST_OWN_BOTS} bots; choose them by a ladder")
    specs = {}
    for bot in bots:
        spec = parse_spec(game, bot)
        if spec.source is None:
            raise UserError(f"champion builds on bots in files, and {spec.name} is in none")
        spec = parse_spec(game, spec.source) if isinstance(bot, type) else spec
        specs[spec.name] = spec
    return list(specs.values())


def _result_of_format_3(out: Folder, description: Description, minutes: float) -> Json | None:
    """Return what the very same command gave when the budget was part of a run."""
    stored = stored_description(out, "champion")
    if out is None or stored is None or stored["options"].get("minutes") != minutes:
        return None
    return None if mismatch_reason(stored, description) else read_run(expanded(out))[1]


def _choose_champion(context: ChampionContext, own: list[BotSpec], ms: float) -> ChampionResult:
    game, failed = context.game, len(context.warnings)
    context.end_step("check", f"{failed} of its checks failed" if failed else "the rules pass")
    choice = Chooser(context, own, ms).choose()
    final, learning = choice.final, choice.learning
    return ChampionResult(
        game=game.name,
        settings=game.settings,
        objective=objective_of(game),
        seed=context.seed,
        spec=choice.spec,
        champion=choice.winner.name,
        candidates=choice.candidates,
        steps=context.steps,
        heats=context.heats,
        final=final,
        ratings=final["ratings"],
        games=sum(ladder["games"] for ladder in (*context.heats, final)),
        warnings=[*context.warnings, *forfeit_lines(final)],
        command=read_run(context.folder / f"final{context.log.suffix}")[0]["command"],
        folder=str(context.folder),
        summary=summary_of(game, choice, [spec.name for spec in own]),
        outlook=outlook_of(choice),
        ms=choice.ms,
        rated_ms=choice.rated_ms,
        stages=learning.stages,
        learning_curve=[
            {key: row[key] for key in ("positions", "strength", "strength_ci")}
            for row in learning.generations
        ],
        thinking=choice.thinking,
    )


def _check(game: Game, seed: str) -> list[str]:
    """Return the faults with which bots can still play. Any other is refused."""
    command = f"cardlab check {game_word(game)}"
    with without_side_effects(game, [parse_spec(game, name) for name in quick_bots(game)]):
        failures = faults_in_games(game, _CHECKED_GAMES, seed)
    for failure in failures:
        if failure.check in _LEAKS:
            raise UserError(
                f"{game.name} leaks hidden cards, which a champion would use; run {command}"
            )
        if failure.check in _FATAL:
            raise UserError(f"{game.name} fails {command}: {failure.message}")
    return [f"{game.name} fails {command}: {failure.message}" for failure in failures]
