"""The command `review`, as a function."""

from __future__ import annotations

import functools
import math
from dataclasses import replace

from cardlab.api.option_help import KEPT_OUT, explained
from cardlab.api.run import Folder, GameLike, Run, default_folder, positive, seated, whole
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.loading.bot_specs import BotLike, BotSpec, parse_spec
from cardlab.loading.teams import teams_of
from cardlab.progress import Progress
from cardlab.reviewing.conclusions import result_of
from cardlab.reviewing.costly_decisions import describe_decision
from cardlab.reviewing.findings import ReviewResult
from cardlab.reviewing.planning import SEARCH, ReviewBots, ShortBlocks, plan_review
from cardlab.reviewing.quick_bots import champions, quick_champion
from cardlab.reviewing.scheduler import ReviewScheduler
from cardlab.runs.description import describe
from cardlab.runs.store import RunStore
from cardlab.time_budget import TimeBudget

MOST_GAMES = 200_000
_USUAL_MOST_GAMES = 20_000
_SHARE_FOR_GAMES = 0.75  # of the time; the rest goes to the costliest decisions


@explained(
    judge="The bot that picks the better moves, or 'champion', or 'search'. Default: the game's"
    " champion if it beats the bot in a short trial, and otherwise a search.",
    against="The bot's opponent. Default: the game's champion, or else the bot itself.",
    playout="The bot that plays on after a move, to find what the move is worth. Default: the"
    " judge if it is quick, or else the stronger of the bot and the champion.",
    minutes="About how long to take. Default: 1.",
    games="Review this many games, however long they take.",
    out=KEPT_OUT,
)
def review(
    game: GameLike,
    bot: BotLike,
    *,
    judge: BotLike | None = None,
    against: BotLike | None = None,
    playout: BotLike | None = None,
    minutes: float | None = None,
    games: int | None = None,
    seats: int | None = None,
    seed: int | str = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> ReviewResult:
    """Play a bot, and have a stronger judge say which of its decisions lose most.

    The judge sees only what the bot saw. Where it would play otherwise, both moves are played out
    on imagined deals, and the difference is the decision's loss. The games are kept in `out`, or in
    a folder under `runs`, from which `replay` shows them.
    """
    game, seed = seated(game, seats), str(seed)
    if games is not None and minutes is not None:
        raise UserError("give --games or --minutes, not both")
    counts: dict[str, float] = {"minutes": positive("minutes", 1 if minutes is None else minutes)}
    most = _USUAL_MOST_GAMES if minutes is None else MOST_GAMES
    if games is not None:
        counts = {"games": (most := whole("games", games, 1, MOST_GAMES))}
    bots = _bots(game, bot, judge, against, playout)
    specs = bots.all_specs(game)
    named = {"against": bots.against, "judge": bots.judge, "playout": bots.playout}
    options = {name: getattr(spec, "name", spec) for name, spec in named.items()}
    others = [{"name": spec.name, **spec.identity()} for spec in specs[1:]]
    description = describe("review", game, seed, [bots.bot], counts, options, others)
    folder = default_folder(bots.bot.family, description) if out is None else out
    run = Run(game, specs, description, folder)
    with run.open(workers, None, cluster) as runner:
        seconds = 60 * counts.get("minutes", math.inf)
        runner.consider_compiling(60 * counts.get("minutes", 0))
        budget = TimeBudget(seconds, runner.store.read("spent") or 0.0)
        runner.progress = report = _saving_time(runner.store, budget, progress)
        runner.pool()  # of its full size from the start
        plan = plan_review(runner, game, seed, bots)
        schedule = ShortBlocks(game, seed, bots.lineup(bots.bot), most, plan.block_deals)
        runner.options = replace(runner.options, record=True)
        scheduler = ReviewScheduler(runner, plan, report)
        result_of_deals = functools.partial(result_of, plan, bots, scheduler.totals, run.folder)
        deals = scheduler.judge(
            schedule,
            lambda: budget.spent < _SHARE_FOR_GAMES * seconds,
            lambda so_far: runner.store.keep_so_far(result_of_deals(so_far).to_dict()),
        )
        runner.store.write(spent=budget.spent)
        result = result_of_deals(deals)
        if not result.decisions:
            failed = "".join(f"; {f['bot']} failed: {f['error']}" for f in result.forfeits[:1])
            raise UserError(f"{bots.bot.name} made no choice in {result.games:,} games{failed}")
        costliest = [describe_decision(plan, c, run.folder) for c in scheduler.costliest(deals)]
        runner.options = replace(runner.options, record=False)  # it writes no decisions.parquet
        return run.finish(runner, replace(result, costliest=costliest))


def _bots(
    game: Game,
    bot: BotLike,
    judge: BotLike | None,
    against: BotLike | None,
    playout: BotLike | None,
) -> ReviewBots:
    def spec_of(given: BotLike) -> BotSpec:
        if not (isinstance(given, str) and given.strip().lower() == "champion"):
            return parse_spec(game, given)
        if not (best := champions(game)):
            raise UserError(f"{game.name} has no champion of its own; name a bot or its file")
        return best[0]

    own = spec_of(bot)
    rival = spec_of(against) if against else quick_champion(game) or own
    if against and teams_of(game).count == 1:
        raise UserError(f"{game.name} has no opponents, so leave out --against")
    adviser, player = (spec_of(given) if given else None for given in (judge, playout))
    for spec in adviser, player:
        if spec and spec.is_external:
            raise UserError(f"{spec.name} is a server, and cannot play in imagined games")
    opponent = rival if teams_of(game).count > 1 else None
    searches = adviser is not None and adviser.name == SEARCH
    return ReviewBots(own, opponent, SEARCH if searches else adviser, player)


def _saving_time(store: RunStore, budget: TimeBudget, progress: Progress | None) -> Progress:
    """Return a `Progress` that also stores the time spent. A timed review counts in seconds."""

    def report(stage: str, done: int, total: int) -> None:
        if budget.save_is_due(1):
            store.write(spent=budget.spent)
        if progress is not None:
            progress(*(("seconds", *budget.progress()) if budget.limited else (stage, done, total)))

    return report
