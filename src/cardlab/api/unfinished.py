"""The result so far of a run that was stopped, or is still going.

A run that is a fixed schedule of games is scored from its store, as a shorter run would be. One
that goes in steps keeps its own account of them, in the store's row `so far`.
"""

from __future__ import annotations

import contextlib
import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardlab.arena.schedules import Copies, Gauntlet, RandomTables, RoundRobin, Schedule
from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.formats.files import is_folder
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.teams import teams_of
from cardlab.report.layout import Json
from cardlab.report.totals import stored_totals
from cardlab.results.cooperative_ladder import play_cooperative_ladder
from cardlab.results.ladder import play_ladder
from cardlab.results.match import play_match
from cardlab.results.tally import Result
from cardlab.results.tournament import play_tournament
from cardlab.runs.description import Description, bot_names
from cardlab.runs.folder_lock import is_in_use
from cardlab.runs.kinds import SOLVER_NAME
from cardlab.runs.store import RunStore, stored_run
from cardlab.runs.stored_rules import game_of, tournament_game
from cardlab.runs.stored_runner import S, StoredRunner
from cardlab.solver import solve_loop
from cardlab.stats.sprt import Sprt
from cardlab.tuning.ablate import play_ablation
from cardlab.tuning.field import Opponent, weights_of
from cardlab.tuning.gate import play_gate
from cardlab.tuning.objective import Objective
from cardlab.tuning.zoo import play_zoo


def result_so_far(folder: Path) -> Json:
    """Return the figures that there are, if any, and under "unfinished" how the run stands."""
    running = is_in_use(folder)
    with stored_run(folder) as store:
        run: Description = store.read("description")
        figures, planned, problem = store.read("so far") or {}, None, None
        try:
            if run["kind"] in _SCORERS:
                figures, planned = _scored(store, run)
            elif run["kind"] == "solve":
                figures = _solved(folder, run)
        except UserError as error:
            problem = str(error)
        (games, seconds), ran_in = stored_totals(store), _ran_in(store)
    resume = f"{run['command']} --out {shlex.quote(str(folder))}"
    if not ran_in.samefile("."):
        out = shlex.quote(str(folder.resolve()))
        resume = f"cd {shlex.quote(str(ran_in))} && {run['command']} --out {out}"
    standing = {
        "running": running,
        "games_played": games,
        "games_planned": planned,
        "cpu_seconds": figures.get("cpu_seconds", 0.0) if not games else seconds,
        "problem": problem,
        "resume": resume,
    }
    return figures | {"unfinished": standing}


def _ran_in(store: RunStore) -> Path:
    """Return the folder from which the paths in a run's command start."""
    folder = Path((store.read("inputs") or {}).get("folder", ""))
    return folder if is_folder(folder) else Path()


def _scored(store: RunStore, run: Description) -> tuple[Json, int]:
    """Return the figures, and how many games the whole run has."""
    with contextlib.chdir(_ran_in(store)):
        scorer = _PartialScorer(store, run, game_of(store, "so its games cannot be scored"))
    result = _SCORERS[run["kind"]](scorer)
    return {} if result is None else result.to_dict() | scorer.clock, scorer.planned


def _solved(folder: Path, run: Description) -> Json:
    status = solve_loop.load(folder / SOLVER_NAME)[1]
    method = run["options"]["method"]
    figures = {"game": run["game"], "method": method, "exact": method != "sampled"} | vars(status)
    return figures | {"exploitability": status.history[-1][1]} if status.history else {}


class _PartialScorer:
    def __init__(self, store: RunStore, run: Description, game: Game) -> None:
        # If nothing says whether a bot learns, the wider intervals of one that does are safe.
        self._scoring: Json = store.read("scoring") or {"learns": True, "on_clock": False}
        self._run, self._game, self._options = run, game, run["options"]
        corrected = self._options.get("reduce-variance", False)
        self._runner = StoredRunner(store, corrected, self._scoring["learns"])
        self._whole = game, run["seed"], tuple(bot_names(run)), run["counts"]["games"]
        self._field = [
            Opponent(_name_only(rival["name"]), rival["family"], rival["weight"], rival["held_out"])
            for rival in run["opponents"]
        ]
        self.clock = {"on_clock": self._scoring["on_clock"]}
        self.planned = 0

    def _part(self, schedule: S) -> S:
        self.planned += schedule.games
        return self._runner.stored_part(schedule)

    def match(self) -> Result | None:
        game, options, test = self._game, self._options, None
        if options["sprt"]:
            bounds = options["elo0"], options["elo1"]
            test = Sprt(*bounds, objective=game.objective, seats=teams_of(game).count)
        part = self._part(Schedule(*self._whole))
        return play_match(self._runner, part, test) if part.games else None

    def ladder(self) -> Result | None:
        pairs, tables = self._part(RoundRobin(*self._whole)), None
        if games := self._run["counts"].get("tournament"):
            game = tournament_game(self._game, self._run)
            tables = self._part(RandomTables(game, pairs.seed, pairs.bots, games))
        if not pairs.teams.cooperative:
            result = play_ladder(self._runner, pairs) if pairs.games else None
        else:
            copies = self._part(Copies(*self._whole))
            result = play_cooperative_ladder(self._runner, pairs, copies) if copies.games else None
        if result and tables and tables.games:
            return replace(result, tournament=play_tournament(self._runner, tables))
        return result

    def tournament(self) -> Result | None:
        part = self._part(RandomTables(*self._whole))
        return play_tournament(self._runner, part) if part.games else None

    def zoo(self) -> Result | None:
        part = self._gauntlet(bot_names(self._run))
        return play_zoo(self._runner, part, self._field) if part.games else None

    def gate(self) -> Result | None:
        part, tolerance = self._gauntlet(bot_names(self._run)[::-1]), self._options["tolerance"]
        if not part.games:
            return None
        return play_gate(self._runner, part, self._field, self._objective(), tolerance)

    def ablate(self) -> Result | None:
        if "parts" not in self._scoring:
            raise UserError("the run has no record of its parts until it is resumed")
        parts, (bot,) = self._scoring["parts"], bot_names(self._run)
        part = self._gauntlet([self._scoring["baseline"], *parts.values()])
        how = weights_of(self._field), self._objective(), bot, parts, self._options["alone"]
        return play_ablation(self._runner, part, *how) if part.games else None

    def _gauntlet(self, bots: list[str]) -> Gauntlet:
        game, seed, _, games = self._whole
        rivals = tuple(weights_of(self._field))
        return self._part(Gauntlet(game, seed, tuple(dict.fromkeys(bots)), games, rivals))

    def _objective(self) -> Objective:
        return Objective.against_field(self._game, self._options["objective"])


def _name_only(name: str) -> BotSpec:
    """Scoring needs no more of a bot, whose file may have been edited since."""
    return BotSpec(name, name, Bot, {}, {}, None)


_SCORERS: dict[str, Callable[[_PartialScorer], Any]] = {
    kind: getattr(_PartialScorer, kind)
    for kind in ("match", "ladder", "tournament", "zoo", "gate", "ablate")
}
