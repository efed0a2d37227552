"""Play a game on from a move, with a bot for each seat, and say what it was worth."""

from __future__ import annotations

from collections.abc import Sequence

from cardlab.core.bot import Bot, RandomBot, choice_of
from cardlab.core.errors import IllegalAction, Unplayable, no_legal_action
from cardlab.core.game import Game
from cardlab.core.guide import Guide
from cardlab.core.rng import Rng
from cardlab.core.state import State, View, as_action
from cardlab.core.view_cache import ViewCache
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.teams import teams_of
from cardlab.user_code.user_file import explain


def unit_of(game: Game) -> str:
    """Return what a playout's value counts: "wins", "payoff", or the "points" of the guide."""
    if game.guide.stop is not Guide.stop:
        return "points"
    return game.objective if teams_of(game).count > 1 else "payoff"


class Playouts:
    """A bot that fails in an imagined game is replaced by a random move, and the fault is kept."""

    def __init__(self, game: Game, specs: Sequence[BotSpec], guide: Guide) -> None:
        """`specs` has a bot for each seat."""
        self._game, self._specs = game, specs
        self._stop = guide.stop if unit_of(game) == "points" else None
        self._teams = teams_of(game) if game.objective == "wins" else None
        self._bots = [spec.make(game, "playout") for spec in specs]
        self._rng = Rng()
        self.count = self.moves = 0
        self.faults: dict[str, str] = {}
        """By bot, its first error."""

    def value(self, start: State, action: int, root: View, luck: int) -> float:
        """Return a move's worth to the seat of `root`. The same `luck` gives the same draws."""
        self.count += 1
        self._reseed(luck)
        state = start.copy()
        views: dict[int, ViewCache] = {}
        state.apply(action)
        for _ in range(self._game.move_limit):
            if self._stop and (values := self._stop(state, root)) is not None:
                return float(values[root.seat])
            if state.is_over():
                return self._result(state, root.seat)
            self._move(state, views)
            self.moves += 1
        raise Unplayable(f"an imagined game has not ended after {self._game.move_limit} moves")

    def _reseed(self, luck: int) -> None:
        self._rng.restart(luck, 0, 0, 0)
        for seat, spec in enumerate(self._specs):
            if spec.learns or spec.listens:
                self._bots[seat] = spec.make(self._game, (luck, seat))
            elif isinstance(rng := self._bots[seat].rng, Rng):
                rng.restart(luck, 0, 0, seat + 1)

    def _move(self, state: State, views: dict[int, ViewCache]) -> None:
        seat = state.to_move()
        bot: Bot = self._bots[seat]
        if type(bot) is not RandomBot:
            cache = views.get(seat) or views.setdefault(seat, ViewCache(state, seat))
            try:
                action = as_action(choice_of(bot, cache.view()))
            except Unplayable:
                raise
            except (Exception, SystemExit) as error:
                fault = explain(error)
            else:
                try:
                    state.apply(action)
                    return
                except IllegalAction as error:
                    fault = str(error)
            self.faults.setdefault(self._specs[seat].name, fault)
            del views[seat]  # the bot may have spoilt it
        if not (legal := state.legal_actions()):
            raise no_legal_action(seat)
        state.apply(self._rng.choice(legal))

    def _result(self, ended: State, seat: int) -> float:
        if self._teams is None or self._teams.count == 1:
            return ended.payoffs()[seat]
        ranks = ended.ranks()
        winners = [team for team in self._teams.members if any(ranks[at] == 1 for at in team)]
        return (self._teams.with_seat(seat) in winners) / len(winners)
