"""The commands `match`, `ladder` and `tournament`, as functions."""

from __future__ import annotations

import contextlib
import operator
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from cardlab.arena.description import describe
from cardlab.arena.ladder import LadderResult, play_ladder
from cardlab.arena.match import MatchResult, play_match
from cardlab.arena.runner import Runner
from cardlab.arena.schedules import RandomTables, RoundRobin, Schedule
from cardlab.arena.store import REPORT_NAME, open_run
from cardlab.arena.tally import Result
from cardlab.arena.tournament import TournamentResult, play_tournament
from cardlab.arena.workers import core_count
from cardlab.core.errors import UserError, quote
from cardlab.core.game import Game
from cardlab.core.progress import Progress
from cardlab.core.registry import load_game
from cardlab.core.specs import BotLike, BotSpec, load_bot, parse_spec, split_specs
from cardlab.stats.sprt import Sprt

R = TypeVar("R", bound=Result)
GameLike = str | os.PathLike[str] | Game
Folder = str | os.PathLike[str] | None

MOST_GAMES = 10**9
MOST_BOTS = 500
MOST_WORKERS = 1024

_MATCH_GAMES = 2000
_SPRT_GAMES = 200_000


def match(
    game: GameLike,
    *bots: BotLike,
    seats: int | None = None,
    games: int | None = None,
    sprt: bool = False,
    elo0: float | None = None,
    elo1: float | None = None,
    seed: int | str = 0,
    workers: int | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> MatchResult:
    """Play the first bot against the others, each deal once from every seat.

    With fewer bots than seats, the last fills the rest; more bots than the default add seats. With
    `sprt`, the match stops once it can tell an edge of `elo1` (10) from one of `elo0` (0), and
    `games` is the most that it may play.
    """
    game = load_game(game)
    if seats is None and "players" not in game.changed_settings():
        seats = max(game.seats, len(bots))
    game = game if seats is None else game.with_seats(seats)
    if not sprt and (elo0, elo1) != (None, None):
        raise UserError("elo0 and elo1 are the bounds of --sprt, which is not given")
    specs = [parse_spec(game, bot) for bot in bots]
    if not 1 <= len(specs) <= game.seats:
        raise UserError(f"{game.name} has {game.seats} seats here, and {len(specs)} bots are named")
    if games is None:
        games = _SPRT_GAMES if sprt else _MATCH_GAMES
    schedule = Schedule(game, str(seed), _names(specs), _count("games", games, 1, MOST_GAMES))
    test = _sequential_test(game, elo0 or 0.0, 10.0 if elo1 is None else elo1) if sprt else None
    options = {"sprt": sprt} | ({"elo0": test.elo0, "elo1": test.elo1} if test else {})
    run = _Run("match", schedule, specs, out, options)
    with run.open(workers, progress) as runner:
        return run.finish(runner, play_match(runner, schedule, test))


def ladder(
    game: GameLike,
    bots: str | Iterable[BotLike] | None = None,
    *,
    games: int = 800,
    tournament: int = 0,
    tournament_seats: int = 4,
    seed: int | str = 0,
    workers: int | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> LadderResult:
    """Rate bots by a round robin of `games` games a pair.

    The default is the game's roster less its slow bots; "all" takes those too. `tournament` adds
    that many games at random tables of `tournament_seats`.
    """
    game = load_game(game)
    specs = _field(game, bots)
    if len(specs) < 2:
        raise UserError(f"a ladder needs two bots or more, and has only {specs[0].name}")
    if game.seats < 2:
        raise UserError("a ladder needs two seats or more; try a tournament")
    schedule = RoundRobin(game, str(seed), _names(specs), _count("games", games, 1, MOST_GAMES))
    run = _Run("ladder", schedule, specs, out, {})
    tables = None
    if _count("tournament", tournament, 0, MOST_GAMES):
        tables = RandomTables(
            game.with_seats(tournament_seats), str(seed), schedule.bots, tournament
        )
        run.counts["tournament"] = tournament
        run.options["tournament-seats"] = tournament_seats
    with run.open(workers, progress) as runner:
        result = play_ladder(runner, schedule)
        if tables is not None:
            result = replace(result, tournament=play_tournament(runner, tables))
        return run.finish(runner, result)


def tournament(
    game: GameLike,
    bots: str | Iterable[BotLike] | None = None,
    *,
    seats: int | None = None,
    games: int = 3000,
    seed: int | str = 0,
    workers: int | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> TournamentResult:
    """Play `games` games at tables drawn at random from `bots`, which are as for `ladder`."""
    game = load_game(game) if seats is None else load_game(game).with_seats(seats)
    specs = _field(game, bots)
    schedule = RandomTables(game, str(seed), _names(specs), _count("games", games, 1, MOST_GAMES))
    run = _Run("tournament", schedule, specs, out, {})
    with run.open(workers, progress) as runner:
        return run.finish(runner, play_tournament(runner, schedule))


class _Run:
    """What the three kinds of run share: the checks before, the store, and the report after."""

    def __init__(
        self,
        kind: str,
        schedule: Schedule,
        specs: list[BotSpec],
        out: Folder,
        options: Mapping[str, object],
    ) -> None:
        self._kind, self._schedule, self._specs = kind, schedule, specs
        self._folder = None if out is None else Path(out).expanduser()
        self.counts = {"games": schedule.games_wanted}
        self.options = dict(options)

    @contextlib.contextmanager
    def open(self, workers: int | None, progress: Progress | None) -> Iterator[Runner]:
        count = core_count() if workers is None else _count("workers", workers, 1, MOST_WORKERS)
        by_name: dict[str, BotSpec] = {}
        for spec in self._specs:
            if by_name.setdefault(spec.name, spec) != spec:
                raise UserError(f"two different bots are called {spec.name}")
            with contextlib.redirect_stdout(sys.stderr):
                load_bot(self._schedule.game, spec)  # refuse one that cannot be made, before play
        game, seed = self._schedule.game, self._schedule.seed
        description = describe(self._kind, game, seed, self._specs, self.counts, self.options)
        with open_run(self._folder, description) as store:
            yield Runner(store, by_name, count, progress)

    def finish(self, runner: Runner, result: R) -> R:
        if self._folder is not None:
            from cardlab.report.page import write_report  # brings in Matplotlib

            described = result.to_dict()
            runner.store.write(result=described)
            write_report(self._folder / REPORT_NAME, runner.store.read("description"), described)
        return result


def _field(game: Game, bots: str | Iterable[BotLike] | None) -> list[BotSpec]:
    roster = game.bots().values()
    if bots is None:
        bots = [entry.name for entry in roster if not entry.slow]
    specs: dict[str, BotSpec] = {}
    named: set[str] = set()
    for bot in split_specs(bots) if isinstance(bots, str) else bots:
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


def _count(name: str, value: int, low: int, high: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise UserError(f"{name} must be a whole number, not {quote(value)}") from None
    if not low <= number <= high:
        nearest = min(max(number, low), high)
        raise UserError(f"{name} must be from {low} to {high:,}; the nearest is {nearest}")
    return number


def _sequential_test(game: Game, elo0: float, elo1: float) -> Sprt:
    if game.seats < 2:
        raise UserError("a sequential test needs two seats or more")
    try:
        return Sprt(elo0, elo1, objective=game.objective, seats=game.seats)
    except ValueError as error:
        raise UserError(str(error)) from None
