"""Exam bots that never sample: each goes by rules of thumb about its cards."""

from __future__ import annotations

import itertools

from cardlab.games.shortdeck.bots.base import PokerBot, call_if
from cardlab.games.shortdeck.bots.situation import Situation
from cardlab.games.shortdeck.constants import (
    CHECK_CALL,
    ONE_SUIT,
    PREFLOP,
    RAISE_HALF,
    RAISE_POT,
    RIVER,
    SUIT_BITS,
)

_ACE = 8
_STRAIGHTS = (0b100001111, *(0b11111 << low for low in range(5)))


def _suits(mask: int) -> tuple[int, int, int, int]:
    return mask & ONE_SUIT, mask >> 9 & ONE_SUIT, mask >> 18 & ONE_SUIT, mask >> 27


def _ranks(mask: int) -> int:
    clubs, diamonds, hearts, spades = _suits(mask)
    return clubs | diamonds | hearts | spades


def _paired(mask: int) -> bool:
    return _ranks(mask).bit_count() < mask.bit_count()


def _may_flush(board: int) -> bool:
    return any(suit.bit_count() >= 3 for suit in _suits(board))


def _draws(situation: Situation) -> bool:
    """Return whether it has two cards to a flush, or two ranks or more that make a straight."""
    if situation.street == RIVER:
        return False
    for own, shared in zip(_suits(situation.hole), _suits(situation.board), strict=True):
        if own.bit_count() >= 2 and shared.bit_count() == 2:
            return True
    hole, board = _ranks(situation.hole), _ranks(situation.board)
    outs = 0
    for run in _STRAIGHTS:
        if (run & board).bit_count() >= 2 and (run & ~hole & ~board).bit_count() == 1:
            outs |= run & ~hole & ~board
    return outs.bit_count() >= 2


def _tier(situation: Situation) -> int:
    """Return 3 for a monster, 2 for a good hand, 1 for a middling one and 0 for nothing."""
    made = situation.rules.evaluator.categories[situation.strength()]
    threats = _paired(situation.board) + _may_flush(situation.board)
    if made in ("straight flush", "four of a kind", "flush"):
        return 3
    if made == "full house":
        return 3 - _may_flush(situation.board)
    if made in ("three of a kind", "straight"):
        return max(2 - threats, 1 if situation.street < RIVER else 0)
    # In hold'em a pair goes as far as two pair does in Omaha.
    lift = situation.rules.hole_cards == 2
    return max({"two pair": 1 + lift, "one pair": lift}.get(made, 0) - threats, 0)


class Categories(PokerBot):
    """Acts on what its hand is called, marked down when the board is paired or suited."""

    def decide(self, situation: Situation) -> int:
        if situation.street == PREFLOP:
            aces = sum(suit >> _ACE for suit in _suits(situation.hole))
            return RAISE_POT if aces >= 2 and situation.raises < 2 else CHECK_CALL
        tier = _tier(situation)
        if tier == 3:
            return RAISE_POT
        if not situation.to_call:
            return RAISE_HALF if tier == 2 else CHECK_CALL
        return call_if(tier == 2 or situation.odds < 0.15 or (tier == 1 and situation.raises == 1))


class Chart(PokerBot):
    """Scores its hand by a chart before the flop. Afterwards it fits or folds."""

    def decide(self, situation: Situation) -> int:
        if situation.street == PREFLOP:
            points = self._points(situation.hole) * (5 / situation.rules.hole_cards)
            if points >= 34 + 7 * situation.raises:
                return RAISE_POT
            return call_if(points >= 18 + 4 * situation.raises)
        tier, draws = _tier(situation), _draws(situation)
        if tier == 3 or (tier == 2 and not situation.to_call):
            return RAISE_POT
        if not situation.to_call:
            keeps_the_lead = situation.led == situation.street - 1 and (tier or draws)
            return RAISE_HALF if keeps_the_lead else CHECK_CALL
        return call_if(tier == 2 or draws or situation.odds < 0.1 + 0.18 * tier)

    @staticmethod
    def _points(hole: int) -> int:
        """A card counts its rank from 0; pairs, suits and runs add, and three alike do not."""
        suits = _suits(hole)
        points = 3 * sum(suit.bit_count() >= 2 for suit in suits)
        for rank in range(SUIT_BITS):
            held = sum(suit >> rank & 1 for suit in suits)
            points += (0, rank, 3 * rank, rank, 0)[held]
        ranks = _ranks(hole)
        return points + (ranks & ranks >> 1).bit_count()


class Peddler(PokerBot):
    """Counts the two-card holdings that beat it now, and puts in chips only near the nuts."""

    def decide(self, situation: Situation) -> int:
        if situation.street == PREFLOP:
            return call_if(
                situation.raises < 3 or situation.hole.bit_count() < 5 or _paired(situation.hole)
            )
        beaten = self._beaten(situation)
        if beaten <= 0.02 or (beaten <= 0.07 and not situation.to_call):
            return RAISE_POT
        if not situation.to_call:
            return RAISE_HALF if beaten <= 0.13 and situation.on_button else CHECK_CALL
        return call_if(beaten <= 0.36 - 0.6 * situation.odds + 0.12 * _draws(situation))

    @staticmethod
    def _beaten(situation: Situation) -> float:
        """Try one holding for each two ranks, and allow for the flushes."""
        seen, mine = situation.hole | situation.board, situation.strength()
        strength = situation.rules.evaluator.strength
        left = [4 - (seen >> rank & 0o1001001001).bit_count() for rank in range(SUIT_BITS)]
        better = 0
        for low, high in itertools.combinations_with_replacement(range(SUIT_BITS), 2):
            ways = left[low] * left[high] if low < high else left[low] * (left[low] - 1) // 2
            if ways and strength(1 << low | 1 << (SUIT_BITS + high), situation.board) > mine:
                better += ways
        for own, shared in zip(_suits(situation.hole), _suits(situation.board), strict=True):
            if shared.bit_count() >= 3:
                free = ONE_SUIT & ~own & ~shared
                lower = (free & (1 << own.bit_length()) - 1).bit_count() * (own.bit_count() >= 2)
                better += (free.bit_count() ** 2 - free.bit_count() - lower**2 + lower) // 2
        return better / (sum(left) * (sum(left) - 1) / 2)
