"""How a game declares its cards and the zones that they lie in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from cardlab.core.errors import RulesError, quote

_AUDIENCES = ("all", "owner", "others", "nobody")


@dataclass(frozen=True)
class Card:
    """One kind of card. In play a card is an int: its position in the game's list of these."""

    name: str
    rank: Any = 0
    suit: Any = 0
    value: int = 0
    """What the card counts for. A view keeps the mean and variance of this over unseen cards."""
    copies: int = 1
    properties: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The designer's own, each of which also reads as an attribute."""

    def __post_init__(self) -> None:
        for name, value in self.properties.items():
            if not hasattr(self, str(name)):
                object.__setattr__(self, str(name), value)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


@dataclass(frozen=True)
class Zone:
    """A place where cards lie. Each round starts with every card in the game's first zone."""

    name: str
    seen_by: Literal["all", "owner", "others", "nobody"] = "nobody"
    each_seat: bool = False
    """Whether every seat has one. To be seen by "owner" or by "others" implies it."""
    ordered: bool = True
    """In an ordered zone everyone can follow a card from place to place; in a hand they cannot."""
    holes: bool = False
    """Whether a card that leaves an ordered zone leaves a hole, or the cards after it move up."""
    places: int | None = None
    """The most places that it needs. The default is room for every card."""
    clues: bool = False
    """Whether the rules give clues about its cards. To be seen by "others" implies it."""

    def __post_init__(self) -> None:
        if self.seen_by not in _AUDIENCES:
            choices = "'all', 'owner', 'others' or 'nobody'"
            raise RulesError(
                f"zone {self.name!r}: seen_by must be {choices}, not {quote(self.seen_by)}"
            )
        if (self.clues or self.seen_by == "others") and not self.ordered:
            raise RulesError(
                f"zone {self.name!r} must be ordered, so that a seat can name a card that it"
                " cannot see by its place"
            )


def french_cards(ranks: str = "23456789TJQKA", suits: str = "cdhs") -> list[Card]:
    """Return a card for each rank and suit, numbered `len(suits) * rank + suit`."""
    return [
        Card(rank_name + suit_name, rank, suit)
        for rank, rank_name in enumerate(ranks)
        for suit, suit_name in enumerate(suits)
    ]
