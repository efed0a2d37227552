"""The bot, and the belief by which it imagines deals."""

from __future__ import annotations

import math
from typing import Any, Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from cardlab.core.events import Log
from cardlab.core.guide import Guide
from cardlab.core.state import State, View
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.guide import GaboGuide
from cardlab.games.gabo.monsoon.cards import FACES, UNSEEN
from cardlab.games.gabo.monsoon.hand import Hand
from cardlab.games.gabo.rules import GaboState
from cardlab.games.gabo.typhoon.moves import plain_position
from cardlab.search.bots import SearchBot

_STEEPNESS_OF_A_CALL: Final = 1.5  # for each point of the caller's total over the threshold
# These were fitted to tell the true deals of self-play from imagined ones.
_STEEPNESS_OF_A_TOTAL: Final = 0.27  # for each point of the caller's total
_ODDS_OF_A_PAIR: Final = 0.16
_ODDS_OF_A_LOW_PAIR: Final = 0.75
_LOW: Final = 2


@final
class TyphoonGuide(GaboGuide):
    """Believes of each hidden card what Monsoon infers from the round's play.

    Monsoon takes each card alone. But a seat seldom keeps a pair, since it can match one away.
    """

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._position: Final = plain_position(game)
        self._places: Final = Log()
        self._pairs: Final = Log()  # of places that their holder has seen, one after another
        self._odds: Final = vec[float]([0.0] * (c.MOST_SEATS * c.MOST_HELD * FACES))
        self.has_read = False

    def weight(self, state: State, view: View) -> float:
        if not self.has_read:
            self._read(view)
        table, position = state.table, self._position
        weight = 1.0
        for index in range(self._places.size):
            face = position.pack.faces[table.card(self._places.items[index])]
            weight *= self._odds[index * FACES + face]
        pairs, values = self._pairs.items, table.layout.values
        for index in range(0, self._pairs.size, 2):
            one, other = table.card(pairs[index]), table.card(pairs[index + 1])
            if c.rank_of(one) == c.rank_of(other):
                is_low = max(values[one], values[other]) <= _LOW
                weight *= _ODDS_OF_A_LOW_PAIR if is_low else _ODDS_OF_A_PAIR
        if position.caller != c.NOBODY:
            caller = position.hands[position.caller]
            total: i64 = 0
            for index in range(caller.count):
                total += values[table.card(caller.cards[index].place)]
            surprise = _STEEPNESS_OF_A_CALL * float(max(total - position.threshold, 0))
            weight *= math.exp(-surprise - _STEEPNESS_OF_A_TOTAL * float(total))
        return weight

    def _read(self, view: View) -> None:
        position = self._position
        position.read(cast(GaboState, view.known))
        self._places.size = self._pairs.size = 0
        for hand in position.hands:
            for index in range(hand.count):
                card = hand.cards[index]
                if card.face == UNSEEN and card.seen_by:
                    first = self._places.size * FACES
                    for face in range(len(card.chances)):
                        prior = position.deck.chances[face]
                        self._odds[first + face] = card.chances[face] / prior if prior else 0.0
                    self._places.add(card.place)
            self._list_pairs(hand)
        self.has_read = True

    def _list_pairs(self, hand: Hand) -> None:
        for index in range(hand.count):
            for earlier in range(index):
                one, other = hand.cards[earlier], hand.cards[index]
                known = one.is_seen_by(hand.seat) and other.is_seen_by(hand.seat)
                if known and UNSEEN in (one.face, other.face):
                    self._pairs.add(one.place)
                    self._pairs.add(other.place)


@mypyc_attr(allow_interpreted_subclasses=True)
class Typhoon(SearchBot):
    def __init__(self) -> None:
        self._belief: Final = TyphoonGuide(self.game)
        super().__init__()

    def make_guide(self) -> Guide:
        return self._belief

    def act(self, view: View) -> int:
        self._belief.has_read = False
        return super().act(view)
