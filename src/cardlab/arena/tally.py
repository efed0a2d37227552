"""Turn stored blocks into arrays, observations and totals."""

from __future__ import annotations

import copy
import math
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arena.blocks import Block, Played
from cardlab.arena.schedules import Schedule
from cardlab.stats.intervals import Interval, Moments, mean_interval, rate_interval

Array = NDArray[np.float64]

_FORFEITS_LISTED = 3


class Games:
    """A block's results, each of shape (seatings, deals, seats)."""

    def __init__(self, block: Block, played: Played) -> None:
        shape = len(block.seatings), block.deals, -1
        self.payoffs: Array = np.frombuffer(played.payoffs, "<f8").reshape(shape)
        self.ranks: Array = np.frombuffer(played.ranks, "u1").reshape(shape).astype(np.float64)
        first = self.ranks == 1
        self.wins: Array = first / np.maximum(first.sum(axis=2, keepdims=True), 1)
        self.rounds = int(np.frombuffer(played.rounds, "<i4").sum())
        self.seatings = np.array(block.seatings)

    def of(self, position: int, values: Array) -> Array:
        """Return a bot's `values` by seating and deal, as the mean over the seats that it holds."""
        held = (self.seatings == position)[:, np.newaxis, :]
        mean: Array = (values * held).sum(axis=2) / held.sum(axis=2)
        return mean


class Estimate:
    """A mean over games, with an interval that counts a deal, or a whole block, only once."""

    def __init__(self, by_block: bool) -> None:
        self._by_block = by_block
        self._observations = Moments()
        self.total = 0.0
        self.games = 0

    def add(self, values: Array) -> Array:
        """Take a block's values by seating and deal, and return them as observations."""
        observed: Array = values.mean(keepdims=True)[0] if self._by_block else values.mean(axis=0)
        self._observations.add(observed)
        self.total += float(values.sum())
        self.games += values.size
        return observed

    @property
    def mean(self) -> float:
        return self.total / self.games

    def rate_interval(self) -> Interval:
        return rate_interval(self._centred())

    def mean_interval(self, low: float, high: float) -> Interval:
        return mean_interval(self._centred(), low, high)

    def _centred(self) -> Moments:
        # A short last block would otherwise weigh as much as a whole one.
        centred = copy.copy(self._observations)
        centred.mean = self.mean
        return centred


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
        for forfeit in played.forfeits:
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


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def common_fields(schedule: Schedule, totals: Totals) -> dict[str, Any]:
    """Return the fields of `Result`."""
    game = schedule.game
    return vars(totals) | {
        "game": game.name,
        "settings": game.settings,
        "objective": game.objective,
        "seed": schedule.seed,
        "bots": list(schedule.bots),
        "errors": [totals.errors[name] for name in schedule.bots],
    }
