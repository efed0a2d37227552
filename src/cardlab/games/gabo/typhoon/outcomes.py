"""What a move leaves behind, as features: the two hands, and the card on top of the pile."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.features import FeatureRow, Features
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.monsoon.cards import EVERYONE, FACES, UNSEEN, BelievedCard, rank_of_face
from cardlab.games.gabo.monsoon.hand import Hand
from cardlab.games.gabo.monsoon.position import Position
from cardlab.games.gabo.typhoon import moves as m
from cardlab.games.gabo.typhoon.hands import TOTAL, add_total

_STEPS: Final = 12
_COUNTS: Final = 6
_TALLIES: Final = 4

_SIZE: Final = 2 * TOTAL
_BLIND: Final = _SIZE + _COUNTS
_LESS_ONE: Final = _BLIND + _TALLIES
_SUNDRY: Final = _LESS_ONE + TOTAL
_HAND: Final = _SUNDRY + 6


@final
class _TrialHand:
    """A copy of a hand, to make a move on."""

    def __init__(self) -> None:
        self.seat: i64 = 0
        self.count: i64 = 0
        self.places: Final = vec[i64]([0] * (c.MOST_HELD + 1))
        self.ranks: Final = vec[i64]([0] * (c.MOST_HELD + 1))
        self.seen_by: Final = vec[i64]([0] * (c.MOST_HELD + 1))
        self.points: Final = vec[float]([0.0] * (c.MOST_HELD + 1))

    def copy(self, hand: Hand, seat: i64) -> None:
        self.seat, self.count = seat, hand.count
        for index in range(hand.count):
            card = hand.cards[index]
            self.places[index] = card.place
            self.put(index, card.rank, card.points, card.seen_by)

    def put(self, index: i64, rank: i64, points: float, seen_by: i64) -> None:
        self.ranks[index], self.points[index], self.seen_by[index] = rank, points, seen_by

    def index_of(self, card: BelievedCard) -> i64:
        index: i64 = 0
        while self.places[index] != card.place:
            index += 1
        return index

    def find_rank(self, rank: i64) -> i64:
        for index in range(self.count):
            if self.ranks[index] == rank:
                return index
        return c.NOBODY

    def highest(self) -> i64:
        best: i64 = 0
        for index in range(1, self.count):
            if self.points[index] > self.points[best]:
                best = index
        return best

    def total(self) -> float:
        total = 0.0
        for index in range(self.count):
            total += self.points[index]
        return total

    def remove(self, index: i64) -> None:
        self.count -= 1
        self.put(index, self.ranks[self.count], self.points[self.count], self.seen_by[self.count])

    def give(self, index: i64, receiver: _TrialHand) -> None:
        receiver.put(receiver.count, self.ranks[index], self.points[index], EVERYONE)
        receiver.count += 1
        self.remove(index)


@final
class OutcomeWriter:
    def __init__(self, owner: Features, position: Position) -> None:
        self._position: Final = position
        self._own: Final = _TrialHand()
        self._rival: Final = _TrialHand()
        self._own_after: Final = owner.declare_action("own hand afterwards", _HAND)
        self._rival_after: Final = owner.declare_action("rival's hand afterwards", _HAND)
        self._lead: Final = owner.declare_action("lead afterwards", 2 * _STEPS)
        self._top: Final = owner.declare_action("top discard afterwards", FACES)
        self._use: Final = owner.declare_action("rival's gain by that discard", _STEPS)
        self._races: Final = owner.declare_action("claims that follow", 4)
        self._risks: Final = owner.declare_action("unseen matches", 6)

    def add(self, row: FeatureRow, move: m.Move, leader: Hand, phase: i64, incoming: i64) -> None:
        """`incoming` is the face of the drawn card, if there is one, or else of the top discard."""
        position, own, rival = self._position, self._own, self._rival
        other = leader if move.rival is None else move.rival
        swaps = move.kind == m.SWAPPING_HANDS
        own.copy(other if swaps else position.own, position.own.seat)
        rival.copy(position.own if swaps else other, other.seat)
        top = self._play(move, incoming)
        if top != UNSEEN:
            if phase < c.WINDOW and move.kind != m.CALLING:
                self._play_window(row, top)
            row.add(self._top + top)
            if rival.count and rival.seat != position.caller:
                gain = rival.points[rival.highest()] - position.pack.points[top]
                row.spread(self._use, _STEPS, gain + 1.0)
        if move.kind in (m.TAKING, m.KEEPING):
            self._add_unseen_matches(row, self._risks + 3, incoming)
        self._add_hand(row, self._own_after, own, rival)
        self._add_hand(row, self._rival_after, rival, own)
        row.spread(self._lead, 2 * _STEPS, _STEPS + 0.7 * (rival.total() - own.total()))

    def _play(self, move: m.Move, incoming: i64) -> i64:
        """Make the move on the trial hands. Return the top discard's face, if it is known."""
        own, rival, kind = self._own, self._rival, move.kind
        mine, theirs = move.own, move.theirs
        here = c.NOBODY if mine is None else own.index_of(mine)
        there = c.NOBODY if theirs is None else rival.index_of(theirs)
        if kind == m.DRAWING:
            return UNSEEN
        if mine is not None and kind in (m.TAKING, m.KEEPING):
            seen_by = EVERYONE if kind == m.TAKING else 1 << own.seat
            own.put(here, rank_of_face(incoming), self._position.pack.points[incoming], seen_by)
            return mine.face
        if mine is not None and theirs is not None:
            own.put(here, theirs.rank, theirs.points, theirs.seen_by)
            rival.put(there, mine.rank, mine.points, mine.seen_by)
        elif kind == m.PEEKING:
            own.seen_by[here] |= 1 << own.seat
        elif kind == m.SPYING:
            rival.seen_by[there] |= 1 << own.seat
        elif kind == m.CLAIMING_OWN:
            own.remove(here)
        elif kind == m.CLAIMING_THEIRS:
            self._match_theirs(there)
        elif kind == m.GIVING:
            own.give(here, rival)
        return incoming

    def _play_window(self, row: FeatureRow, top: i64) -> None:
        """Make the plainest claim, and mark whether a rival will race for it."""
        own, rival, rank = self._own, self._rival, rank_of_face(top)
        self._add_unseen_matches(row, self._risks, top)
        claimants = self._position.claimants
        here = own.find_rank(rank)
        there = c.NOBODY if rival.seat == self._position.caller else rival.find_rank(rank)
        if there != c.NOBODY:
            row.add(self._races + (3 if rival.seen_by[there] & claimants else 2))
        if here != c.NOBODY:
            row.add(self._races + (1 if own.seen_by[here] & claimants else 0))
            own.remove(here)
        elif there != c.NOBODY and rival.seen_by[there] & claimants == 0:
            self._match_theirs(there)

    def _match_theirs(self, there: i64) -> None:
        self._rival.remove(there)
        if self._own.count:
            self._own.give(self._own.highest(), self._rival)

    def _add_unseen_matches(self, row: FeatureRow, first: i64, face: i64) -> None:
        """Add the chances that a rival knows a card of this rank which the mover has not seen."""
        position, rank = self._position, rank_of_face(face)
        theirs = mine = 0.0
        for hand in position.hands:
            for index in range(hand.count if hand.seat != position.caller else 0):
                card = hand.cards[index]
                if card.face == UNSEEN and card.seen_by & position.claimants:
                    if hand.is_own:
                        mine += card.chance_of_rank(rank)
                    else:
                        theirs += card.chance_of_rank(rank)
        if theirs:
            row.add(first, 5.0 * theirs)
            row.add(first + 1, theirs * position.pack.points[face])
        if mine:
            row.add(first + 2, 5.0 * mine)

    def _add_hand(self, row: FeatureRow, first: i64, hand: _TrialHand, other: _TrialHand) -> None:
        deck = self._position.deck
        blind: i64 = 0
        total = dearest = outs = out_points = exposed = exposed_outs = paired = shared = 0.0
        for index in range(hand.count):
            points, rank = hand.points[index], hand.ranks[index]
            total += points
            dearest = max(dearest, points)
            known = hand.seen_by[index] >> hand.seat & 1 != 0
            watched = hand.seen_by[index] >> other.seat & 1 != 0
            if not known:
                blind += 1
            if watched:
                exposed += max(1.0 - points / 8.0, 0.0)
            if rank == UNSEEN:
                continue
            chance = deck.chance_of_rank(rank)
            if known:
                outs += chance
                out_points += chance * points
            if watched:
                exposed_outs += chance
            if hand.find_rank(rank) != index:
                paired += 0.5 + 0.1 * points
            if other.find_rank(rank) != c.NOBODY:
                shared += 1.0
        add_total(row, first + TOTAL * min(blind, 1), total, 1.0)
        row.add(first + _SIZE + min(hand.count, _COUNTS - 1))
        row.add(first + _BLIND + min(blind, _TALLIES - 1))
        add_total(row, first + _LESS_ONE, total - dearest, 1.0)
        first += _SUNDRY
        _add_any(row, first, 8.0 * outs)
        _add_any(row, first + 1, 1.5 * out_points)
        _add_any(row, first + 2, exposed)
        _add_any(row, first + 3, 10.0 * exposed_outs)
        _add_any(row, first + 4, paired)
        _add_any(row, first + 5, shared)


def _add_any(row: FeatureRow, index: i64, value: float) -> None:
    if value:
        row.add(index, value)
