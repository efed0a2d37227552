"""The types of an action's part that holds several cards."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cardlab.core.cards import Card
from cardlab.core.errors import RulesError
from cardlab.core.named.parts import Part


class CardGroup(Part):
    """Its values are sorted tuples of cards, and may be given in any order."""

    def __init__(self, card: Part) -> None:
        self.card = card

    def text(self, value: Any, seats: Sequence[str] = ()) -> str:
        return " ".join(map(self.card.text, value))

    def fits(self, cards: Sequence[Card]) -> bool:
        return self.card.fits(cards)

    def parse(self, text: str, seats: Sequence[str] = ()) -> Any:
        for cards in self._readings(text.split()):
            return self.value(self.number(cards))
        raise ValueError(text)

    def _readings(self, words: list[str]) -> Iterator[tuple[int, ...]]:
        """A card's name may have several words."""
        if not words:
            yield ()
        for count in range(len(words), 0, -1):
            try:
                card = self.card.parse(" ".join(words[:count]))
            except ValueError:
                continue
            yield from ((card, *rest) for rest in self._readings(words[count:]))


class AnyCards(CardGroup):
    """Groups are numbered by the combinatorial number system, the smaller ones first."""

    def __init__(self, card: Part, copies: Sequence[int], least: int, most: int) -> None:
        super().__init__(card)
        if not (isinstance(least, int) and isinstance(most, int) and 0 <= least <= most):
            raise RulesError(f"a seat cannot choose from {least!r} to {most!r} cards")
        self._counts = range(least, min(most, sum(copies)) + 1)
        # Where a card may repeat, adding each one's position to it makes them all different.
        self._step = int(max(copies) > 1)
        sizes = (math.comb(card.size + self._step * max(n - 1, 0), n) for n in self._counts)
        self._firsts = [0, *itertools.accumulate(sizes)]
        self.size = self._firsts[-1]

    def number(self, value: Any) -> int:
        cards = sorted(map(self.card.number, value))
        if not self._step and len(set(cards)) < len(cards):
            raise ValueError(value)
        ranks = (math.comb(card + self._step * at, at + 1) for at, card in enumerate(cards))
        return self._firsts[self._counts.index(len(cards))] + sum(ranks)

    def value(self, number: int) -> tuple[int, ...]:
        group = bisect.bisect(self._firsts, number) - 1
        rest, cards = number - self._firsts[group], []
        for count in range(self._counts[group], 0, -1):
            tops = range(self.card.size + count)
            top = bisect.bisect(tops, rest, key=lambda top: math.comb(top, count)) - 1
            rest -= math.comb(top, count)
            cards.append(top - self._step * (count - 1))
        return tuple(reversed(cards))

    def allowed(self) -> str:
        counts = dict.fromkeys(map(str, (self._counts[0], self._counts[-1])))
        return f"a list of {' to '.join(counts)} of the deck's cards"

    def __repr__(self) -> str:
        return f"choose({self._counts})"


class ListedGroups(CardGroup):
    def __init__(self, card: Part, groups: Iterable[Iterable[int]]) -> None:
        super().__init__(card)
        try:
            self._groups = sorted({tuple(sorted(map(card.number, group))) for group in groups})
        except (TypeError, ValueError):
            raise RulesError("each group must be a list of the deck's cards") from None
        self._numbers = {group: number for number, group in enumerate(self._groups)}
        self.size = len(self._groups)

    def number(self, value: Any) -> int:
        if (number := self._numbers.get(tuple(sorted(value)))) is None:
            raise ValueError(value)
        return number

    def value(self, number: int) -> tuple[int, ...]:
        return self._groups[number]

    def allowed(self) -> str:
        return "one of the groups that were given to one_group_of"

    def __repr__(self) -> str:
        return f"one_group_of({self._groups})"
