"""The questions that rules ask of a deck at every move, answered by the compiled engine."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64


@final
class DeckQueries:
    def __init__(self, deck: Any) -> None:
        self._deck: Final = deck
        self._suits: Any = None
        self._ranks: Any = None
        self._sets: Final[dict[str, dict[Any, frozenset[int]]]] = {}

    def where(self, /, **wanted: Any) -> frozenset[int]:
        if len(wanted) == 1:
            for name, value in wanted.items():
                return self.having(name, value)
        found: frozenset[int] = type(self._deck).where(self._deck, **wanted)
        return found

    def having(self, name: str, value: Any) -> frozenset[int]:
        by_value = self._sets.get(name)
        is_single = type(value) is str or type(value) is int
        found = by_value.get(value) if by_value is not None and is_single else None
        if found is None:
            found = type(self._deck).where(self._deck, **{name: value})
            if is_single:
                self._sets.setdefault(name, {})[value] = found
        return found

    def trick_winner(
        self, trick: Any, trump: object = None, *, suit: Any = None, rank: Any = None
    ) -> i64:
        if self._ranks is None and not rank:
            self._ranks = self._deck._comparable_ranks
        if self._suits is None:
            self._suits = self._deck.suit
        suit, rank = suit or self._suits, rank or self._ranks
        cards: list[Any] = trick if isinstance(trick, list) else list(trick)
        winner: i64 = 0
        best_suit, best_rank = suit[cards[0]], rank[cards[0]]
        for position in range(1, len(cards)):
            its_suit, its_rank = suit[cards[position]], rank[cards[position]]
            if its_suit == best_suit:
                wins = bool(its_rank > best_rank)
            else:
                wins = its_suit is None if trump is None else bool(its_suit == trump)
            if wins:
                winner, best_suit, best_rank = position, its_suit, its_rank
        return winner

    def __reduce__(self) -> tuple[object, ...]:
        return DeckQueries, (self._deck,)
