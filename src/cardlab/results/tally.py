"""Turn stored blocks into arrays, observations and totals."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.arena.blocks import Block, BlockResult, Seating
from cardlab.arena.forfeit_payoffs import WorstPayoff, forfeit_payoffs
from cardlab.arena.schedules import Schedule
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.extensions.contest import contest_of
from cardlab.formats.displayable import Displayable
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.teams import objective_of, teams_of, teams_sum_to_zero
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import (
    Interval,
    Moments,
    cautious,
    mean_interval,
    rate_interval,
    verdict_of,
)
from cardlab.teams import Teams

Array = NDArray[np.float64]

_FORFEITS_LISTED = 3
# A difference under this share of the numbers that it came from is only their rounding.
_ROUNDING = 1e-12


class GameArrays:
    """A block's results, each of shape (seatings, deals, seats).

    Given `teams`, each team counts as one seat, and partners in the lineup as one bot.
    """

    def __init__(self, block: Block, played: BlockResult, teams: Teams | None = None) -> None:
        shape = len(block.seatings), block.deals, -1
        self.payoffs: Array = np.frombuffer(played.payoffs, "<f8").reshape(shape)
        self._places = np.frombuffer(played.ranks, "u1").reshape(shape)
        self._seatings = block.seatings
        self._columns: slice | list[int] = slice(None)
        if teams is not None and teams.has_partners:
            self._merge_partners(block, teams)
        last = max(self._places.shape[2], 2)  # alone at the table, last place would also be first
        self.ranks: Array = np.minimum(self._places, last).astype(np.float64)
        self._standings = self.payoffs
        self.rounds = np.frombuffer(played.rounds, "<i4").reshape(shape[:2])
        self.seatings = np.array(self._seatings)
        self.least_swing = 0.0
        self.conduct, self.errors = played.conduct, played.errors
        self._classes, self._corrected = played.classes, played.corrected

    def _merge_partners(self, block: Block, teams: Teams) -> None:
        firsts = self._columns = [team[0] for team in teams.members]
        forfeits, payoffs = self._forfeits(), self.payoffs[:, :, firsts]
        differ = (self.payoffs != payoffs[:, :, teams.of_seat]) & ~forfeits.any(2, keepdims=True)
        for _, deal, seat in np.argwhere(differ)[:1]:
            raise UserError(
                f"seats {list(teams.with_seat(seat))} are taken for a team, but their payoffs"
                f" differ on deal {block.first_deal + deal}; give partners the same payoff,"
                " or set teams = () in the game if no seat has a partner"
            )
        best = np.stack([self._places[:, :, team].min(axis=2) for team in teams.members], axis=2)
        places = 1 + (best[:, :, np.newaxis, :] < best[:, :, :, np.newaxis]).sum(axis=3)
        lost = np.stack([forfeits[:, :, team].any(axis=2) for team in teams.members], axis=2)
        self.payoffs, self._places = payoffs, np.where(lost, teams.count + 1, places)
        # A lineup with a place for every seat has its partners where the game has them.
        by_seat = teams.cooperative or len(block.lineup) == len(teams.of_seat)
        side = teams.of_seat if by_seat else range(len(block.lineup))
        self._seatings = tuple(
            tuple(side[each[seat]] for seat in firsts) for each in block.seatings
        )

    @functools.cached_property
    def wins(self) -> Array:
        first = (self.ranks == 1).astype(np.float64)
        wins: Array = first / np.maximum(_over_seats(first), 1)[:, :, np.newaxis]
        return wins

    @functools.cached_property
    def swing(self) -> float:
        """Half the range of the payoffs."""
        return max(float(np.ptp(self.payoffs)) / 2, self.least_swing)

    @property
    def corrected(self) -> Array:
        """The payoffs less their luck."""
        first = np.frombuffer(self._corrected, "<f8").reshape(self.rounds.shape)
        return np.stack([first, -first], axis=2)

    @property
    def classes(self) -> Array:
        classes = np.frombuffer(self._classes, "u1").reshape(*self.rounds.shape, -1)
        return classes[:, :, self._columns].astype(np.float64)

    def of(self, position: int, values: Array) -> Array:
        """Return a bot's `values` by seating and deal, as the mean over the seats that it holds."""
        held, seatings, seats = _held(self._seatings, position)
        own: Array
        if len(seats) == len(held):  # one seat in each
            own = values[seatings, :, seats]
        else:
            own = (values * held[:, np.newaxis, :]).sum(axis=2) / held.sum(axis=1, keepdims=True)
        return own

    def share_won(self, position: int) -> Array:
        """Return how much of each game's win went to a bot's seats together."""
        held = self.seatings == position
        if held.sum() == len(held):
            return self.of(position, self.wins)
        first = (self.ranks == 1).astype(np.float64)
        share: Array = _over_seats(first * held[:, np.newaxis]) / np.maximum(_over_seats(first), 1)
        return share

    def leads(self) -> list[Array]:
        """Return each bot's payoff less the mean of the other bots' seats, as one row of deals."""
        values, seats = self._standings, self.payoffs.shape[2]
        whole, size = _over_seats(values), float(np.abs(values).max())
        leads = []
        for position in range(int(self.seatings.max()) + 1):
            held = (self.seatings == position).sum(axis=1, keepdims=True)
            own = self.of(position, values)
            others = (whole - held * own) / np.maximum(seats - held, 1)
            leads.append(difference(own, others, size))
        return leads

    def extremes(self) -> WorstPayoff:
        """Return the extremes of the games that were played out."""
        by_seat = self.payoffs.transpose(2, 0, 1)
        least, most = (functools.reduce(pick, by_seat) for pick in (np.minimum, np.maximum))
        sound = ~self._forfeits().any(axis=2)
        worst = least.min(initial=math.inf, where=sound)
        return WorstPayoff(float(worst), float((most - least).max(initial=0, where=sound)))

    def charge_forfeits(self, game: Game, seen: WorstPayoff) -> None:
        """Give a bot that forfeits the worst result, and the worst lead, at all of its seats."""
        forfeits, seats = self._forfeits(), teams_of(game).count
        same_bot = self.seatings[:, :, np.newaxis] == self.seatings[:, np.newaxis, :]
        losers = forfeits @ same_bot
        count = losers.sum(axis=2, keepdims=True)
        worst = min(seen.worst, forfeit_payoffs(game)[0])
        self.ranks = np.where(losers, max(seats, 2), self.ranks)
        if teams_sum_to_zero(game):
            shares = -worst * count / np.maximum(seats - count, 1)
            others = np.where(count, np.minimum(shares, game.payoff_range()[1]), self.payoffs)
            self.payoffs = self._standings = np.where(losers, worst, others)
        else:  # the others keep an ordinary payoff, which alone would make the lead too small
            others = np.where(count, np.maximum(self.payoffs, worst + seen.spread), self.payoffs)
            self._standings = np.where(losers, worst, others)
            self.payoffs = np.where(losers, worst, self.payoffs)

    def _forfeits(self) -> NDArray[np.bool_]:
        forfeits: NDArray[np.bool_] = self._places > self._places.shape[2]
        return forfeits


def difference(first: Array, second: Array, size: float | None = None) -> Array:
    """Return the mean difference over the seatings, as one row of deals, free of rounding.

    `size` is that of the largest number that went into either, if it is not among them.
    """
    size = size or max(float(np.abs(first).max()), float(np.abs(second).max()))
    by_deal: Array = (first - second).mean(axis=0, keepdims=True)
    by_deal[np.abs(by_deal) <= _ROUNDING * size] = 0
    return by_deal


@functools.lru_cache(256)
def _held(seatings: tuple[Seating, ...], position: int) -> tuple[NDArray[Any], ...]:
    """Return a mask of the seats that a bot holds, and their rows and columns."""
    held = np.array(seatings) == position
    return held, *held.nonzero()


def _over_seats(values: Array) -> Array:
    """Sum over the last axis. NumPy's own way is ten times slower where that axis is short."""
    total: Array = functools.reduce(np.add, values.transpose(2, 0, 1))
    return total


def observations(values: Array, by_block: bool) -> Array:
    """Return a block's values, by seating and deal, as one number a deal or one in all."""
    observed: Array = values.mean(keepdims=True)[0] if by_block else values.mean(axis=0)
    return observed


class Estimate:
    """A mean over games, with an interval that counts a deal, or a whole block, only once."""

    def __init__(self, by_block: bool) -> None:
        self._by_block = by_block
        self._observations, self._rivals = Moments(), Moments()
        self._swing = 0.0
        self.total = 0.0
        self.games = 0

    def add(self, values: Array, rivals: Iterable[Array] = (), swing: float = 0.0) -> None:
        """Take a block's values by seating and deal, and those of `rivals`, as for `cautious`.

        If every deal comes out the same, only the `swing` of single games says how one might not.
        """
        self._swing = max(self._swing, swing)
        self._observations.add(observations(values, self._by_block))
        self.total += float(values.sum())
        self.games += values.size
        for other in rivals:
            self._rivals.add(observations(other, self._by_block))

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

    def mean_interval(self, low: float = -math.inf, high: float = math.inf) -> Interval:
        return mean_interval(cautious(self.moments(), self._rivals), low, high)

    def moments(self) -> Moments:
        # A short last block would otherwise weigh as much as a whole one.
        moments = Moments.of(self._observations.count, self.mean, self._observations.variance)
        moments.allow(self._observations.least, self._observations.most)
        if max(moments.reach, self._rivals.reach) <= _ROUNDING * max(self._swing, abs(self.mean)):
            moments.allow(self.mean - self._swing, self.mean + self._swing)
        return moments


class Showing:
    """How the first bot of a lineup does against the others."""

    def __init__(self, game: Game, by_block: bool) -> None:
        self._teams, self._zero_sum = teams_of(game).count, teams_sum_to_zero(game)
        self._objective = objective_of(game)
        self.wins, self.payoff, self.lead = (Estimate(by_block) for _ in range(3))

    def add(self, games: GameArrays) -> None:
        self.wins.add(games.of(0, games.wins))
        own, *others = (games.of(at, games.payoffs) for at in range(self._teams))
        self.payoff.add(own, others if self._zero_sum else (), games.swing)
        own, *others = games.leads()
        self.lead.add(own, others, games.swing)

    def verdict(self) -> str:
        """Return "stronger", "weaker" or "unclear", by the game's objective."""
        if self._objective == "wins":
            return verdict_of(self.wins.rate_interval(), 1 / self._teams)
        return verdict_of(self.lead.mean_interval())


@dataclass
class RunTotals:
    games: int = 0
    decisions: int = 0
    cpu_seconds: float = 0.0
    errors: Counter[str] = field(default_factory=Counter)
    forfeits: list[dict[str, Any]] = field(default_factory=list)

    def add(self, block: Block, played: BlockResult) -> None:
        self.games += block.games
        self.decisions += played.decisions
        self.cpu_seconds += played.cpu_seconds
        for name, count in zip(block.lineup, played.errors, strict=True):
            self.errors[name] += count
        self._list(played.forfeits)

    def merge(self, other: RunTotals) -> None:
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
class JsonRecord(Displayable):
    """A result, or a row of one. Its fields are the keys of the command's JSON."""

    def to_dict(self) -> dict[str, Any]:
        described: dict[str, Any] = _as_json(asdict(self))
        return described

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def __str__(self) -> str:
        return getattr(self, "summary", None) or repr(self)


@dataclass(frozen=True)
class Result(JsonRecord):
    """What every run reports."""

    game: str
    settings: dict[str, Any]
    objective: str
    zero_sum: bool
    teams: list[list[int]] | None
    """The seats of each team, or None if no seat has a partner."""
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
    compiled_rules: bool
    """Whether the rules ran as native code, for some or all of the run. Results are the same."""


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def on_clock(game: Game, specs: Iterable[BotSpec]) -> bool:
    """Return whether time decides anything in these bots' games, so that they do not repeat."""
    contest = contest_of(game)
    return any(spec.on_clock for spec in specs) or bool(contest and contest.bank)


def common_fields(
    runner: Runner, schedule: Schedule, totals: RunTotals, own: Sequence[str] = ()
) -> dict[str, Any]:
    """Return the fields of `Result`. `own` names the bots, if the schedule's are not to."""
    bots = list(own or schedule.bots)
    bots += [name for name in schedule.seated if name not in bots]
    game = schedule.game
    timed_out = runner.options.move_time is not None and totals.errors.total() > 0
    return vars(totals) | {
        "game": game.name,
        "settings": game.settings,
        "objective": objective_of(game),
        "zero_sum": bool(game.zero_sum),
        "teams": teams_of(game).to_json(),
        "seed": schedule.seed,
        "bots": bots,
        "errors": [totals.errors[name] for name in bots],
        "on_clock": on_clock(game, runner.specs.values()) or timed_out,
        "by_contest": contest_of(game) is not None,
        "compiled_rules": runner.has_compiled_rules(game),
    }
