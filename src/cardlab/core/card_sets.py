"""Sets of cards in the forms that the table needs. Rules ask about the same few at every move."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, u8

_SLOTS: Final = 256


@final
class CardFlags:
    def __init__(self, cards: frozenset[int], kinds: i64) -> None:
        self.cards: Final = cards
        self._kinds: Final = kinds
        self.flags: Final = vec[u8]([0] * (kinds + 2))
        """Whether each card is in the set, by the code that it has in a cell."""
        for card in range(kinds):
            if card in cards:
                self.flags[card + 2] = 1
        self._in_order: bytes | None = None
        self._sides: tuple[frozenset[int], frozenset[int]] | None = None

    def has(self, card: i64) -> bool:
        return self.flags[card + 2] != 0

    def in_order(self) -> bytes:
        found = self._in_order
        if found is None:
            found = self._in_order = bytes(sorted(self.cards))
        return found

    def side(self, inside: bool) -> frozenset[int]:
        """Return the game's cards that are in the set, or those that are not."""
        sides = self._sides
        if sides is None:
            in_game = frozenset(range(self._kinds))  # a setting may leave out some of a deck
            sides = self._sides = in_game & self.cards, in_game - self.cards
        return sides[0] if inside else sides[1]


@final
class CardFlagCache:
    """Remembers the sets that were asked for lately."""

    def __init__(self, kinds: i64) -> None:
        self._kinds: Final = kinds
        self._given: Final[list[object]] = [None] * _SLOTS
        self._found: Final[list[CardFlags | None]] = [None] * _SLOTS
        self._by_value: Final[dict[frozenset[int], CardFlags]] = {}

    def of(self, cards: Iterable[int]) -> CardFlags:
        address: i64 = id(cards)
        slot = (address >> 4 ^ address >> 12) & (_SLOTS - 1)
        found = self._found[slot]
        if self._given[slot] is cards and found is not None:
            return found
        return self._by_its_cards(cards, slot)

    def _by_its_cards(self, cards: Iterable[int], slot: i64) -> CardFlags:
        loose: Any = cards
        frozen: frozenset[int] = loose if type(cards) is frozenset else frozenset(cards)
        found = self._by_value.get(frozen)
        if found is None:
            if len(self._by_value) == 4 * _SLOTS:
                self._by_value.clear()
            found = self._by_value[frozen] = CardFlags(frozen, self._kinds)
        if frozen is cards:  # which cannot change, and so is known by its address
            self._given[slot], self._found[slot] = cards, found
        return found
