"""Random streams and hashes that give the same numbers compiled and interpreted, on any machine."""

from __future__ import annotations

from collections.abc import MutableSequence, Sequence
from hashlib import blake2b
from typing import Any, Final, TypeVar, final

from mypy_extensions import i64

T = TypeVar("T")

# Compiled integers wrap at 64 bits and interpreted ones never do, so every value is kept to 32.
_WORD: Final = 0xFFFFFFFF
_WARM_UP: Final = 12
_COLD: Final = -1
_LARGEST_RANGE: Final = 1 << 31
# Under 2**30 and 2**31, so that the sum of the products fits a signed 64-bit integer.
_FOLD_LOW: Final = 0x21F0AAAD
_FOLD_HIGH: Final = 0x735A2D97


def seed_words(seed: object) -> tuple[i64, i64]:
    """Hash a seed to two 32-bit words. The number 7 and the text "7" are the same seed."""
    digest = blake2b(str(seed).encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest[:4], "little"), int.from_bytes(digest[4:], "little")


def _scramble(word: i64) -> i64:
    # Both multipliers are under 2**31, so the products fit a signed 64-bit integer.
    word = ((word ^ (word >> 16)) * 0x21F0AAAD) & _WORD
    word = ((word ^ (word >> 15)) * 0x735A2D97) & _WORD
    return word ^ (word >> 15)


@final
class Rng:
    """A stream of random numbers (the sfc32 generator). Not for cryptography."""

    def __init__(self, seed: object = None) -> None:
        self._a: i64 = 0
        self._b: i64 = 0
        self._c: i64 = 0
        self._count: i64 = 1
        if seed is not None:
            low, high = seed_words(seed)
            self.restart(low, high, 0, _WORD)  # not a stream that any deal of this seed uses

    def restart(self, low: i64, high: i64, first: i64, second: i64) -> None:
        """Become the stream that four 32-bit words name."""
        self._a = _scramble(first)
        self._b = low ^ _scramble(second)
        self._c = high
        self._count = _COLD

    def _warm_up(self) -> None:
        """Put off until the first draw, since many a game never draws from one of its streams."""
        self._count = 1
        while self._count <= _WARM_UP:
            self.word()

    def word(self) -> i64:
        """Return 32 random bits."""
        if self._count == _COLD:
            self._warm_up()
        b = self._b
        c = self._c
        result = (self._a + b + self._count) & _WORD
        self._count = (self._count + 1) & _WORD
        self._a = b ^ (b >> 9)
        self._b = (c + (c << 3)) & _WORD
        self._c = (((c << 21) | (c >> 11)) + result) & _WORD
        return result

    def below(self, limit: i64) -> i64:
        """Return a whole number from 0 to `limit - 1`."""
        if limit < 1 or limit > _LARGEST_RANGE:
            raise ValueError("Rng.below takes a limit from 1 to 2**31")
        return (self.word() * limit) >> 32

    def random(self) -> float:
        """Return a number from 0 up to, but never, 1."""
        return float(self.word()) / 4294967296.0

    def choice(self, items: Sequence[T]) -> T:
        """Return one of `items`."""
        if len(items) == 0:
            raise IndexError("cannot choose from nothing")
        return items[self.below(len(items))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Put `items` in a random order."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def copy_from(self, other: Rng) -> None:
        """Continue from where `other` stands."""
        self._a = other._a
        self._b = other._b
        self._c = other._c
        self._count = other._count

    def __getstate__(self) -> tuple[int, int, int, int]:
        return self._a, self._b, self._c, self._count

    def __setstate__(self, words: tuple[int, int, int, int]) -> None:
        self._a, self._b, self._c, self._count = words

    def __reduce__(self) -> tuple[object, ...]:
        return Rng, (), self.__getstate__()


def fold(hashed: i64, number: i64) -> i64:
    """Return a hash with one more number in it. Neither may be negative."""
    mixed = hashed ^ number
    return (mixed & 0xFFFFFFFF) * _FOLD_LOW + (mixed >> 32) * _FOLD_HIGH + 1


def hash_text(text: str) -> i64:
    low, high = seed_words(text)
    return low << 31 ^ high
