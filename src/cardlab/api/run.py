"""What every kind of run shares: the checks before, the store, and the report after."""

from __future__ import annotations

import contextlib
import copy
import functools
import hashlib
import json
import math
import operator
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from cardlab.arena.blocks import BlockOptions
from cardlab.arena.move_timer import try_making
from cardlab.compiler.preparation import AutoCompiler
from cardlab.core.bot import Bot
from cardlab.core.errors import UserError, quote
from cardlab.core.game import Game
from cardlab.exports.export_file import write_games
from cardlab.exports.stored_games import StoredGames
from cardlab.extensions.contest import ExternalBot, contest_of
from cardlab.formats.files import expanded
from cardlab.loading.bot_specs import BotLike, BotSpec, load_bot, parse_spec, split_specs
from cardlab.loading.fallback import rated
from cardlab.loading.games import load_game
from cardlab.loading.isolation import forget_baselines, needs_fixed_hashes, without_side_effects
from cardlab.progress import Progress
from cardlab.results.tally import JsonRecord, on_clock
from cardlab.runs.description import Description
from cardlab.runs.inputs import RunInputs
from cardlab.runs.runner import Runner
from cardlab.runs.store import (
    DECISIONS_NAME,
    REPORT_NAME,
    RunMismatch,
    open_run,
    read_run,
    unused_or_same_folder,
)
from cardlab.user_code.file_reads import forget_outputs, reported
from cardlab.workers.cluster import connected
from cardlab.workers.executors import Pool, core_count, executor
from cardlab.workers.jobs import can_send
from cardlab.workers.process_pool import POSIX

R = TypeVar("R", bound=JsonRecord)
GameLike = str | os.PathLike[str] | Game
File = str | os.PathLike[str] | None
Folder = File

MOST_GAMES = 10**9
MOST_BOTS = 500
MOST_WORKERS = 1024
MOVE_TIMES = 0.001, 86_400


class Run:
    def __init__(
        self,
        game: Game,
        specs: Iterable[BotSpec],
        description: Description,
        out: Folder | DefaultFolder,
        record: bool = False,
        corrected: bool = False,
    ) -> None:
        if record and out is None:
            raise UserError("--record needs a folder to write in; add --out DIR")
        self._game, self._specs, self._description = game, list(specs), description
        self._out = out
        self._folder: Path | None = None
        self._options = BlockOptions(record, corrected, description["options"].get("move-time"))
        self.scoring: dict[str, object] = {
            "learns": any(spec.learns for spec in self._specs),
            "on_clock": on_clock(game, self._specs),
        }
        """What `report` needs, beside the description, to score the run before it ends."""

    @property
    def folder(self) -> Path:
        """Where the run is kept. It is known once the run is open."""
        assert self._folder is not None
        return self._folder

    @contextlib.contextmanager
    def open(
        self, workers: int | None, progress: Progress | None, cluster: str | None = None
    ) -> Iterator[Runner]:
        count = worker_count(workers)
        by_name: dict[str, BotSpec] = {}
        for spec in self._specs:
            if by_name.setdefault(spec.name, spec) != spec:
                raise UserError(f"two different bots are called {spec.name}")
        forget_baselines()
        forget_outputs()
        inputs = RunInputs(self._game, by_name.values())
        timed = [spec for spec in by_name.values() if self._options.times_any([spec])]
        self._try_timed(timed, inputs)
        for spec in (spec for spec in by_name.values() if spec not in timed):
            bot = self._try(spec, inputs)
            if isinstance(bot, ExternalBot):
                count = 1 if bot.exclusive() else count
        if isinstance(self._out, DefaultFolder):
            self._folder = unused_or_same_folder(self._out.path, inputs)
        elif self._out is not None:
            self._folder = expanded(self._out)
        separate = needs_fixed_hashes(self._game, self._specs) and can_send(self._game, self._specs)
        with (
            self._cluster(cluster, None if workers is None else count, inputs) as pool,
            open_run(self._folder, self._description, inputs, self.scoring) as store,
            inputs.enclosing(),
            contextlib.closing(
                Runner(store, by_name, count, progress, self._options, pool, own_process=separate)
            ) as runner,
        ):
            self._settle_recording(runner)
            contest = contest_of(self._game)
            if not (contest and contest.bank):  # whose clock is to run as it would for the judge
                runner.compiler = AutoCompiler(self._game)
            yield runner

    def _try(self, spec: BotSpec, inputs: RunInputs) -> Bot:
        """Make a bot once, to refuse one that cannot be made and to see what it reads."""
        with (
            reported(functools.partial(inputs.started_with, spec.name)),
            contextlib.redirect_stdout(sys.stderr),
            rated(),
            without_side_effects(self._game, [spec]),
        ):
            bot = load_bot(self._game, spec)
            if isinstance(bot, ExternalBot):
                bot.look_for()
            return bot

    def _cluster(
        self, address: str | None, most: int | None, inputs: RunInputs
    ) -> AbstractContextManager[Pool | None]:
        if address is None:
            return contextlib.nullcontext()
        for spec in self._specs:
            if spec.is_external:
                raise UserError(f"{spec.name} is a server, and cannot be sent to a cluster")
        return connected(address, self._game, inputs.files, most)

    def _try_timed(self, specs: list[BotSpec], inputs: RunInputs) -> None:
        """Make each bot once, in a process that can be stopped."""
        seconds, contest = self._options.move_time, contest_of(self._game)
        if seconds is None:
            return
        if not POSIX:
            raise UserError("--move-time does not work on Windows")
        if (contest and contest.bank) or any(spec.is_external for spec in self._specs):
            raise UserError(
                "--move-time does not go with --clock or a server: the judge times those"
            )
        with executor(1, own_process=True) as pool:
            for spec in specs:
                pool.on_read = functools.partial(inputs.started_with, spec.name)
                pool.submit(try_making, self._game, spec, seconds).result()

    def _settle_recording(self, runner: Runner) -> None:
        """A run that has been recorded goes on being so, or its file would fall behind it."""
        store = runner.store
        if store.read("recorded"):
            runner.options = replace(runner.options, record=True)
        elif runner.options.record:
            once = on_clock(self._game, self._specs) or any(
                spec.is_external for spec in self._specs
            )
            if once and any(store.blocks()):
                raise RunMismatch("it was not recorded, and its games cannot be played again")
            store.write(recorded=True)

    def finish(self, runner: Runner, result: R) -> R:
        if hasattr(result, "compiled_rules"):
            result = copy.copy(result)
            vars(result)["compiled_rules"] = runner.has_compiled_rules(self._game)
        if self._folder is not None:
            from cardlab.report.page import write_report  # brings in Matplotlib

            described = result.to_dict()
            runner.store.write(result=described)
            write_report(self._folder / REPORT_NAME, runner.store.read("description"), described)
            if runner.options.record:
                runner.close()  # fresh workers, which need not hold what the bots loaded
                games, path = StoredGames(runner.store, self._game, runner.specs), self._folder
                write_games(games, "parquet", path / DECISIONS_NAME, runner.pool(), runner.progress)
        return result


@dataclass(frozen=True)
class DefaultFolder:
    """A folder that cardlab chose. If its run had other inputs, a new one is made beside it."""

    path: Path


def default_folder(subject: str, description: Description) -> DefaultFolder:
    """The same command finds the same folder, and so resumes."""
    digest = hashlib.sha256(json.dumps(description).encode()).hexdigest()[:8]
    name = f"{description['kind']}-{description['game']}-{subject}-{digest}"
    return DefaultFolder(Path("runs", re.sub(r"[^\w+-]+", "-", name.lower())))


def stored_description(out: Folder, kind: str) -> Description | None:
    """Return the description of the run in a folder, if it holds one of this kind."""
    if out is None:
        return None
    try:
        description, _ = read_run(expanded(out))
    except UserError:  # opening the run will say what is wrong, if anything is
        return None
    return description if description["kind"] == kind else None


def worker_count(workers: int | None) -> int:
    return core_count() if workers is None else whole("workers", workers, 1, MOST_WORKERS)


def timing(move_time: float | None) -> dict[str, float]:
    """Return the option by which a run's description, and so its `Run`, has a limit on moves."""
    if move_time is None:
        return {}
    seconds = positive("move-time", move_time)
    if not MOVE_TIMES[0] <= seconds <= MOVE_TIMES[1]:
        raise UserError("move-time must be from {} to {:,} seconds".format(*MOVE_TIMES))
    return {"move-time": seconds}


def usual_games(game: Game, games: int | None, usual: int, matches: int) -> int:
    """Return the games asked for, or else `usual`; in a contest, that many `matches` instead."""
    if games is None:
        return matches * game.seats * game.block_deals if contest_of(game) else usual
    return whole("games", games)


def seated(game: GameLike, seats: int | None) -> Game:
    return load_game(game) if seats is None else load_game(game).with_seats(seats)


def whole(name: str, value: int, low: int = 1, high: int = MOST_GAMES) -> int:
    """Return a count that a user gave, or raise `UserError`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise UserError(f"{name} must be a whole number, not {quote(value)}") from None
    if not low <= number <= high:
        nearest = min(max(number, low), high)
        raise UserError(f"{name} must be from {low} to {high:,}; the nearest is {nearest}")
    return number


def positive(name: str, value: float, or_zero: bool = False) -> float:
    """Return an amount that a user gave, or raise `UserError`."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not (0 < number < math.inf or (or_zero and number == 0)):
        least = "0 or more" if or_zero else "above 0"
        raise UserError(f"{name} must be a number, {least}; not {quote(value)}")
    return number


def bots_in(given: BotLike | Iterable[BotLike] | None) -> list[BotLike]:
    """Return the bots in a list, or in one text as `--bots` takes it."""
    if isinstance(given, str):
        return [*split_specs(given)]
    if isinstance(given, type | Path | BotSpec):
        return [given]
    return list(given or ())


def as_typed(game: Game, bots: Iterable[BotLike]) -> str | None:
    """Return bots as one argument of a command."""
    return ",".join(b if isinstance(b, str) else parse_spec(game, b).name for b in bots) or None


def words_in(given: str | Iterable[str] | None) -> list[str]:
    texts = [given] if isinstance(given, str) else given or ()
    return [word.strip() for text in texts for word in text.split(",") if word.strip()]
