"""What Gabo's networks see. Suits and slot numbers mean nothing, so the defaults are off."""

from __future__ import annotations

from typing import Any, Final, cast

from mypy_extensions import i64, mypyc_attr

from cardlab.core.events import NONE, card_of, kind_of, seat_of, source_of
from cardlab.core.features import FeatureRow, Features
from cardlab.core.state import View
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.monsoon.bot import sees_match
from cardlab.games.gabo.monsoon.cards import FACES, UNSEEN, face_of
from cardlab.games.gabo.monsoon.hand import Hand
from cardlab.games.gabo.rules import GaboState
from cardlab.games.gabo.typhoon import moves as m
from cardlab.games.gabo.typhoon.hands import CARD, HAND, TOTAL, HandWriter, add_card, add_total
from cardlab.games.gabo.typhoon.outcomes import OutcomeWriter
from cardlab.games.gabo.typhoon.signals import SignalWriter

_PHASES: Final = 5
_STEPS: Final = 12


@mypyc_attr(allow_interpreted_subclasses=True)
class GaboFeatures(Features):
    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.defaults = False
        moves = m.Moves(game)
        self._moves: Final = moves
        self._hands: Final = HandWriter(moves.position)
        self._incoming: i64 = UNSEEN
        self._success = 0.0
        self._rival: Hand = moves.position.own

        self._phase: Final = self.declare("phase, before and after a call", 2 * _PHASES)
        self._seats: Final = self.declare("seats", c.MOST_SEATS)
        self._turns: Final = self.declare("turns", _STEPS)
        self._top: Final = self.declare("top discard, between turns and in one", 2 * FACES)
        self._drawn: Final = self.declare("drawn card", FACES)
        self._deck: Final = self.declare("unseen faces", FACES)
        self._own: Final = self.declare("own hand", HAND)
        self._leader: Final = self.declare("the caller's or the best rival's hand", HAND)
        self._others: Final = self.declare("other hands", HAND)
        self._lead: Final = self.declare("lead", 2 * _STEPS)
        self._let_go: Final = self.declare("that rival's last discard", 2 * FACES)
        self._call: Final = self.declare("a call's chance", _STEPS)
        self._take: Final = self.declare("a take's gain", _STEPS)

        self._kind: Final = self.declare_action("kind", m.KINDS)
        self._gain: Final = self.declare_action("gain", 2 * _STEPS)
        self._loss: Final = self.declare_action("gain short of the best", _STEPS)
        self._own_card: Final = self.declare_action("own card", CARD)
        self._their_card: Final = self.declare_action("rival's card", CARD)
        self._new_card: Final = self.declare_action("new card", FACES)
        self._after: Final = self.declare_action("total afterwards", TOTAL)
        self._matches: Final = self.declare_action("matches opened", 4)
        self._chance: Final = self.declare_action("a call's chance", _STEPS)
        self._target: Final = self.declare_action("rival's total", TOTAL)

        self._draw: Final = self.declare("a draw's gain", _STEPS)
        self._signals: Final = SignalWriter(self, moves.position)
        self._outcomes: Final = OutcomeWriter(self, moves.position)

    def actions(self, view: View) -> Any:
        state = cast(GaboState, view.known)
        moves = self._moves
        if state.phase == c.WINDOW and not sees_match(state):
            moves.list_a_pass()
        else:
            moves.list_for(state)
        return [moves.listed[index].action for index in range(moves.count)]

    def settled(self, view: View) -> bool:
        return cast(GaboState, view.known).phase == c.TURN

    def describe(self, view: View, row: FeatureRow) -> None:
        state, position = cast(GaboState, view.known), self._moves.position
        position.read(state)
        row.add(self._phase + 2 * state.phase + (0 if state.caller == c.NOBODY else 1))
        row.add(self._seats + state.seats - 1)
        row.spread(self._turns, _STEPS, 0.5 * float(state.turns) / float(state.seats))
        for face in range(len(position.deck.chances)):
            row.add(self._deck + face, 8.0 * position.deck.chances[face] - 0.5)
        self._describe_offer(state, row)
        self._hands.add(row, self._own, position.own, 1.0)
        if state.seats == 1:
            return
        leader = self._rival = self._leading_rival()
        for hand in position.hands:
            if hand is leader:
                self._hands.add(row, self._leader, hand, 1.0)
            elif not hand.is_own:
                self._hands.add(row, self._others, hand, 1.0 / float(state.seats - 2))
        row.spread(self._lead, 2 * _STEPS, _STEPS + 0.5 * (leader.points - position.own.points))
        self._describe_last_discard(state, leader.seat, row)
        self._signals.add(row, state, leader)

    def describe_action(self, view: View, action: i64, row: FeatureRow) -> None:
        moves, own = self._moves, self._moves.position.own
        at: i64 = 0
        while moves.listed[at].action != action:
            at += 1
        move = moves.listed[at]
        row.add(self._kind + move.kind)
        row.spread(self._gain, 2 * _STEPS, 6.0 + move.gain / 4.0)
        short = moves.listed[0].gain - move.gain
        row.spread(self._loss, _STEPS, 14.0 * short / (short + 12.0))
        if move.kind == m.CALLING:
            row.spread(self._chance, _STEPS, float(_STEPS - 1) * self._success)
        points = own.points
        if move.kind in (m.TAKING, m.KEEPING):
            row.add(self._new_card + self._incoming)
            points += moves.position.pack.points[self._incoming]
        mine, theirs, rival = move.own, move.theirs, move.rival
        if mine is not None:
            add_card(row, self._own_card, mine, own.seat, 1.0)
            if move.kind != m.PEEKING:
                points -= mine.points
            if mine.rank != UNSEEN:
                self._describe_matches(mine.rank, 1, self._matches, row)
        if theirs is not None:
            add_card(row, self._their_card, theirs, own.seat, 1.0)
            if move.kind == m.SWAPPING:
                points += theirs.points
            if theirs.rank != UNSEEN:
                self._describe_matches(theirs.rank, 0, self._matches + 2, row)
        if rival is not None:
            add_total(row, self._target, rival.points, 1.0)
            if move.kind == m.SWAPPING_HANDS:
                points = rival.points
        add_total(row, self._after, points, 1.0)
        if moves.position.seats > 1:
            phase = cast(GaboState, view.known).phase
            self._outcomes.add(row, move, self._rival, phase, self._incoming)

    def _describe_offer(self, state: GaboState, row: FeatureRow) -> None:
        moves = self._moves
        top = face_of(state.top_discard()) if state.table.count(c.PILE) else UNSEEN
        self._incoming = top
        if state.phase == c.HOLDING:
            self._incoming = face_of(state.table.card(c.DRAWN_PLACE))
            row.add(self._drawn + self._incoming)
        elif state.phase != c.TURN:
            row.add(self._top + FACES + top)
        else:
            self._success = moves.calling.success(top) if state.caller == c.NOBODY else 0.0
            row.spread(self._call, _STEPS, float(_STEPS - 1) * self._success)
            moves.lookahead.prepare()
            row.spread(self._draw, _STEPS, moves.lookahead.drawing() / 3.0)
            if top != UNSEEN:
                row.add(self._top + top)
                row.spread(self._take, _STEPS, moves.lookahead.taking(top) / 5.0)

    def _describe_matches(self, rank: i64, itself: i64, first: i64, row: FeatureRow) -> None:
        for hand in self._moves.position.hands:
            if hand.ranks[rank] > (itself if hand.is_own else 1 - itself):
                row.add(first if hand.is_own else first + 1)

    def _describe_last_discard(self, state: GaboState, seat: i64, row: FeatureRow) -> None:
        events = state.table.events
        index = events.log.size - 1
        while index >= events.round_start:
            event = events.log.items[index]
            if kind_of(event) == c.DISCARDED and seat_of(event) == seat:
                first = self._let_go if source_of(event) == NONE else self._let_go + FACES
                row.add(first + face_of(card_of(event)))
                return
            index -= 1

    def _leading_rival(self) -> Hand:
        position = self._moves.position
        if position.caller != c.NOBODY:
            return position.hands[position.caller]
        leader = position.rival(1)
        for steps in range(2, position.seats):
            if position.rival(steps).reach < leader.reach:
                leader = position.rival(steps)
        return leader
