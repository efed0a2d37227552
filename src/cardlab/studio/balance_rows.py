"""One row of `balance`: a game measured under one choice of settings."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np

from cardlab.arena.schedules import Copies, RoundRobin
from cardlab.core.game import Game
from cardlab.core.options import Value
from cardlab.loading.teams import teams_of, teams_sum_to_zero
from cardlab.results.cooperative_ladder import CopiesTally
from cardlab.results.forfeit_scoring import in_spans
from cardlab.results.ladder import Rating, play_ladder
from cardlab.results.tally import Array, JsonRecord, RunTotals, difference, observations
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import Interval, Moments, mean_interval, rate_interval
from cardlab.studio.game_stats import ACTION, game_stats
from cardlab.tuning.objective import Objective


@dataclass(frozen=True)
class ActionUse(JsonRecord):
    kind: str
    per_game: float
    per_game_ci: Interval
    share: float
    """Of all moves."""


@dataclass(frozen=True)
class BalanceRow(JsonRecord):
    """The game under one choice of the settings that vary."""

    name: str
    settings: dict[str, Value]
    teams: list[list[int]] | None
    games: int
    """Of self-play, which all but `skill` and `ratings` are from."""
    win_rate_by_seat: list[float]
    """That of the seat's team. It is empty in a cooperative game."""
    win_rate_by_seat_ci: list[Interval]
    mean_payoff_by_seat: list[float]
    mean_payoff_by_seat_ci: list[Interval]
    moves: float
    moves_ci: Interval
    rounds: float
    rounds_ci: Interval
    draw_rate: float
    """Every team ends level, and there are two or more."""
    draw_rate_ci: Interval
    shared_win_rate: float
    """Two teams or more end in first place."""
    shared_win_rate_ci: Interval
    actions: list[ActionUse]
    skill: float
    """The stronger bot's win rate or, if that is the objective, its payoff, over all pairs."""
    skill_ci: Interval
    skill_is_lead: bool
    """Whether it is the lead in payoff instead, as the game is not zero-sum.

    In a cooperative game, it is the gap between the bots' scores with copies of themselves.
    """
    skill_change: float | None
    """From the first row, on the same deals."""
    skill_change_ci: Interval | None
    ratings: list[Rating]


@dataclass(frozen=True)
class BalancePairs(RoundRobin):
    stage: str = "pilot"


class RowMeasurer:
    def __init__(self, runner: Runner, seed: str, order: list[str], games: int) -> None:
        self._runner, self._seed, self._order, self._games = runner, seed, order, games
        self._first: Array | None = None
        self.totals = RunTotals()

    def row(self, name: str, game: Game, varied: list[str]) -> BalanceRow:
        runner, objective = self._runner, Objective.of(game)
        player = runner.specs[self._order[0]]
        figures = game_stats(runner, f"{name}: self-play", game, self._seed, player, self._games)
        bots, teams = tuple(self._order), teams_of(game)
        if teams.cooperative:
            copies = Copies(game, self._seed, bots, self._games, f"{name}: copies")
            ratings, edges = CopiesTally(runner, copies).ratings(), self._gaps(copies)
        else:
            # Every row has the same deals, however many seatings its table needs.
            wanted = math.ceil(self._games / 2) * len(BalancePairs(game, "", (), 1).seatings())
            pairs = BalancePairs(game, self._seed, bots, wanted, f"{name}: pairs")
            ratings, edges = play_ladder(runner, pairs).ratings, self._edges(pairs)
        change = (
            None if self._first is None else _moments(difference(edges, self._first)).mirrored()
        )
        self._first = edges if self._first is None else self._first

        seats, limits = range(game.seats), game.payoff_range()
        wins, payoffs = ([figures[f"{part} {s}"] for s in seats] for part in ("wins", "payoff"))
        wins = [] if teams.cooperative else wins
        moves = figures["moves"]
        uses = [
            ActionUse(key.removeprefix(ACTION), use.mean, _count_ci(use), use.mean / moves.mean)
            for key, use in figures.items()
            if key.startswith(ACTION)
        ]
        return BalanceRow(
            name=name,
            settings={key: game.settings[key] for key in varied},
            teams=teams.to_json(),
            games=self._games,
            win_rate_by_seat=[seat.mean for seat in wins],
            win_rate_by_seat_ci=list(map(rate_interval, wins)),
            mean_payoff_by_seat=[seat.mean for seat in payoffs],
            mean_payoff_by_seat_ci=[mean_interval(seat, *limits) for seat in payoffs],
            moves=moves.mean,
            moves_ci=_count_ci(moves),
            rounds=figures["rounds"].mean,
            rounds_ci=_count_ci(figures["rounds"]),
            draw_rate=figures["draw"].mean,
            draw_rate_ci=rate_interval(figures["draw"]),
            shared_win_rate=figures["shared"].mean,
            shared_win_rate_ci=rate_interval(figures["shared"]),
            actions=sorted(uses, key=lambda use: (-use.per_game, use.kind)),
            skill=float(edges.mean()),
            skill_ci=objective.interval(
                _moments(edges) if objective.name == "wins" else _moments(edges).mirrored()
            ),
            skill_is_lead=objective.name != "wins" and not teams_sum_to_zero(game),
            skill_change=None if change is None else change.mean,
            skill_change_ci=None if change is None else objective.gain_interval(change),
            ratings=ratings,
        )

    def _gaps(self, copies: Copies) -> Array:
        """Return the stronger bot's extra score as a row of observations, over all the pairs."""
        parts, scorer = [], in_spans(self._runner, copies)
        for _, blocks in itertools.groupby(scorer.results(), lambda b: b[0].number):
            scores = {}
            for block, played in blocks:
                self.totals.add(block, played)
                games = scorer.games(block, played)
                scores[block.lineup[0]] = games.of(0, games.payoffs)
            gaps = [
                difference(scores[a], scores[b]) for a, b in itertools.combinations(self._order, 2)
            ]
            parts.append(observations(np.vstack(gaps), self._runner.has_learner()))
        return np.concatenate(parts)[np.newaxis]

    def _edges(self, pairs: BalancePairs) -> Array:
        """Return the stronger bot's score as a row of observations, over all the pairs."""
        by_wins, by_block = pairs.game.objective == "wins", self._runner.has_learner()
        parts, scorer = [], in_spans(self._runner, pairs)
        for _, blocks in itertools.groupby(scorer.results(), lambda b: b[0].number):
            scores = []
            for block, played in blocks:
                self.totals.add(block, played)
                games = scorer.games(block, played)
                if by_wins:
                    score = games.share_won(0)
                else:  # in a zero-sum game, what one side wins is half of its lead
                    score = games.leads()[0] / (2 if teams_sum_to_zero(pairs.game) else 1)
                first, second = map(self._order.index, block.lineup)
                scores.append(score if first < second else by_wins - score)
            parts.append(observations(np.vstack(scores), by_block))
        return np.concatenate(parts)[np.newaxis]


def _moments(values: Array) -> Moments:
    moments = Moments()
    moments.add(values)
    return moments


def _count_ci(counts: Moments) -> Interval:
    return mean_interval(counts, 0.0, math.inf)
