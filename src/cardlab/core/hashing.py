"""A hash of integers that is the same compiled and interpreted, in every process."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from cardlab.core.rng import seed_words

# Under 2**30 and 2**31, so that the sum of the products fits a signed 64-bit integer.
_LOW: Final = 0x21F0AAAD
_HIGH: Final = 0x735A2D97


def fold(hashed: i64, number: i64) -> i64:
    """Return a hash with one more number in it. Neither may be negative."""
    mixed = hashed ^ number
    return (mixed & 0xFFFFFFFF) * _LOW + (mixed >> 32) * _HIGH + 1


def hash_text(text: str) -> i64:
    low, high = seed_words(text)
    return low << 31 ^ high
