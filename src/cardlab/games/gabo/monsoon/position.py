"""A view, read into hands that are ready to be valued."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.core.layout import EMPTY, HIDDEN, Layout
from cardlab.core.table import Table
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.monsoon.cards import BelievedCard, Pack
from cardlab.games.gabo.monsoon.evidence import Evidence
from cardlab.games.gabo.monsoon.hand import Hand
from cardlab.games.gabo.monsoon.totals import TotalDistribution
from cardlab.games.gabo.monsoon.weights import Weights
from cardlab.games.gabo.rules import GaboSettings, GaboState

_NO_RIVAL: Final = 1000.0
_KING: Final[i64] = c.KING


@final
class Position:
    """`read` overwrites all of it, so nothing carries over from one decision to the next."""

    def __init__(self, layout: Layout, settings: GaboSettings, weights: Weights) -> None:
        pack = Pack(layout, weights.high_from)
        deck = BelievedCard(pack)
        self.pack: Final = pack
        self.weights: Final = weights
        self.seats: Final = layout.seats
        self.threshold: Final = settings.call_threshold
        self.deck: Final = deck  # a card that nobody has seen
        self.hands: Final = [Hand(seat, weights, settings, deck) for seat in range(layout.seats)]
        self.own: Hand = self.hands[0]
        self.caller: i64 = c.NOBODY
        self.claimants: i64 = 0  # a bit for each rival that may claim a match
        self._evidence: Final = Evidence(pack, weights, layout.seats, settings.hand)
        self._caller_totals: Final = TotalDistribution(pack)

    def read(self, state: GaboState) -> None:
        """Take in a masked state, as the seat to move."""
        self.own = self.hands[state.turn]
        self.caller = state.caller
        self.claimants = state.table.layout.everyone & ~(1 << state.turn)
        self._count_unseen(state.table)
        if self.weights.inference:
            self._evidence.catch_up(state.table.events)
        for hand in self.hands:
            self._read_hand(hand, state)
        if state.caller != c.NOBODY:
            self.claimants &= ~(1 << state.caller)
            caller = self.hands[state.caller]
            self._caller_totals.add_up(caller.cards, caller.count, self.threshold)
        for hand in self.hands:
            self._evaluate(hand)

    def rival(self, steps: i64) -> Hand:
        """Return the hand that plays `steps` turns after Monsoon's."""
        seat = self.own.seat + steps
        return self.hands[seat if seat < self.seats else seat - self.seats]

    def infer(self, card: BelievedCard, state: GaboState) -> None:
        """Make `card` hidden, with the chances that the play gives to the card at its place."""
        self._evidence.weigh(card, self.deck, state.phase == c.TURN)

    def _count_unseen(self, table: Table) -> None:
        chances, faces, unseen = self.deck.chances, self.pack.faces, table.unseen_copies
        for rank in range(_KING):
            at = 4 * rank
            chances[rank] = float(unseen[at] + unseen[at + 1] + unseen[at + 2] + unseen[at + 3])
        for face in range(_KING, len(chances)):
            chances[face] = 0.0
        for card in range(4 * _KING, len(faces)):
            chances[faces[card]] += float(unseen[card])
        self.deck.hide()

    def _read_hand(self, hand: Hand, state: GaboState) -> None:
        table, row = state.table, c.row_of(hand.seat)
        hand.caller_totals = None if self.caller == c.NOBODY else self._caller_totals
        hand.count = 0
        hand.points = hand.reach = 0.0
        for place in range(row, row + table.size(c.SLOTS + hand.seat)):
            shown = table.card(place)
            if shown == EMPTY:
                continue
            card = hand.cards[hand.count]
            card.place = place
            card.seen_by = table.seen_by(place)
            if shown != HIDDEN:
                card.show(self.pack.faces[shown])
            elif self.weights.inference and card.seen_by:
                self.infer(card, state)
            else:
                card.hide_as(self.deck)
            hand.count += 1
            hand.points += card.points
            hand.reach += hand.reach_of(card)

    def _evaluate(self, hand: Hand) -> None:
        weights = self.weights
        hand.is_own = hand is self.own
        if hand.is_own:
            hand.tastes, hand.stake, hand.watchers = weights.own, 1.0, self.claimants
            hand.to_beat = _NO_RIVAL
            for steps in range(1, self.seats):
                hand.to_beat = min(hand.to_beat, self.rival(steps).points)
        else:
            hand.tastes = weights.rival
            hand.stake = -weights.rival_stake / float(self.seats - 1)
            hand.watchers = 1 << self.own.seat
        hand.evaluate()
