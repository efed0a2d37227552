"""How a game declares its cards and the zones that they lie in."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Card:
    """One kind of card. In play a card is an int: its position in the game's list of these."""

    name: str
    rank: int = 0
    suit: int = 0
    value: int = 0
    """What the card counts for. A view keeps the mean and variance of this over unseen cards."""
    copies: int = 1


@dataclass(frozen=True)
class Zone:
    """A place where cards lie. Each round starts with every card in the game's first zone."""

    name: str
    seen_by: Literal["all", "owner", "nobody"] = "nobody"
    each_seat: bool = False
    """Whether every seat has one. `seen_by="owner"` implies it."""
    ordered: bool = True
    """In an ordered zone everyone can follow a card from place to place; in a hand they cannot."""
    holes: bool = False
    """Whether a card that leaves an ordered zone leaves a hole, or the cards after it move up."""
    places: int | None = None
    """The most places that it needs. The default is room for every card."""


def french_cards(ranks: str = "23456789TJQKA", suits: str = "cdhs") -> list[Card]:
    """Return a card for each rank and suit, numbered `len(suits) * rank + suit`."""
    return [
        Card(rank_name + suit_name, rank, suit)
        for rank, rank_name in enumerate(ranks)
        for suit, suit_name in enumerate(suits)
    ]
