"""What the steps of `champion` share: the game, the folder, the clock and the candidates' files."""

from __future__ import annotations

import bisect
import functools
import logging
import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cardlab.api.matches import ladder
from cardlab.arena.schedules import RoundRobin
from cardlab.compiler.activation import run_compiled
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.options import Value
from cardlab.formats.parameter_file import write_parameters
from cardlab.formats.provenance import Provenance, no_stale_warnings
from cardlab.loading.bot_specs import BotSpec, parse_spec, rebase_paths
from cardlab.loading.teams import teams_of
from cardlab.results.tally import JsonRecord
from cardlab.studio.champion.step_log import StepLog
from cardlab.studio.champion.timing import Cost, choice_cost, cost_of

Json = dict[str, Any]

_TIMING_SHARE, _LONGEST_TIMING = 1 / 1500, 1.0
_FEWEST_DEALS, _MOST_DEALS = 5, 100_000
_SETTING_UP = 1.5  # seconds that a ladder takes to start its workers and write its report
_FIRST_SLOWDOWN = 1.3
_TOLERANCE = 1.08  # by which a ladder may overrun, to finish a block
_LEAST_LEFT = 0.04  # of the budget: to run late is better than to decide on a handful of games
_LEAST_PLAY = 0.01  # of the budget: a ladder that is worth setting up is worth playing this long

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
    """"check", "solve", "screen", "tune", "train", "search" or "final"."""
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
    heats: list[Json] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    slowdown: float = _FIRST_SLOWDOWN
    """How much longer the last heat took than its bots' costs predicted."""

    def end_step(self, name: str, outcome: str) -> None:
        """Record and log how a step ended."""
        spent = self.log.settled(f"end of {name}", self.log.budget.spent)
        before = self.log.began + sum(step.seconds for step in self.steps)
        self.steps.append(ChampionStep(name, outcome, spent - before))
        self.log.keep_so_far({"steps": [step.to_dict() for step in self.steps]})
        _log.info("%s: %s", name, outcome)

    def run_arguments(self, name: str) -> dict[str, Any]:
        """Return a fresh seed for a run within this one, and its folder."""
        seed = f"{self.seed}-{name}"
        return {"seed": seed, "out": self.folder / name, "progress": self.log.tick}

    def attempt(self, name: str, method: Callable[[], JsonRecord]) -> Json | str:
        """Return a method's result or, if it refuses the game or the time, its reason."""

        def outcome() -> Json | str:
            try:
                return method().to_dict()
            except UserError as error:
                return str(error).partition("; ")[0]  # the rest is a hint for another command

        result: Json | str = self.log.once(name, outcome)
        return result

    def choice_cost(
        self, spec: BotSpec, player: Candidate, rivals: Sequence[Candidate], share: float
    ) -> tuple[float, float]:
        """Time a slow bot's choices, for a share of the budget, and count those of a game."""
        quick, *others = (self.read(bot.spec) for bot in (player, *rivals))
        seconds = min(share * self.log.seconds, 2 * _LONGEST_TIMING)
        timing = functools.partial(choice_cost, self.game, spec, quick, others, seconds)
        return run_compiled(self.game, [spec, quick, *others], self.compiled, timing)

    def cost(self, spec: BotSpec, typical: Cost | None = None, at_least: float = 0.0) -> Cost:
        seconds = min(max(_TIMING_SHARE * self.log.budget.seconds, at_least), _LONGEST_TIMING)
        timing = functools.partial(cost_of, self.game, spec, seconds, typical)
        return run_compiled(self.game, [spec], self.compiled, timing)

    def timed(self, name: str, spec: str, about: str, typical: Cost) -> Candidate:
        seconds = self.log.once(
            f"cost of {spec}", lambda: self.cost(self.read(spec), typical).seconds
        )
        return Candidate(name, spec, about, seconds)

    def read(self, spec: str, bare: bool = False) -> BotSpec:
        return parse_spec(self.game, spec, bare)

    def write(self, name: str, bot: str, params: Mapping[str, Value]) -> str:
        """Write a parameter file, whose paths start from the run's folder, and return its spec."""
        with no_stale_warnings():
            paths = {
                o.name for o in self.read(bot, bare=True).options if o.role in ("bot", "model")
            }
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
        return self._ladder_seconds(seconds, _FEWEST_DEALS)

    def seconds_for(self, share: float) -> float:
        """Return the time for a ladder's games, out of a share of the time left."""
        left = self.log.budget.left - _SETTING_UP / share
        least = min(_SETTING_UP, _LEAST_PLAY * self.log.seconds)
        return max(share * max(left, _LEAST_LEFT * self.log.seconds), least)

    def affordable_cost(self, games: int, share: float, rivals: Sequence[Candidate]) -> float:
        """Return the cost of a bot that can play each rival so often in a share of the time."""
        deals = max(round(games / _seatings(self.game)), _FEWEST_DEALS)
        # A block for every worker takes no longer than one block does.
        whole = self.game.block_deals * max(self.workers // len(rivals), 1)
        deals = whole if deals < whole <= 4 * deals else deals
        each = self._ladder_seconds([1.0, *(0.0 for _ in rivals)], deals) * self.slowdown
        return self.seconds_for(share) / each - sum(rival.seconds for rival in rivals)

    def _ladder_seconds(self, seconds: Sequence[float], deals: int) -> float:
        """A worker plays a whole block of deals, so a short ladder leaves some workers idle."""
        pairs, block = len(seconds) - 1, self.game.block_deals  # those of the slowest bot
        turns = math.ceil(pairs * max(deals // block, 1) / self.workers)
        longest = max(turns * min(deals, block), pairs * deals / self.workers)
        return longest * self._deal_seconds(seconds) / pairs

    def _deals_in(self, seconds: float, costs: Sequence[float]) -> int:
        """Return the most deals that a ladder can play in about so many seconds."""
        block = self.game.block_deals
        sizes: list[int] = [*range(_FEWEST_DEALS, block), *range(block, _MOST_DEALS + 1, block)]
        allowed = _TOLERANCE * seconds / self.slowdown
        fitting = bisect.bisect(
            sizes, allowed, key=lambda deals: self._ladder_seconds(costs, deals)
        )
        return sizes[max(fitting - 1, 0)]

    def _deal_seconds(self, seconds: Sequence[float]) -> float:
        tables = (len(seconds) - 1) / 2 + teams_of(self.game).cooperative  # with copies, if so
        return _seatings(self.game) * self.game.seats * tables * sum(seconds)

    def heat(self, candidates: Sequence[Candidate], share: float) -> Json:
        """Play a ladder that helps to choose the champion."""
        self.heats.append(self.rate(f"heat-{len(self.heats) + 1}", candidates, share))
        return self.heats[-1]

    def rate(self, name: str, candidates: Sequence[Candidate], share: float) -> Json:
        """Play a ladder in a share of the time left. Its size is fixed before it starts."""
        game, log = self.game, self.log
        costs = [candidate.seconds for candidate in candidates]

        def play() -> Json:
            seconds = self.seconds_for(share)
            deals = log.settled(f"deals of {name}", self._deals_in(seconds, costs))
            started = time.monotonic()
            result = ladder(
                game,
                [candidate.spec for candidate in candidates],
                games=deals * _seatings(game),
                **self.run_arguments(name + log.suffix),
                **self.where,
            )
            if (took := time.monotonic() - started - _SETTING_UP) > max(seconds / 4, _SETTING_UP):
                self.slowdown = max(took / self._ladder_seconds(costs, deals), 0.2)
            return result.to_dict()

        names = {self.read(candidate.spec).name: candidate.name for candidate in candidates}
        renamed: Json = _renamed(log.once(name, play), names)
        return renamed


def _seatings(game: Game) -> int:
    return len(RoundRobin(game, "", (), 1).seatings())


def _renamed(value: Any, names: Mapping[str, str], key: str = "") -> Any:
    """Return a ladder's result with the candidates' names in place of their specs."""
    if isinstance(value, dict):
        return {name: _renamed(item, names, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, names, key) for item in value]
    return names.get(value, value) if key in ("bot", "bots", "first", "second") else value
