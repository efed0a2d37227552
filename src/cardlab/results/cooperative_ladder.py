"""The ladder of a cooperative game, which rates a bot by its score with copies of itself."""

from __future__ import annotations

import itertools
from collections import defaultdict

from cardlab.arena.schedules import Copies, RoundRobin
from cardlab.results.forfeit_scoring import in_spans
from cardlab.results.ladder import LadderResult, Partnership, Rating
from cardlab.results.tally import Estimate, RunTotals, common_fields, difference
from cardlab.results.winnings import Winnings
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import Interval


class CopiesTally:
    """Each bot's score with copies of itself, and the gaps between those on the same deals."""

    def __init__(self, runner: Runner, schedule: Copies) -> None:
        game, by_block = schedule.game, runner.has_learner()
        self._limits = game.payoff_range()
        self._scores = {name: Estimate(by_block) for name in sorted(schedule.bots)}
        self._gaps: dict[tuple[str, str], Estimate] = defaultdict(lambda: Estimate(by_block))
        self._winnings = {name: Winnings(game, by_block) for name in self._scores}
        self.totals = RunTotals()
        scorer = in_spans(runner, schedule)
        for _, blocks in itertools.groupby(scorer.results(), lambda result: result[0].number):
            scores, swing = {}, 0.0
            for block, played in blocks:
                self.totals.add(block, played)
                (name,), games = block.lineup, scorer.games(block, played)
                scores[name], swing = games.of(0, games.payoffs), max(swing, games.swing)
                self._scores[name].add(scores[name], swing=games.swing)
                self._winnings[name].add((games, 0))
            for first, second in itertools.combinations(scores, 2):
                ahead = difference(scores[first], scores[second])
                self._gaps[first, second].add(ahead, [-ahead], swing)

    def gap(self, bot: str, other: str) -> tuple[float, Interval]:
        if bot > other:
            gap, (low, high) = self.gap(other, bot)
            return 0.0 - gap, (0.0 - high, 0.0 - low)
        return self._gaps[bot, other].mean, self._gaps[bot, other].mean_interval()

    def ratings(self) -> list[Rating]:
        """Return the bots, best first. Nobody is beaten, so there are no Elos or win rates."""
        order = sorted(self._scores, key=lambda bot: -self._scores[bot].mean)
        return [
            Rating(
                bot=bot,
                elo=None,
                ci=None,
                anchored_ci=None,
                lead=None,
                lead_ci=None,
                win_rate=None,
                win_rate_ci=None,
                mean_payoff=self._scores[bot].mean,
                mean_payoff_ci=self._scores[bot].mean_interval(*self._limits),
                payoff_gap=gap,
                payoff_gap_ci=gap_ci,
                points=None,
                points_ci=None,
                winnings=self._winnings[bot].shares(),
            )
            for bot, below in itertools.zip_longest(order, order[1:])
            for gap, gap_ci in [(None, None) if below is None else self.gap(bot, below)]
        ]


def play_cooperative_ladder(
    runner: Runner, pairs: RoundRobin, alone: Copies | None = None
) -> LadderResult:
    """Play each bot with copies of itself, and then each two bots together.

    By default, the copies play as many games as each pair.
    """
    game, by_block = pairs.game, runner.has_learner()
    copies = CopiesTally(runner, alone or Copies(game, pairs.seed, pairs.bots, pairs.games_wanted))
    together: dict[frozenset[str], Estimate] = defaultdict(lambda: Estimate(by_block))
    scorer = in_spans(runner, pairs)
    for block, played in scorer.results():
        copies.totals.add(block, played)
        games = scorer.games(block, played)
        together[frozenset(block.lineup)].add(games.of(0, games.payoffs), swing=games.swing)
    ratings = copies.ratings()
    partnerships = [
        Partnership(
            *(first, second, score.games),
            *(score.mean, score.mean_interval(*game.payoff_range())),
            *copies.gap(first, second),
        )
        for first, second in itertools.combinations((rating.bot for rating in ratings), 2)
        if (score := together.get(frozenset((first, second))))
    ]
    return LadderResult(
        **common_fields(runner, pairs, copies.totals),
        anchor=None,
        ratings=ratings,
        pairs=partnerships,
        tournament=None,
    )
