"""The command `champion`, as a function: make candidates, play them off, rate the winner."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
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
    worker_count,
)
from cardlab.check.suite import faults_in_games
from cardlab.core.errors import UserError
from cardlab.core.game import RANDOM, Game
from cardlab.formats.files import replace_file
from cardlab.formats.provenance import game_word
from cardlab.loading.bot_specs import BotLike, BotSpec, parse_spec, quick_bots
from cardlab.loading.isolation import without_side_effects
from cardlab.loading.teams import objective_of
from cardlab.progress import Progress
from cardlab.report.wording import forfeit_lines
from cardlab.results.tally import JsonRecord
from cardlab.runs.description import describe
from cardlab.runs.store import read_run
from cardlab.studio import candidates as methods
from cardlab.studio.champion_context import Candidate, ChampionContext, ChampionStep, Json
from cardlab.studio.playoffs import HeadToHead, affordable_bots, play_off, rank_quick_bots
from cardlab.studio.timing import Cost, StepLog
from cardlab.workers.cluster import connected

DEFAULT_MINUTES = 5.0
MOST_OWN_BOTS = 8

_CHECKED_GAMES = 4
_FATAL = ("ends", "raises", "replay", "actions", "bots")
_LEAKS = ("leak", "seen")
_FINAL = 0.95  # of the time left
_QUICK_GAME_SECONDS = 0.2  # seconds, in which a quick bot is sure to end a game
_MADE_HERE = ("champion", "equilibrium", "ismcts", "ismcts-random", "learnt", "search", "tuned")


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
    compiled_rules: bool = False


@explained(
    minutes="Take about this many minutes in all.",
    bots="Bots of your own, which the champion may build on and must beat.",
    ms="The milliseconds that a searching bot may take over a move. Default: as many as leave"
    " time to rate it.",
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
    over a move; by default, as long as leaves time to rate it. The run is kept in `out`, by default
    a folder under `runs`.
    """
    game = seated(game, seats)
    if game.seats < 2:
        raise UserError("a champion needs two seats or more; at a table of one, try tune")
    own = _own_bots(game, bots_in(bots))
    options = {
        "minutes": positive("minutes", minutes),
        "bots": as_typed(game, own),
        "ms": None if ms is None else positive("ms", ms),
    }
    identities = [{"name": spec.name, **spec.identity()} for spec in own]
    description = describe("champion", game, str(seed), [], {}, options, identities)
    folder = default_folder(f"{minutes:g}min", description) if out is None else out
    count = worker_count(workers)
    if cluster is not None:
        with connected(cluster, game, {}, workers) as pool:
            count = pool.size
    warnings = _check(game, str(seed))
    run = Run(game, own, description, folder)
    with run.open(1, progress) as runner:
        log = StepLog(runner.store, 60 * float(minutes), progress)
        runner.consider_compiling(60 * float(minutes) - log.budget.spent)
        where = {"workers": workers, "cluster": cluster}
        context = ChampionContext(
            game, str(seed), run.folder, log, description["command"], count, where
        )
        context.compiled = runner.options.compiled
        return run.finish(runner, _choose_champion(context, own, ms, warnings))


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


def _choose_champion(
    context: ChampionContext, own: list[BotSpec], ms: float | None, warnings: list[str]
) -> ChampionResult:
    game = context.game
    context.end_step(
        "check", f"{len(warnings)} of its checks failed" if warnings else "the rules pass"
    )
    typical = Cost(
        **context.log.once("pace", lambda: vars(context.cost(context.read(RANDOM.name))))
    )
    equilibrium, unbeatable = methods.solve_candidate(context, typical)
    best, *others = rank_quick_bots(context, _known_bots(context, own, typical, slow=False))
    # Good play may make a game many times as long as random play does.
    spec = context.read(best.spec)
    typical = Cost(
        **context.log.once(
            "best pace", lambda: vars(context.cost(spec, typical, _QUICK_GAME_SECONDS))
        )
    )
    slow = _known_bots(context, own, typical, slow=True)
    heats: list[Json] = []
    if equilibrium and unbeatable:
        winner, candidates = equilibrium, [best, *slow, equilibrium]
    else:
        tuned = methods.tune_candidate(context, best, [best, *others[:1]])
        learnt = methods.train_candidate(context, tuned or best, typical)
        searchers = [*methods.searchers(tuned or best), *filter(None, [learnt])]
        needed = best.spec == RANDOM.name and not (slow or equilibrium)
        made = [
            *filter(None, [tuned]),
            *methods.size_searches(context, searchers, typical, ms, needed=needed),
        ]
        kept = affordable_bots(context, slow, [best, *made])
        if left_out := ", ".join(bot.name for bot in slow if bot not in kept):
            warnings.append(f"the time was too short to try {left_out}, which may be stronger")
        candidates = [best, *kept, *made]
        # A few games could favour random play by luck, and the final makes that comparison anyway.
        field = made if needed and len(made) == 1 else candidates
        winner, heats = play_off(context, field, equilibrium)
        candidates += filter(None, [equilibrium])

    published = Candidate("champion", _publish(context, winner), "", winner.seconds)
    named = {spec.name for spec in own} | {RANDOM.name}
    rivals = [c for c in (best, *others) if c is best or c.spec in named]
    rivals = [rival for rival in rivals if rival is not winner] or [best]
    if winner is best and others and others[0] not in rivals:
        rivals.insert(0, others[0])
    final = context.rate("final", [published, *rivals], _FINAL)
    context.end_step("final", f"{final['games']:,} games on fresh deals")
    verdict = HeadToHead.of(game, final, published.name, rivals[0].name).words(rivals[0].name)
    return ChampionResult(
        game=game.name,
        settings=game.settings,
        objective=objective_of(game),
        seed=context.seed,
        spec=published.spec,
        champion=winner.name,
        candidates=candidates,
        steps=context.steps,
        heats=heats,
        final=final,
        ratings=final["ratings"],
        games=sum(ladder["games"] for ladder in (*heats, final)),
        warnings=[*warnings, *forfeit_lines(final)],
        command=read_run(context.folder / "final")[0]["command"],
        folder=str(context.folder),
        summary=f"The champion is {winner.about}. It {verdict}.",
    )


def _publish(context: ChampionContext, winner: Candidate) -> str:
    """Write the champion's file. A search's own is copied, so that it depends on one file fewer."""
    if Path(winner.spec) != context.folder / f"{winner.name}.toml":
        return context.write("champion", winner.spec, {})
    replace_file(path := context.folder / "champion.toml", Path(winner.spec).read_bytes())
    return str(path)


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


def _known_bots(
    context: ChampionContext, own: list[BotSpec], typical: Cost, *, slow: bool
) -> list[Candidate]:
    """Return the quick bots, the user's among them, or the slow ones that the game brings."""
    known = {entry.name: entry.slow for entry in context.game.roster if entry.entrant}
    known |= {name: known.get(name, False) for name in (RANDOM.name, *(spec.name for spec in own))}
    names = {spec: f"roster's {spec}" if spec in _MADE_HERE else spec for spec in known}
    return [
        context.timed(name, spec, name, typical)
        for spec, name in names.items()
        if known[spec] == slow
    ]
