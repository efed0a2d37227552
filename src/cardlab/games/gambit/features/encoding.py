"""What Gallery Gambit's networks see: the same features at any number of seats."""

from __future__ import annotations

from typing import Any, Final, cast

from mypy_extensions import i64, mypyc_attr

from cardlab.core.events import Log
from cardlab.core.features import FeatureRow, Features
from cardlab.core.state import View
from cardlab.games.gambit import actions as a
from cardlab.games.gambit import constants as c
from cardlab.games.gambit.features.exhibit_features import (
    CLASSES,
    GAINS,
    OUTLOOK,
    OUTS,
    ExhibitFeatures,
    better,
    class_of,
    standing,
)
from cardlab.games.gambit.features.position import GambitPosition, SeatExhibits
from cardlab.games.gambit.rules import GambitState
from cardlab.games.gambit.scorer import ActionScorer
from cardlab.games.gambit.sets import EMPTY_ROW, points_of, strength_of

_MOST_MOVES: Final = 20
_WIDEST_GAP: Final = 5.0  # in Normal's points
_ROOMS: Final = c.PLACES + 1
_STEPS: Final = 8

_SEAT_ROOM: Final = c.EXHIBITS * OUTLOOK
_SEAT_GAMBIT: Final = _SEAT_ROOM + 2 * _ROOMS
_SEAT_HAND: Final = _SEAT_GAMBIT + _STEPS
_SEAT_JOKERS: Final = _SEAT_HAND + CLASSES
_SEAT_KNOWN: Final = _SEAT_JOKERS + 1
_SEAT_PLAN: Final = _SEAT_KNOWN + 1
_SEAT_MARKET: Final = _SEAT_PLAN + _STEPS
_SEAT: Final = _SEAT_MARKET + 2 * _STEPS
_BATTLE: Final = 27 + 3 * 9


@mypyc_attr(allow_interpreted_subclasses=True)
class GambitFeatures(Features):
    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.defaults = False
        self._scorer: Final = ActionScorer(game)
        self._survey: Final = GambitPosition(game.typed_settings.sets, game.seats)
        self._kept: Final = Log()

        self._phase: Final = self.declare("phase", 3)
        self._seats: Final = self.declare("seats", 3)
        self._lap: Final = self.declare("turns left, last in the lap or not", 2 * _ROOMS)
        self._tempo: Final = self.declare("places behind, last in the lap or not", 2 * 5)
        self._jokers: Final = self.declare("jokers in the Market and unseen", 2)
        self._margin: Final = self.declare("margin now and in prospect", 2)
        self._own: Final = self.declare("own seat", _SEAT)
        self._rivals: Final = self.declare("other seats", _SEAT)
        self._battles: Final = self.declare("battles", c.EXHIBITS * _BATTLE)

        self._kind: Final = self.declare_action("kind", 6)
        self._short: Final = self.declare_action("short of Normal's best", 2 * _STEPS)
        self._place: Final = self.declare_action("Exhibit, and open places after", c.EXHIBITS * 4)
        self._points: Final = self.declare_action("points gained", 2 * GAINS)
        self._class: Final = self.declare_action("battle set after", 2 * CLASSES)
        self._battle: Final = self.declare_action("battle before and after", c.EXHIBITS * 18)
        self._next: Final = self.declare_action("next step from the hand", GAINS + CLASSES)
        self._outs: Final = self.declare_action("outs after", 3 * OUTS)
        self._card: Final = self.declare_action("card placed: its rank, or a joker", 5)
        self._forgone: Final = self.declare_action("its gain elsewhere", _STEPS)
        self._elsewhere: Final = self.declare_action("hand's gain elsewhere", c.EXHIBITS * _STEPS)
        self._hand: Final = self.declare_action("set in the hand after, or a joker", CLASSES + 1)
        self._denied: Final = self.declare_action("rivals' gain from the card taken", _STEPS)
        self._left: Final = self.declare_action("rivals' gain from the Market after", _STEPS)
        self._to_come: Final = self.declare_action("own gain from the Market after", _STEPS)

    def actions(self, view: View) -> Any:
        scorer = self._scorer
        scorer.score_all(view)
        count = scorer.sort_best_first(_MOST_MOVES)
        while scorer.scores[count - 1] < scorer.scores[0] - _WIDEST_GAP:
            count -= 1
        return [scorer.actions[index] for index in range(count)]

    def settled(self, view: View) -> bool:
        return cast(GambitState, view.known).phase != c.DRAWN

    def describe(self, view: View, row: FeatureRow) -> None:
        state, survey = cast(GambitState, view.known), self._survey
        survey.read(state)
        own, share = survey.seats[0], 1.0 / float(state.seats - 1)
        row.add(self._phase + state.phase)
        row.add(self._seats + state.seats - 2)
        least = own.room
        now = prospect = 0.0
        for seat in survey.seats:
            self._describe_seat(state, seat, row, share)
            least = min(least, seat.room)
            for outlook in seat.outlooks:
                weight = 1.0 if seat is own else -share
                now += weight * float(points_of(outlook.info))
                prospect += weight * float(points_of(outlook.with_one))
        last: i64 = 1 if (state.turn + 1) % state.seats == state.starter else 0
        row.add(self._lap + last * _ROOMS + (0 if state.last_lap else max(least, 1)))
        nearest: i64 = c.PLACES
        for step in range(1, state.seats):
            nearest = min(nearest, survey.seats[step].room)
        row.add(self._tempo + last * 5 + min(max(own.room - nearest + 2, 0), 4))
        row.add(self._jokers, float(self._jokers_in(survey.market)))
        if len(state.table.unseen_copies) > survey.sets.joker:
            row.add(self._jokers + 1, 0.5 * float(state.table.unseen_copies[survey.sets.joker]))
        row.add(self._margin, 0.25 * now)
        row.add(self._margin + 1, 0.25 * prospect)
        for exhibit in range(c.EXHIBITS):
            self._describe_battle(exhibit, row)

    def describe_action(self, view: View, action: i64, row: FeatureRow) -> None:
        scorer, survey = self._scorer, self._survey
        at: i64 = 0
        while scorer.actions[at] != action:
            at += 1
        row.spread(self._short, 2 * _STEPS, 3.0 * (scorer.scores[0] - scorer.scores[at]))
        kind, taken, card = a.kind_of(action), a.market_card_of(action), a.card_of(action)
        row.add(self._kind + (5 if kind == a.DRAFT and taken == card else kind))
        if kind in (a.DRAW, a.PLAY):
            taken = -1
        else:
            row.spread(self._denied, _STEPS, 1.4 * survey.wanted[taken])
        left = survey.rivals_gain(card) if kind == a.GAMBIT else 0.0
        for index in range(survey.market.size):
            if survey.market.items[index] != taken:
                left = max(left, survey.wanted[survey.market.items[index]])
        row.spread(self._left, _STEPS, 1.4 * left)
        if kind == a.DRAW:
            return
        outlook, sets = survey.seats[0].outlooks[a.exhibit_of(action)], survey.sets
        if kind == a.GAMBIT:
            cards = sets.row_without(view.table, outlook.zone, view.table.find(outlook.zone, card))
            self._keep(-1, -1)
            free = outlook.open if card == sets.joker else outlook.open + 1
            self._describe_placing(outlook, cards, free, taken, taken, row)
        elif kind == a.EXCHANGE:
            self._keep(-1, -1)
            self._describe_placing(outlook, outlook.row, outlook.open, taken, taken, row)
        else:
            self._keep(taken, card)
            self._describe_placing(outlook, outlook.row, outlook.open, card, taken, row)

    def _describe_seat(
        self, state: GambitState, seat: SeatExhibits, row: FeatureRow, share: float
    ) -> None:
        survey = self._survey
        first, value = (self._own, 1.0) if seat is survey.seats[0] else (self._rivals, share)
        for outlook in seat.outlooks:
            at = first + outlook.exhibit * OUTLOOK
            outlook.describe(row, at, survey.unseen, value)
            outlook.describe_plans(row, at, seat.hand, survey.market, survey.unseen, value)
        row.spread(first + _SEAT_PLAN, _STEPS, 0.6 * seat.gain_from_hand(), value)
        row.add(first + _SEAT_ROOM + min(seat.gambits, 1) * _ROOMS + seat.room, value)
        if seat.gambits:
            row.spread(first + _SEAT_GAMBIT, _STEPS, survey.best_gambit(state.table, seat), value)
        row.add(first + _SEAT_HAND + class_of(self._set_in(seat.hand)), value)
        if self._jokers_in(seat.hand):
            row.add(first + _SEAT_JOKERS, value * float(self._jokers_in(seat.hand)))
        row.add(first + _SEAT_KNOWN, value * float(seat.hand.size) / 3.0)
        best = second = 0.0
        for index in range(survey.market.size):
            gain = seat.gain_from(survey.market.items[index], -1)
            second = max(second, min(best, gain))
            best = max(best, gain)
        row.spread(first + _SEAT_MARKET, _STEPS, 1.4 * best, value)
        row.spread(first + _SEAT_MARKET + _STEPS, _STEPS, 1.4 * second, value)

    def _describe_battle(self, exhibit: i64, row: FeatureRow) -> None:
        """Who leads, by how open each side is; and who would, with the cards in hand."""
        seats = self._survey.seats
        own = seats[0].outlooks[exhibit]
        rivals_open: i64 = 0
        threat: i64 = 0
        for step in range(1, len(seats)):
            other = seats[step].outlooks[exhibit]
            rivals_open = max(rivals_open, other.open)
            threat = max(threat, strength_of(other.with_two))
        first = self._battles + exhibit * _BATTLE
        openness = 3 * min(own.open, 2) + min(rivals_open, 2)
        row.add(first + 3 * openness + own.standing())
        row.add(first + 27 + 3 * openness + standing(strength_of(own.with_two), threat))

    def _describe_placing(
        self,
        outlook: ExhibitFeatures,
        cards: i64,
        free: i64,
        card: i64,
        taken: i64,
        row: FeatureRow,
    ) -> None:
        """Describe putting `card` with the row of sets `cards`, which has `free` open places."""
        survey, kept, exhibit = self._survey, self._kept, outlook.exhibit
        sets, own = survey.sets, survey.seats[0]
        info = sets.plus(cards, card)
        if card == sets.joker:
            row.add(self._card + 4)
        else:
            row.spread(self._card, 4, float(c.ACE - c.rank_of(card)) / 3.0)
            free -= 1
            if free:
                cards = sets.grown(cards, card)
        row.add(self._place + 4 * exhibit + min(free, 3))
        gain = points_of(info) - points_of(outlook.info)
        row.add(self._points + min(max(gain + GAINS, 0), 2 * GAINS - 1))
        row.add(self._class + min(free, 1) * CLASSES + class_of(info))
        change = 3 * outlook.standing() + standing(strength_of(info), outlook.rival)
        row.add(self._battle + 18 * exhibit + 9 * min(free, 1) + change)
        if free:
            outlook.add_step(row, self._next, info, outlook.best_with(cards, kept, -1), 1.0)
            outlook.add_outs(row, self._outs + OUTS * (min(free, 3) - 1), cards, survey.unseen, 1.0)
        row.spread(self._forgone, _STEPS, 1.4 * own.gain_from(card, exhibit))
        to_come = 0.0
        if free:
            to_come = outlook.gain(outlook.best_with(cards, survey.market, taken)) - outlook.gain(
                info
            )
        for other in own.outlooks:
            if other.open and other is not outlook:
                gained = other.gain(other.best_with(other.row, kept, -1))
                row.spread(self._elsewhere + _STEPS * other.exhibit, _STEPS, 1.4 * gained)
                to_come = max(to_come, other.gain(other.best_with(other.row, survey.market, taken)))
        row.spread(self._to_come, _STEPS, 1.4 * to_come)
        row.add(self._hand + class_of(self._set_in(kept)))
        if self._jokers_in(kept):
            row.add(self._hand + CLASSES)

    def _keep(self, gained: i64, lost: i64) -> None:
        """Make `_kept` the hand after a move."""
        hand, kept = self._survey.seats[0].hand, self._kept
        kept.size = 0
        for index in range(hand.size + 1):
            card = hand.items[index] if index < hand.size else gained
            if card == lost:
                lost = -1
            elif card >= 0:
                kept.add(card)

    def _set_in(self, hand: Log) -> i64:
        """Return the info of the best set of up to three cards that a hand's first few make."""
        sets = self._survey.sets
        if hand.size < 2:
            return 0
        cards = sets.grown(sets.grown(EMPTY_ROW, hand.items[0]), hand.items[1])
        best = sets.info(cards)
        for index in range(2, hand.size):
            best = better(best, sets.plus(cards, hand.items[index]))
        return best

    def _jokers_in(self, cards: Log) -> i64:
        count: i64 = 0
        for index in range(cards.size):
            if cards.items[index] == self._survey.sets.joker:
                count += 1
        return count
