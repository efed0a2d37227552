"""The race in a match window: how fast each claim comes, and in what order claims are taken."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from cardlab.core.rng import Rng

TIE_MS: Final = 80.0


def bot_reaction_ms(has_seen_card: bool, chance: Rng) -> float:
    if has_seen_card:
        return 500.0 + 300.0 * chance.random()
    return 1000.0 + 400.0 * chance.random()


def next_claim(times: list[float], chance: Rng) -> i64:
    """Return the index of a time drawn uniformly from those within `TIE_MS` of the earliest.

    Sorting with "close enough is equal" would not do: it favours whoever was asked first.
    """
    earliest = times[0]
    for time in times:
        earliest = min(earliest, time)
    tied = [index for index, time in enumerate(times) if time <= earliest + TIE_MS]
    return tied[chance.below(len(tied))]
