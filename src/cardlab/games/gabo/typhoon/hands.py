"""A hand, and a single card, as features."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.core.features import FeatureRow
from cardlab.games.gabo.monsoon.cards import FACES, UNSEEN, BelievedCard
from cardlab.games.gabo.monsoon.hand import Hand
from cardlab.games.gabo.monsoon.position import Position
from cardlab.games.gabo.monsoon.totals import TotalDistribution

_MEANS: Final = 10  # steps for a hidden card's expected points
_SORT: Final = FACES + _MEANS
CARD: Final = 2 * _SORT
TOTAL: Final = 22

_COUNTS: Final = 8
_TALLIES: Final = 5
_CHANCES: Final = 6

_SIZE: Final = CARD
_BLIND: Final = _SIZE + _COUNTS
_EXPOSED: Final = _BLIND + _TALLIES
_POINTS: Final = _EXPOSED + _TALLIES
_LESS_ONE: Final = _POINTS + 2 * TOTAL
_LESS_TWO: Final = _LESS_ONE + 2 * TOTAL
_CALLABLE: Final = _LESS_TWO + TOTAL
_SUNDRY: Final = _CALLABLE + 2 * _CHANCES
HAND: Final = _SUNDRY + 7


def add_total(row: FeatureRow, first: i64, points: float, value: float) -> None:
    """The scale runs from 0 to 44, in steps of 1 as far as 10."""
    row.spread(first, TOTAL, points if points <= 10.0 else 10.0 + (points - 10.0) / 3.0, value)


def add_card(row: FeatureRow, first: i64, card: BelievedCard, seat: i64, value: float) -> None:
    """Add a card's face or its expected points, apart by whether a seat but `seat` has seen it."""
    if card.seen_by & ~(1 << seat):
        first += _SORT
    if card.face != UNSEEN:
        row.add(first + card.face, value)
    else:
        row.spread(first + FACES, _MEANS, card.points, value)


@final
class HandWriter:
    def __init__(self, position: Position) -> None:
        self._position: Final = position
        self._totals: Final = TotalDistribution(position.pack)

    def add(self, row: FeatureRow, first: i64, hand: Hand, value: float) -> None:
        position = self._position
        blind: i64 = 0
        exposed: i64 = 0
        dearest = second = 0.0
        for index in range(hand.count):
            card = hand.cards[index]
            add_card(row, first, card, position.own.seat, value)
            if not card.is_seen_by(hand.seat):
                blind += 1
            if card.seen_by & hand.watchers:
                exposed += 1
            second = max(second, min(dearest, card.points))
            dearest = max(dearest, card.points)
        row.add(first + _SIZE + min(hand.count, _COUNTS - 1), value)
        row.add(first + _BLIND + min(blind, _TALLIES - 1), value)
        row.add(first + _EXPOSED + min(exposed, _TALLIES - 1), value)
        add_total(row, first + _POINTS + TOTAL * min(blind, 1), hand.points, value)
        add_total(row, first + _LESS_ONE + TOTAL * min(blind >> 1, 1), hand.points - dearest, value)
        add_total(row, first + _LESS_TWO, hand.points - dearest - second, value)
        totals = self._totals
        totals.add_up(hand.cards, hand.count, position.threshold)
        if totals.size:
            steps = float(_CHANCES - 1)
            low = first + _CALLABLE
            row.spread(low, _CHANCES, steps * totals.at_most(position.threshold), value)
            row.spread(
                low + _CHANCES, _CHANCES, steps * totals.at_most(position.threshold >> 1), value
            )
        self._add_matches(row, first + _SUNDRY, hand, value)

    def _add_matches(self, row: FeatureRow, first: i64, hand: Hand, value: float) -> None:
        """What may yet be matched: by a draw, from its own hand, or from another's."""
        position = self._position
        outs = out_points = paired = paired_points = shared = shared_points = 0.0
        for index in range(hand.count):
            card = hand.cards[index]
            if card.rank == UNSEEN:
                continue
            chance = position.deck.chance_of_rank(card.rank)
            outs += chance
            out_points += chance * card.points
            if hand.ranks[card.rank] > 1:
                paired += 1.0
                paired_points += card.points
            for other in position.hands:
                if other is not hand and other.ranks[card.rank]:
                    shared += 1.0
                    shared_points += card.points
        row.add(first, value * 5.0 * outs)
        row.add(first + 1, value * out_points)
        if paired:
            row.add(first + 2, value * 0.5 * paired)
            row.add(first + 3, value * 0.1 * paired_points)
        if shared:
            row.add(first + 4, value * shared)
            row.add(first + 5, value * 0.2 * shared_points)
        row.add(first + 6, value * (0.02 * hand.worth + 1.0))
