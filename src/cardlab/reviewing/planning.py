"""Choose a review's judge, and the bots that play its imagined games."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cardlab.arena.schedules import Schedule
from cardlab.core.game import RANDOM, Game
from cardlab.loading.bot_specs import BotSpec, parse_spec
from cardlab.loading.teams import teams_of
from cardlab.results.tally import GameArrays
from cardlab.reviewing.judging import ReviewPlan
from cardlab.reviewing.quick_bots import champions, is_quick, quick_champion
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import Moments
from cardlab.tuning.objective import Objective

SEARCH = "search"

_PILOT_GAMES, _PILOT_MOVES = 64, 30_000
"""A pilot doubles from so many games, until it is clear or has made so many moves."""
_CLEAR = 2.5  # standard errors, which allows for the several looks
# A search is dear, so it does best on a few decisions from many games, unless games are dear too.
_VALUED_BY_SEARCH, _VALUED_BY_BOT, _VALUED_IF_SLOW = 2, 6, 16
_BLOCK_DEALS = 8


@dataclass(frozen=True)
class ShortBlocks(Schedule):
    """A bot against one opponent, in blocks so short that a review can stop almost anywhere."""

    size: int = _BLOCK_DEALS
    stage: str = "match"

    def block_deals(self) -> int:
        return self.size


@dataclass(frozen=True)
class ReviewBots:
    """The bots of a review, as its user has named them."""

    bot: BotSpec
    against: BotSpec | None
    """None if there are no opponents."""
    judge: BotSpec | str | None
    """A bot, or `SEARCH`, or None to leave the choice to the review."""
    playout: BotSpec | None

    def lineup(self, first: BotSpec) -> tuple[str, ...]:
        return (first.name, self.against.name) if self.against else (first.name,)

    def all_specs(self, game: Game) -> list[BotSpec]:
        """Return every bot that the review may use."""
        named = [self.bot, self.against, self.judge, self.playout, quick_champion(game)]
        specs = [*named, parse_spec(game, RANDOM.name)]
        return list({spec.name: spec for spec in specs if isinstance(spec, BotSpec)}.values())


def plan_review(runner: Runner, game: Game, seed: str, bots: ReviewBots) -> ReviewPlan:
    """Return the plan. It may depend on how quick a bot is, so it is stored with the run."""
    if (names := runner.store.read("plan")) is None:
        names = _choose(runner, game, seed, bots)
        runner.store.write(plan=names)
        runner.store.discard(["pilot"])
    *chosen, valued, block_deals = names
    judge, playout, partner, opponent = (
        name and (runner.specs.get(name) or parse_spec(game, name)) for name in chosen
    )
    return ReviewPlan(game, seed, judge, playout, partner, opponent, valued, block_deals)


def _choose(runner: Runner, game: Game, seed: str, bots: ReviewBots) -> list[str | int | None]:
    bot, champion = bots.bot, quick_champion(game)
    spare = champion or parse_spec(game, RANDOM.name)
    quick = {spec.name: is_quick(game, spec) for spec in bots.all_specs(game)}

    def first_quick(*specs: BotSpec | None, otherwise: BotSpec = spare) -> BotSpec:
        return next((spec for spec in specs if spec and quick.get(spec.name)), otherwise)

    games_are_quick = all(quick[name] for name in bots.lineup(bot))
    judge = bots.judge if isinstance(bots.judge, BotSpec) else None
    lead = 0  # of the quick champion over the bot
    if champion and champion != bot and games_are_quick and not (judge or bots.playout):
        lead = _pilot(runner, game, seed, [bots.lineup(champion), bots.lineup(bot)])
    if bots.judge is None and lead > 0:
        judge = champion
    elif bots.judge is None and not quick[bot.name]:
        best = next(iter(champions(game)), bot)
        judge = best if best not in (bot, champion) else None
    inner = judge.inner.get("playout") if judge else None
    inner = inner if inner and inner.name != RANDOM.name and is_quick(game, inner) else None
    playout = bots.playout or inner or first_quick(judge, champion if lead >= 0 else None, bot)
    valued = _VALUED_BY_BOT if judge else _VALUED_BY_SEARCH
    if not games_are_quick or (judge and not quick.get(judge.name)):
        valued = _VALUED_IF_SLOW
    imagined = playout, *(first_quick(spec, otherwise=playout) for spec in (bot, bots.against))
    block_deals = _BLOCK_DEALS if games_are_quick else 1
    if any(runner.specs[name].learns for name in bots.lineup(bot)):
        block_deals = game.block_deals
    return [judge.name if judge else None, *(spec.name for spec in imagined), valued, block_deals]


def _pilot(runner: Runner, game: Game, seed: str, lineups: Sequence[tuple[str, ...]]) -> int:
    """Return 1 if the first lineup's bot seems the stronger, -1 if it is clearly weaker, or 0."""
    goal, games, teams = Objective.of(game), _PILOT_GAMES, teams_of(game)
    while True:
        scores, moves = [], 0
        for lineup in lineups:
            schedule = ShortBlocks(game, f"{seed} pilot", lineup, games, stage="pilot")
            own: list[float] = []
            for block, played in runner.results(schedule):
                own += goal.values(GameArrays(block, played, teams)).mean(axis=0).tolist()
                moves += played.decisions
            scores.append(own)
        leads = Moments()
        leads.add([first - second for first, second in zip(*scores, strict=True)])
        error = math.sqrt(leads.variance / leads.count)
        if abs(leads.mean) > _CLEAR * error:
            return 1 if leads.mean > 0 else -1
        if moves > _PILOT_MOVES:
            return int(leads.mean > error)
        games *= 2
