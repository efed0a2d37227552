"""The bots that a file names, however it spells them."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cardlab.core.errors import quote
from cardlab.result_files.cells import NOTHING, CellError, folded, text_of, visible
from cardlab.stats.comparisons import Integers

MOST_BOTS = 2_000
LONGEST_NAME = 300
NOBODY = -1
_MOST_SPELLINGS = 20 * MOST_BOTS
_MERGES_NAMED = 5


class Names:
    def __init__(self) -> None:
        self.bots: dict[str, int] = {}
        """Each bot's number, by its folded name."""
        self.version = 0
        """Rises whenever `bots` may have changed."""
        self._spellings: dict[Any, int] = {}  # each one's number, by the cell as it was written
        self._bot_of = np.zeros(_MOST_SPELLINGS, np.int64)
        self._uses = np.zeros(_MOST_SPELLINGS, np.int64)
        self._used: list[Integers] = []

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """Rows that turn out to be no results, such as a total, must leave no bot behind."""
        sizes = len(self.bots), len(self._spellings)
        self._used = []
        try:
            yield
        except CellError:
            for found, size in zip((self.bots, self._spellings), sizes, strict=True):
                while len(found) > size:
                    found.popitem()
            self.version += 1
            raise
        for spellings in self._used:
            np.add.at(self._uses, spellings, 1)

    def numbers(self, cells: Sequence[Any], column: str, optional: bool = False) -> Integers:
        """Return the bots that cells name, which may be new ones. Call it while `reading`."""
        if optional:
            distinct = {text_of(cell, column): 0 for cell in _distinct(cells)}
            blanks = {text for text in distinct if folded(text) in NOTHING}
            if blanks:
                present = [(cell or "").strip() not in blanks for cell in cells]
                bots = np.full(len(cells), NOBODY)
                named = [cell for cell, there in zip(cells, present, strict=True) if there]
                bots[present] = self.numbers(named, column)
                return bots
        try:
            found = np.fromiter(map(self._spellings.__getitem__, cells), np.int64, len(cells))
        except (KeyError, TypeError):
            for cell in _distinct(cells):
                self._add(cell, column)
            return self.numbers(cells, column)
        self._used.append(found)
        return self._bot_of[found]

    def _add(self, cell: Any, column: str) -> None:
        if isinstance(cell, str) and cell in self._spellings:
            return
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
        if len(self._spellings) == _MOST_SPELLINGS:
            raise CellError(f"the bots' names are spelt in over {_MOST_SPELLINGS:,} ways")
        self._bot_of[len(self._spellings)] = self.bots.setdefault(key, len(self.bots))
        self._spellings[cell] = len(self._spellings)
        self.version += 1

    def name_of(self, bot: int) -> str:
        return next(
            visible(cell) for cell, at in self._spellings.items() if self._bot_of[at] == bot
        )

    def in_order(self) -> tuple[list[int], list[str], str]:
        """Return the bots by alphabet, their commonest spellings, and a note of any merged."""
        used: list[Counter[str]] = [Counter() for _ in self.bots]
        for cell, at in self._spellings.items():
            used[self._bot_of[at]][visible(cell)] += int(self._uses[at])
        merged = [" and ".join(map(quote, list(ways)[:3])) for ways in used if len(ways) > 1]
        more = "; and others" if len(merged) > _MERGES_NAMED else ""
        note = f"took as one bot: {'; '.join(merged[:_MERGES_NAMED])}{more}" if merged else ""
        order = [self.bots[key] for key in sorted(self.bots)]
        return order, [used[bot].most_common(1)[0][0] for bot in order], note


def _distinct(cells: Sequence[Any]) -> Sequence[Any]:
    try:
        return list(dict.fromkeys(cells))
    except TypeError:  # JSON's lists and objects, which are about to be refused
        return cells
