"""A group of features for things that cannot be listed beforehand, each found by its hash."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i64

from cardlab.core.features import FeatureRow
from cardlab.core.rng import fold, hash_text

_MOST_TEXTS_KEPT: Final = 20_000
_texts: Final[dict[str, int]] = {}


@final
class HashedGroup:
    def __init__(self, first: i64, size: i64) -> None:
        self._first: Final = first
        self._size: Final = size

    def add(self, key: i64, number: i64, row: FeatureRow, value: float = 1.0) -> None:
        """Add to the feature for a key and a number. Neither may be negative."""
        hashed = fold(fold(key, number), 0) >> 16 & 0xFFFFFFFF
        row.add(self._first + (hashed * self._size >> 32), value)

    def measure(self, key: i64, amount: float, row: FeatureRow) -> None:
        """Mark an amount on a scale that is finer near 0, and add its size."""
        key = fold(key, 1 if amount < 0.0 else 2)
        position = 2.0 * math.log(1.0 + abs(amount))
        step = i64(position)
        beyond = position - float(step)
        self.add(key, step + 1, row, 1.0 - beyond)
        self.add(key, step + 2, row, beyond)
        self.add(key, 0, row, min(position / 4.0, 4.0))


def key_of(text: str) -> i64:
    known = _texts.get(text)
    if known is None:
        if len(_texts) == _MOST_TEXTS_KEPT:
            _texts.clear()
        known = _texts[text] = hash_text(text) >> 2
    return known
