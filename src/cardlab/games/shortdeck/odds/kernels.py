"""Equity by sampling and by enumeration.

A set of cards is one word, the sum of its cards' words. From the low bit up: their mask (36), the
sum of their ranks' keys (15), and a count for each suit (3 each). Indices are unsigned, which
spares Numba its test for negative ones.
"""

from __future__ import annotations

import math

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from cardlab.games.shortdeck.odds.tables import (
    COLUMN_OF,
    FLUSH,
    HOLE_CARDS,
    PLAIN,
    ROW_OF,
    WIDTH,
    Table,
)
from cardlab.games.shortdeck.ranking import KEYS, RANK_KEYS
from cardlab.kernels.jit import compiled, helper, scrambled

Words = NDArray[np.int64]

MASK = (1 << 36) - 1
WORDS = np.array(
    [1 << bit | RANK_KEYS[bit % 9] << 36 | 1 << (51 + 3 * (bit // 9)) for bit in range(36)]
)
"""By a card's bit in a mask."""

_ONE_OF_EACH = 0o1111  # added to the counts, it sets the top bit of a suit that has three
_FRACTION = (1 << 57) - 1


@compiled
def word_of(mask: int) -> tuple[int, int]:
    """Return the word of the cards in a mask, and how many they are."""
    word = count = 0
    for bit in range(36):
        word += WORDS[bit] * (mask >> bit & 1)
        count += mask >> bit & 1
    return word, count


@helper
def deck_without(mask: int, deck: Words) -> int:
    """Fill `deck` with the words of the cards not in `mask`, and return how many they are."""
    size = 0
    for bit in range(36):
        deck[u64(size)] = WORDS[bit]
        size += 1 - (mask >> bit & 1)
    return size


@helper
def read_board(table: Table, board: int, size: int) -> tuple[int, int, int]:
    """Return a board's rows in the two tables, and the shift of the one suit that may flush."""
    threes = (board >> 51) + _ONE_OF_EACH
    shift = 9 * (threes >> 5 & 1) + 18 * (threes >> 8 & 1) + 27 * (threes >> 11 & 1)
    row = np.int64(table[u64(ROW_OF + (size - 3) * KEYS + (board >> 36 & 0x7FFF))])
    return PLAIN + row * table[WIDTH], FLUSH + 512 * (board >> shift & 511), shift


@helper
def strength(table: Table, rows: tuple[int, int, int], hole: int) -> int:
    plain, flush, shift = rows
    column = table[u64(COLUMN_OF + (hole >> 36 & 0x7FFF))]
    return int(max(table[u64(plain + column)], table[u64(flush + (hole >> shift & 511))]))


@helper
def draw(deck: Words, first: int, count: int, size: int, counter: int) -> int:
    """Shuffle up to five cards from `deck[first:size]` to its front, and return their word."""
    fraction, word = scrambled(counter), 0
    for place in range(first, first + count):
        fraction *= size - place
        other = u64(place + (fraction >> 57))
        fraction &= _FRACTION
        card = deck[other]
        deck[other] = deck[u64(place)]
        deck[u64(place)] = card
        word += card
    return word


@helper
def all_among(good: int, hands: int, k: float) -> float:
    """Return, without bias, the chance that `k` hands are all good, when `good` of `hands` were."""
    chance = 1.0
    for drawn in range(int(k)):
        chance *= (good - drawn) / (hands - drawn)
    part = k - int(k)
    return chance * (1 - part + part * (good - int(k)) / max(hands - int(k), 1))


@compiled
def sample(
    table: Table, hole: int, board: int, k: float, deals: int, seed: int
) -> tuple[float, float]:
    """Return the sum and sum of squares of the equity on `deals` run-outs, against the best of `k`.

    A `k` that is not whole stands for a mixture of its two neighbours.
    """
    deck = np.empty(37, np.int64)
    size = deck_without(hole | board, deck)
    own, (shown, cards) = word_of(hole)[0], word_of(board)
    held, to_come, hands = np.int64(table[HOLE_CARDS]), 5 - cards, math.ceil(k)
    counter, total, squares = seed << 31, 0.0, 0.0
    for _ in range(deals):
        rows = read_board(table, shown + draw(deck, 0, to_come, size, counter), 5)
        mine, beaten, level = strength(table, rows, own), 0, 0
        for hand in range(hands):
            theirs = strength(table, rows, draw(deck, to_come, held, size, counter + 1 + hand))  # type: ignore[arg-type]
            beaten += mine > theirs
            level += mine >= theirs
        counter += 1 + hands
        if hands == 1:
            share = 0.5 * (beaten + level)
        else:
            share = 0.5 * (all_among(beaten, hands, k) + all_among(level, hands, k))
        total += share
        squares += share * share
    return total, squares


@compiled
def sample_on_board(
    table: Table, hole: int, board: int, k: float, deals: int, seed: int
) -> tuple[float, float]:
    """As `sample`, but the opponent keeps whichever of its `k` hands is best before the run-out."""
    deck = np.empty(37, np.int64)
    size = deck_without(hole | board, deck)
    own, (shown, cards) = word_of(hole)[0], word_of(board)
    held, now = np.int64(table[HOLE_CARDS]), read_board(table, shown, cards)
    counter, total, squares = seed << 31, 0.0, 0.0
    for _ in range(deals):
        kept = best = 0
        for _ in range(int(k + scrambled(counter) / (_FRACTION + 1))):
            counter += 1
            hand = draw(deck, 0, held, size, counter)  # type: ignore[arg-type]
            if strength(table, now, hand) > best:
                kept, best = hand, strength(table, now, hand)
        to_come = kept
        while to_come & kept & MASK:
            counter += 1
            to_come = draw(deck, 0, 5 - cards, size, counter)
        counter += 1
        rows = read_board(table, shown + to_come, 5)
        mine, theirs = strength(table, rows, own), strength(table, rows, kept)
        share = 0.5 * (mine > theirs) + 0.5 * (mine >= theirs)
        total += share
        squares += share * share
    return total, squares


@compiled
def sample_against(
    table: Table, hole: int, other: int, board: int, deals: int, seed: int
) -> tuple[float, float]:
    """As `sample`, against one known hand."""
    deck = np.empty(37, np.int64)
    size = deck_without(hole | other | board, deck)
    own, against, (shown, cards) = word_of(hole)[0], word_of(other)[0], word_of(board)
    total, squares = 0.0, 0.0
    for deal in range(deals):
        rows = read_board(table, shown + draw(deck, 0, 5 - cards, size, (seed << 31) + deal), 5)
        mine, theirs = strength(table, rows, own), strength(table, rows, against)
        share = 0.5 * (mine > theirs) + 0.5 * (mine >= theirs)
        total += share
        squares += share * share
    return total, squares


@compiled
def count_out(table: Table, own: int, hands: Words, boards: Words) -> tuple[Words, Words]:
    """Play every hand on every board that shares no card with it.

    Return the losses, ties and wins of `own` on each board, and against each hand.
    """
    by_board = np.zeros((len(boards), 3), np.int64)
    by_hand = np.zeros((len(hands), 3), np.int64)
    for number, board in enumerate(boards):
        rows = read_board(table, board, 5)
        mine = strength(table, rows, own)
        for at, hand in enumerate(hands):
            theirs = strength(table, rows, hand)
            outcome = u64((mine > theirs) + (mine >= theirs))
            possible = hand & board & MASK == 0
            by_board[number, outcome] += possible
            by_hand[at, outcome] += possible
    return by_board, by_hand


@compiled
def strengths(table: Table, hands: Words, board: int, size: int) -> Words:
    rows = read_board(table, board, size)
    found = np.empty(len(hands), np.int64)
    for at, hand in enumerate(hands):
        found[at] = strength(table, rows, hand)
    return found


def every(count: int, dead: int) -> Words:
    """Return the word of each set of `count` cards that avoids the mask `dead`."""
    deck = WORDS[[bit for bit in range(36) if not dead >> bit & 1]]
    words, last = np.zeros(1, np.int64), np.full(1, -1)
    for _ in range(count):
        shorter, last = np.nonzero(last[:, None] < np.arange(len(deck)))
        words = words[shorter] + deck[last]
    return words
