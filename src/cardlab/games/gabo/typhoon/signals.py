"""What the play has given away, as features: about the chief rival's hand, and about one's own."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.core.events import NONE, card_of, kind_of, seat_of, source_of
from cardlab.core.features import FeatureRow, Features
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.monsoon.cards import FACES, UNSEEN, BelievedCard, face_of
from cardlab.games.gabo.monsoon.hand import Hand
from cardlab.games.gabo.monsoon.position import Position
from cardlab.games.gabo.rules import GaboState
from cardlab.games.gabo.typhoon.hands import TOTAL, add_total

_MEANS: Final = 10
_TURNS: Final = 3
_IDLE: Final = 6
# A turn's features: the face let go after a draw, a keep or a take, and then a match or a swap.
_MATCH: Final = 3 * FACES
_SWAP: Final = _MATCH + 1
_TURN: Final = _SWAP + 1


@final
class SignalWriter:
    def __init__(self, owner: Features, position: Position) -> None:
        self._position: Final = position
        self._apparent: Final = BelievedCard(position.pack)
        self._known: Final = owner.declare("cards that only the rival knows", 2 * _MEANS)
        self._turns: Final = owner.declare("the rival's last turns", _TURNS * _TURN)
        self._idle: Final = owner.declare("its turns with the same hand", 2 * _IDLE)
        self._seems: Final = owner.declare("own total, as it seems to the rival", TOTAL)
        self._target: Final = owner.declare("own card that seems lowest", 2 * _MEANS)
        self._exposed: Final = owner.declare("own cards that the rival could match")

    def add(self, row: FeatureRow, state: GaboState, rival: Hand) -> None:
        blind = False
        for index in range(rival.count):
            card = rival.cards[index]
            if not card.is_seen_by(rival.seat):
                blind = True
            elif card.face == UNSEEN:
                kept = state.table.tag(card.place) == c.KEPT_TAG
                row.spread(self._known + (_MEANS if kept else 0), _MEANS, card.points)
        idle = self._add_turns(row, state, rival.seat)
        row.add(self._idle + (_IDLE if blind else 0) + min(idle, _IDLE - 1))
        if state.caller == c.NOBODY:
            self._add_own_hand(row, state, rival.seat)

    def _add_turns(self, row: FeatureRow, state: GaboState, seat: i64) -> i64:
        """Return how many turns the seat has begun with the hand that it holds now."""
        events = state.table.events
        turns: i64 = 0
        idle: i64 = 0
        changed = False
        index = events.log.size - 1
        while index >= events.round_start and (turns < _TURNS or not changed):
            event = events.log.items[index]
            kind, first = kind_of(event), self._turns + turns * _TURN
            listed = seat_of(event) == seat and turns < _TURNS
            if kind == c.MATCHED:
                changed = changed or seat in (seat_of(event), c.owner_of(source_of(event)))
                if listed:
                    row.add(first + _MATCH)
            elif kind in (c.SWAPPED, c.SWAPPED_HANDS):
                changed = True
                if listed:
                    row.add(first + _SWAP)
            elif kind == c.DISCARDED and seat_of(event) == seat:
                way: i64 = 0
                if source_of(event) != NONE:
                    way = 2 if kind_of(events.log.items[index - 1]) == c.TOOK else 1
                    changed = True
                if listed:
                    row.add(first + way * FACES + face_of(card_of(event)))
                turns += 1
                if not changed:
                    idle += 1
            index -= 1
        return idle

    def _add_own_hand(self, row: FeatureRow, state: GaboState, rival: i64) -> None:
        position, own, apparent = self._position, self._position.own, self._apparent
        total = exposed = target = 0.0
        lowest = 100.0
        for index in range(own.count):
            card = own.cards[index]
            points = card.points
            if card.face != UNSEEN and card.is_seen_by(rival):
                exposed += position.deck.chance_of_rank(card.rank)
            elif card.face != UNSEEN:
                apparent.place = card.place
                position.infer(apparent, state)
                points = apparent.points
            total += points
            if points < lowest:
                lowest, target = points, card.points
        add_total(row, self._seems, total, 1.0)
        row.spread(self._target, _MEANS, lowest)
        row.spread(self._target + _MEANS, _MEANS, target)
        row.add(self._exposed, 10.0 * exposed)
