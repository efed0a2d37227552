"""A game's cards as small numbers: their ranks, their suits and the designer's own properties."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.layout import Layout

_MOST_VALUES: Final = 12  # of a property that sorts cards into groups
_MOST_PROPERTIES: Final = 3
_HIGHEST_BIT: Final = 56


@final
class CardTraits:
    """A trait is one value of the suit or of a property. The suits are the first traits."""

    def __init__(self, layout: Layout) -> None:
        cards = layout.cards
        ranks, suits = [card.rank for card in cards], [card.suit for card in cards]
        rank, suit = _numbered(ranks), _numbered(suits)
        self.kinds: Final[i64] = len(cards)
        self.rank: Final = vec[i64](rank)
        self.suit: Final = vec[i64](suit)
        self.ranks: Final[i64] = max(rank) + 1
        self.suits: Final[i64] = max(suit) + 1
        self.bit: Final = vec[i64]([min(number, _HIGHEST_BIT) for number in rank])
        self.has_copies: Final[bool] = len(layout.pack) > len(cards)
        self.rank_named: Final = _by_name(ranks, rank, [card.name[:-1] for card in cards])
        self.suit_named: Final = _by_name(suits, suit, [card.name[-1:] for card in cards])

        names = {name: None for card in cards for name in card.properties}
        columns = [[card.properties.get(name) for card in cards] for name in names]
        groupings = [suit]
        for column in columns:
            numbers = _numbered(column)
            is_new = all(_in_order_met(numbers) != _in_order_met(old) for old in [rank, *groupings])
            if is_new and 0 < max(numbers) < _MOST_VALUES and len(groupings) <= _MOST_PROPERTIES:
                groupings.append(numbers)
        traits: list[int] = []
        for numbers in groupings:
            first = max(traits, default=-1) + 1
            traits += [first + number for number in numbers]
        self.groupings: Final[i64] = len(groupings)
        self.traits: Final[i64] = max(traits) + 1
        self.trait: Final = vec[i64](traits)  # grouping by grouping, one for each card

        values: list[Any] = [card.value for card in cards]
        measured = [column for column in [values, *columns] if _is_measure(column)]
        measured = measured[:_MOST_PROPERTIES]
        self.measures: Final[i64] = len(measured)
        self.measure: Final = vec[float]([share for own in measured for share in _shares(own)])


def _numbered(values: list[Any]) -> list[int]:
    """Number values from 0 with no gaps: numbers in their order, and others as they come."""
    if all(isinstance(value, (int, float)) for value in values):
        order = sorted(set(values))
        return [order.index(value) for value in values]
    return _in_order_met([str(value) for value in values])


def _in_order_met(values: list[Any]) -> list[int]:
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def _by_name(values: list[Any], numbers: list[int], spellings: list[str]) -> dict[str, int]:
    """Rules may call a suit 2, "hearts" or, as its cards' names do, "h"."""
    spelt = dict(zip(spellings, numbers, strict=True))
    fits = all(spelt[text] == number for text, number in zip(spellings, numbers, strict=True))
    named = spelt if fits and len(spelt) == max(numbers) + 1 else {}
    named.pop("", None)
    named.update(zip([str(value) for value in values], numbers, strict=True))
    return named


def _is_measure(column: list[Any]) -> bool:
    numeric = all(isinstance(value, (int, float)) and abs(value) < 1e12 for value in column)
    return numeric and len(set(column)) > 1


def _shares(column: list[Any]) -> list[float]:
    largest = float(max([abs(value) for value in column]))
    return [float(value) / largest for value in column]
