"""A view, read into an outlook for every Exhibit."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.events import Log
from cardlab.core.table import Table
from cardlab.games.gambit import constants as c
from cardlab.games.gambit.features.exhibit_features import ExhibitFeatures
from cardlab.games.gambit.rules import GambitState
from cardlab.games.gambit.sets import Sets, strength_of

_MOST_PLACED: Final = 3


@final
class SeatExhibits:
    def __init__(self, sets: Sets) -> None:
        self.outlooks: Final = [ExhibitFeatures(sets, exhibit) for exhibit in range(c.EXHIBITS)]
        self.hand: Final = Log()  # the cards that the viewer knows of
        self.room: i64 = 0
        self.gambits: i64 = 0
        self._best: Final = vec[float]([0.0] * (1 << _MOST_PLACED))
        self._gains: Final = vec[float]([0.0] * (1 << _MOST_PLACED))

    def gain_from_hand(self) -> float:
        """Return the most that the hand's first few cards bring, each played to one Exhibit."""
        best = self._best  # for each subset of them, over the Exhibits so far
        subsets: i64 = 1 << min(self.hand.size, _MOST_PLACED)
        for subset in range(subsets):
            best[subset] = 0.0
        gains = self._gains
        for outlook in self.outlooks:
            if outlook.open == outlook.jokers:
                continue
            for subset in range(1, subsets):
                gains[subset] = outlook.gain_from_some(self.hand, subset)
            for subset in range(subsets - 1, 0, -1):
                part = subset
                while part:
                    best[subset] = max(best[subset], best[subset ^ part] + gains[part])
                    part = (part - 1) & subset
        return best[subsets - 1]

    def gain_from(self, card: i64, but: i64) -> float:
        """Return the most that a card brings to any Exhibit other than number `but`."""
        best = 0.0
        for outlook in self.outlooks:
            if outlook.exhibit != but:
                best = max(best, outlook.gain_from(card))
        return best


@final
class GambitPosition:
    """`seats` begins with the viewer's, and goes round in the order of play."""

    def __init__(self, sets: Sets, seats: i64) -> None:
        self.sets: Final = sets
        self.seats: Final = [SeatExhibits(sets) for _ in range(seats)]
        self.market: Final = Log()
        self.unseen: Final = Log()
        self.wanted: Final = vec[float]([0.0] * (sets.joker + 1))  # by rivals, of Market cards

    def read(self, state: GambitState) -> None:
        table = state.table
        _list_known(table, c.MARKET, self.market)
        self.unseen.size = 0
        for card in range(self.sets.joker):
            if table.unseen_copies[card]:
                self.unseen.add(card)
        for step in range(state.seats):
            seat, number = self.seats[step], (state.turn + step) % state.seats
            _list_known(table, c.HAND + number, seat.hand)
            seat.gambits = state.gambits_left[number]
            seat.room = 0
            for outlook in seat.outlooks:
                outlook.read(state, number, seat.hand, self.market)
                seat.room += outlook.open - outlook.jokers
        for exhibit in range(c.EXHIBITS):
            self._set_rivals(exhibit)
        for index in range(self.market.size):
            self.wanted[self.market.items[index]] = self.rivals_gain(self.market.items[index])

    def rivals_gain(self, card: i64) -> float:
        total = 0.0
        for step in range(1, len(self.seats)):
            total += self.seats[step].gain_from(card, -1)
        return total / float(len(self.seats) - 1)

    def best_gambit(self, table: Table, seat: SeatExhibits) -> float:
        """Return the most that a seat could gain at once by a Gambit."""
        best = 0.0
        for outlook in seat.outlooks:
            start, size = table.layout.start[outlook.zone], table.size(outlook.zone)
            for place in range(start, start + size if size > 1 else start):
                row = self.sets.row_without(table, outlook.zone, place)
                best = max(best, outlook.gain(outlook.best_with(row, self.market, -1)))
        return best

    def _set_rivals(self, exhibit: i64) -> None:
        for seat in self.seats:
            rival: i64 = 0
            for other in self.seats:
                if other is not seat:
                    rival = max(rival, strength_of(other.outlooks[exhibit].info))
            seat.outlooks[exhibit].rival = rival


def _list_known(table: Table, zone: i64, cards: Log) -> None:
    cards.size = 0
    start = table.layout.start[zone]
    for place in range(start, start + table.size(zone)):
        if table.card(place) >= 0:
            cards.add(table.card(place))
