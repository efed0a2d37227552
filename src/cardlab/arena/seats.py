"""One seating of a block: fresh bots, with whatever must stand between them and the game loop."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Protocol

from cardlab.arena.game_loop import BrokenBot, GameLoop, PythonBotAdapter
from cardlab.arena.move_timer import MoveTimer
from cardlab.arena.referee import Referee
from cardlab.arena.time_bank import ClockedBot
from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.extensions.contest import ExternalBot, contest_of, warm_up
from cardlab.extensions.move_values import Responder, policy_of
from cardlab.loading.bot_specs import BotSpec
from cardlab.user_code.user_file import explain


class GameObserver(Protocol):
    """Looks on at a block's games."""

    def watch(self, player: Bot, bot: Bot) -> Bot:
        """Return what should play in place of `player`, which is `bot` or stands before it."""

    def follow(self, sitting: GameLoop) -> None: ...

    def end_game(self, ended: State) -> None: ...


class Seat:
    def __init__(self, game: Game, spec: BotSpec, make: Callable[[], Bot], barred: bool) -> None:
        """A bot that is `barred` has forfeited the match already."""
        self.spec, self.listens = spec, spec.listens
        contest = contest_of(game)
        self.referee = None if contest is None else Referee(contest.most_errors)
        self.clock: ClockedBot | None = None
        try:
            self.bot = self.player = make()
        except (Exception, SystemExit) as error:
            self.bot = self.player = BrokenBot(error)
            if self.referee is not None and not barred:
                self.referee.count(error)
                barred = True
        if not spec.kind.__module__.startswith("cardlab."):
            self.player = PythonBotAdapter(self.bot)
        if self.referee is None or contest is None:
            return
        if barred:
            self.referee.forfeit()
        outsider = self.bot if isinstance(self.bot, ExternalBot) else None
        if contest.bank is not None and outsider is None:
            warm_up(game)
        if contest.bank is not None or outsider is not None:
            self.player = self.clock = ClockedBot(self.player, outsider, contest, self.referee)


def play_seating(
    game: Game,
    seed: str,
    seats: Sequence[Seat],
    first: int,
    deals: int,
    followers: Sequence[GameObserver],
    guard: MoveTimer | None,
) -> GameLoop:
    players = [seat.player for seat in seats]
    for follower in followers:
        players = [follower.watch(p, seat.bot) for p, seat in zip(players, seats, strict=True)]
    if guard is not None:  # outermost, since followers call on bots too
        players = [guard.watch(p, seat.spec) for p, seat in zip(players, seats, strict=True)]
    for seat, other in zip(seats, reversed(seats), strict=True):
        if isinstance(seat.bot, Responder):
            seat.bot.opponent = functools.partial(policy_of, other.bot)
    clocks = [seat.clock for seat in seats if seat.clock is not None]
    sitting = None
    try:
        sitting = GameLoop(game, seed, players, [at for at, s in enumerate(seats) if s.listens])
        sitting.referees = [seat.referee for seat in seats if seat.referee is not None]
        for follower in followers:
            follower.follow(sitting)
        if guard is not None:
            guard.sitting = sitting
        if followers:
            sitting.watcher = functools.partial(_end_game, followers)
        for clock in clocks:
            clock.open(first, deals)
        sitting.play(first, deals)
    except (Exception, SystemExit) as error:
        if followers and isinstance(error, UserError):
            raise
        where = f"seed {seed}, deal {first if sitting is None else sitting.deal}"
        raise UserError(f"the rules of {game.name} failed ({where}): {explain(error)}") from error
    for clock in clocks:
        clock.close()
    return sitting


def _end_game(followers: Sequence[GameObserver], ended: State) -> None:
    for follower in followers:
        follower.end_game(ended)
