"""Normal's score for each action: what the mover's board is worth after it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.options import Option
from cardlab.core.view import View
from cardlab.games.gambit import actions as a
from cardlab.games.gambit import pieces as p
from cardlab.games.gambit.prospect import POINT, Prospect
from cardlab.games.gambit.rules import GambitState, Settings

WEIGHTS: Final[tuple[Option, ...]] = (
    Option("joker", 2.0, 0, 10, "the points that a joker in an Exhibit is worth", tune=(0, 5)),
    Option("held_joker", 2.0, 0, 10, "the gain that a joker in hand promises", tune=(0, 5)),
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
    Option("gambit_cost", 2.0, 0, 100, "the points that an early Gambit costs", tune=(0, 6)),
    Option("early", 2, 1, p.PLACES, "the empty places with which a Gambit is still early"),
    Option(
        "draw_gap",
        1.5,
        0,
        100,
        "it weighs a Draw only if no move beats the best play from its hand by this much",
        tune=False,
        off=0.0,
    ),
)

# A *bid* is a score, above the tie-breaks, above the action: of two, the greater is the better.
# Equal scores go to the Exhibit with the most room, then to the larger one, then to high cards.
_SCORE_SHIFT: Final = a.BITS + 3
_NO_BID: Final[i64] = -(1 << 62)
_SCORE_A_POINT: Final = POINT * POINT


@final
class Scorer:
    """Scores a view's actions as Normal does, with its default weights unless others are given.

    Call it for the seat to move. It allocates nothing, and remembers nothing between calls.
    """

    def __init__(self, game: Any, weights: Mapping[str, Any] | None = None) -> None:
        given: dict[str, Any] = {option.name: option.default for option in WEIGHTS}
        given.update(weights or {})
        settings: Settings = game.typed_settings
        self._sets: Final = settings.sets
        self._promise: Final[i64] = round(given["promise"] * POINT)
        self._gambit_cost: Final[i64] = round(given["gambit_cost"] * _SCORE_A_POINT)
        self._early: Final[i64] = given["early"]
        self._draw_gap: Final[i64] = round(given["draw_gap"] * _SCORE_A_POINT)
        self._a: Final = _prospect(settings, 0, given)
        self._b: Final = _prospect(settings, 1, given)
        self._c: Final = _prospect(settings, 2, given)

        self._hand: Final = vec[i64]([0] * (p.MOST_IN_HAND + 1))
        self._held: i64 = 0
        self._share: i64 = 0  # of a promise, in this turn
        self._listing = False

        plays = p.EXHIBITS * (settings.hand + 1)
        most = 1 + max(settings.market, p.OPEN_CARDS) * (plays + p.PLACES)
        self._bids: Final = vec[i64]([0] * most)
        self.actions: Final = vec[i64]([0] * most)
        self.scores: Final = vec[float]([0.0] * most)
        self.count: i64 = 0

    def best(self, view: View) -> i64:
        """Return Normal's move."""
        self._listing = False
        return _action_of(self._best_bid(cast(GambitState, view.known)))

    def score_all(self, view: View) -> i64:
        """Fill `actions` and `scores`, in points, with every legal action, and return `count`."""
        state = cast(GambitState, view.known)
        self.count = 0
        if state.to_move() != view.seat:
            return 0
        self._listing = True
        self._best_bid(state)
        board = self._worth(state, self._a) + self._worth(state, self._b)
        board = (board + self._worth(state, self._c)) * POINT
        for index in range(self.count):
            bid = self._bids[index]
            self.actions[index] = _action_of(bid)
            self.scores[index] = float(board + (bid >> _SCORE_SHIFT)) / float(_SCORE_A_POINT)
        return self.count

    def bring_forward(self, wanted: i64) -> i64:
        """After `score_all`, put the best `wanted` first, in order. Return how many there are."""
        bids, actions, scores = self._bids, self.actions, self.scores
        wanted = min(wanted, self.count)
        for front in range(wanted):
            best = front
            for index in range(front + 1, self.count):
                if bids[index] > bids[best]:
                    best = index
            bids[front], bids[best] = bids[best], bids[front]
            actions[front], actions[best] = actions[best], actions[front]
            scores[front], scores[best] = scores[best], scores[front]
        return wanted

    def _best_bid(self, state: GambitState) -> i64:
        """Bid for every action. Scores here leave out what the Exhibits are worth already."""
        self._read(state)
        if state.phase == p.EXCHANGING:
            return self._exchanges(state)
        if state.phase == p.DRAWN:
            return self._plays(self._hand[self._held], a.play(0, 0))
        table = state.table
        best = _NO_BID
        market = table.layout.start[p.MARKET]
        for stall in range(market, market + table.size(p.MARKET)):
            taken = table.card(stall)
            best = max(best, self._plays(taken, a.draft(taken, 0, 0)))
        if state.gambits_left[state.turn]:
            best = max(best, self._gambits(state, self._a))
            best = max(best, self._gambits(state, self._b))
            best = max(best, self._gambits(state, self._c))
        if self._listing or self._draw_has_a_chance(best):
            best = max(best, self._draw(state))
        return best

    def _read(self, state: GambitState) -> None:
        table, seat, hand = state.table, state.turn, self._hand
        start = table.layout.start[p.HAND + seat]
        for index in range(table.size(p.HAND + seat)):
            hand[index] = table.card(start + index)
        # After a Draw, any one of the cards may stand as the new one.
        self._held = state.settings.hand
        self._share = self._promise
        if state.last_lap:
            self._share = 0
        self._a.read(state, seat, hand, self._held)
        self._b.read(state, seat, hand, self._held)
        self._c.read(state, seat, hand, self._held)

    def _plays(self, new: i64, stem: i64) -> i64:
        """Bid for each play, given a new card. `stem` is the action, less its card and Exhibit."""
        first, second, third = self._a, self._b, self._c
        first.offer(new)
        second.offer(new)
        third.offer(new)
        best = _NO_BID
        for index in range(self._held):
            in_a = first.promise_without(index)
            in_b = second.promise_without(index)
            in_c = third.promise_without(index)
            if first.room:
                best = max(best, self._play_held(first, index, new, in_b + in_c, stem))
            if second.room:
                best = max(best, self._play_held(second, index, new, in_a + in_c, stem))
            if third.room:
                best = max(best, self._play_held(third, index, new, in_a + in_b, stem))
        if first.room:
            best = max(best, self._play_new(first, new, second.promise + third.promise, stem))
        if second.room:
            best = max(best, self._play_new(second, new, first.promise + third.promise, stem))
        if third.room:
            best = max(best, self._play_new(third, new, first.promise + second.promise, stem))
        return best

    def _play_held(self, here: Prospect, index: i64, new: i64, elsewhere: i64, stem: i64) -> i64:
        card = self._hand[index]
        score = self._score(here.gain(index, card), here.pair(index, card, new) + elsewhere)
        return self._bid(score, here.room, a.completed(stem, card, here.exhibit))

    def _play_new(self, here: Prospect, new: i64, elsewhere: i64, stem: i64) -> i64:
        score = self._score(here.new_gain(new), here.promise_after_new + elsewhere)
        return self._bid(score, here.room, a.completed(stem, new, here.exhibit))

    def _draw_has_a_chance(self, best: i64) -> bool:
        """A Draw costs as much to value as the rest together, and seldom beats a useful draft."""
        if self._held == 0:
            return self._draw_gap > 0
        from_hand = _NO_BID
        for index in range(self._held):
            from_hand = max(from_hand, self._play_alone(index))
        return (best >> _SCORE_SHIFT) - from_hand < self._draw_gap

    def _play_alone(self, index: i64) -> i64:
        """Return the best score for playing a card in hand, were the new card of no use."""
        first, second, third = self._a, self._b, self._c
        card = self._hand[index]
        in_a = first.promise_of_rest(index)
        in_b = second.promise_of_rest(index)
        in_c = third.promise_of_rest(index)
        best = _NO_BID
        if first.room:
            promise = first.promise_after(index) + in_b + in_c
            best = max(best, self._score(first.gain(index, card), promise))
        if second.room:
            promise = second.promise_after(index) + in_a + in_c
            best = max(best, self._score(second.gain(index, card), promise))
        if third.room:
            promise = third.promise_after(index) + in_a + in_b
            best = max(best, self._score(third.gain(index, card), promise))
        return best

    def _draw(self, state: GambitState) -> i64:
        unseen = state.table.unseen_copies
        listing, self._listing = self._listing, False
        total: i64 = 0
        for card in range(len(unseen)):
            if unseen[card]:
                total += unseen[card] * (self._plays(card, 0) >> _SCORE_SHIFT)
        self._listing = listing
        return self._bid(total // max(state.table.unseen_cards, 1), 0, a.DRAW)

    def _gambits(self, state: GambitState, here: Prospect) -> i64:
        table, sets = state.table, self._sets
        cost: i64 = 0
        if not state.last_lap and self._a.room + self._b.room + self._c.room >= self._early:
            cost = self._gambit_cost
        elsewhere = self._a.promise + self._b.promise + self._c.promise - here.promise
        start, market = table.layout.start[here.zone], table.layout.start[p.MARKET]
        best = _NO_BID
        for place in range(start, start + table.size(here.zone)):
            card = table.card(place)
            row = sets.row_without(table, here.zone, place)
            before = here.worth + here.placed(card)
            for stall in range(market, market + table.size(p.MARKET)):
                taken = table.card(stall)
                worth = here.value(sets.plus(row, taken))
                promise = elsewhere
                if here.room:
                    promise += self._best_promise(here, sets.grown(row, taken), worth)
                score = self._score(worth + here.placed(taken) - before, promise) - cost
                best = max(best, self._bid(score, 0, a.gambit(taken, card, here.exhibit)))
        return best

    def _best_promise(self, here: Prospect, row: i64, worth: i64) -> i64:
        best = worth
        for index in range(self._held):
            card = self._hand[index]
            best = max(best, here.value(self._sets.plus(row, card)) + here.kept(card))
        return best - worth

    def _exchanges(self, state: GambitState) -> i64:
        table, sets = state.table, self._sets
        due = state.joker_exhibit(state.turn)
        here = self._a if due == 0 else self._b if due == 1 else self._c
        row = sets.row_without(table, here.zone, table.find(here.zone, sets.joker))
        before = here.worth + here.placed(sets.joker)
        market = table.layout.start[p.MARKET]
        best = _NO_BID
        for stall in range(market, market + table.size(p.MARKET)):
            taken = table.card(stall)
            if taken >= 0:
                score = self._score(here.value(sets.plus(row, taken)) - before, 0)
                best = max(best, self._bid(score, 0, a.exchange(taken, due)))
        return best

    def _worth(self, state: GambitState, here: Prospect) -> i64:
        table = state.table
        worth = here.worth
        start = table.layout.start[here.zone]
        for place in range(start, start + table.size(here.zone)):
            worth += here.placed(table.card(place))
        return worth

    def _score(self, gain: i64, promise: i64) -> i64:
        return gain * POINT + promise * self._share

    def _bid(self, score: i64, room: i64, action: i64) -> i64:
        bid = score * (1 << _SCORE_SHIFT) + (room << a.BITS | action ^ a.CARD_BITS)
        if self._listing:
            self._list(bid, action)
        return bid

    def _list(self, bid: i64, action: i64) -> None:
        joker = self._sets.joker
        if a.card_of(action) == joker or a.market_card_of(action) == joker:
            for index in range(self.count):  # two jokers make the same action twice
                if self._bids[index] == bid:
                    return
        self._bids[self.count] = bid
        self.count += 1


def _action_of(bid: i64) -> i64:
    return bid & ((1 << a.BITS) - 1) ^ a.CARD_BITS


def _prospect(settings: Settings, exhibit: int, weights: dict[str, Any]) -> Prospect:
    stake = round(weights["battle"] * POINT) * int(p.battle_bonus(exhibit))
    joker, held = round(weights["joker"] * POINT), round(weights["held_joker"] * POINT)
    return Prospect(settings.sets, exhibit, stake, joker, held)
