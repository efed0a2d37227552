"""Find the sets and runs in a hand, and the arrangement of them that leaves least over."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.errors import RulesError

Meld = tuple[int, ...]


@final
class MeldFinder:
    def __init__(self, ranks: Sequence[Any], suits: Sequence[Any]) -> None:
        if not all(isinstance(rank, int) for rank in ranks):
            raise RulesError("to make sets and runs, every card's rank must be a whole number")
        self._ranks: Final = list(ranks)
        self._suits: Final = list(suits)
        self._first_of_rank: Final = vec[i64]([self._ranks.index(rank) for rank in ranks])
        keys = list(zip(ranks, suits, strict=True))
        self._above: Final = [
            [other for other, key in enumerate(keys) if key == (rank + 1, suit)]
            for rank, suit in keys
        ]
        self._none: Final = vec[i64]([0] * len(keys))

    def sets(self, cards: Iterable[int], least: int) -> list[Meld]:
        return self._sets(_in_order(cards), least)

    def runs(self, cards: Iterable[int], least: int) -> list[Meld]:
        return self._runs(_in_order(cards), least)

    def best(
        self, cards: Iterable[int], cost: Sequence[Any], least: int
    ) -> tuple[list[Meld], list[int]]:
        hand = _in_order(cards)
        melds = self._sets(hand, least) + self._runs(hand, least)
        if not melds:
            return melds, hand
        if len(melds) > 1 or _cost(melds[0], cost) <= 0 or _has_twins(hand):
            melded = {card for meld in melds for card in meld}
            rest = tuple([card for card in hand if card in melded])
            melds = list(_arrange(rest, melds, cost, {})[1])
        for meld in melds:
            for card in meld:
                hand.remove(card)
        return melds, hand

    def __reduce__(self) -> tuple[object, ...]:
        return MeldFinder, (self._ranks, self._suits)

    def _sets(self, hand: list[int], least: i64) -> list[Meld]:
        rank_of, counts = self._first_of_rank, self._none[:]
        for card in hand:
            counts[rank_of[card]] += 1
        found: list[Meld] = []
        for card in hand:
            rank = rank_of[card]
            if counts[rank] and counts[rank] >= least:
                counts[rank] = 0
                alike = [other for other in hand if rank_of[other] == rank]
                for count in range(least, len(alike) + 1):
                    found += itertools.combinations(alike, count)
        return list(dict.fromkeys(found)) if len(found) > 1 else found

    def _runs(self, hand: list[int], least: i64) -> list[Meld]:
        held = self._none[:]
        for card in hand:
            held[card] = 1
        growing: list[Meld] = []
        for index, card in enumerate(hand):
            if (index == 0 or card != hand[index - 1]) and self._starts_run(card, least, held):
                growing.append((card,))
        found: list[Meld] = []
        while growing:
            if len(growing[0]) >= least:
                found += [tuple(sorted(run)) for run in growing]
            growing = [(*run, up) for run in growing for up in self._above[run[-1]] if held[up]]
        return found

    def _starts_run(self, card: i64, length: i64, held: vec[i64]) -> bool:
        if length <= 1:
            return True
        return any(held[up] and self._starts_run(up, length - 1, held) for up in self._above[card])


def _in_order(cards: Iterable[Any]) -> list[int]:
    listed: list[Any] = cards if isinstance(cards, list) else list(cards)
    hand = vec[i64]([given if type(given) is int else given.__index__() for given in listed])
    for end in range(len(hand)):
        place, card = end, hand[end]
        while place and hand[place - 1] > card:
            hand[place] = hand[place - 1]
            place -= 1
        hand[place] = card
    return [int(card) for card in hand]


def _has_twins(hand: list[int]) -> bool:
    return any(hand[place - 1] == hand[place] for place in range(1, len(hand)))


def _cost(meld: Meld, cost: Sequence[Any]) -> Any:
    return sum([cost[card] for card in meld])


def _arrange(
    rest: Meld,
    melds: list[Meld],
    cost: Sequence[Any],
    known: dict[Meld, tuple[Any, tuple[Meld, ...]]],
) -> tuple[Any, tuple[Meld, ...]]:
    """Return the most cost that melds can take from some cards, and those melds."""
    if not rest:
        return 0, ()
    if rest not in known:
        most, chosen = _arrange(rest[1:], melds, cost, known)
        for meld in melds:
            if meld[0] == rest[0] and (left := _without(rest, meld)) is not None:
                saved, others = _arrange(left, melds, cost, known)
                if (saved := saved + _cost(meld, cost)) >= most:
                    most, chosen = saved, (meld, *others)
        known[rest] = most, chosen
    return known[rest]


def _without(cards: Meld, taken: Meld) -> Meld | None:
    left = list(cards)
    for card in taken:
        if card not in left:
            return None
        left.remove(card)
    return tuple(left)
