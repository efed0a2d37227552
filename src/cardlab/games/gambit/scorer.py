"""Normal's score for each action: what the mover's board is worth after it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.events import NONE
from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.games.gambit import actions as a
from cardlab.games.gambit import constants as c
from cardlab.games.gambit.exhibit_value import POINT, ExhibitValue
from cardlab.games.gambit.rules import GambitSettings, GambitState
from cardlab.games.gambit.scored_actions import (
    NO_ACTION,
    action_of,
    after_drafting,
    score_of,
    scored_action,
    scored_draw,
)

WEIGHTS: Final[tuple[Option, ...]] = (
    Option("joker", 2.0, 0, 10, "the points that a joker in an Exhibit is worth", tune=(0, 5)),
    Option(
        "battle",
        0.5,
        0,
        5,
        "the share of a battle's bonus that it counts, for or against",
        tune=(0, 1.5),
        off=0.0,
    ),
    Option("promise", 0.5, 0, 1, "the share of the best gain from a card in hand", off=0.0),
    Option("gambit_cost", 2.0, 0, 100, "the cost of a Gambit before the last lap", tune=(0, 6)),
    Option(
        "draw_gap",
        0.25,
        0,
        100,
        "it weighs a Draw only if no move beats the draft of a useless card by this much",
        tune=False,
        off=0.0,
    ),
)

_SCORE_A_POINT: Final = POINT * POINT


@final
class ActionScorer:
    """Scores a view's actions as Normal does, with its default weights unless others are given.

    It allocates nothing, and no answer depends on an earlier call.
    """

    def __init__(self, game: Any, weights: Mapping[str, Any] | None = None) -> None:
        given: dict[str, Any] = {option.name: option.default for option in WEIGHTS}
        given.update(weights or {})
        settings: GambitSettings = game.typed_settings
        battle: i64 = round(given["battle"] * POINT)
        self._sets: Final = settings.sets
        self._joker: Final[i64] = round(given["joker"] * POINT)
        self._promise: Final[i64] = round(given["promise"] * POINT)
        self._gambit_cost: Final[i64] = round(given["gambit_cost"] * _SCORE_A_POINT)
        self._draw_gap: Final[i64] = round(given["draw_gap"] * _SCORE_A_POINT)
        self._a: Final = ExhibitValue(settings.sets, 0, battle * c.battle_bonus(0))
        self._b: Final = ExhibitValue(settings.sets, 1, battle * c.battle_bonus(1))
        self._c: Final = ExhibitValue(settings.sets, 2, battle * c.battle_bonus(2))

        self._hand: Final = vec[i64]([0] * (settings.hand + 1))
        self._held: Final = settings.hand  # after a Draw, the card beyond these stands as new
        self._share: i64 = 0  # of a promise, in this turn
        self._listing = False

        plays = c.EXHIBITS * (settings.hand + 1)
        most = 1 + max(settings.market, c.OPEN_CARDS) * (plays + c.PLACES)
        self._bids: Final = vec[i64]([0] * most)
        self.actions: Final = vec[i64]([0] * most)
        self.scores: Final = vec[float]([0.0] * most)
        self.count: i64 = 0

    def best(self, view: View) -> i64:
        """Return Normal's move, for the seat to move.

        That is the best of `score_all` but for two short cuts. It passes over a Gambit that adds
        nothing to its Exhibit at once, and a Draw when another move gains `draw_gap` or more.
        """
        state = cast(GambitState, view.known)
        self._listing = False
        best = self._best_but_a_draw(state)
        if state.phase == c.TURN and self._draw_is_better(state, score_of(best)):
            return a.DRAW
        return action_of(best)

    def score_all(self, view: View) -> i64:
        """Fill `actions` and `scores`, in points, with every legal action, and return `count`."""
        state = cast(GambitState, view.known)
        self.count = 0
        if state.to_move() != view.seat:
            return 0
        self._listing = True
        self._best_but_a_draw(state)
        if state.phase == c.TURN:
            self._list(scored_draw(self._draw_score(state)))
        board = self._worth(state, self._a) + self._worth(state, self._b)
        board = (board + self._worth(state, self._c)) * POINT
        for index in range(self.count):
            self.actions[index] = action_of(self._bids[index])
            self.scores[index] = float(board + score_of(self._bids[index])) / float(_SCORE_A_POINT)
        return self.count

    def sort_best_first(self, wanted: i64) -> i64:
        """After `score_all`, put the best `wanted` first, in order. Return how many there are."""
        scored, actions, scores = self._bids, self.actions, self.scores
        wanted = min(wanted, self.count)
        for front in range(wanted):
            best = front
            for index in range(front + 1, self.count):
                if scored[index] > scored[best]:
                    best = index
            scored[front], scored[best] = scored[best], scored[front]
            actions[front], actions[best] = actions[best], actions[front]
            scores[front], scores[best] = scores[best], scores[front]
        return wanted

    # Scores from here on leave out what the Exhibits are worth already.

    def _best_but_a_draw(self, state: GambitState) -> i64:
        self._read(state)
        if state.phase == c.EXCHANGING:
            return self._exchanges(state)
        if state.phase == c.DRAWN:
            best = self._plays(self._hand[self._held])
            if self._listing:
                self._list_plays(NONE)
            return best
        best = self._drafts(state)
        if state.gambits_left[state.turn]:
            best = max(best, self._gambits(state, self._a))
            best = max(best, self._gambits(state, self._b))
            best = max(best, self._gambits(state, self._c))
        return best

    def _read(self, state: GambitState) -> None:
        table, zone, hand = state.table, c.HAND + state.turn, self._hand
        start = table.layout.start[zone]
        for index in range(table.size(zone)):
            hand[index] = table.card(start + index)
        self._share = self._promise
        if state.last_lap:  # no card in hand will be played after this turn
            self._share = 0
        self._a.read(state, hand, self._share, self._joker)
        self._b.read(state, hand, self._share, self._joker)
        self._c.read(state, hand, self._share, self._joker)

    def _drafts(self, state: GambitState) -> i64:
        table = state.table
        market = table.layout.start[c.MARKET]
        best = NO_ACTION
        for stall in range(market, market + table.size(c.MARKET)):
            taken = table.card(stall)
            best = max(best, after_drafting(self._plays(taken), taken))
            if self._listing:
                self._list_plays(taken)
        return best

    def _plays(self, new: i64) -> i64:
        return self._plays_at(new, self._extra(new))

    def _plays_at(self, new: i64, extra: i64) -> i64:
        """Return the best scored play, given a new card that is worth `extra` beyond sets."""
        first, second, third = self._a, self._b, self._c
        first.offer(new)
        second.offer(new)
        third.offer(new)
        best = NO_ACTION
        if first.room:
            best = first.plays(new, extra, second, third)
        if second.room:
            best = max(best, second.plays(new, extra, first, third))
        if third.room:
            best = max(best, third.plays(new, extra, first, second))
        return best

    def _draw_is_better(self, state: GambitState, to_match: i64) -> bool:
        """No card is worse than one that joins no set, so most Draws need not be valued."""
        gap = to_match - score_of(self._plays_at(self._sets.joker, 0))
        return gap < self._draw_gap and (gap == 0 or self._draw_score(state) >= to_match)

    def _draw_score(self, state: GambitState) -> i64:
        if state.table.unseen_cards == 0:  # in a playout with every card shown
            return score_of(self._plays(state.table.card(state.table.top(c.DECK))))
        unseen = state.table.unseen_copies
        total: i64 = 0
        for card in range(len(unseen)):
            if unseen[card]:
                total += unseen[card] * score_of(self._plays(card))
        return total // state.table.unseen_cards

    def _gambits(self, state: GambitState, here: ExhibitValue) -> i64:
        table, sets = state.table, self._sets
        start, market = table.layout.start[here.zone], table.layout.start[c.MARKET]
        market_end = market + table.size(c.MARKET)
        best = NO_ACTION
        for place in range(start, start + table.size(here.zone)):
            card = table.card(place)
            row = sets.row_without(table, here.zone, place)
            before = here.worth + self._extra(card)
            for stall in range(market, market_end):
                taken = table.card(stall)
                gain = here.value(sets.plus(row, taken)) + self._extra(taken) - before
                if gain > 0 or self._listing:
                    score = gain * POINT + self._promises_after(here, row, taken) * self._share
                    if not state.last_lap:
                        score -= self._gambit_cost
                    best = max(best, self._score(score, a.gambit(taken, card, here.exhibit)))
        return best

    def _promises_after(self, here: ExhibitValue, row: i64, taken: i64) -> i64:
        """Return the three Exhibits' promises, once one of them is `row` and `taken`."""
        promises = self._a.promise + self._b.promise + self._c.promise - here.promise
        if here.room == 0:
            return promises
        sets = self._sets
        row = sets.grown(row, taken)
        worth = reach = here.value(sets.info(row))
        for index in range(self._held):
            reach = max(reach, here.value(sets.plus(row, self._hand[index])))
        return promises + reach - worth

    def _exchanges(self, state: GambitState) -> i64:
        table, sets = state.table, self._sets
        due = state.joker_exhibit(state.turn)
        here = self._a if due == 0 else self._b if due == 1 else self._c
        row = sets.row_without(table, here.zone, table.find(here.zone, sets.joker))
        market = table.layout.start[c.MARKET]
        best = NO_ACTION
        for stall in range(market, market + table.size(c.MARKET)):
            taken = table.card(stall)
            if taken >= 0:
                gain = here.value(sets.plus(row, taken)) - here.worth - self._joker
                best = max(best, self._score(gain * POINT, a.exchange(taken, due)))
        return best

    def _extra(self, card: i64) -> i64:
        """Return what a card in an Exhibit is worth beyond sets."""
        if card == self._sets.joker:
            return self._joker
        return 0

    def _worth(self, state: GambitState, here: ExhibitValue) -> i64:
        table = state.table
        worth = here.worth
        start = table.layout.start[here.zone]
        for place in range(start, start + table.size(here.zone)):
            worth += self._extra(table.card(place))
        return worth

    def _score(self, score: i64, action: i64) -> i64:
        made = scored_action(score, 0, action)
        if self._listing:
            self._list(made)
        return made

    def _list_plays(self, taken: i64) -> None:
        """List the plays that were last scored, as following the draft of `taken` if any."""
        self._list_plays_to(self._a, taken)
        self._list_plays_to(self._b, taken)
        self._list_plays_to(self._c, taken)

    def _list_plays_to(self, here: ExhibitValue, taken: i64) -> None:
        if here.room:
            for index in range(self._held + 1):
                made = here.scored[index]
                self._list(made if taken == NONE else after_drafting(made, taken))

    def _list(self, made: i64) -> None:
        action, joker = action_of(made), self._sets.joker
        if a.card_of(action) == joker or a.market_card_of(action) == joker:
            for index in range(self.count):  # two jokers make the same action twice
                if self._bids[index] == made:
                    return
        self._bids[self.count] = made
        self.count += 1
