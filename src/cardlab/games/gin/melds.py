"""Gin Rummy's cards, and the ways to meld them and lay them off."""

from collections.abc import Iterable, Iterator

from cardlab import Deck

DECK = Deck.french("A23456789TJQK", points=lambda card: min(card.rank + 1, 10))
MELDS = [*DECK.sets(DECK.all), *DECK.runs(DECK.all)]

Meld = tuple[int, ...]


def points(cards: Iterable[int]) -> int:
    return sum([DECK.points[card] for card in cards])


def deadwood(hand: Iterable[int]) -> int:
    """Return the points that are left over when a hand is melded in the best way."""
    return points(DECK.best_melds(hand, DECK.points)[1])


def knocks(cards: list[int], taken: int | None, limit: int) -> list[int]:
    """Return the discards with which eleven cards may knock."""
    excess = deadwood(cards) - limit  # a discard lowers the deadwood by its own points at most
    enough = [card for card in cards if DECK.points[card] >= excess and card != taken]
    return [card for card in enough if deadwood(set(cards) - {card}) <= limit]


def arrangements(hand: frozenset[int]) -> Iterator[tuple[list[Meld], frozenset[int]]]:
    """Yield every way to meld some of a hand, as the melds and the cards that are left."""
    for meld in sorted([*DECK.sets(hand), *DECK.runs(hand)], key=len, reverse=True):
        for melds, rest in arrangements(hand.difference(meld)):
            yield [meld, *melds], rest
    yield [], hand


def lay_offs(cards: frozenset[int], melds: list[Meld]) -> set[int]:
    """Return those of some cards that can be added to melds, one after another."""
    found: set[int] = set()
    for meld in melds:
        both = cards.union(meld)
        for longer in (*DECK.sets(both), *DECK.runs(both)):
            if set(meld) < set(longer):
                found |= cards.intersection(longer)
    return found


def knockers_melds(hand: frozenset[int]) -> tuple[list[Meld], frozenset[int]]:
    """Leave the least deadwood and, among equal ways, the fewest cards that could be laid off."""
    best = [way for way in arrangements(hand) if points(way[1]) == deadwood(hand)]
    return min(best, key=lambda way: len(lay_offs(DECK.all - hand, way[0])))


def defenders_melds(
    hand: frozenset[int], open_melds: list[Meld]
) -> tuple[list[Meld], frozenset[int]]:
    """Leave the least deadwood once the rest has been laid off on some melds."""
    return min(arrangements(hand), key=lambda way: points(way[1] - lay_offs(way[1], open_melds)))
