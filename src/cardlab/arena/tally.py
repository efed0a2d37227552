"""Turn stored blocks into arrays, observations and totals."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arena.blocks import Block, Played, Seating
from cardlab.arena.runner import Runner
from cardlab.arena.schedules import Schedule
from cardlab.core.game import Game
from cardlab.core.specs import BotSpec
from cardlab.stats.intervals import Interval, Moments, mean_interval, rate_interval

Array = NDArray[np.float64]

_FORFEITS_LISTED = 3
_SPAN_DEALS = 2000


class Games:
    """A block's results, each of shape (seatings, deals, seats)."""

    def __init__(self, block: Block, played: Played) -> None:
        shape = len(block.seatings), block.deals, -1
        self.payoffs: Array = np.frombuffer(played.payoffs, "<f8").reshape(shape)
        self.ranks: Array = np.frombuffer(played.ranks, "u1").reshape(shape).astype(np.float64)
        self.rounds = np.frombuffer(played.rounds, "<i4").reshape(shape[:2])
        self._seatings = block.seatings
        self.seatings = np.array(block.seatings)
        self.conduct = played.conduct
        self._classes, self._corrected = played.classes, played.corrected

    @functools.cached_property
    def wins(self) -> Array:
        first = (self.ranks == 1).astype(np.float64)
        wins: Array = first / np.maximum(_over_seats(first), 1)[:, :, np.newaxis]
        return wins

    @property
    def corrected(self) -> Array:
        """The payoffs less their luck."""
        first = np.frombuffer(self._corrected, "<f8").reshape(self.rounds.shape)
        return np.stack([first, -first], axis=2)

    @property
    def classes(self) -> Array:
        return np.frombuffer(self._classes, "u1").reshape(self.ranks.shape).astype(np.float64)

    def of(self, position: int, values: Array) -> Array:
        """Return a bot's `values` by seating and deal, as the mean over the seats that it holds."""
        held, seatings, seats = _held(self._seatings, position)
        own: Array
        if len(seats) == len(held):  # one seat in each
            own = values[seatings, :, seats]
        else:
            own = (values * held[:, np.newaxis, :]).sum(axis=2) / held.sum(axis=1, keepdims=True)
        return own

    def lead(self) -> Array:
        """Return the first bot's payoff less the others' mean. Payoffs need not sum to 0."""
        own = self.of(0, self.payoffs)
        lead: Array = own - (_over_seats(self.payoffs) - own) / max(self.payoffs.shape[2] - 1, 1)
        return lead


@functools.lru_cache(256)
def _held(seatings: tuple[Seating, ...], position: int) -> tuple[NDArray[Any], ...]:
    """Return a mask of the seats that a bot holds, and their rows and columns."""
    held = np.array(seatings) == position
    return held, *held.nonzero()


def _over_seats(values: Array) -> Array:
    """Sum over the last axis. NumPy's own way is ten times slower where that axis is short."""
    total: Array = functools.reduce(np.add, values.transpose(2, 0, 1))
    return total


def in_spans(runner: Runner, schedule: Schedule) -> Generator[tuple[Block, Played]]:
    """Yield a schedule's results in order, several blocks as one where that is the same."""
    span = _SPAN_DEALS // schedule.block_deals()
    if schedule.game.breakdowns:  # which need every lineup's span at once
        span //= len(schedule.lineups(0))
    if runner.has_learner() or runner.extras.corrected or schedule.game.contest:
        span = 1
    return runner.results(replace(schedule, span=max(span, 1)))


def observations(values: Array, by_block: bool) -> Array:
    """Return a block's values, by seating and deal, as one number a deal or one in all."""
    observed: Array = values.mean(keepdims=True)[0] if by_block else values.mean(axis=0)
    return observed


class Estimate:
    """A mean over games, with an interval that counts a deal, or a whole block, only once."""

    def __init__(self, by_block: bool) -> None:
        self._by_block = by_block
        self._observations = Moments()
        self.total = 0.0
        self.games = 0

    def add(self, values: Array) -> Array:
        """Take a block's values by seating and deal, and return them as observations."""
        observed = observations(values, self._by_block)
        self._observations.add(observed)
        self.total += float(values.sum())
        self.games += values.size
        return observed

    def add_sums(self, sums: Array, games: int) -> None:
        """Take the values of so many `games` on each deal, summed by deal."""
        total, count = float(sums.sum()), games * sums.size
        self._observations.add(total / count if self._by_block else sums / games)
        self.total += total
        self.games += count

    def merge(self, total: float, games: int, observed: Moments) -> None:
        """Take a block that has been summed already."""
        self._observations.merge(observed)
        self.total += total
        self.games += games

    @property
    def mean(self) -> float:
        return self.total / self.games

    def rate_interval(self) -> Interval:
        return rate_interval(self.moments())

    def mean_interval(self, low: float, high: float) -> Interval:
        return mean_interval(self.moments(), low, high)

    def moments(self) -> Moments:
        # A short last block would otherwise weigh as much as a whole one.
        return Moments.of(self._observations.count, self.mean, self._observations.variance)


def verdict_of(game: Game, wins: Estimate, lead: Estimate) -> str:
    """Return "stronger", "weaker" or "unclear", by the game's objective."""
    level = 1 / game.seats if game.objective == "wins" else 0.0
    by_wins = game.objective == "wins"
    low, high = wins.rate_interval() if by_wins else lead.mean_interval(-math.inf, math.inf)
    return "stronger" if low > level else "weaker" if high < level else "unclear"


@dataclass
class Totals:
    games: int = 0
    decisions: int = 0
    cpu_seconds: float = 0.0
    errors: Counter[str] = field(default_factory=Counter)
    forfeits: list[dict[str, Any]] = field(default_factory=list)

    def add(self, block: Block, played: Played) -> None:
        self.games += block.games
        self.decisions += played.decisions
        self.cpu_seconds += played.cpu_seconds
        for name, count in zip(block.lineup, played.errors, strict=True):
            self.errors[name] += count
        self._list(played.forfeits)

    def merge(self, other: Totals) -> None:
        self.games += other.games
        self.decisions += other.decisions
        self.cpu_seconds += other.cpu_seconds
        self.errors.update(other.errors)
        self._list(other.forfeits)

    def _list(self, forfeits: list[dict[str, Any]]) -> None:
        for forfeit in forfeits:
            if sum(kept["bot"] == forfeit["bot"] for kept in self.forfeits) < _FORFEITS_LISTED:
                self.forfeits.append(forfeit)


@dataclass(frozen=True)
class Record:
    """A result, or a row of one. Its fields are the keys of the command's JSON."""

    def to_dict(self) -> dict[str, Any]:
        described: dict[str, Any] = _as_json(asdict(self))
        return described

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]


@dataclass(frozen=True)
class Result(Record):
    """What every run reports."""

    game: str
    settings: dict[str, Any]
    objective: str
    seed: str
    bots: list[str]
    games: int
    decisions: int
    cpu_seconds: float
    errors: list[int]
    forfeits: list[dict[str, Any]]
    on_clock: bool
    """Whether a bot thinks for a time rather than a count, so that the run does not repeat."""
    by_contest: bool
    """Whether a contest's rules held, so that `errors` counts decisions, not forfeited games."""


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def on_clock(game: Game, specs: Iterable[BotSpec]) -> bool:
    """Return whether time decides anything in these bots' games, so that they do not repeat."""
    return any(spec.on_clock for spec in specs) or bool(game.contest and game.contest.bank)


def common_fields(
    runner: Runner, schedule: Schedule, totals: Totals, own: Sequence[str] = ()
) -> dict[str, Any]:
    """Return the fields of `Result`. `own` names the bots, if the schedule's are not to."""
    bots = list(own or schedule.bots)
    bots += [name for name in schedule.seated if name not in bots]
    game = schedule.game
    timed_out = runner.extras.move_time is not None and totals.errors.total() > 0
    return vars(totals) | {
        "game": game.name,
        "settings": game.settings,
        "objective": game.objective,
        "seed": schedule.seed,
        "bots": bots,
        "errors": [totals.errors[name] for name in bots],
        "on_clock": on_clock(game, runner.specs.values()) or timed_out,
        "by_contest": game.contest is not None,
    }
