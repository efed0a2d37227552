"""A ladder: ratings from a round robin."""

from __future__ import annotations

import itertools
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np

from cardlab.arena.blocks import Block, BlockResult
from cardlab.arena.schedules import RoundRobin
from cardlab.core.errors import UserError
from cardlab.core.game import RANDOM
from cardlab.extensions.contest import contest_of
from cardlab.results.contest_scoring import ContestTally
from cardlab.results.forfeit_scoring import in_spans
from cardlab.results.tally import (
    Array,
    Estimate,
    GameArrays,
    JsonRecord,
    Result,
    RunTotals,
    common_fields,
    difference,
)
from cardlab.results.tournament import TournamentResult
from cardlab.results.winnings import Share, Winnings
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import Interval

_MOST_BYTES_HELD = 4 * 2**20
_DEALS_READ = 1000


@dataclass(frozen=True)
class Rating(JsonRecord):
    bot: str
    elo: float | None
    """None in a cooperative game, as are its intervals and the win rate."""
    ci: Interval | None
    """Against the body of the field. The anchor has one too: the doubt about the scale's zero."""
    anchored_ci: Interval | None
    """Against the anchor, which adds that doubt to every bot's own."""
    lead: float | None
    """Elo above the next bot down."""
    lead_ci: Interval | None
    win_rate: float | None
    win_rate_ci: Interval | None
    mean_payoff: float
    """In a cooperative game, its score with copies of itself."""
    mean_payoff_ci: Interval
    payoff_gap: float | None
    """Mean payoff above the next bot down."""
    payoff_gap_ci: Interval | None
    points: float | None
    """In a contest, the mean of its matches' points."""
    points_ci: Interval | None
    winnings: list[Share]


@dataclass(frozen=True)
class Pair(JsonRecord):
    """The figures are those of `first`, the higher on the ladder."""

    first: str
    second: str
    wins: int
    losses: int
    draws: int
    """The games in which both bots had a seat in first place."""
    win_rate: float
    win_rate_ci: Interval
    mean_payoff: float
    mean_payoff_ci: Interval
    second_payoff: float
    """The mean payoff of `second`."""
    second_payoff_ci: Interval
    payoff_lead: float
    payoff_lead_ci: Interval


@dataclass(frozen=True)
class Partnership(JsonRecord):
    """Two bots of a cooperative game. `first` is the higher on the ladder."""

    first: str
    second: str
    games: int
    mean_payoff: float
    """Their score together."""
    mean_payoff_ci: Interval
    payoff_gap: float
    """The score of `first` with copies of itself, less that of `second` with copies of itself."""
    payoff_gap_ci: Interval


@dataclass(frozen=True)
class LadderResult(Result):
    MAIN_TABLE = "ratings"

    anchor: str | None
    """The bot that is rated 1000. With None, the mean is."""
    ratings: list[Rating]
    pairs: list[Pair] | list[Partnership]
    tournament: TournamentResult | None


class RoundRobinTally:
    """Bots are numbered in alphabetical order, so the order of `--bots` changes no digit."""

    def __init__(self, runner: Runner, schedule: RoundRobin, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self.names = sorted(schedule.bots)
        by_block = self.by_block = runner.has_learner()
        self.totals = RunTotals()
        self.won = np.zeros((len(self.names),) * 2, dtype=np.int64)
        self.drawn = np.zeros_like(self.won)
        self.shares = np.zeros(self.won.shape)
        self.pair_scores: dict[tuple[int, int], Estimate] = defaultdict(lambda: Estimate(by_block))
        self.scores = [Estimate(by_block) for _ in self.names]
        self.payoffs = [Estimate(by_block) for _ in self.names]
        game = schedule.game
        self.limits = game.payoff_range()
        self.pair_payoffs: dict[tuple[int, int], Estimate] = defaultdict(lambda: Estimate(by_block))
        self.pair_leads: dict[tuple[int, int], Estimate] = defaultdict(lambda: Estimate(by_block))
        self.winnings = [Winnings(game, by_block) for _ in self.names]
        contest = contest_of(game)
        self.matches = [ContestTally(contest, 0) for _ in self.names if contest]
        self._rows = len(schedule.seatings()) * (len(self.names) - 1)  # a bot's games on one deal
        self._scorer = in_spans(runner, schedule)
        spans = self._scorer.results()
        for (_, deals), blocks in itertools.groupby(spans, lambda r: (r[0].number, r[0].deals)):
            self._add(blocks, deals, "breakdowns" in game.extensions)

    def _add(
        self, blocks: Iterable[tuple[Block, BlockResult]], deals: int, broken_down: bool
    ) -> None:
        """Take every pair's games on the same deals."""
        wins, payoffs = sums = np.zeros((2, len(self.names), deals))
        met: dict[int, list[tuple[GameArrays, int]]] = defaultdict(list)
        for block, played in blocks:
            self.totals.add(block, played)
            games = self._scorer.games(block, played)
            first, second = map(self.names.index, block.lineup)
            score = self._add_pair(first, second, games.share_won(0))
            lead, other_lead = games.leads()
            self.pair_leads[first, second].add(lead, [other_lead], games.swing)
            for position, bot in enumerate((first, second)):
                wins[bot] += len(block.seatings) - score if position else score
                own = games.of(position, games.payoffs)
                payoffs[bot] += own.sum(axis=0)
                self.pair_payoffs[bot, first + second - bot].add(own)
                if broken_down:
                    met[bot].append((games, position))
                if self.matches:
                    self.matches[bot].add(games, position)
        for bot in range(len(self.names)):
            self.scores[bot].add_sums(wins[bot], self._rows)
            self.payoffs[bot].add_sums(payoffs[bot], self._rows)
            self.winnings[bot].add(*met[bot])
        try:
            rows = sums.sum(axis=2) if self.by_block else sums.transpose(2, 0, 1)
            self._scratch.write(rows.tobytes())
            self._scratch.flush()
        except OSError as error:
            raise UserError(f"cannot write a temporary file: {error.strerror}") from None

    def observations(self) -> Iterator[Array]:
        """Yield wins and payoffs, by deal and then bot. A file holds them, to keep memory flat."""
        self._scratch.seek(0)
        while data := self._scratch.read(_DEALS_READ * 2 * 8 * len(self.names)):
            yield np.frombuffer(data).reshape(-1, 2, len(self.names)).transpose(1, 0, 2)

    def payoff_gaps(self, order: list[int]) -> list[tuple[float, Interval]]:
        """Return how far each bot's mean payoff is above the next one's, on the same deals."""
        gaps = [Estimate(by_block=False) for _ in order[1:]]
        for _, payoffs in self.observations():
            for gap, (bot, below) in zip(gaps, itertools.pairwise(order), strict=True):
                ahead = difference(payoffs[np.newaxis, :, bot], payoffs[np.newaxis, :, below])
                gap.add(ahead, [-ahead])
        scale = gaps[0].games / self.payoffs[0].games  # an observation is a sum over its games
        return [
            (scale * gap.mean, (scale * low, scale * high))
            for gap in gaps
            for low, high in [gap.mean_interval()]
        ]

    def pair(self, first: int, second: int) -> Pair:
        key = min(first, second), max(first, second)
        score, leads = self.pair_scores[key], self.pair_leads[key]
        rate, (low, high) = score.mean, score.rate_interval()
        lead, lead_ci = leads.mean, leads.mean_interval()
        if first > second:
            rate, low, high = 1 - rate, 1 - high, 1 - low
            lead, lead_ci = 0.0 - lead, (0.0 - lead_ci[1], 0.0 - lead_ci[0])
        counts = self.won[first, second], self.won[second, first], self.drawn[first, second]
        wins, losses, draws = map(int, counts)
        own, other = self.pair_payoffs[first, second], self.pair_payoffs[second, first]
        return Pair(
            *(self.names[first], self.names[second], wins, losses, draws, rate, (low, high)),
            *(own.mean, own.mean_interval(*self.limits)),
            *(other.mean, other.mean_interval(*self.limits)),
            *(lead, lead_ci),
        )

    def _add_pair(self, first: int, second: int, score: Array) -> Array:
        """Return the first bot's score on each deal."""
        sums: Array = score.sum(axis=0)
        self.pair_scores[first, second].add_sums(sums, len(score))
        self.shares[first, second] += sums.sum()
        self.shares[second, first] += (1 - score).sum()
        won, not_lost = np.count_nonzero(score == 1), np.count_nonzero(score != 0)
        self.won[first, second] += won
        self.won[second, first] += score.size - not_lost
        self.drawn[first, second] += not_lost - won
        self.drawn[second, first] = self.drawn[first, second]
        return sums


def play_ladder(runner: Runner, schedule: RoundRobin) -> LadderResult:
    from cardlab.stats.ratings import (
        fit_ratings,  # brings in much of SciPy, which a match can spare
    )

    game = schedule.game
    with tempfile.SpooledTemporaryFile(_MOST_BYTES_HELD) as scratch:
        tally = RoundRobinTally(runner, schedule, scratch)
        names = tally.names
        anchor = RANDOM.name if RANDOM.name in names else None
        fit = fit_ratings(
            tally.shares,
            None if anchor is None else names.index(anchor),
            (wins for wins, _ in tally.observations()),
        )
        merit = fit.elo if game.objective == "wins" else [payoff.mean for payoff in tally.payoffs]
        order = sorted(range(len(names)), key=lambda bot: -merit[bot])
        gaps = dict(zip(order, tally.payoff_gaps(order), strict=False))
    ratings = []
    for bot, below in itertools.zip_longest(order, order[1:]):
        gap, gap_ci = gaps.get(bot, (None, None))
        lead, lead_ci = (None, None) if below is None else fit.gap(bot, below)
        contest = tally.matches[bot].result() if tally.matches else None
        ratings.append(
            Rating(
                bot=names[bot],
                elo=fit.elo[bot],
                ci=fit.field_interval(bot),
                anchored_ci=fit.interval(bot),
                lead=lead,
                lead_ci=lead_ci,
                win_rate=tally.scores[bot].mean,
                win_rate_ci=tally.scores[bot].rate_interval(),
                mean_payoff=tally.payoffs[bot].mean,
                mean_payoff_ci=tally.payoffs[bot].mean_interval(*tally.limits),
                payoff_gap=gap,
                payoff_gap_ci=gap_ci,
                points=contest.points if contest else None,
                points_ci=contest.points_ci if contest else None,
                winnings=tally.winnings[bot].shares(),
            )
        )
    return LadderResult(
        **common_fields(runner, schedule, tally.totals),
        anchor=anchor,
        ratings=ratings,
        pairs=[tally.pair(*bots) for bots in itertools.combinations(order, 2)],
        tournament=None,
    )
