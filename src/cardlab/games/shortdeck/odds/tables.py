"""The kernels' tables: a hand's strength by its ranks and the board's, and by suit masks.

They lie end to end in one array, since every argument adds to the cost of calling a kernel.
"""

from __future__ import annotations

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from cardlab.games.shortdeck.constants import CARDS
from cardlab.games.shortdeck.ranking import KEYS, RANK_KEYS, ranking

Table = NDArray[np.uint16]

WIDTH = 0  # of a row of PLAIN
HOLE_CARDS = 1
COLUMN_OF = 2  # by the key of the hole cards
ROW_OF = COLUMN_OF + KEYS  # by the board's size less 3, then its key
FLUSH = ROW_OF + 3 * KEYS  # by the board's ranks in one suit, then the hole's
LOTS = FLUSH + 512 * 512  # by street, then 0 for the run-out or a hand's number, then lot
LOT_COUNT = 270  # whole rounds of the 27 or 30 cards that may come on the river
MOST_HANDS = 16  # in a lot
PLAIN = LOTS + 4 * (1 + MOST_HANDS) * LOT_COUNT * 5

NO_CARD = CARDS

_RANKS = range(len(RANK_KEYS))


@functools.cache
def tables(hole_cards: int, straight_beats_trips: bool) -> Table:
    order = ranking(straight_beats_trips)
    keys = np.array(RANK_KEYS)
    holes = _rank_sets(hole_cards)
    boards = [_rank_sets(size) for size in (3, 4, 5)]
    column_of, row_of = np.zeros(KEYS, np.uint16), np.zeros((3, KEYS), np.uint16)
    column_of[keys[holes].sum(axis=1)] = np.arange(len(holes))
    rows = 0
    for size, ranks in enumerate(boards):
        row_of[size, keys[ranks].sum(axis=1)] = rows + np.arange(len(ranks))
        rows += len(ranks)
    omaha = hole_cards > 2
    strengths = np.array(order.plain, np.uint16)
    by_pair = np.concatenate([_by_pair(strengths, keys[ranks], omaha) for ranks in boards], axis=2)
    plain = np.zeros((len(holes), rows), np.uint16)
    for first, second in itertools.combinations(range(hole_cards), 2):
        np.maximum(plain, by_pair[holes[:, first], holes[:, second]], out=plain)
    head = np.array([len(holes), hole_cards], np.uint16)
    parts = head, column_of, row_of, _flushes(order.suited, omaha), _lots(hole_cards), plain.T
    return np.concatenate([part.ravel() for part in parts])


def _lots(hole_cards: int) -> Table:
    """Return run-outs, and hands that avoid them, as five places each in a deck of unseen cards.

    The places that a short one leaves over are `NO_CARD`. Run-outs use every place equally often.
    """
    lots = np.full((4, 1 + MOST_HANDS, LOT_COUNT, 5), NO_CARD, np.uint16)
    uniform = np.random.RandomState(0).random_sample  # the one stream that NumPy keeps for good
    for street, to_come in zip(lots, (5, 2, 1, 0), strict=True):
        unseen = CARDS - hole_cards - (5 - to_come)
        order = uniform((MOST_HANDS, LOT_COUNT, unseen))
        if to_come:
            rounds = uniform((LOT_COUNT, unseen)).argsort()[:, : unseen - unseen % to_come]
            if to_come == 1:  # in order, so that the lots with one river are easily found
                rounds.sort()
            street[0, :, :to_come] = runouts = rounds.reshape(-1, to_come)[:LOT_COUNT]
            order[:, np.arange(LOT_COUNT)[:, None], runouts] = 2
        street[1:, :, :hole_cards] = order.argsort()[:, :, :hole_cards]
    return lots


def _rank_sets(size: int) -> NDArray[np.int64]:
    return np.array(list(itertools.combinations_with_replacement(_RANKS, size)))


def _by_pair(strengths: Table, boards: NDArray[np.int64], omaha: bool) -> Table:
    """Return the best that each two ranks make on each board, which is given as its keys."""
    keys = np.array(RANK_KEYS)
    first, second = keys[:, None, None], keys[None, :, None]
    added = {3: [first + second]} if omaha else {3: [first + second], 4: [first, second], 5: [0]}
    best = np.zeros((len(keys), len(keys), len(boards)), np.uint16)
    for used, choices in added.items():
        for places in itertools.combinations(range(boards.shape[1]), used):
            for own in choices:
                np.maximum(best, strengths[boards[:, places].sum(axis=1) + own], out=best)
    return best


def _flushes(suited: list[int], omaha: bool) -> Table:
    masks = np.arange(512)
    best: Table = np.array(suited, np.uint16)[masks[:, None] | masks]
    if omaha:
        sizes = np.array([mask.bit_count() for mask in range(512)])
        best *= (sizes[:, None] == 3) & (sizes == 2)
    for rank in _RANKS:  # so that a mask is worth the best of its subsets
        with_it = masks[masks >> rank & 1 == 1]
        best[with_it] = np.maximum(best[with_it], best[with_it ^ 1 << rank])
        best[:, with_it] = np.maximum(best[:, with_it], best[:, with_it ^ 1 << rank])
    return best
