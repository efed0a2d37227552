"""A file may give a game's result in several ways. Use the best of them, and check the others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardlab.core.errors import quote
from cardlab.formats.tabular import Sheet
from cardlab.stats.comparisons import Array, Flags, Integers

_PREFERENCE = ("place", "verdict", "payoff", "penalty", "score")


@dataclass(frozen=True)
class FinishOrder:
    """One account of some games: a row for each, with NaN where it says nothing."""

    title: str
    kind: str
    """One of `_PREFERENCE`. A verdict tells only the winners from the rest."""
    places: Array
    """Lower is better, so scores and payoffs are negated."""

    @classmethod
    def of_figures(cls, title: str, kind: str, figures: Array) -> FinishOrder:
        return cls(title, kind, -figures if kind in ("score", "payoff") else figures)


class Agreement:
    """Some games are won by the lowest score. A file may show that, if it does so throughout."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        # For "highest" and "lowest": the games that such a score won, and the first one's line.
        self._scores: dict[str, tuple[int, int]] = {}
        self._titles = ""

    def places(self, rankings: Sequence[FinishOrder], lines: Integers) -> Array:
        best, *others = sorted(rankings, key=lambda ranking: _PREFERENCE.index(ranking.kind))
        if best.kind == "score":
            self._sheet.note(
                "took the highest score to win each game; if the lowest does, add a winner"
                " column, or write penalty for score in the header"
            )
        level = np.fmin.reduce(best.places, axis=1) == np.fmax.reduce(best.places, axis=1)
        for other in others:
            titles = f"{quote(best.title)} and {quote(other.title)}"
            told = ~np.isnan(other.places).all(axis=1)
            if other.kind == "verdict":
                wrong = told & (_winners(best.places) != _winners(other.places)).any(axis=1)
            else:
                # Equal scores may be parted by a tie-break, but unequal ones are no draw.
                spread = np.fmin.reduce(other.places, 1) < np.fmax.reduce(other.places, 1)
                agrees, differs = _orders(best.places, other.places)
                wrong = (level & spread) | (differs & (agrees | (other.kind != "score")))
                if other.kind == "score":
                    self._titles = titles
                    self._count("highest", lines[agrees])
                    self._count("lowest", lines[differs])
            if wrong.any():
                raise self._sheet.refuse(lines[wrong].min(), f"{titles} give different results")
        return best.places

    def _count(self, end: str, lines: Integers) -> None:
        if len(lines):
            count, line = self._scores.get(end, (0, lines.min()))
            self._scores[end] = count + len(lines), min(line, lines.min())

    def finish(self) -> None:
        if len(self._scores) == 2:
            rare, usual = sorted(("lowest", "highest"), key=lambda end: self._scores[end][0])
            raise self._sheet.refuse(
                self._scores[rare][1],
                f"{self._titles} give different results: the {rare} score wins here, and the"
                f" {usual} on line {self._scores[usual][1]}",
            )
        if "lowest" in self._scores:
            self._sheet.note(f"going by {self._titles}, the lowest score wins")


def _winners(places: Array) -> Flags:
    winners: Flags = places == np.fmin.reduce(places, axis=1, keepdims=True)
    return winners


def _orders(places: Array, others: Array) -> tuple[Flags, Flags]:
    """Return the games in which some two players are in the same order, and in the opposite."""
    agrees, differs = np.zeros((2, len(places)), np.bool_)
    for at in range(places.shape[1]):
        behind = places > places[:, [at]]
        agrees |= (behind & (others > others[:, [at]])).any(axis=1)
        differs |= (behind & (others < others[:, [at]])).any(axis=1)
    return agrees, differs
