"""The moves of a turn, each valued by the hands that it leaves once the window has closed."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.games.gabo import constants as c
from cardlab.games.gabo.monsoon.cards import EVERYONE, UNSEEN, BelievedCard, rank_of_face
from cardlab.games.gabo.monsoon.hand import Hand
from cardlab.games.gabo.monsoon.position import Position
from cardlab.games.gabo.monsoon.window import NEVER, MatchWindow


@final
class Lookahead:
    """Each valuation returns a gain in points, and leaves the action that earns it in `choice`."""

    def __init__(self, position: Position, window: MatchWindow) -> None:
        self.position: Final = position
        self.weights: Final = position.weights
        self.window: Final = window
        self.choice: i64 = c.PASS
        self._incoming: Final = BelievedCard(position.pack)
        self._blind_index: i64 = c.NOBODY
        self._blind_gain = 0.0

    def prepare(self) -> None:
        """Pick the hidden card to be rid of first, and value turning it up on the pile.

        Call it once the position is read, before any valuation.
        """
        self._blind_index = self._worst_hidden()
        self._blind_gain = 0.0
        if self._blind_index != c.NOBODY:
            chances = self.position.own.cards[self._blind_index].chances
            for face in range(len(chances)):
                self._blind_gain += chances[face] * self._window(rank_of_face(face))

    def taking(self, face: i64) -> float:
        return self._placing(face, EVERYONE, c.TAKE)

    def placing_at(self, index: i64, face: i64, seen_by: i64) -> float:
        """Value one place for a new card. This leaves `choice` alone."""
        self._incoming.show(face)
        self._incoming.seen_by = seen_by
        return self._replacing(index)

    def drawing(self) -> float:
        chances = self.position.deck.chances
        gain = 0.0
        for face in range(len(chances)):
            if chances[face] > 0.0:
                gain += chances[face] * self.holding(face)
        self.choice = c.DRAW
        return gain

    def holding(self, face: i64) -> float:
        discarding = self.using(face)
        keeping = self._placing(face, 1 << self.position.own.seat, c.KEEP)
        if keeping > discarding:
            return keeping
        self.choice = c.DISCARD
        return discarding

    def using(self, face: i64) -> float:
        """Value the best use of a discarded card's ability, or none, and the window after it."""
        ability, rank = self.position.pack.abilities[face], rank_of_face(face)
        passing = self._window(rank)
        self.choice = c.PASS
        if ability == c.PEEK:
            return passing + self._peeking()
        if ability == c.SPY:
            return passing + self._spying()
        if ability == c.SWAP_CARD and self.weights.card_swaps:
            return self._swapping_cards(rank, passing)
        if ability == c.SWAP_HAND and self.weights.hand_swaps:
            return self._swapping_hands(passing)
        return passing

    def _window(self, rank: i64) -> float:
        return self.window.value(rank) if self.weights.window else 0.0

    def _placing(self, face: i64, seen_by: i64, verb: i64) -> float:
        own, new = self.position.own, self._incoming
        new.show(face)
        new.seen_by = seen_by
        best = NEVER
        for index in range(own.count):
            old = own.cards[index]
            if old.face != UNSEEN or index == self._blind_index:
                gain = self._replacing(index)
                if gain > best:
                    best = gain
                    self.choice = verb + old.place - c.row_of(own.seat)
        return best

    def _replacing(self, index: i64) -> float:
        own, new = self.position.own, self._incoming
        old = own.cards[index]
        if old.face != UNSEEN:
            gain = own.replace(index, new) + self._window(old.rank)
            own.replace(index, old)
            return gain
        gain = own.gain_replacing(old, new) + self._blind_gain
        if self.weights.window:  # the card turned up may match the one put in its place
            gain += old.chance_of_rank(new.rank) * (new.points + own.tastes.card_cost)
        return gain

    def _worst_hidden(self) -> i64:
        own = self.position.own
        worst: i64 = c.NOBODY
        most = NEVER
        for index in range(own.count):
            if own.cards[index].face == UNSEEN:
                gain = own.gain_without(own.cards[index])
                if gain > most:
                    worst, most = index, gain
        return worst

    def _peeking(self) -> float:
        own, index = self.position.own, self._blind_index
        if index == c.NOBODY:
            return 0.0
        self.choice = c.LOOK + own.cards[index].place - c.FIRST_SLOT
        return self.weights.peek_value if self.position.caller == c.NOBODY else 0.0

    def _spying(self) -> float:
        position, weights = self.position, self.weights
        best = NEVER
        for steps in range(1, position.seats):
            rival = position.rival(steps)
            for index in range(rival.count):
                card = rival.cards[index]
                if card.face == UNSEEN and rival.seat != position.caller:
                    interest = -card.points - rival.points
                    if card.is_seen_by(rival.seat):
                        interest += weights.spy_known
                    if interest > best:
                        best = interest
                        self.choice = c.LOOK + card.place - c.FIRST_SLOT
        return weights.spy_value if best > NEVER and position.caller == c.NOBODY else 0.0

    def _swapping_cards(self, rank: i64, passing: float) -> float:
        position, own = self.position, self.position.own
        margin = self.weights.swap_margin if position.caller == c.NOBODY else 0.0
        best = passing
        for steps in range(1, position.seats):
            rival = position.rival(steps)
            if rival.seat == position.caller:
                continue
            for there in range(rival.count):
                for here in range(own.count):
                    gain = self.swapping(here, rival, there, rank, passing) - margin
                    if gain > best:
                        best = gain
                        spot = rival.cards[there].place - c.FIRST_SLOT
                        slot = own.cards[here].place - c.row_of(own.seat)
                        self.choice = c.SWAP + spot * c.ROW + slot
        return best

    def swapping(self, here: i64, rival: Hand, there: i64, rank: i64, passing: float) -> float:
        own = self.position.own
        given, taken = own.cards[here], rival.cards[there]
        if own.ranks[rank] == 0 and rival.ranks[rank] == 0:  # the swap leaves the window as it is
            return own.gain_replacing(given, taken) + rival.gain_replacing(taken, given) + passing
        gain = own.replace(here, taken) + rival.replace(there, given) + self._window(rank)
        own.replace(here, given)
        rival.replace(there, taken)
        return gain

    def _swapping_hands(self, passing: float) -> float:
        position, own = self.position, self.position.own
        margin = self.weights.hands_margin if position.caller == c.NOBODY else 0.0
        best = passing
        for steps in range(1, position.seats):
            rival = position.rival(steps)
            gain = own.gain_holding(rival) + rival.gain_holding(own) - margin
            # A king that Monsoon knows of can be claimed in either hand.
            gain += max(passing, 0.0)
            if rival.seat != position.caller and gain > best:
                best = gain
                self.choice = c.SWAP_HANDS + rival.seat
        return best
