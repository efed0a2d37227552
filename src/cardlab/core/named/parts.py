"""The types of an action's parts, and of a state's attributes: a card, a seat, one of a list."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from cardlab.core.cards import Card
from cardlab.core.errors import RulesError, quote
from cardlab.core.layout import MOST_SEATS


class Part:
    """A finite set of values, each with a number from 0 and a text."""

    size: int

    def number(self, value: Any) -> int:
        """Raise `ValueError` for a value that is not among them."""
        raise NotImplementedError

    def value(self, number: int) -> Any:
        raise NotImplementedError

    def text(self, value: Any, seats: Sequence[str] = ()) -> str:
        """`seats` are the names of the seats, if they are known."""
        return str(value)

    def allowed(self) -> str:
        """Return its values, in words."""
        return f"in {quote(self)}"

    def fits(self, cards: Sequence[Card]) -> bool:
        """Return whether it can serve a game that has these cards."""
        return True

    def parse(self, text: str, seats: Sequence[str] = ()) -> Any:
        """Return the value that a text in lower case stands for, or raise `ValueError`."""
        for value in map(self.value, range(self.size)):
            if " ".join(self.text(value, seats).casefold().split()) == text:
                return value
        raise ValueError(text)


class OneOf(Part):
    """True shows as the part's name, and False and None as nothing."""

    def __init__(self, name: str, values: Iterable[Any]) -> None:
        self._name, self.values = name, tuple(values)
        self.size = len(self.values)
        try:
            self._numbers = {value: number for number, value in enumerate(self.values)}
        except TypeError:
            raise RulesError(f"the values of {name} must be texts, numbers or tuples") from None
        if len(self._numbers) < self.size or len({*map(self.text, self.values)}) < self.size:
            raise RulesError(f"two values of {name} are equal, or read the same")

    def number(self, value: Any) -> int:
        return self._numbers[value] if value in self._numbers else self.values.index(value)

    def value(self, number: int) -> Any:
        return self.values[number]

    def text(self, value: Any, seats: Sequence[str] = ()) -> str:
        if value is None or isinstance(value, bool):
            return self._name.replace("_", " ") if value else ""
        return " ".join(map(str, value)) if isinstance(value, tuple) else str(value)

    def __repr__(self) -> str:
        return repr(self.values)


class Amount(Part):
    def __init__(self, values: range) -> None:
        self.values, self.size = values, len(values)

    def number(self, value: Any) -> int:
        return self.values.index(value)

    def value(self, number: int) -> int:
        return self.values[number]

    def parse(self, text: str, seats: Sequence[str] = ()) -> int:
        return self.values[self.number(int(text))]

    def __repr__(self) -> str:
        return repr(self.values)


class AnySeat(Amount):
    def text(self, value: Any, seats: Sequence[str] = ()) -> str:
        return seats[value] if 0 <= value < len(seats) else f"seat {value}"

    def parse(self, text: str, seats: Sequence[str] = ()) -> int:
        names = [name.casefold() for name in seats]
        return names.index(text) if text in names else super().parse(text.removeprefix("seat "))

    def allowed(self) -> str:
        return "a seat's number"

    def __repr__(self) -> str:
        return "SEAT"


SEAT = AnySeat(range(MOST_SEATS))
"""The type of a part or an attribute that holds a seat's number."""


def as_part(name: str, declared: object) -> Part:
    """Return the type that an author has declared, or raise `RulesError`."""
    if isinstance(declared, Part):
        part = declared
    elif isinstance(declared, range):
        part = Amount(declared)
    elif declared is bool:
        part = OneOf(name, (False, True))
    elif isinstance(declared, list | tuple):
        part = OneOf(name, declared)
    elif isinstance(declared, frozenset):
        raise RulesError(
            f"{name} cannot be a set; if it is a card, give the whole deck, and let actions()"
            " offer only the cards that are allowed"
        )
    else:
        raise RulesError(
            f"{name} must be a deck, SEAT, a range, bool or a list of values, not {quote(declared)}"
        )
    if not part.size:
        raise RulesError(f"{name} has no values to choose from")
    return part
