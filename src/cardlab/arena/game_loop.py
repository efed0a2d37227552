"""The game loop: bots play a run of deals in fixed seats."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from cardlab.arena.forfeit_payoffs import forfeit_payoffs
from cardlab.arena.referee import Referee
from cardlab.core.bot import Bot, RandomBot, compiled_act
from cardlab.core.errors import RulesError, Unplayable, no_legal_action
from cardlab.core.events import NONE
from cardlab.core.rng import Rng, seed_words
from cardlab.core.state import State, View, as_action
from cardlab.core.view_cache import ViewCache
from cardlab.loading.teams import teams_of

_MOST_FAULTS_KEPT: Final = 3
# Plain rules list a seat's actions once a move, on its view. In a few deals the true state lists
# them too, and every inference is checked, so that mistakes in the rules come to light.
_FIRST_AUDITED: Final = 3
_AUDIT_EVERY: Final = 500


@final
class PythonBotAdapter(Bot):
    """Wraps a plain Python bot, which may return any kind of integer."""

    def __init__(self, bot: object) -> None:
        self._bot: Any = bot
        self._compiled_act: Final = compiled_act(bot)

    def act(self, view: View) -> int:
        if self._compiled_act is not None:
            return as_action(self._compiled_act(self._bot, view))
        return as_action(self._bot.act(view))

    def on_end(self, view: View) -> None:
        self._bot.on_end(view)


@final
class BrokenBot(Bot):
    """Takes the seat of a bot that could not be made."""

    def __init__(self, error: BaseException) -> None:
        self._error = error

    def act(self, view: View) -> int:
        raise self._error.with_traceback(None)


@final
class LoopSeat:
    """A seat's bot and views. Items of two lists would have their types checked every move."""

    def __init__(self, bot: Bot, views: ViewCache) -> None:
        self.bot: Final = bot
        self.views: Final = views
        self.blind_rng: Final[Rng | None] = bot.rng if type(bot) is RandomBot else None
        """If the bot plays at random, and so needs no view."""


@final
class GameLoop:
    """Plays games, and keeps their results: a row a game, a column a seat."""

    def __init__(self, game: Any, seed: object, bots: list[Bot], listeners: list[int]) -> None:
        self._game: Final = game
        self._bots: Final = bots
        self._listeners: Final = listeners
        self._move_limit: Final[i64] = game.move_limit
        self._stacks_deck: Final[bool] = game.stacks_deck
        self._classifies: Final[bool] = "breakdowns" in game.extensions
        self._has_refusal: Final[bool] = game.has_refusal
        self._may_go_unwatched: Final[bool] = (
            not game.rules_read_knowledge
            and not listeners
            and all(type(bot) is RandomBot for bot in bots)
        )
        self._audited = False
        self._seed: Final = seed
        low, high = seed_words(seed)
        self._seed_low: Final[i64] = low
        self._seed_high: Final[i64] = high
        self._state: State = game.new_state(game)
        self._seats: list[LoopSeat] = []
        self._culprit: i64 = NONE
        self._forfeiter: i64 = NONE
        self.referees: list[Referee] = []
        """In a contest, one a seat."""
        self.watcher: Any = None
        """Called with each game's last state."""
        self.deal: i64 = 0
        self.payoffs = vec[float]()
        self.ranks = vec[u8]()
        """A seat that forfeits has one more than the number of seats."""
        self.rounds = vec[i32]()
        self.classes = vec[u8]()
        self.decisions: i64 = 0
        self.errors: Final = [0] * len(bots)
        self.faults: Final[list[tuple[int, int, int, BaseException]]] = []

    def play(self, first: i64, count: i64) -> None:
        """Play `count` deals, from number `first` on."""
        for deal in range(first, first + count):
            self.deal = deal
            for referee in self.referees:
                referee.deal = deal
            self._play(deal)

    def moves_made(self) -> i64:
        """Return how many moves the game in progress has had."""
        return self._state._history.size

    def _play(self, deal: i64) -> None:
        """Play one game. Outside a contest, a bot that raises or plays illegally forfeits it."""
        state = self._state._renewed() if self._seats else self._state
        if state is not self._state:
            self._state, self._seats = state, []
        self._audited = state._plain and (deal < _FIRST_AUDITED or deal % _AUDIT_EVERY == 0)
        is_blind = self._may_go_unwatched and self.watcher is None and not self.referees
        if is_blind:
            state._watch(self._audited or not self._seats)
        self._forfeiter = NONE
        if self._stacks_deck:
            state._stacked = {0: self._game.top_cards(self._seed, deal)}
        state._begin(self._seed_low, self._seed_high, deal)
        if not self._seats:
            self._seats = [
                LoopSeat(bot, ViewCache(state, seat)) for seat, bot in enumerate(self._bots)
            ]
            if is_blind:
                state._watch(self._audited)
        try:
            self._play_to_end(state)
        except (Exception, SystemExit) as error:
            if self._culprit == NONE or isinstance(error, Unplayable):
                raise
            if not state.legal_actions():
                raise no_legal_action(state.turn) from None
            self._forfeit(state, self._culprit, error)
        for listener in self._listeners:
            self._call_on_end(state, listener)
        self.decisions += state._history.size
        self.rounds = append(self.rounds, i32(state.round + 1))
        for seat in range(state.seats):
            self.payoffs = append(self.payoffs, state._final_payoffs[seat])
            rank: i64 = state._final_ranks[seat]
            if seat == self._forfeiter:
                rank = state.seats + 1
            self.ranks = append(self.ranks, u8(rank))
            if self._classifies:
                self.classes = append(self.classes, u8(state.outcome_class(seat)))
        if self.watcher is not None:
            self.watcher(state)

    def _call_on_end(self, state: State, seat: i64) -> None:
        if self.referees:
            self.referees[seat].tell(self._bots[seat], state, seat)
            return
        view = state.parting_view(seat)
        try:
            self._bots[seat].on_end(view)
        except (Exception, SystemExit) as error:
            if self._state is state:  # else the game has been forfeited already
                self._forfeit(state, seat, error)

    def _play_to_end(self, state: State) -> None:
        while not state._over:
            seat = state.turn
            if seat < 0 or seat >= state.seats:
                raise RulesError(f"it is the turn of seat {seat}, and there is none")
            if state._history.size == self._move_limit:
                raise RulesError(f"the game has not ended after {self._move_limit} moves")
            mover = self._seats[seat]
            if self.referees:
                view = mover.views.view()
                state._advance(self.referees[seat].decide(mover.bot, state, view), NONE)
                continue
            rng = mover.blind_rng
            if rng is not None and not self._audited:
                legal = state._listed_actions() if state._plain else state.legal_actions()
                if not legal:
                    raise no_legal_action(seat)
                action: i64 = legal[rng.below(len(legal))]
                is_legal = not self._has_refusal
            else:
                view = mover.views.view()
                self._culprit = seat
                if state._plain and not self._has_refusal and not self._audited:
                    view._prepare_actions()
                    action = mover.bot.act(view)
                    is_legal = view._offered(action)
                else:
                    action, is_legal = mover.bot.act(view), False
                self._culprit = NONE
            reason = None if is_legal else state._why_not(action)
            if reason is not None:
                self._culprit = seat
                raise state._illegal(action, reason)
            state._advance(action, NONE)

    def _forfeit(self, state: State, culprit: i64, error: BaseException) -> None:
        self._culprit = NONE
        self._forfeiter = culprit
        state._over = True
        self.errors[culprit] += 1
        if self.errors[culprit] <= _MOST_FAULTS_KEPT:
            self.faults.append((culprit, self.deal, state._history.size, error))
        losers = teams_of(self._game).with_seat(culprit)
        payoff, share = forfeit_payoffs(self._game, len(losers))
        for seat in range(state.seats):
            state._final_payoffs[seat] = payoff if seat in losers else share
            # Alone at the table, last place would also be first.
            state._final_ranks[seat] = max(state.seats, 2) if seat in losers else 1
        # The bot may have spoilt its view, and the state has stopped in mid-game.
        self._state = self._game.new_state(self._game)
        self._seats = []
