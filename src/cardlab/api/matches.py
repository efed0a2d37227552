"""The commands `match`, `ladder` and `tournament`, as functions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from cardlab.api.option_help import explained, games_help
from cardlab.api.run import (
    MOST_BOTS,
    Folder,
    GameLike,
    Run,
    bots_in,
    seated,
    timing,
    usual_games,
    whole,
)
from cardlab.arena.schedules import RandomTables, RoundRobin, Schedule
from cardlab.arena.variance_reduction import valuer_of
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.loading.bot_specs import BotLike, BotSpec, parse_spec, quick_bots
from cardlab.loading.games import load_game
from cardlab.loading.teams import teams_of
from cardlab.progress import Progress
from cardlab.results.cooperative_ladder import play_cooperative_ladder
from cardlab.results.ladder import LadderResult, play_ladder
from cardlab.results.match import MatchResult, play_match
from cardlab.results.tournament import TournamentResult, play_tournament
from cardlab.runs.description import describe
from cardlab.stats.sprt import Sprt

# The usual size of each kind of run: in games or, in a contest, in matches.
_MATCH_GAMES = 2000, 1
_SPRT_GAMES = 200_000, 100
PAIR_GAMES = 800, 5
_TOURNAMENT_GAMES = 3000, 100
_ELO0, _ELO1 = 0.0, 10.0


@explained(
    bots="The bots that play. The result is the first one's, and the last one fills any spare"
    " seats. In a game with teams, name a bot for each team, or for each seat.",
    games=games_help("to play", *_MATCH_GAMES)
    + f" With --sprt, it is the most to play, by default {_SPRT_GAMES[0]:,}.",
    sprt="Stop as soon as a sequential test can tell whether the first bot is stronger.",
    elo0=f"With --sprt, a lead of this many Elo or less fails. Default: {_ELO0:g}.",
    elo1=f"With --sprt, a lead of this many Elo or more passes. Default: {_ELO1:g}.",
    reduce_variance="Also estimate the payoff with most of the luck of the cards taken out.",
)
def match(
    game: GameLike,
    *bots: BotLike,
    seats: int | None = None,
    games: int | None = None,
    sprt: bool = False,
    elo0: float | None = None,
    elo1: float | None = None,
    reduce_variance: bool = False,
    seed: int | str = 0,
    move_time: float | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    record: bool = False,
    progress: Progress | None = None,
) -> MatchResult:
    """Play the first bot against the others, each deal once from every seat.

    With fewer bots than seats, the last fills the rest; more bots than the default add seats. With
    `sprt`, the match stops once it can tell an edge of `elo1` (10) from one of `elo0` (0), and
    `games` is the most that it may play. `reduce_variance` adds an estimate of the mean payoff
    with most of the luck taken out. With `move_time`, a user's bot that takes more seconds than
    that over a move, or ends its process, forfeits the game.

    In a game with teams, each bot plays a whole team, unless there is one for every seat. In a
    cooperative game the bots play together, and `mean_payoff` is their score.
    """
    game = load_game(game)
    if seats is None and "players" not in game.changed_settings():
        seats = max(game.seats, len(bots))
    game = seated(game, seats)
    if not sprt and (elo0, elo1) != (None, None):
        raise UserError("elo0 and elo1 are the bounds of --sprt, which is not given")
    specs = [parse_spec(game, bot) for bot in bots]
    if not 1 <= len(specs) <= game.seats:
        raise UserError(f"{game.name} has {game.seats} seats here, and {len(specs)} bots are named")
    if 1 < (teams := teams_of(game).count) < len(specs) < game.seats:
        raise UserError(
            f"name a bot of {game.name} for each of its {teams} teams,"
            f" or for each of its {game.seats} seats; {len(specs)} are named"
        )
    games = usual_games(game, games, *(_SPRT_GAMES if sprt else _MATCH_GAMES))
    schedule = Schedule(game, str(seed), _names(specs), games)
    test = _sequential_test(game, elo0 or _ELO0, _ELO1 if elo1 is None else elo1) if sprt else None
    options = {"sprt": sprt} | ({"elo0": test.elo0, "elo1": test.elo1} if test else {})
    options |= {"reduce-variance": reduce_variance} | timing(move_time)
    if reduce_variance:
        valuer_of(game)  # refuse a game that has none, before play
    counts = {"games": schedule.games_wanted}
    description = describe("match", game, str(seed), specs, counts, options)
    run = Run(game, specs, description, out, record, reduce_variance)
    with run.open(workers, progress, cluster) as runner:
        return run.finish(runner, play_match(runner, schedule, test))


@explained(
    games=games_help("for each pair of bots", *PAIR_GAMES),
    tournament="Also play this many games at randomly drawn tables.",
    tournament_seats="The number of players at each of those tables.",
)
def ladder(
    game: GameLike,
    bots: str | Iterable[BotLike] | None = None,
    *,
    games: int | None = None,
    tournament: int = 0,
    tournament_seats: int = 4,
    seed: int | str = 0,
    move_time: float | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    record: bool = False,
    progress: Progress | None = None,
) -> LadderResult:
    """Rate bots by a round robin of `games` games a pair.

    The default is the game's roster less its slow bots; "all" takes those too. `tournament` adds
    that many games at random tables of `tournament_seats`. In a cooperative game, a bot is rated by
    its score with copies of itself, and `pairs` says how each two bots do together.
    """
    game = load_game(game)
    specs = _entrants(game, bots)
    if len(specs) < 2:
        raise UserError(f"a ladder needs two bots or more, and has only {specs[0].name}")
    if game.seats < 2:
        raise UserError("a ladder needs two seats or more; try a tournament")
    schedule = RoundRobin(game, str(seed), _names(specs), usual_games(game, games, *PAIR_GAMES))
    counts, options, tables = {"games": schedule.games_wanted}, timing(move_time), None
    if whole("tournament", tournament, 0):
        tables = RandomTables(
            game.with_seats(tournament_seats), str(seed), schedule.bots, tournament
        )
        counts["tournament"] = tournament
        options["tournament-seats"] = tournament_seats
    variants = {"tournament": tables.game} if tables else {}
    description = describe("ladder", game, str(seed), specs, counts, options, variants=variants)
    run = Run(game, specs, description, out, record)
    with run.open(workers, progress, cluster) as runner:
        play = play_cooperative_ladder if schedule.teams.cooperative else play_ladder
        result = play(runner, schedule)
        if tables is not None:
            result = replace(result, tournament=play_tournament(runner, tables))
        return run.finish(runner, result)


@explained(
    games=games_help("to play", *_TOURNAMENT_GAMES),
)
def tournament(
    game: GameLike,
    bots: str | Iterable[BotLike] | None = None,
    *,
    seats: int | None = None,
    games: int | None = None,
    seed: int | str = 0,
    move_time: float | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    record: bool = False,
    progress: Progress | None = None,
) -> TournamentResult:
    """Play `games` games at tables drawn at random from `bots`, which are as for `ladder`."""
    game = seated(game, seats)
    specs = _entrants(game, bots)
    games = usual_games(game, games, *_TOURNAMENT_GAMES)
    schedule = RandomTables(game, str(seed), _names(specs), games)
    counts = {"games": schedule.games_wanted}
    description = describe("tournament", game, str(seed), specs, counts, timing(move_time))
    run = Run(game, specs, description, out, record)
    with run.open(workers, progress, cluster) as runner:
        return run.finish(runner, play_tournament(runner, schedule))


def _entrants(game: Game, bots: str | Iterable[BotLike] | None) -> list[BotSpec]:
    roster = [entry for entry in game.bots().values() if entry.entrant]
    if bots is None:
        bots = quick_bots(game)
    specs: dict[str, BotSpec] = {}
    named: set[str] = set()
    for bot in bots_in(bots):
        if isinstance(bot, str) and bot.strip().lower() == "all":
            specs = {entry.name: parse_spec(game, entry.name) for entry in roster} | specs
            continue
        spec = parse_spec(game, bot)
        if spec.name in named:
            raise UserError(f"{spec.name} is named twice")
        named.add(spec.name)
        specs[spec.name] = spec
        if len(specs) > MOST_BOTS:
            raise UserError(f"a run takes at most {MOST_BOTS} bots")
    if not specs:
        raise UserError("no bots are named")
    return list(specs.values())


def _names(specs: list[BotSpec]) -> tuple[str, ...]:
    return tuple(spec.name for spec in specs)


def _sequential_test(game: Game, elo0: float, elo1: float) -> Sprt:
    if game.seats < 2:
        raise UserError("a sequential test needs two seats or more")
    if teams_of(game).cooperative:
        raise UserError(
            f"{game.name} is cooperative, so a match has no opponent for --sprt to test against;"
            " compare two bots with gate or ladder"
        )
    try:
        return Sprt(elo0, elo1, objective=game.objective, seats=teams_of(game).count)
    except ValueError as error:
        raise UserError(str(error)) from None
