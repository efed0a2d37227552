"""How a card stands to those of a zone: whether it tops its suit there, or extends a set or a run.

These say the same of every card, so what is learnt about one serves the others.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from cardlab.core.features import FeatureRow
from cardlab.nn.defaults.zone_counts import ZoneCounts

# A card's standing among those of its suit in a zone.
_PRESENT: Final = 0
_NEXT: Final = 1
_NEXT_BUT_ONE: Final = 2
_FAR_ABOVE: Final = 3
_BELOW: Final = 4
LAST_COPY: Final = 5  # beside one of the others: every other copy of the card is in the zone
STANDINGS: Final = 6

_MOST_COUNTED: Final = 6
_HIGHER: Final = STANDINGS
_LOWER: Final = _HIGHER + _MOST_COUNTED + 1
_SAME_RANK: Final = _LOWER + _MOST_COUNTED + 1
_NEIGHBOURS: Final = _SAME_RANK + 4
RELATIONS: Final = _NEIGHBOURS + 16
SHAPES: Final = 12


def standing(counts: ZoneCounts, card: i64, zone: i64) -> i64:
    held, bit = _suit_mates(counts, card, zone), counts.traits.bit[card]
    if held >> bit:
        return _PRESENT if held >> bit & 1 else _BELOW
    below = held << 1 | 1  # a pile that is empty waits for the lowest rank
    return _NEXT if below >> bit else _NEXT_BUT_ONE if below << 1 >> bit else _FAR_ABOVE


def is_last_copy(counts: ZoneCounts, card: i64, zone: i64) -> bool:
    traits = counts.traits
    there = counts.copies[zone * traits.kinds + card]
    return traits.has_copies and there == counts.layout.copies[card] - 1


def add_standings(counts: ZoneCounts, card: i64, first: i64, value: float, row: FeatureRow) -> None:
    """Add a card's standing in each shared zone, which takes `STANDINGS` features."""
    for zone in counts.shared:
        row.add(first + standing(counts, card, zone), value)
        if is_last_copy(counts, card, zone):
            row.add(first + LAST_COPY, value)
        first += STANDINGS


def add_relations(counts: ZoneCounts, card: i64, zone: i64, first: i64, row: FeatureRow) -> None:
    """Add all that can be said of a card and one zone, which takes `RELATIONS` features."""
    if counts.visible[zone] == 0:
        return
    traits = counts.traits
    row.add(first + _HIGHER + higher(counts, card, zone))
    row.add(first + _LOWER + lower(counts, card, zone))
    if traits.has_copies:
        row.add(first + standing(counts, card, zone))
    if mates := _rank_mates(counts, card, zone):
        row.add(first + _SAME_RANK + min(mates, 3))
    if near := _neighbours(counts, card, zone):
        row.add(first + _NEIGHBOURS + near)


def higher(counts: ZoneCounts, card: i64, zone: i64) -> i64:
    """Return how many higher ranks of the card's suit a zone has, up to a few."""
    return _bits_set(_suit_mates(counts, card, zone) >> (counts.traits.bit[card] + 1))


def lower(counts: ZoneCounts, card: i64, zone: i64) -> i64:
    return _bits_set(_suit_mates(counts, card, zone) & ((1 << counts.traits.bit[card]) - 1))


def shape(counts: ZoneCounts, card: i64, zone: i64) -> i64:
    """Return how near the card is to a set and to a run in a zone, as a number under `SHAPES`."""
    near = _neighbours(counts, card, zone)
    in_run = near & 3 == 3 or near & 6 == 6 or near & 12 == 12
    run: i64 = 3 if in_run else 2 if near & 6 else 1 if near else 0
    return 4 * min(_rank_mates(counts, card, zone), 2) + run


def _suit_mates(counts: ZoneCounts, card: i64, zone: i64) -> i64:
    return counts.ranks_held[zone * counts.traits.suits + counts.traits.suit[card]]


def _rank_mates(counts: ZoneCounts, card: i64, zone: i64) -> i64:
    traits = counts.traits
    itself = min(counts.copies[zone * traits.kinds + card], 1)
    return counts.of_rank[zone * traits.ranks + traits.rank[card]] - itself


def ranks_around(ranks: i64, bit: i64) -> i64:
    """Return which of the two ranks below one, and the two above it, are among some ranks."""
    around = ranks << 2 >> bit
    return around & 3 | around >> 1 & 12


def _neighbours(counts: ZoneCounts, card: i64, zone: i64) -> i64:
    return ranks_around(_suit_mates(counts, card, zone), counts.traits.bit[card])


def _bits_set(bits: i64) -> i64:
    count: i64 = 0
    while bits and count < _MOST_COUNTED:
        bits &= bits - 1
        count += 1
    return count
