"""An Exhibit as it stands, and what the cards within reach could make of it."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.core.events import NONE, Log
from cardlab.core.features import FeatureRow
from cardlab.games.gambit import constants as c
from cardlab.games.gambit.rules import GambitState
from cardlab.games.gambit.sets import Sets, points_of, size_of, strength_of, top_of, type_of

CLASSES: Final = 13
_POINTS: Final = 9
GAINS: Final = 7
OUTS: Final = 4
_TOPS: Final = 4

_FILL: Final = 0
_CLASS: Final = _FILL + 5 * _POINTS
_TOP: Final = _CLASS + 3 * CLASSES
_JOKERS: Final = _TOP + _TOPS
_FROM_HAND: Final = _JOKERS + 2
_FROM_PAIR: Final = _FROM_HAND + GAINS + CLASSES
_FROM_MARKET: Final = _FROM_PAIR + GAINS + CLASSES
_OUTS: Final = _FROM_MARKET + GAINS + CLASSES
_PLANS: Final = _OUTS + 3 * OUTS
_PLAN: Final = GAINS + CLASSES + 2 * OUTS
OUTLOOK: Final = _PLANS + 2 * _PLAN


def class_of(info: i64) -> i64:
    """Return a battle set's size and type as one number, which is 0 for none."""
    strength = strength_of(info)
    return 4 * size_of(strength) + type_of(strength) - 7 if strength else strength


def standing(strength: i64, rival: i64) -> i64:
    """Return 0 if a set is behind, 1 if it is level and 2 if it leads."""
    if strength == rival:
        return 1
    return 2 if strength > rival else 0


def better(first: i64, second: i64) -> i64:
    """Return an info with the greater points of two, and the greater strength."""
    return max(strength_of(first), strength_of(second)) << 4 | max(first & 15, second & 15)


@final
class ExhibitFeatures:
    """A place is *open* if it is empty or holds a joker, which will be exchanged."""

    def __init__(self, sets: Sets, exhibit: i64) -> None:
        self._sets: Final = sets
        self.exhibit: Final = exhibit
        self.zone: i64 = 0
        self.open: i64 = 0
        self.jokers: i64 = 0
        self.row: i64 = 0  # only while a place is open
        self.info: i64 = 0
        self.rival: i64 = 0  # the greatest strength against it
        self.with_one: i64 = 0  # the best that a known card in its seat's hand makes of it
        self.with_two: i64 = 0
        self.with_market: i64 = 0

    def read(self, state: GambitState, seat: i64, hand: Log, market: Log) -> None:
        table, sets = state.table, self._sets
        zone = self.zone = state.exhibit(seat, self.exhibit)
        start = table.layout.start[zone]
        self.jokers = 0
        for place in range(start, start + table.size(zone)):
            if table.card(place) == sets.joker:
                self.jokers += 1
        room = state.room(seat, self.exhibit)
        self.open = room + self.jokers
        self.info = self.with_one = self.with_two = self.with_market = sets.info_at(table, zone)
        if self.open == 0:
            return
        if self.jokers:
            self.row = sets.row_without(table, zone, table.find(zone, sets.joker))
        else:
            self.row = sets.row_at(table, zone)
        self.with_market = self.best_with(self.row, market, -1)
        if room:
            self.with_one = self.with_two = self.best_with(self.row, hand, -1)
        for index in range(hand.size if room > 1 else 0):
            grown = sets.grown(self.row, hand.items[index])
            self.with_two = better(self.with_two, self.best_with(grown, hand, hand.items[index]))

    def best_with(self, row: i64, cards: Log, but: i64) -> i64:
        """Return the best that any one of `cards`, other than `but`, makes of a row."""
        best = self._sets.info(row)
        for index in range(cards.size):
            if cards.items[index] != but:
                best = better(best, self._sets.plus(row, cards.items[index]))
        return best

    def gain(self, info: i64) -> float:
        """Return the points that a change brings, with half the bonus if it turns the battle."""
        turned = standing(strength_of(info), self.rival) - self.standing()
        swing = 0.25 * float(turned * c.battle_bonus(self.exhibit))
        return float(points_of(info) - points_of(self.info)) + swing

    def gain_from(self, card: i64) -> float:
        if self.open == 0:
            return 0.0
        return 2.0 if card == self._sets.joker else self.gain(self._sets.plus(self.row, card))

    def standing(self) -> i64:
        return standing(strength_of(self.info), self.rival)

    def describe_plans(
        self, row: FeatureRow, first: i64, hand: Log, market: Log, unseen: Log, value: float
    ) -> None:
        """Add what the Market and unseen cards could do after its best card in hand, or two."""
        sets, cards, placed = self._sets, self.row, NONE
        for step in range(min(self.open - 1, hand.size, 2)):
            chosen, most = NONE, NONE
            for index in range(hand.size):
                if hand.items[index] != placed:
                    hope = self._hope(sets.grown(cards, hand.items[index]), market, unseen)
                    if hope > most:
                        chosen, most = hand.items[index], hope
            if chosen == NONE:
                return
            cards, placed = sets.grown(cards, chosen), chosen
            at = first + _PLANS + step * _PLAN
            self.add_step(row, at, sets.info(cards), self.best_with(cards, market, NONE), value)
            roomy: i64 = min(self.open - step - 2, 1)
            self.add_outs(row, at + GAINS + CLASSES + OUTS * roomy, cards, unseen, value)

    def _hope(self, cards: i64, market: Log, unseen: Log) -> i64:
        total = 3 * points_of(self.best_with(cards, market, NONE))
        for index in range(unseen.size):
            total += points_of(self._sets.plus(cards, unseen.items[index]))
        return total

    def gain_from_some(self, hand: Log, chosen: i64) -> float:
        """Return the gain from the cards whose bits are set in `chosen`; 0 if they do not fit."""
        cards, last, free = self.row, NONE, self.open - self.jokers
        for index in range(hand.size):
            if chosen >> index & 1:
                if free == 0:
                    return 0.0
                if last != NONE:
                    cards = self._sets.grown(cards, last)
                last, free = hand.items[index], free - 1
        return self.gain(self._sets.plus(cards, last))

    def describe(self, row: FeatureRow, first: i64, unseen: Log, value: float) -> None:
        info, points = self.info, points_of(self.info)
        row.add(first + _FILL + self.open * _POINTS + points, value)
        if info:
            row.add(first + _CLASS + min(self.open, 2) * CLASSES + class_of(info), value)
            row.spread(first + _TOP, _TOPS, float(c.ACE - top_of(strength_of(info))) / 3.0, value)
        if self.jokers:
            row.add(first + _JOKERS + min(self.jokers, 2) - 1, value)
        if self.open:
            self.add_step(row, first + _FROM_HAND, info, self.with_one, value)
            self.add_step(row, first + _FROM_PAIR, self.with_one, self.with_two, value)
            self.add_step(row, first + _FROM_MARKET, info, self.with_market, value)
            self.add_outs(
                row, first + _OUTS + OUTS * (min(self.open, 3) - 1), self.row, unseen, value
            )

    def add_step(self, row: FeatureRow, first: i64, before: i64, after: i64, value: float) -> None:
        if after != before:
            row.add(first + min(points_of(after) - points_of(before), GAINS - 1), value)
            row.add(first + GAINS + class_of(after), value)

    def add_outs(self, row: FeatureRow, first: i64, cards: i64, unseen: Log, value: float) -> None:
        """Add what an unseen card would do for the Exhibit whose row of sets is `cards`."""
        sets, items = self._sets, unseen.items
        info = sets.info(cards)
        points: i64 = 0
        squares: i64 = 0
        larger: i64 = 0
        leads: i64 = 0
        for index in range(unseen.size):
            after = sets.plus(cards, items[index])
            gain = points_of(after) - points_of(info)
            points += gain
            squares += gain * gain
            larger += size_of(strength_of(after)) - size_of(strength_of(info))
            leads += (self.rival - strength_of(after)) >> 63 & 1
        share = value / float(max(unseen.size, 1))
        row.add(first, 1.5 * share * float(points))
        row.add(first + 1, 0.5 * share * float(squares))
        row.add(first + 2, 2.0 * share * float(larger))
        if strength_of(info) <= self.rival:
            row.add(first + 3, 3.0 * share * float(leads))
