"""One seating of a block: fresh bots, wrapped as the run's options require."""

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
    """Observes a block's games, without changing them."""

    def wrap(self, player: Bot, bot: Bot) -> Bot:
        """Return what should play in place of `player`, which is `bot` or a wrapper of it."""

    def attach(self, loop: GameLoop) -> None: ...

    def end_game(self, ended: State) -> None: ...


class Seat:
    def __init__(self, game: Game, spec: BotSpec, make: Callable[[], Bot], forfeited: bool) -> None:
        """`forfeited` says whether the bot has already forfeited a contest's match."""
        self.spec, self.listens = spec, spec.listens
        contest = contest_of(game)
        self.referee = None if contest is None else Referee(contest.most_errors)
        self.clock: ClockedBot | None = None
        try:
            self.bot = self.player = make()
        except (Exception, SystemExit) as error:
            self.bot = self.player = BrokenBot(error)
            if self.referee is not None and not forfeited:
                self.referee.count(error)
                forfeited = True
        if not spec.kind.__module__.startswith("cardlab.") or spec.kind in game.compiled_acts:
            self.player = PythonBotAdapter(self.bot)
        if self.referee is None or contest is None:
            return
        if forfeited:
            self.referee.forfeit()
        external = self.bot if isinstance(self.bot, ExternalBot) else None
        if contest.bank is not None and external is None:
            warm_up(game)
        if contest.bank is not None or external is not None:
            self.player = self.clock = ClockedBot(self.player, external, contest, self.referee)


def play_seating(
    game: Game,
    seed: str,
    seats: Sequence[Seat],
    first: int,
    deals: int,
    observers: Sequence[GameObserver],
    timer: MoveTimer | None,
) -> GameLoop:
    players = [seat.player for seat in seats]
    for observer in observers:
        players = [observer.wrap(p, seat.bot) for p, seat in zip(players, seats, strict=True)]
    if timer is not None:  # outermost, since observers call bots too
        players = [timer.wrap(p, seat.spec) for p, seat in zip(players, seats, strict=True)]
    for seat, other in zip(seats, reversed(seats), strict=True):
        if isinstance(seat.bot, Responder):
            seat.bot.opponent = functools.partial(policy_of, other.bot)
    clocks = [seat.clock for seat in seats if seat.clock is not None]
    loop = None
    try:
        loop = GameLoop(game, seed, players, [at for at, s in enumerate(seats) if s.listens])
        loop.referees = [seat.referee for seat in seats if seat.referee is not None]
        for observer in observers:
            observer.attach(loop)
        if timer is not None:
            timer.loop = loop
        if observers:
            loop.watcher = functools.partial(_end_game, observers)
        for clock in clocks:
            clock.open(first, deals)
        loop.play(first, deals)
    except (Exception, SystemExit) as error:
        if observers and isinstance(error, UserError):
            raise
        where = f"seed {seed}, deal {first if loop is None else loop.deal}"
        raise UserError(f"the rules of {game.name} failed ({where}): {explain(error)}") from error
    for clock in clocks:
        clock.close()
    return loop


def _end_game(observers: Sequence[GameObserver], ended: State) -> None:
    for observer in observers:
        observer.end_game(ended)
