"""Each card's suit, rank and colour in words, and the order in which a hand is held."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from cardlab.core.cards import Card

FRENCH_SUITS = {"c": "clubs", "d": "diamonds", "s": "spades", "h": "hearts"}  # colours alternate
COLOURS = ("red", "yellow", "green", "blue", "purple", "orange", "teal", "pink", "white", "black")

_BY_INITIAL = {colour[0]: colour for colour in COLOURS if colour not in ("pink", "teal", "black")}
_FRENCH_NAME = re.compile(r"([2-9TJQKA]|10)([cdhs])")
_NUMBERED_NAME = re.compile(r"([^\W\d]+)[ _-]?(\d+)")


class CardRoles:
    """Each list is indexed by card. A card with no suit or no rank has "" for it."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards = cards
        self.french = [_french(card) for card in cards]
        numbered = [_NUMBERED_NAME.fullmatch(card.name) for card in cards]
        split = [match.groups() for match in numbered if match] if all(numbered) else []
        self.suit_column = _suit_column(cards)
        """The property that sorts the cards into suits, if one does."""
        if any(self.french):
            self.suit = [FRENCH_SUITS[name[-1]] if name else "" for name in self.french]
            self.rank = [name[:-1].replace("T", "10") for name in self.french]
        else:
            self.suit = self._suits([letters for letters, _ in split])
            ranks = [card.properties.get("face", card.rank) for card in cards]
            self.rank = _texts(ranks if _varies(ranks) else [n for _, n in split], len(cards))
        self.suits = [suit for suit in dict.fromkeys(self.suit) if suit]
        if any(self.french):
            self.suits.sort(key=[*FRENCH_SUITS.values()].index)
        self.numeral = [
            bool(suit and rank) and _is_suit_and_rank(card.name, suit, rank)
            for card, suit, rank in zip(cards, self.suit, self.rank, strict=True)
        ]
        """Whether a card's name says no more than its suit and rank do."""
        self.height = _heights(cards, self.rank)
        by_height = sorted(range(len(cards)), key=self.height.__getitem__)
        self.ranks = [rank for rank in dict.fromkeys(self.rank[c] for c in by_height) if rank]
        self.colour = self._colours()
        """By suit: one of `COLOURS`, or the initial of a French suit."""
        self.suit_named = {suit: suit for suit in self.suits}
        """The suit that a value stands for, which may be a number or an initial."""
        own: list[Any] = [card.suit for card in cards]
        for values in own, [letters for letters, _ in split], [n[-1:] for n in self.french]:
            if _varies(values):
                self.suit_named |= {k: v for k, v in zip(values, self.suit, strict=True) if v}

    def order(self, card: int, by_rank: bool = False) -> tuple[float, ...]:
        """Return a key that sorts a hand."""
        suit = self.suits.index(self.suit[card]) if self.suit[card] else len(self.suits)
        return (self.height[card], suit, card) if by_rank else (suit, self.height[card], card)

    def _suits(self, letters: list[str]) -> list[str]:
        if self.suit_column:
            values = [getattr(card, self.suit_column, None) for card in self.cards]
            if any(isinstance(value, str) for value in values):
                return _texts(values, len(values))
            if not _varies(letters):
                return [f"suit {value}" for value in values]
        if not _varies(letters):
            return [""] * len(self.cards)
        initials = all(each.lower() in _BY_INITIAL for each in letters)
        return [_BY_INITIAL[each.lower()] if initials else each for each in letters]

    def _colours(self) -> dict[str, str]:
        if any(self.french):
            return {suit: suit[0] for suit in self.suits}
        named = {suit: suit.lower() for suit in self.suits if suit.lower() in COLOURS}
        spare = [colour for colour in COLOURS if colour not in named.values()] or [*COLOURS]
        others = [suit for suit in self.suits if suit not in named]
        return named | {suit: spare[at % len(spare)] for at, suit in enumerate(others)}


def _french(card: Card) -> str:
    """Return a card's name if it is one of an ordinary pack. The two of cups is also "2c"."""
    match = _FRENCH_NAME.fullmatch(card.name)
    if match and isinstance(card.suit, str):
        return card.name if card.suit.lower() in (match[2], FRENCH_SUITS[match[2]]) else ""
    return card.name if match else ""


def _is_suit_and_rank(name: str, suit: str, rank: str) -> bool:
    rest = name.replace(rank, "", 1).strip(" _-").lower()
    return rank in name and len(rank) <= 2 and bool(rest) and suit.lower().startswith(rest)


def _suit_column(cards: Sequence[Card]) -> str | None:
    """Failing a suit, it is the first column of words that puts several cards in each group."""
    if _varies([card.suit for card in cards]):
        return "suit"
    for name in cards[0].properties:
        values = [card.properties.get(name) for card in cards]
        words = all(isinstance(value, str) and 0 < len(value) < 16 for value in values)
        if words and 1 < len(set(values)) <= min(len(COLOURS), (len(cards) + 1) // 2):
            return name
    return None


def _heights(cards: Sequence[Card], ranks: list[str]) -> list[float]:
    own = [card.rank for card in cards]
    if _varies(own) and all(isinstance(rank, int | float) for rank in own):
        return own
    if all(rank.isdecimal() for rank in ranks):
        return [int(rank) for rank in ranks]
    return [ranks.index(rank) for rank in ranks]


def _varies(values: Sequence[Any]) -> bool:
    return any(value != values[0] for value in values)


def _texts(values: Sequence[Any], count: int) -> list[str]:
    return ["" if value is None else str(value) for value in values] or [""] * count
