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
from cardlab.games.gabo.rules import GaboState
from cardlab.games.gabo.typhoon.moves import plain_position
from cardlab.search.bots import SearchBot

_STEEPNESS_OF_A_CALL: Final = 1.5  # for each point of the caller's total over the threshold


@final
class TyphoonGuide(GaboGuide):
    """Believes of each hidden card what Monsoon infers from the round's play."""

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._position: Final = plain_position(game)
        self._places: Final = Log()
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
        if position.caller != c.NOBODY:
            caller = position.hands[position.caller]
            excess: i64 = -position.threshold
            for index in range(caller.count):
                excess += table.layout.values[table.card(caller.cards[index].place)]
            if excess > 0:
                weight *= math.exp(-_STEEPNESS_OF_A_CALL * float(excess))
        return weight

    def _read(self, view: View) -> None:
        position = self._position
        position.read(cast(GaboState, view.known))
        self._places.size = 0
        for hand in position.hands:
            for index in range(hand.count):
                card = hand.cards[index]
                if card.face == UNSEEN and card.seen_by:
                    first = self._places.size * FACES
                    for face in range(len(card.chances)):
                        prior = position.deck.chances[face]
                        self._odds[first + face] = card.chances[face] / prior if prior else 0.0
                    self._places.add(card.place)
        self.has_read = True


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
