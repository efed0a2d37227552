"""How far skill tells, from the games in which bots of unequal strength meet the same deals."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from cardlab.arena.blocks import Block
from cardlab.arena.schedules import Copies, RoundRobin, Schedule
from cardlab.core.game import Game
from cardlab.loading.teams import teams_of, teams_sum_to_zero
from cardlab.results.cooperative_ladder import CopiesTally
from cardlab.results.forfeit_scoring import in_spans
from cardlab.results.ladder import Rating, play_ladder
from cardlab.results.tally import Array, GameArrays, RunTotals, difference, observations
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import Interval, Moments
from cardlab.stats.jackknife import JackknifeEstimate, mean_of, ratio
from cardlab.studio.balance.records import GamesToShow
from cardlab.tuning.objective import Objective

_ONE_SIDED_95 = 1.645


@dataclass(frozen=True)
class BalancePairs(RoundRobin):
    stage: str = "pilot"


def rate(runner: Runner, schedule: Schedule) -> list[Rating]:
    """Play a `Copies` or a round robin, and return the bots' ratings, the strongest first."""
    if isinstance(schedule, Copies):
        return CopiesTally(runner, schedule).ratings()
    assert isinstance(schedule, RoundRobin)
    return play_ladder(runner, schedule).ratings


class SkillTally:
    """Plays every pair of some bots, which are in `order` of strength."""

    def __init__(
        self, runner: Runner, name: str, game: Game, seed: str, order: list[str], games: int
    ) -> None:
        self._game, self._order, self._objective = game, order, Objective.of(game)
        self._by_block = runner.has_learner()
        self._powers: dict[str, list[Array]] = defaultdict(list)
        self.totals = RunTotals()
        self.swing = 0.0
        """Half the range of a game's payoffs."""

        schedule: Schedule = Copies(game, seed, tuple(order), games, f"{name}: copies")
        if not teams_of(game).cooperative:
            # Every row has the same deals, however many seatings its table needs.
            wanted = math.ceil(games / 2) * len(BalancePairs(game, "", (), 1).seatings())
            schedule = BalancePairs(game, seed, tuple(order), wanted, f"{name}: pairs")
        self.ratings = rate(runner, schedule)
        parts, scorer = [], in_spans(runner, schedule)
        for _, results in itertools.groupby(scorer.results(), lambda each: each[0].number):
            blocks = []
            for block, played in results:
                self.totals.add(block, played)
                blocks.append((block, scorer.games(block, played)))
                self.swing = max(self.swing, blocks[-1][1].swing)
            edges = self._gaps(blocks) if isinstance(schedule, Copies) else self._edges(blocks)
            parts.append(observations(np.vstack(edges), self._by_block))
        self.edges: Array = np.concatenate(parts)[np.newaxis]
        """The stronger bot's score over all the pairs, as a row of observations."""

    def _edges(self, blocks: list[tuple[Block, GameArrays]]) -> list[Array]:
        by_wins, edges = self._objective.name == "wins", []
        for block, games in blocks:
            if by_wins:
                score = games.share_won(0)
                single = score - 0.5
            else:  # in a zero-sum game, what one side wins is half of its lead
                score = games.leads()[0] / (2 if teams_sum_to_zero(self._game) else 1)
                single = games.of(0, games.payoffs) - games.of(1, games.payoffs)
            stronger, weaker = sorted(block.lineup, key=self._order.index)
            in_order = stronger == block.lineup[0]
            edges.append(score if in_order else by_wins - score)
            if stronger == self._order[0]:
                self._add_games(weaker, single if in_order else -single, 0 * single)
        return edges

    def _gaps(self, blocks: list[tuple[Block, GameArrays]]) -> list[Array]:
        """In a cooperative game, each bot plays with copies of itself."""
        scores = {block.lineup[0]: games.of(0, games.payoffs) for block, games in blocks}
        gaps = []
        for a, b in itertools.combinations(self._order, 2):
            gaps.append(difference(scores[a], scores[b]))
            if a == self._order[0]:
                self._add_games(b, scores[a], scores[b])
        return gaps

    def _add_games(self, rival: str, own: Array, theirs: Array) -> None:
        """Take the best bot's results in single games, and any that it must beat in other games."""
        powers = own, theirs, own**2 + theirs**2
        self._powers[rival].append(np.array([observations(p, self._by_block) for p in powers]))

    def skill(self) -> JackknifeEstimate:
        count = self.edges.size
        reach = 1 if self._objective.is_rate else max(self.swing, float(np.abs(self.edges).max()))
        return JackknifeEstimate(mean_of(self.edges[0]), unseen=reach / count)

    def interval(self) -> Interval:
        if self._objective.is_rate:
            moments = Moments()
            moments.add(self.edges)
            return self._objective.interval(moments)
        return self._objective.interval(_differences(self.edges, self.swing))

    def change_from(self, first: SkillTally) -> tuple[float, Interval]:
        if self.edges.size != first.edges.size:  # a setting has changed the size of a block
            change = self.skill() - first.skill()
            return change.value, change.interval()
        changes = _differences(difference(self.edges, first.edges), max(self.swing, first.swing))
        return changes.mean, self._objective.gain_interval(changes)

    def games_to_show(self) -> list[GamesToShow]:
        found = []
        for bot in self._order[1:]:
            own, theirs, squares = map(mean_of, np.hstack(self._powers[bot]))
            lead, variance = own - theirs, np.maximum(squares - own**2 - theirs**2, 0)
            signal = JackknifeEstimate(
                ratio(lead, np.sqrt(variance + lead**2)), unseen=2 / self.edges.size
            )
            low, high = signal.interval(-1, 1)
            games, fewest, most = map(_games_needed, (signal.value, high, low))
            known = math.isfinite(games)
            found.append(GamesToShow(bot, int(games) if known else None, (fewest, most)))
        return found


def _games_needed(signal: float) -> float:
    """`signal` is the mean lead in a game, over its root mean square."""
    if signal < 1e-9:
        return math.inf
    return max(math.ceil(_ONE_SIDED_95**2 * (1 / signal**2 - 1)), 1)


def _differences(values: Array, swing: float) -> Moments:
    """If every deal gives the same difference, only the `swing` says how another might not."""
    moments = Moments()
    moments.add(values)
    moments = moments.mirrored()
    if moments.variance == 0:
        moments.allow(-swing, swing)
    return moments
