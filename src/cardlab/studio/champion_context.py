"""What the steps of `champion` share: the game, the folder, the clock and the candidates' files."""

from __future__ import annotations

import functools
import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cardlab.api.matches import ladder
from cardlab.arena.schedules import RoundRobin
from cardlab.compiler.activation import run_compiled
from cardlab.core.game import Game
from cardlab.core.options import Value
from cardlab.extensions.contest import contest_of
from cardlab.formats.parameter_file import write_parameters
from cardlab.formats.provenance import Provenance, no_stale_warnings
from cardlab.loading.bot_specs import BotSpec, parse_spec, rebase_paths
from cardlab.loading.teams import teams_of
from cardlab.results.tally import JsonRecord
from cardlab.studio.timing import Cost, StepLog, cost_of

Json = dict[str, Any]

_TIMING_SHARE, _LONGEST_TIMING = 1 / 1500, 1.0
_FEWEST_DEALS, _MOST_DEALS = 5, 10_000
_SETTING_UP = 2.0  # seconds that a ladder takes to start its workers and write its report
_FIRST_SLOWDOWN = 1.3
_LEAST_LEFT = 0.15  # of the budget: to run late is better than to decide on a handful of games

_log = logging.getLogger("cardlab")


@dataclass(frozen=True)
class Candidate(JsonRecord):
    name: str
    spec: str
    about: str
    seconds: float
    """CPU time for one seat's part of a game."""


@dataclass(frozen=True)
class ChampionStep(JsonRecord):
    name: str
    """"check", "solve", "screen", "tune", "train", "search", "heats" or "final"."""
    outcome: str
    seconds: float


@dataclass
class ChampionContext:
    game: Game
    seed: str
    folder: Path
    log: StepLog
    command: str
    workers: int
    where: Mapping[str, Any]
    """The arguments that say where each run is played."""
    compiled: frozenset[str] = frozenset()
    """What its runs play compiled, and so what bots must be timed with."""
    steps: list[ChampionStep] = field(default_factory=list)
    slowdown: float = _FIRST_SLOWDOWN
    """How much longer the last heat took than its bots' costs predicted."""

    def end_step(self, name: str, outcome: str) -> None:
        """Record and log how a step ended."""
        spent = self.log.once(f"end of {name}", lambda: self.log.budget.spent)
        self.steps.append(
            ChampionStep(name, outcome, spent - sum(step.seconds for step in self.steps))
        )
        self.log.keep_so_far({"steps": [step.to_dict() for step in self.steps]})
        _log.info("%s: %s", name, outcome)

    def minutes(self, name: str, share: float) -> float:
        """Return a step's share of the time left."""
        minutes: float = self.log.once(
            f"minutes to {name}", lambda: max(round(share * self.log.budget.left / 60, 2), 0.01)
        )
        return minutes

    def run_arguments(self, name: str) -> dict[str, Any]:
        """Return a fresh seed for a run within this one, and its folder."""
        seed = f"{self.seed}-{name}"
        return {"seed": seed, "out": self.folder / name, "progress": self.log.tick}

    def cost(self, spec: BotSpec, typical: Cost | None = None, at_least: float = 0.0) -> Cost:
        seconds = min(max(_TIMING_SHARE * self.log.budget.seconds, at_least), _LONGEST_TIMING)
        timing = functools.partial(cost_of, self.game, spec, seconds, typical)
        return run_compiled(self.game, [spec], self.compiled, timing)

    def timed(self, name: str, spec: str, about: str, typical: Cost) -> Candidate:
        seconds = self.log.once(
            f"cost of {spec}", lambda: self.cost(self.read(spec), typical).seconds
        )
        return Candidate(name, spec, about, seconds)

    def read(self, spec: str) -> BotSpec:
        return parse_spec(self.game, spec)

    def write(self, name: str, bot: str, params: Mapping[str, Value]) -> str:
        """Write a parameter file, whose paths start from the run's folder, and return its spec."""
        with no_stale_warnings():
            paths = {o.name for o in self.read(bot).options if o.role in ("bot", "model")}
        values = {
            key: rebase_paths(str(value), Path(), self.folder) if key in paths else value
            for key, value in params.items()
        }
        path = self.folder / f"{name}.toml"
        origin = Provenance.of(self.game, self.command)
        write_parameters(path, rebase_paths(bot, Path(), self.folder), values, origin)
        return str(path)

    def shortest_ladder(self, seconds: Sequence[float]) -> float:
        """Return the time of the smallest ladder, given the `seconds` of each of its bots."""
        return _FEWEST_DEALS * self._deal_seconds(seconds) / self.workers

    def _deal_seconds(self, seconds: Sequence[float]) -> float:
        tables = (len(seconds) - 1) / 2 + teams_of(self.game).cooperative  # with copies, if so
        return _seatings(self.game) * self.game.seats * tables * sum(seconds)

    def rate(self, name: str, candidates: Sequence[Candidate], share: float) -> Json:
        """Play a ladder in a share of the time left. Its size is fixed before it starts."""
        game, log = self.game, self.log
        deal_seconds = self._deal_seconds([candidate.seconds for candidate in candidates])

        def play() -> Json:
            seconds = share * max(
                log.budget.left - _SETTING_UP / share, _LEAST_LEFT * log.budget.seconds
            )
            wanted = seconds * self.workers / (deal_seconds * self.slowdown)
            deals = log.once(f"deals of {name}", lambda: _round_deals(game, wanted))
            started = time.monotonic()
            result = ladder(
                game,
                [candidate.spec for candidate in candidates],
                games=deals * _seatings(game),
                **self.run_arguments(name),
                **self.where,
            )
            if (took := time.monotonic() - started - _SETTING_UP) > seconds / 4:
                self.slowdown = max(took * self.workers / (deal_seconds * deals), 0.2)
            return result.to_dict()

        names = {self.read(candidate.spec).name: candidate.name for candidate in candidates}
        renamed: Json = _renamed(log.once(name, play), names)
        return renamed


def _seatings(game: Game) -> int:
    return len(RoundRobin(game, "", (), 1).seatings())


def _round_deals(game: Game, wanted: float) -> int:
    deals = int(min(max(wanted, _FEWEST_DEALS), _MOST_DEALS * (10 if contest_of(game) else 1)))
    return deals - deals % game.block_deals if deals > 2 * game.block_deals else deals


def _renamed(value: Any, names: Mapping[str, str], key: str = "") -> Any:
    """Return a ladder's result with the candidates' names in place of their specs."""
    if isinstance(value, dict):
        return {name: _renamed(item, names, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, names, key) for item in value]
    return names.get(value, value) if key in ("bot", "bots", "first", "second") else value
