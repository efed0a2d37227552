"""Buckets: hands that a strategy takes to be the same.

A hand is described by its equity against the best of one, three and six random hands, which tells a
draw to the nuts from a made hand of the same equity, and by its present strength. Hands are
clustered by those, apart for each texture of board.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy import uint64 as u64
from numpy.typing import NDArray

from cardlab.games.shortdeck.odds.kernels import (
    MASK,
    all_among,
    deck_without,
    draw,
    read_board,
    strength,
    word_of,
)
from cardlab.games.shortdeck.odds.sampler import lot, shuffle
from cardlab.games.shortdeck.odds.tables import HOLE_CARDS, LOT_COUNT, NO_CARD, Table
from cardlab.kernels.jit import compiled, helper, scrambled

Buckets = tuple[Table, NDArray[np.float32], NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]
"""The evaluator's table; the clusters' centres; by street and texture, the first of them; and
each kind of starting hand, in order, with its bucket."""

FEATURES = 4
TEXTURES = 9
HANDS = 6  # in a deal: all that the deck holds beside a board

_PRESENT = 0.5  # the weight of present strength
_ONE_SUIT = 511


@compiled
def kind_of(hole: int) -> int:
    """Return a starting hand with its suits in a standard order."""
    a, b, c, d = hole & _ONE_SUIT, hole >> 9 & _ONE_SUIT, hole >> 18 & _ONE_SUIT, hole >> 27
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, b, c, d = min(a, c), min(b, d), max(a, c), max(b, d)
    return a | min(b, c) << 9 | max(b, c) << 18 | d << 27


@helper
def _shape(board: int) -> tuple[int, int]:
    """Return the most cards of one suit, and whether two have one rank."""
    ranks = pairs = most = 0
    for shift in range(0, 36, 9):
        suit, count = board >> shift & _ONE_SUIT, 0
        pairs |= ranks & suit
        ranks |= suit
        while suit:
            suit &= suit - 1
            count += 1
        most = max(most, count)
    return most, int(pairs != 0)


@compiled
def texture_of(street: int, board: int, before: int) -> int:
    """After the flop it tells whether a flush, and a pair, came just now, earlier or not at all."""
    suited, paired = _shape(board)
    if street == 1:
        return 3 if paired else suited - 1
    was_suited, was_paired = _shape(before)
    return 3 * ((suited >= 3) + (was_suited >= 3)) + paired + was_paired


@compiled
def describe(table: Table, hole: int, board: int, repeats: int, out: NDArray[np.float32]) -> None:
    """Write a hand's features. They are sampled, but the same cards always give the same."""
    deck = np.empty(NO_CARD + 1, np.int64)
    size = deck_without(hole | board, deck)
    own, (shown, cards) = word_of(hole)[0], word_of(board)
    runouts, lots, each = (
        (1, 100, 8) if cards == 5 else (size, 3, 16) if cards == 4 else (LOT_COUNT, 1, 6)
    )
    hands, counter = lots * each, scrambled(scrambled(hole) ^ board)
    one = three = six = present = 0.0
    for repeat in range(repeats):
        shuffle(deck, size, counter + 64 * repeat)
        for runout in range(runouts):
            rows = read_board(table, shown + lot(table, deck, cards, 0, runout), 5)
            mine, beaten, level = strength(table, rows, own), 0, 0
            for number in range(runout, runout + lots * runouts, runouts):
                for hand in range(1, each + 1):
                    theirs = strength(table, rows, lot(table, deck, cards, hand, number))
                    beaten += mine > theirs
                    level += mine >= theirs
            for good in (beaten, level):
                chance = good * (good - 1) * (good - 2)
                one += good
                three += chance
                six += float(chance) * (good - 3) * (good - 4) * (good - 5)
                if cards == 5:
                    present += all_among(good, hands, 20.0) / (
                        2 * repeats
                    )  # to tell the nuts apart
    if cards in (3, 4):
        rows = read_board(table, shown, cards)
        mine = strength(table, rows, own)
        for number in range(LOT_COUNT):
            theirs = strength(table, rows, lot(table, deck, cards, 7, number))
            present += ((mine > theirs) + (mine >= theirs)) / (2 * LOT_COUNT)
    ways = 2.0 * runouts * repeats * hands
    out[0] = one / ways
    out[1] = three / (ways * (hands - 1) * (hands - 2))
    out[2] = six / (ways * (hands - 1) * (hands - 2) * (hands - 3) * (hands - 4) * (hands - 5))
    out[3] = _PRESENT * present


@compiled
def bucket_of(buckets: Buckets, street: int, hole: int, board: int, before: int) -> int:
    """`before` is the board as it was on the street before."""
    table, centres, firsts, kinds, starting = buckets
    if street == 0:
        kind, low, high = kind_of(hole), 0, len(kinds) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if kinds[middle] < kind else (low, middle)
        return int(starting[low])
    features = np.empty(FEATURES, np.float32)
    describe(table, hole, board, 1, features)
    group = street * TEXTURES + texture_of(street, board, before)
    best, nearest = 0, np.inf
    for centre in range(firsts[group], firsts[group + 1]):
        distance = 0.0
        for feature in range(FEATURES):
            distance += (centres[u64(centre), feature] - features[feature]) ** 2
        if distance < nearest:
            best, nearest = centre - firsts[street * TEXTURES], distance
    return best


@compiled
def dealt(table: Table, first: int, count: int) -> NDArray[np.int64]:
    """Return deals as masks: the board on each street, and then the hands."""
    deals = np.zeros((count, 4 + HANDS), np.int64)
    deck = np.empty(NO_CARD + 1, np.int64)
    for number in range(count):
        counter, size, top = (first + number) << 4, deck_without(0, deck), 0
        for part in range(1, 4 + HANDS):
            cards = 3 if part == 1 else 1 if part < 4 else int(np.int64(table[HOLE_CARDS]))
            earlier = deals[number, part - 1] if part < 4 else 0
            deals[number, part] = earlier | draw(deck, top, cards, size, counter + part) & MASK
            top += cards
    return deals


@compiled
def bucketed(buckets: Buckets, deals: NDArray[np.int64]) -> NDArray[np.int32]:
    """Return, by deal and hand, its bucket on each street and then its strength at showdown."""
    found = np.empty((len(deals), HANDS, 5), np.int32)
    for number, deal in enumerate(deals):
        for street in range(4):
            for hand in range(HANDS):
                cards = deal[4 + hand], deal[street], deal[max(street - 1, 0)]
                found[number, hand, street] = bucket_of(buckets, street, *cards)
        rows = read_board(buckets[0], word_of(deal[3])[0], 5)
        for hand in range(HANDS):
            found[number, hand, 4] = strength(buckets[0], rows, word_of(deal[4 + hand])[0])
    return found


def buckets_in(tensors: Mapping[str, NDArray[Any]], table: Table) -> tuple[Buckets, list[int]]:
    """Return stored buckets and each street's count. Raise `ValueError` if they are unsound."""
    centres = tensors["centres"].astype(np.float32)
    firsts, kinds, starting = (tensors[n].astype(np.int64) for n in ("firsts", "kinds", "starting"))
    if firsts.shape != (4 * TEXTURES + 1,) or centres.shape != (firsts[-1], FEATURES):
        raise ValueError("its buckets do not match")
    counts: list[int] = np.diff(firsts[::TEXTURES]).tolist()
    ordered = firsts[0] == 0 and np.diff(firsts).min() >= 0 and min(counts) > 0
    paired = kinds.ndim == 1 and kinds.shape == starting.shape
    if not (ordered and paired and starting.min() >= 0 and starting.max() < counts[0]):
        raise ValueError("its buckets do not match")
    return (table, centres, firsts, kinds, starting), counts
