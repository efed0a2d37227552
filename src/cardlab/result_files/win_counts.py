"""Who beat whom how often, as a file of results is read."""

from __future__ import annotations

import operator
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.core.errors import quote
from cardlab.result_files.tabular import CellError, Sheet, text_of

Counts = NDArray[np.int64]

MOST_BOTS = 2_000
LONGEST_NAME = 300
_MOST_SPELLINGS = 20 * MOST_BOTS
_MERGES_NAMED = 5
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


def folded(text: str) -> str:
    """Return what is left of a name or a keyword once the ways of typing it are set aside."""
    words = " ".join(unicodedata.normalize("NFKC", _UNSEEN.sub("", text)).casefold().split())
    return words.rstrip(".") or words


@dataclass(frozen=True)
class Results:
    """Bots are in alphabetical order, so the order of a file's rows changes no digit."""

    names: list[str]
    won: Counts
    """`won[i, j]` is the games that i won against j."""
    drawn: Counts
    notes: list[str]


@dataclass(slots=True)
class Spelling:
    name: str
    bot: int
    uses: int = 0


class Scoreboard:
    """Its memory depends on the number of bots, and not on the number of rows."""

    def __init__(self) -> None:
        self.spellings: dict[str, Spelling] = {}
        """By the cell as it was written."""
        self._tallied: Counter[str] = Counter()  # uses of spellings, beyond their own counts
        self.bots: dict[str, int] = {}
        """By the folded name."""
        # As the rows gave them: the first's wins, losses and draws. Untouched pages cost nothing.
        self._counts = np.zeros((3, MOST_BOTS, MOST_BOTS))
        self._wins, self._losses, self._draws = (part.ravel().data for part in self._counts)

    def spelling(self, cell: object, column: str) -> Spelling:
        """Return the bot that a cell names, which may be a new one."""
        text = text_of(cell, column)
        if "\n" in text:
            raise CellError(f"the name {quote(text)} runs over several lines; is a quote unclosed?")
        if len(text) > LONGEST_NAME:
            raise CellError(f"a name may have at most {LONGEST_NAME} characters: {quote(text)}")
        key = folded(text)
        if not key:
            raise CellError(f"{column} is empty, and should name a bot")
        if key not in self.bots and len(self.bots) == MOST_BOTS:
            raise CellError(f"{quote(text)} is one bot more than the limit of {MOST_BOTS:,}")
        if len(self.spellings) == _MOST_SPELLINGS:
            raise CellError(f"the bots' names are spelt in over {_MOST_SPELLINGS:,} ways")
        name = " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())
        fresh = Spelling(name, self.bots.setdefault(key, len(self.bots)))
        return self.spellings.setdefault(str(cell), fresh)

    def add(self, first: Spelling, second: Spelling, wins: int, losses: int, draws: int) -> None:
        if first.bot == second.bot:
            alike = "" if first.name == second.name else f" ({quote(second.name)} is the same name)"
            raise CellError(f"{quote(first.name)} plays itself{alike}, which cannot be rated")
        first.uses += 1
        second.uses += 1
        at = first.bot * MOST_BOTS + second.bot
        if wins:
            self._wins[at] += wins
        if losses:
            self._losses[at] += losses
        if draws:
            self._draws[at] += draws

    def add_all(self, firsts: Sequence[Any], seconds: Sequence[Any], outcomes: Counts) -> None:
        """Add rows by their cells. `outcomes` has a row each of wins, losses and draws."""
        first, second = self.numbers(firsts), self.numbers(seconds)
        if (first == second).any():
            raise CellError("a bot plays itself")
        self._tallied.update(firsts)
        self._tallied.update(seconds)
        for counts, added in zip(self._counts, outcomes, strict=True):
            np.add.at(counts.ravel(), first * MOST_BOTS + second, added.astype(np.float64))

    def numbers(self, cells: Sequence[Any]) -> Counts:
        """Return the bots that cells name, or raise `KeyError` if one has not been met before."""
        bots = map(operator.attrgetter("bot"), map(self.spellings.__getitem__, cells))
        return np.fromiter(bots, np.int64, len(cells))

    def totals(self) -> list[float]:
        """Return the wins, losses and draws of all the rows so far."""
        count = len(self.bots)
        sums: list[float] = self._counts[:, :count, :count].sum(axis=(1, 2)).tolist()
        return sums

    def is_mirrored(self) -> bool:
        """Return whether each pair's result has been given again from the other side."""
        wins, losses, draws = self._counts[:, : len(self.bots), : len(self.bots)]
        return np.array_equal(wins, losses.T) and np.array_equal(draws, draws.T)

    def results(self, sheet: Sheet) -> Results:
        used: list[Counter[str]] = [Counter() for _ in self.bots]
        for cell, spelling in self.spellings.items():
            used[spelling.bot][spelling.name] += spelling.uses + self._tallied[cell]
        merged = [" and ".join(map(quote, list(ways)[:3])) for ways in used if len(ways) > 1]
        if merged:
            more = "; and others" if len(merged) > _MERGES_NAMED else ""
            sheet.note(f"took as one bot: {'; '.join(merged[:_MERGES_NAMED])}{more}")
        order = [self.bots[key] for key in sorted(self.bots)]
        wins, losses, draws = (part[np.ix_(order, order)] for part in self._counts)
        return Results(
            [used[bot].most_common(1)[0][0] for bot in order],
            (wins + losses.T).astype(np.int64),
            (draws + draws.T).astype(np.int64),
            sheet.notes(),
        )
