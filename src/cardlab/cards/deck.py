"""A game's cards with their properties, as columns that are indexed by card."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from cardlab.cards.card_groups import AnyCards, ListedGroups
from cardlab.cards.melds import Meld, MeldFinder
from cardlab.cards.queries import DeckQueries
from cardlab.core.cards import Card
from cardlab.core.errors import RulesError, quote, unknown
from cardlab.core.named.parts import Part

SUITS = ("clubs", "diamonds", "hearts", "spades")

_FIELDS = ("name", "rank", "suit", "value", "copies")


class Deck(Part):
    """In play a card is an int, and `deck.suit[card]` is its suit. So it is for every property.

    Each keyword adds a property, from a function of a `Card` or from a list with a value for each.
    """

    name: tuple[str, ...]
    rank: tuple[Any, ...]
    suit: tuple[Any, ...]
    copies: tuple[int, ...]

    def __init__(self, cards: Iterable[Card], **properties: Any) -> None:
        self._cards = tuple(cards)
        if not self._cards or not all(isinstance(card, Card) for card in self._cards):
            raise RulesError(f"a deck is a list of cardlab.Card, not {quote(self._cards)}")
        for name, given in properties.items():
            self._cards = self._with(name, given)
        self.size = len(self._cards)
        self._numbers = {card.name: number for number, card in enumerate(self._cards)}
        own = dict.fromkeys(name for card in self._cards for name in card.properties)
        self._columns = {
            name: tuple(getattr(card, name, None) for card in self._cards)
            for name in (*_FIELDS, *own)
        }
        # A property that shares its name with a method, such as `value`, is read by `column`.
        vars(self).update({k: v for k, v in self._columns.items() if not hasattr(self, k)})
        self._sets: dict[object, frozenset[int]] = {}
        self._queries = DeckQueries(self)
        for name in ("where", "trick_winner"):  # so that no call goes through code in Python
            if getattr(type(self), name) is getattr(Deck, name):
                vars(self)[name] = getattr(self._queries, name)

    @classmethod
    def french(
        cls, faces: str = "23456789TJQKA", suits: Sequence[str] = SUITS, **properties: Any
    ) -> Deck:
        """Return a card for each face and suit, such as "Qs". Ranks rise from 0, in this order."""
        cards = [
            Card(face + suit[0], rank, suit, properties={"face": face})
            for rank, face in enumerate(faces)
            for suit in suits
        ]
        return cls(cards, **properties)

    def card(self, name: str) -> int:
        """Return the card called `name`."""
        if name not in self._numbers:
            raise RulesError(str(unknown("card", str(name), self._numbers)))
        return self._numbers[name]

    def column(self, name: str) -> tuple[Any, ...]:
        """Return one property of every card."""
        if name not in self._columns:
            raise RulesError(str(unknown("property of a card,", name, self._columns)))
        return self._columns[name]

    def where(self, **wanted: Any) -> frozenset[int]:
        """Return the set of cards with these properties. A list stands for any of its values."""
        try:
            return self._sets[tuple(wanted.items())]  # rules may ask at every move
        except (KeyError, TypeError):
            pass
        key = tuple((k, tuple(v) if isinstance(v, list | set) else v) for k, v in wanted.items())
        if (found := self._sets.get(key)) is None:
            found = self._sets[key] = self.all.intersection(*(self._having(*pair) for pair in key))
        return found

    @functools.cached_property
    def all(self) -> frozenset[int]:
        """The set of every card."""
        return frozenset(range(self.size))

    def names(self, cards: Iterable[int]) -> str:
        """Return some cards as text, such as "2c Qs"."""
        return " ".join(map(self.text, cards))

    def choose(self, least: int, most: int | None = None) -> Part:
        """Return the type of a part that holds so many cards, as a sorted tuple."""
        return AnyCards(self, self.copies, least, least if most is None else most)

    def one_group_of(self, groups: Iterable[Iterable[int]]) -> Part:
        """Return the type of a part that holds one of some groups of cards, such as the melds."""
        return ListedGroups(self, groups)

    def trick_winner(
        self,
        trick: Sequence[int],
        trump: object = None,
        *,
        suit: Sequence[Any] | None = None,
        rank: Sequence[Any] | None = None,
    ) -> int:
        """Return the position of the highest trump or, with none, of the highest of the suit led.

        `suit` and `rank` replace the deck's own, as where a trump changes them. Of equal cards, the
        first wins.
        """
        return self._queries.trick_winner(trick, trump, suit=suit, rank=rank)

    def sets(self, cards: Iterable[int], least: int = 3) -> list[Meld]:
        """Return every group of `least` or more of some cards that are of one rank."""
        return self._melds.sets(cards, least)

    def runs(self, cards: Iterable[int], least: int = 3) -> list[Meld]:
        """Return every group of `least` or more of some cards that are of one suit, in a row."""
        return self._melds.runs(cards, least)

    def best_melds(
        self, cards: Iterable[int], cost: Sequence[int], least: int = 3
    ) -> tuple[list[Meld], list[int]]:
        """Arrange cards in sets and runs so that the rest cost least. Return both."""
        return self._melds.best(cards, cost, least)

    # As the type of a part

    def number(self, value: Any) -> int:
        return range(self.size).index(value)

    def value(self, number: int) -> int:
        return number

    def text(self, value: Any, seats: Sequence[str] = ()) -> str:
        return self.name[value] if 0 <= value < self.size else "??"

    def allowed(self) -> str:
        return "a card's number, such as deck.card(name) gives"

    def fits(self, cards: Sequence[Card]) -> bool:
        """A setting may leave out the last cards, such as jokers, or change their copies."""
        return self.name[: len(cards)] == tuple(card.name for card in cards)

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards)

    def __getitem__(self, card: int) -> Card:
        return self._cards[card]

    if TYPE_CHECKING:  # at run time, it would make every look at a property several times slower

        def __getattr__(self, name: str) -> Any: ...

    def __repr__(self) -> str:
        return f"Deck({list(self._cards)})"

    @functools.cached_property
    def _comparable_ranks(self) -> tuple[Any, ...]:
        """As texts, "10" would lose to "9", and "A" to "K"."""
        if any(isinstance(rank, str) for rank in self.rank):
            raise RulesError(
                "to win tricks, ranks must be numbers; put J, Q and K in a property such as face"
            )
        return self.rank

    @functools.cached_property
    def _melds(self) -> MeldFinder:
        return MeldFinder(self.rank, self.suit)

    def _having(self, name: str, wanted: Any) -> list[int]:
        column = self.column(name)
        values = wanted if isinstance(wanted, tuple | range | frozenset) else (wanted,)
        if isinstance(wanted, str) and wanted not in column:  # it is a slip of the pen
            raise RulesError(str(unknown(name, wanted, dict.fromkeys(map(str, column)))))
        return [card for card, value in enumerate(column) if value in values]

    def _with(self, name: str, given: Callable[[Card], Any] | Iterable[Any]) -> tuple[Card, ...]:
        values: Any = [*map(given, self._cards)] if callable(given) else given
        if not isinstance(values, list | tuple | range) or len(values) != len(self._cards):
            raise RulesError(
                f"{name} must be a function of a card, or a list with a value for each"
            )
        return tuple(
            dataclasses.replace(card, **{name: value})
            if name in _FIELDS
            else dataclasses.replace(card, properties={**card.properties, name: value})
            for card, value in zip(self._cards, list[Any](values), strict=True)
        )
