"""Cells that say who won, or who moved first: a bot's name, a seat, `1-0`, `draw` and the like."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from cardlab.core.errors import quote
from cardlab.result_files.cells import (
    FLAGS,
    NOTHING,
    CellError,
    Parser,
    folded,
    shown,
    text_of,
    word_of,
)
from cardlab.result_files.columns import Column
from cardlab.result_files.names import NOBODY, Names
from cardlab.stats.comparisons import Integers

DRAW, UNKNOWN = -1, -2
"""Any other verdict is a player's place among the columns, from 0."""

_SIDES = {"first": 0, "white": 0, "second": 1, "black": 1, "third": 2, "fourth": 3}
_DRAWS = "1/2-1/2 0.5-0.5 1/2 draw drawn drew tie tied = bothbad tiebothbad bothgood tiebothgood"
_VERDICTS = dict.fromkeys(_DRAWS.split(), DRAW)
_OF_TWO = {"1-0": 0, "0-1": 1}
# These speak for the first player. Under `winner`, 0 and 1 could as well be seats.
_OWN = {
    **dict.fromkeys(("1", "1.0", "win", "w", "won", "victory"), 0),
    **dict.fromkeys(("0", "0.0", "loss", "l", "lost", "lose", "defeat"), 1),
    **dict.fromkeys(("0.5", "d", "t"), DRAW),
}
_PUNCTUATION = str.maketrans("\u2013\u2014\u2212:\u2044,", "----/.", " _()")
_ENDING = re.compile(
    r"(by )?(resign|(check|stale)?mate|time|forfeit|adjudicat|repetition|agree|normal|ok|finished"
    r"|complete|conce|surrender|crash|illegal|disconnect|fold|showdown|knock)[a-z ]*"
)
_SCORELINE = re.compile(r"(\d+(?:\.\d+)?)-(\d+(?:\.\d+)?)")


def plain(word: str) -> str:
    return word.translate(_PUNCTUATION)


def is_draw(word: str) -> bool:
    return plain(word) in _VERDICTS


def own_result(word: str) -> int:
    """Return what a player's own result says: 0 if it won, 1 if it lost, `DRAW` or `UNKNOWN`."""
    if (flag := FLAGS.get(word)) is not None and word != "t":
        return int(not flag)
    return (_VERDICTS | _OWN).get(plain(word), UNKNOWN)


class Verdicts:
    """Reads one column of verdicts."""

    def __init__(
        self,
        column: Column,
        role: str,
        players: Sequence[Column],
        names: Names,
        is_check: bool = False,
    ) -> None:
        """`is_check` says that another column gives the result, which this one only repeats."""
        self.column, self.role, self._players, self._names = column, role, players, names
        self._fixed = _VERDICTS | {word: at for word, at in _SIDES.items() if at < len(players)}
        self._of_header: dict[str, int] = {}
        own = role not in ("winner", "loser", "starter")
        # By itself, a result of 60-40 could be one game's score or the record of a hundred.
        self._scorelines = own and len(players) == 2 and (role != "result" or is_check)
        if len(players) == 2:
            self._fixed |= _OF_TWO
        if own and len(players) == 2:
            # With a player 0, a result of 1 could be the other player's number.
            numbers = players[0].seat != 0
            self._fixed |= {
                w: at for w, at in _OWN.items() if numbers or w not in ("0", "0.0", "1", "1.0")
            }
        for at, player in enumerate(players):
            words = [plain(word_of(player.title, role)), player.word]
            words += (
                [player.word[0], f"{player.word}win"] if player.word in ("home", "away") else []
            )
            words += [f"player{player.word}", f"p{player.word}", f"{words[0]}wins"]
            self._of_header |= {word: at for word in words if word and not (own and word.isdigit())}
        self._codes, self._version = Parser(self._code, np.int64), names.version

    def _key(self, cell: Any) -> str:
        is_text = isinstance(cell, str) or self.role in ("winner", "result")
        return folded(text_of(cell, self.column.title)) if is_text else ""

    def _code(self, cell: Any) -> int:
        """Pack the bot that a cell names, what else it says, and whether it names a side."""
        key = self._key(cell)
        bot, word = self._names.bots.get(key, UNKNOWN), plain(key)
        said = self._fixed.get(word, UNKNOWN)
        if said == UNKNOWN and self._scorelines and (score := _SCORELINE.fullmatch(word)):
            own, other = float(score[1]), float(score[2])
            said = (DRAW if own else UNKNOWN) if own == other else int(own < other)
        if said == bot == UNKNOWN:
            said = self._of_header.get(word, UNKNOWN)
        return bot << 16 | (said - UNKNOWN) << 1 | (key in _SIDES)

    def read(self, cells: Sequence[Any], bots: Integers) -> Integers:
        """Return each row's verdict, which is `UNKNOWN` for a cell that gives none."""
        if self._version != self._names.version:
            self._codes.clear()
            self._version = self._names.version
        codes = self._codes(cells)
        named, said, is_side = codes >> 16, ((codes & 0xFFFF) >> 1) + UNKNOWN, codes & 1
        matches = bots == named[:, np.newaxis]
        is_player, seats = matches.any(axis=1), matches.argmax(axis=1)
        if (is_player & (said != UNKNOWN) & (said != seats) & (is_side == 0)).any():
            given = f"{self.column.title} is {shown(cells[0])}"
            raise CellError(f"{given}, which is also a bot's name; write 1-0, 0-1 or 1/2-1/2")
        verdicts: Integers = np.where(is_player, seats, said)
        verdicts[(verdicts >= 0) & (bots[np.arange(len(bots)), verdicts.clip(0)] == NOBODY)] = (
            UNKNOWN
        )
        return verdicts

    def is_blank(self, cells: Sequence[Any]) -> list[bool]:
        """Under `result`, a cell that only says how a game ended counts as blank."""
        endings = self.role == "result"
        keys = map(self._key, cells)
        return [key in NOTHING or (endings and bool(_ENDING.fullmatch(key))) for key in keys]

    def refusal(self, cell: Any, bots: Integers) -> CellError:
        names = ", ".join(quote(self._names.name_of(bot)) for bot in bots if bot != NOBODY)
        others = ", draw, 1-0, 0-1 or 1/2-1/2" if len(self._players) == 2 else " or draw"
        others = "" if self.role == "starter" else others
        return CellError(f"{self.column.title} is {shown(cell)}; write {names}{others}")
