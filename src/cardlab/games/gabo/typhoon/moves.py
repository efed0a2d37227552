"""The moves that are not plainly pointless, each with what Monsoon would gain by it."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from cardlab.games.gabo import constants as c
from cardlab.games.gabo.monsoon.calling import Calling
from cardlab.games.gabo.monsoon.cards import EVERYONE, UNSEEN, BelievedCard, face_of
from cardlab.games.gabo.monsoon.hand import Hand
from cardlab.games.gabo.monsoon.lookahead import Lookahead
from cardlab.games.gabo.monsoon.parameters import MONSOON_PARAMETERS
from cardlab.games.gabo.monsoon.position import Position
from cardlab.games.gabo.monsoon.weights import Weights
from cardlab.games.gabo.monsoon.window import NEVER, MatchWindow
from cardlab.games.gabo.rules import GaboState

DRAWING: Final = 0
CALLING: Final = 1
TAKING: Final = 2
KEEPING: Final = 3
DISCARDING: Final = 4
PEEKING: Final = 5
SPYING: Final = 6
SWAPPING: Final = 7
SWAPPING_HANDS: Final = 8
CLAIMING_OWN: Final = 9
CLAIMING_THEIRS: Final = 10
GIVING: Final = 11
PASSING: Final = 12
KINDS: Final = 13

_MOST_MOVES: Final = 10
_LEAST_SUCCESS: Final = 0.15
_LEAST_TAKE: Final = 5.0
_USUAL_DRAW: Final = 18.0


def plain_position(game: Any) -> Position:
    """Return a position with Monsoon's declared weights, which no refit of Monsoon changes."""
    defaults = {option.name: option.default for option in MONSOON_PARAMETERS}
    return Position(game.layout, game.typed_settings, Weights(defaults))


@final
class Move:
    def __init__(self) -> None:
        self.action: i64 = c.PASS
        self.kind: i64 = PASSING
        self.gain = 0.0
        self.own: BelievedCard | None = None  # the card of the mover's that it is done with
        self.theirs: BelievedCard | None = None
        self.rival: Hand | None = None


@final
class Moves:
    """Of moves that differ only in which of two like cards they use, it lists one."""

    def __init__(self, game: Any) -> None:
        position = plain_position(game)
        window = MatchWindow(position)
        self.position: Final = position
        self.window: Final = window
        self.lookahead: Final = Lookahead(position, window)
        self.calling: Final = Calling(position)
        self.listed: Final = [Move() for _ in range(_MOST_MOVES)]
        self.count: i64 = 0

    def list_for(self, state: GaboState) -> None:
        self.position.read(state)
        self.count = 0
        if state.phase == c.TURN:
            self._list_turn(state)
        elif state.phase == c.HOLDING:
            face = face_of(state.table.card(c.DRAWN_PLACE))
            self.lookahead.prepare()
            self._add(c.DISCARD, DISCARDING, self.lookahead.using(face), None, None, None)
            self._list_places(c.KEEP, KEEPING, face, 1 << state.turn, NEVER)
        elif state.phase == c.ABILITY:
            self._list_uses(state.top_discard())
        elif state.phase == c.WINDOW:
            self._list_claims(c.rank_of(state.top_discard()))
        else:
            self._list_gifts(self.position.hands[state.receiver])

    def list_a_pass(self) -> None:
        """Most windows leave no choice, and need no position read."""
        self.count = 0
        self._add(c.PASS, PASSING, 0.0, None, None, None)

    def _list_turn(self, state: GaboState) -> None:
        top = face_of(state.top_discard()) if state.table.count(c.PILE) else UNSEEN
        called = state.caller != c.NOBODY
        self._add(c.DRAW, DRAWING, 0.0 if called else _USUAL_DRAW, None, None, None)
        if not called and self.calling.success(top) >= _LEAST_SUCCESS:
            self._add(c.CALL, CALLING, _USUAL_DRAW, None, None, None)
        if top != UNSEEN:
            self.lookahead.prepare()
            self._list_places(c.TAKE, TAKING, top, EVERYONE, 0.0 if called else _LEAST_TAKE)

    def _list_places(self, verb: i64, kind: i64, face: i64, seen_by: i64, least: float) -> None:
        own = self.position.own
        for index in range(own.count):
            if _is_first_of_its_sort(own, index):
                card = own.cards[index]
                gain = self.lookahead.placing_at(index, face, seen_by)
                if gain > least:
                    self._add(verb + card.place - c.row_of(own.seat), kind, gain, card, None, None)

    def _list_uses(self, top: i64) -> None:
        position, own = self.position, self.position.own
        ability, rank = c.ability_of(top), c.rank_of(top)
        passing = self.window.value(rank)
        if ability == c.PEEK:
            self._list_looks(own)
        for steps in range(1, position.seats):
            rival = position.rival(steps)
            if rival.seat == position.caller:
                continue
            if ability == c.SPY:
                self._list_looks(rival)
            elif ability == c.SWAP_CARD:
                self._list_swaps(rival, rank, passing)
            elif ability == c.SWAP_HAND:
                gain = own.gain_holding(rival) + rival.gain_holding(own)
                self._add(c.SWAP_HANDS + rival.seat, SWAPPING_HANDS, gain, None, None, rival)
        if self.count == 0 or ability >= c.SWAP_CARD:
            self.count = min(self.count, _MOST_MOVES - 1)
            self._add(c.PASS, PASSING, 0.0, None, None, None)

    def _list_looks(self, hand: Hand) -> None:
        for index in range(hand.count):
            card = hand.cards[index]
            if card.face == UNSEEN and _is_first_of_its_sort(hand, index):
                action = c.LOOK + card.place - c.FIRST_SLOT
                if hand.is_own:
                    self._add(action, PEEKING, card.points, card, None, None)
                else:
                    self._add(action, SPYING, -card.points - hand.points, None, card, hand)

    def _list_swaps(self, rival: Hand, rank: i64, passing: float) -> None:
        own = self.position.own
        for there in range(rival.count):
            if not _is_first_of_its_sort(rival, there):
                continue
            for here in range(own.count):
                if _is_first_of_its_sort(own, here):
                    given, taken = own.cards[here], rival.cards[there]
                    gain = self.lookahead.swapping(here, rival, there, rank, passing) - passing
                    spot, slot = taken.place - c.FIRST_SLOT, given.place - c.row_of(own.seat)
                    self._add(c.SWAP + spot * c.ROW + slot, SWAPPING, gain, given, taken, rival)

    def _list_claims(self, rank: i64) -> None:
        self._add(c.PASS, PASSING, 0.0, None, None, None)
        for hand in self.position.hands:
            for index in range(hand.count if hand.seat != self.position.caller else 0):
                card = hand.cards[index]
                if card.rank == rank and _is_first_of_its_sort(hand, index):
                    action, gain = (
                        c.CLAIM + card.place - c.FIRST_SLOT,
                        self.window.claiming(hand, card),
                    )
                    if hand.is_own:
                        self._add(action, CLAIMING_OWN, gain, card, None, None)
                    else:
                        self._add(action, CLAIMING_THEIRS, gain, None, card, hand)

    def _list_gifts(self, receiver: Hand) -> None:
        own = self.position.own
        self._add(c.PASS, PASSING, 0.0, None, None, receiver)
        for index in range(own.count):
            if _is_first_of_its_sort(own, index):
                card = own.cards[index]
                gain = own.gain_without(card) + receiver.gain_with(self.window.as_gift(card))
                self._add(
                    c.GIVE + card.place - c.row_of(own.seat), GIVING, gain, card, None, receiver
                )

    def _add(
        self,
        action: i64,
        kind: i64,
        gain: float,
        own: BelievedCard | None,
        theirs: BelievedCard | None,
        rival: Hand | None,
    ) -> None:
        """Keep the list in order of gain. If it is full, the least falls off."""
        listed = self.listed
        if self.count < _MOST_MOVES:
            self.count += 1
        elif gain <= listed[self.count - 1].gain:
            return
        at = self.count - 1
        move = listed[at]
        while at > 0 and listed[at - 1].gain < gain:
            listed[at] = listed[at - 1]
            at -= 1
        listed[at] = move
        move.action, move.kind, move.gain = action, kind, gain
        move.own, move.theirs, move.rival = own, theirs, rival


def _is_first_of_its_sort(hand: Hand, index: i64) -> bool:
    card = hand.cards[index]
    for earlier in range(index):
        other = hand.cards[earlier]
        if (
            other.face == card.face
            and other.seen_by == card.seen_by
            and other.points == card.points
        ):
            return False
    return True
