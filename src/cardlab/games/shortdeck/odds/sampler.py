"""Equity as a bot needs it: a quick estimate from masks of cards.

Dealing costs more than judging, since each card waits for the one before. So the deck is shuffled
once, and every hand is read off it at places that were drawn beforehand.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import uint64 as u64

from cardlab.games.shortdeck.odds.kernels import (
    Words,
    all_among,
    deck_without,
    draw,
    read_board,
    strength,
    word_of,
)
from cardlab.games.shortdeck.odds.tables import LOT_COUNT, LOTS, MOST_HANDS, NO_CARD, Table, tables
from cardlab.kernels.jit import compiled, helper

Estimator = Callable[[int, int, float, int, int], float]
"""Takes the hole's and the board's masks, k (at most 16), the hands to deal, and a 32-bit seed."""

# Several hands on one run-out tell more about the best of k than the same number on their own.
_HANDS_A_RUNOUT = 4


@helper
def shuffle(deck: Words, size: int, counter: int) -> None:
    for first in range(0, size, 5):
        draw(deck, first, min(5, size - first), size, counter + first)
    deck[NO_CARD] = 0


@helper
def lot(table: Table, deck: Words, cards: int, hand: int, number: int) -> int:
    """Return the word of a lot's run-out (hand 0) or of one of its hands, on a board of `cards`."""
    at = LOTS + ((max(cards - 2, 0) * (1 + MOST_HANDS) + hand) * LOT_COUNT + number) * 5
    word = 0
    for place in range(5):
        word += deck[table[u64(at + place)]]
    return word


@compiled
def estimate(table: Table, hole: int, board: int, k: float, samples: int, seed: int) -> float:
    """Return the equity against whichever of `k` hands is best after the run-out."""
    deck = np.empty(NO_CARD + 1, np.int64)
    size = deck_without(hole | board, deck)
    own, (shown, cards) = word_of(hole)[0], word_of(board)
    hands = 1 if k == 1 else max(math.ceil(k), _HANDS_A_RUNOUT)
    deals = max(samples // hands, 1)
    # Read, not counted into: a store to a place that depends on a load holds up every later load.
    shares, total = np.empty(hands + 1), 0.0
    for good in range(hands + 1):
        shares[good] = all_among(good, hands, k)
    for first in range(0, deals, LOT_COUNT):
        shuffle(deck, size, (seed << 31) + first)
        for number in range(min(deals - first, LOT_COUNT)):
            rows = read_board(table, shown + lot(table, deck, cards, 0, number), 5)
            mine, beaten, level = strength(table, rows, own), 0, 0
            for hand in range(1, hands + 1):
                theirs = strength(table, rows, lot(table, deck, cards, hand, number))
                beaten += mine > theirs
                level += mine >= theirs
            total += shares[u64(beaten)] + shares[u64(level)]
    return total / (2 * deals)


@compiled
def estimate_on_board(
    table: Table, hole: int, board: int, k: float, samples: int, seed: int
) -> float:
    """Return the equity against whichever of `k` hands is best on the flop or turn as it stands."""
    deck = np.empty(NO_CARD + 1, np.int64)
    size = deck_without(hole | board, deck)
    own, (shown, cards) = word_of(hole)[0], word_of(board)
    hands, now = max(math.ceil(k), _HANDS_A_RUNOUT), read_board(table, shown, cards)
    deals = max(samples // hands, 1)
    scratch = np.empty((2, MOST_HANDS), np.int64)
    present, points = scratch[0], scratch[1]
    kept, total = np.empty(hands), 0.0  # the chance that a hand is the best of k, by its rank
    for rank in range(hands):
        kept[rank] = all_among(rank + 1, hands, k) - all_among(rank, hands, k)
    for first in range(0, deals, LOT_COUNT):
        shuffle(deck, size, (seed << 31) + first)
        for number in range(min(deals - first, LOT_COUNT)):
            rows = read_board(table, shown + lot(table, deck, cards, 0, number), 5)
            mine = strength(table, rows, own)
            for hand in range(hands):
                word = lot(table, deck, cards, hand + 1, number)
                theirs = strength(table, rows, word)
                present[u64(hand)] = strength(table, now, word) * MOST_HANDS + hand  # no two tie
                points[u64(hand)] = (mine > theirs) + (mine >= theirs)
            for hand in range(hands):
                rank = 0
                for other in range(hands):
                    rank += present[u64(other)] < present[u64(hand)]
                total += kept[u64(rank)] * points[u64(hand)]
    return total / (2 * deals)


@compiled
def estimate_on_river(
    table: Table, hole: int, board: int, k: float, samples: int, seed: int
) -> float:
    """With one run-out, every hand dealt can be set beside every other."""
    deck = np.empty(NO_CARD + 1, np.int64)
    size = deck_without(hole | board, deck)
    rows = read_board(table, word_of(board)[0], 5)
    mine, beaten, level = strength(table, rows, word_of(hole)[0]), 0, 0
    hands = max(samples, math.ceil(k))
    for first in range(0, hands, LOT_COUNT):
        shuffle(deck, size, (seed << 31) + first)
        for number in range(min(hands - first, LOT_COUNT)):
            theirs = strength(table, rows, lot(table, deck, 5, 1, number))
            beaten += mine > theirs
            level += mine >= theirs
    return 0.5 * (all_among(beaten, hands, k) + all_among(level, hands, k))


def estimator(game: Any, on_board: bool = False) -> Estimator:
    """With `on_board`, the best of k is judged on the flop or turn as it stands."""
    return _loaded(game.typed_settings.hole_cards, game.settings["straight_beats_trips"], on_board)


@functools.cache
def _loaded(hole_cards: int, straight_beats_trips: bool, on_board: bool) -> Estimator:
    table = tables(hole_cards, straight_beats_trips)

    def equity(hole: int, board: int, k: float, samples: int, seed: int) -> float:
        if board.bit_count() == 5:
            return estimate_on_river(table, hole, board, k, samples, seed)
        if on_board and board and k > 1:
            return estimate_on_board(table, hole, board, k, samples, seed)
        return estimate(table, hole, board, k, samples, seed)

    for board in (0, 7 << 9, 31 << 9):  # Numba loads now, not during a move
        equity((1 << hole_cards) - 1, board, 2.0, 1, 0)
    kernel: Any
    for kernel in (estimate, estimate_on_board, estimate_on_river):
        if getattr(kernel, "signatures", None):
            kernel.disable_compile()  # a whole number for k is then converted, and not compiled for
    return equity
