"""One seating of a block: fresh bots, with whatever must stand between them and the game loop."""

from __future__ import annotations

from collections.abc import Sequence

from cardlab.arena.clock import Timed
from cardlab.arena.loop import Broken, Guest, Sitting
from cardlab.arena.referee import Referee
from cardlab.arena.tape import Tape, Taped
from cardlab.core.bot import Bot
from cardlab.core.contest import Outsider
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.specs import BotSpec
from cardlab.core.userfile import explain


class Seat:
    def __init__(
        self, game: Game, spec: BotSpec, stream: object, sitting: tuple[int, int], barred: bool
    ) -> None:
        """A bot that is `barred` has forfeited the match already."""
        self.listens = spec.listens
        self.referee = None if game.contest is None else Referee(game.contest.most_errors)
        self.clock: Timed | None = None
        try:
            self.bot = self.player = spec.make(game, stream, sitting)
        except (Exception, SystemExit) as error:
            self.bot = self.player = Broken(error)
            if self.referee is not None and not barred:
                self.referee.count(error)
                barred = True
        if not spec.kind.__module__.startswith("cardlab."):
            self.player = Guest(self.bot)
        if self.referee is None or game.contest is None:
            return
        if barred:
            self.referee.forfeit()
        outsider = self.bot if isinstance(self.bot, Outsider) else None
        if game.contest.bank is not None and outsider is None:
            game.warm_up()
        if game.contest.bank is not None or outsider is not None:
            self.player = self.clock = Timed(self.player, outsider, game.contest, self.referee)


def play_seating(
    game: Game, seed: str, seats: Sequence[Seat], first: int, deals: int, tape: Tape | None
) -> Sitting:
    players: list[Bot] = [Taped(s.player, s.bot, tape) if tape else s.player for s in seats]
    clocks = [seat.clock for seat in seats if seat.clock is not None]
    sitting = None
    try:
        sitting = Sitting(game, seed, players, [at for at, s in enumerate(seats) if s.listens])
        sitting.referees = [seat.referee for seat in seats if seat.referee is not None]
        if tape is not None:
            tape.follow(sitting)
        for clock in clocks:
            clock.open(first, deals)
        sitting.play(first, deals)
    except Exception as error:
        where = f"seed {seed}, deal {first if sitting is None else sitting.deal}"
        raise UserError(f"the rules of {game.name} failed ({where}): {explain(error)}") from error
    for clock in clocks:
        clock.close()
    return sitting
