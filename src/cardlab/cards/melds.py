"""Find the sets and runs in a hand, and the arrangement of them that leaves least over."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from cardlab.core.errors import RulesError

Meld = tuple[int, ...]


class MeldFinder:
    def __init__(self, ranks: Sequence[Any], suits: Sequence[Any]) -> None:
        if not all(isinstance(rank, int) for rank in ranks):
            raise RulesError("to make sets and runs, every card's rank must be a whole number")
        self._ranks, self._suits = ranks, suits
        self._above = [
            [other for other, key in enumerate(zip(ranks, suits, strict=True)) if key == (r + 1, s)]
            for r, s in zip(ranks, suits, strict=True)
        ]

    def sets(self, cards: Iterable[int], least: int) -> list[Meld]:
        by_rank: dict[int, list[int]] = {}
        for card in sorted(cards):
            by_rank.setdefault(self._ranks[card], []).append(card)
        found = (
            meld
            for alike in by_rank.values()
            if len(alike) >= least
            for count in range(least, len(alike) + 1)
            for meld in itertools.combinations(alike, count)
        )
        return list(dict.fromkeys(found))

    def runs(self, cards: Iterable[int], least: int) -> list[Meld]:
        held, above, found = set(cards), self._above, []
        growing: list[Meld] = [(card,) for card in sorted(held)]
        while growing:
            if len(growing[0]) >= least:
                found += [tuple(sorted(run)) for run in growing]
            growing = [(*run, card) for run in growing for card in above[run[-1]] if card in held]
        return found

    def best(
        self, cards: Iterable[int], cost: Sequence[int], least: int
    ) -> tuple[list[Meld], list[int]]:
        hand = sorted(cards)
        melds = [*self.sets(hand, least), *self.runs(hand, least)]
        if not melds:
            return [], hand
        known: dict[Meld, tuple[int, tuple[Meld, ...]]] = {(): (0, ())}

        def arrange(rest: Meld) -> tuple[int, tuple[Meld, ...]]:
            """Return the most cost that melds can take from some cards, and those melds."""
            if rest not in known:
                best = arrange(rest[1:])
                for meld in melds:
                    if meld[0] == rest[0] and (left := _without(rest, meld)) is not None:
                        saved, others = arrange(left)
                        if (saved := saved + sum([cost[card] for card in meld])) >= best[0]:
                            best = saved, (meld, *others)
                known[rest] = best
            return known[rest]

        melded = {card for meld in melds for card in meld}
        chosen = arrange(tuple(card for card in hand if card in melded))[1]
        return list(chosen), list(_without(hand, itertools.chain(*chosen)) or ())


def _without(cards: Sequence[int], taken: Iterable[int]) -> Meld | None:
    left = list(cards)
    for card in taken:
        if card not in left:
            return None
        left.remove(card)
    return tuple(left)
