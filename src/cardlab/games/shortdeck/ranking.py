"""The order of five-card hands. Every evaluator's tables are made from this one."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from dataclasses import dataclass

# Any five of these, repeats allowed, have a sum that no other five have. So have any fewer.
RANK_KEYS = (0, 1, 6, 31, 108, 366, 926, 2286, 5733)
KEYS = 5 * RANK_KEYS[-1] + 1

CATEGORIES = (
    *("high card", "one pair", "two pair", "straight", "three of a kind"),
    *("full house", "flush", "four of a kind", "straight flush"),
)
_BY_SHAPE = {
    (1, 1, 1, 1, 1): "high card",
    (2, 1, 1, 1): "one pair",
    (2, 2, 1): "two pair",
    (3, 1, 1): "three of a kind",
    (3, 2): "full house",
    (4, 1): "four of a kind",
}
_WHEEL = [8, 3, 2, 1, 0]  # the ace plays below the six


@dataclass(frozen=True)
class Ranking:
    """A strength runs from 1 up. 0 stands for five cards that cannot be."""

    plain: list[int]
    """By the sum of the ranks' keys, the strength of five cards of mixed suits."""
    suited: list[int]
    """By a mask of five ranks, their strength in one suit."""
    categories: list[str]
    """By strength."""


@functools.cache
def ranking(straight_beats_trips: bool) -> Ranking:
    order = list(CATEGORIES)
    if straight_beats_trips:
        order[3:5] = order[4], order[3]
    plain, suited, hands = [0] * KEYS, [0] * 512, []
    for ranks in itertools.combinations_with_replacement(range(len(RANK_KEYS)), 5):
        if ranks[0] != ranks[4]:
            hands.append((*_describe(ranks, False), False, sum(RANK_KEYS[r] for r in ranks)))
        if len(set(ranks)) == 5:
            hands.append((*_describe(ranks, True), True, sum(1 << r for r in ranks)))
    hands.sort(key=lambda hand: (order.index(hand[0]), hand[1]))
    for strength, (_, _, flush, key) in enumerate(hands, 1):
        (suited if flush else plain)[key] = strength
    return Ranking(plain, suited, ["", *(hand[0] for hand in hands)])


def _describe(ranks: tuple[int, ...], flush: bool) -> tuple[str, list[int]]:
    """Return a hand's category, and the ranks that order it within that."""
    counts = Counter(ranks)
    deciding = sorted(counts, key=lambda rank: (-counts[rank], -rank))
    if deciding == _WHEEL or (len(counts) == 5 and deciding[0] - deciding[4] == 4):
        return "straight flush" if flush else "straight", [deciding[deciding == _WHEEL]]
    return "flush" if flush else _BY_SHAPE[tuple(counts[rank] for rank in deciding)], deciding
