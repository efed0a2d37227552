"""A tournament: standings from randomly drawn tables."""

from __future__ import annotations

import itertools
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from cardlab.arena.schedules import RandomTables
from cardlab.results.forfeit_scoring import ForfeitScorer
from cardlab.results.tally import Estimate, JsonRecord, Result, RunTotals, common_fields
from cardlab.runs.runner import Runner
from cardlab.runs.spans import joined
from cardlab.stats.intervals import Interval

_BATCH_DEALS = 1000


@dataclass(frozen=True)
class Standing(JsonRecord):
    bot: str
    games: int
    wins: float | None
    """None in a cooperative game, as are the win rate and the rank."""
    win_rate: float | None
    win_rate_ci: Interval | None
    mean_rank: float | None
    mean_rank_ci: Interval | None
    mean_payoff: float
    mean_payoff_ci: Interval


@dataclass(frozen=True)
class TournamentResult(Result):
    MAIN_TABLE = "standings"

    seats: int
    standings: list[Standing]
    """Best first, by the game's objective. A bot that was never drawn is left out."""


def play_tournament(runner: Runner, schedule: RandomTables) -> TournamentResult:
    game, teams = schedule.game, schedule.teams.count
    totals = RunTotals()
    to_last = max(teams - 1, 1)
    # Who else was drawn is part of a bot's luck, so a table is one observation.
    estimates: dict[str, list[Estimate]] = defaultdict(lambda: [Estimate(False) for _ in range(3)])
    size = max(_BATCH_DEALS // schedule.block_deals(), 1)
    scorer = ForfeitScorer(runner, schedule)
    for _, group in itertools.groupby(
        scorer.results(), lambda r: (r[0].number // size, r[0].deals)
    ):
        tables = list(group)
        for block, played in tables:
            totals.add(block, played)
        games, lineups = (
            scorer.games(*joined(tables)),
            np.array([block.lineup for block, _ in tables], object),
        )
        # As a share of the way to last place, a rank gets an interval that keeps a width.
        for kind, values in enumerate((games.wins, (games.ranks - 1) / to_last, games.payoffs)):
            own = np.stack([games.of(position, values) for position in range(teams)])
            by_table = own.reshape(teams, teams, len(tables), -1).transpose(2, 0, 1, 3)
            for name in set(lineups.flat):
                held = lineups == name
                # A column a table: each bot that is drawn holds the same number of places at it.
                estimates[name][kind].add(by_table[held].reshape(held.any(axis=1).sum(), -1).T)
    standings = [
        Standing(
            bot=name,
            games=wins.games,
            wins=wins.total,
            win_rate=wins.mean,
            win_rate_ci=wins.rate_interval(),
            mean_rank=1 + to_last * rank.mean,
            mean_rank_ci=_stretched(rank.rate_interval(), to_last),
            mean_payoff=payoff.mean,
            mean_payoff_ci=payoff.mean_interval(*game.payoff_range()),
        )
        for name, (wins, rank, payoff) in sorted(estimates.items())
    ]
    if schedule.teams.cooperative:
        standings = [
            Standing(
                row.bot,
                row.games,
                None,
                None,
                None,
                None,
                None,
                row.mean_payoff,
                row.mean_payoff_ci,
            )
            for row in standings
        ]
    if game.objective == "wins" and teams > 1:
        standings.sort(key=lambda row: (-(row.win_rate or 0.0), row.mean_rank))
    else:
        standings.sort(key=lambda row: -row.mean_payoff)
    return TournamentResult(
        **common_fields(runner, schedule, totals), seats=game.seats, standings=standings
    )


def _stretched(shares: Interval, to_last: int) -> Interval:
    return 1 + to_last * shares[0], 1 + to_last * shares[1]
