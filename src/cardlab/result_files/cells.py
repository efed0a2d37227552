"""The values of single cells: names, counts, figures, and yes or no."""

from __future__ import annotations

import contextlib
import json
import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.core.errors import quote

MOST_IN_A_ROW = 10**9
NOTHING = ("", "-", "--", "\u2013", "\u2014", "na", "n/a", "nan", "none", "null")
"""The ways of writing that a cell has no value."""

_PLAIN_DIGITS = 9  # so many cannot be over the limit
_MOST_REMEMBERED = 20_000
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
FLAGS = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "x"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0", "0.0"), False
)


class CellError(Exception):
    """What is wrong with a row, for a caller that knows the line."""


class Parser(dict[Any, Any]):
    """Parses whole columns. A cell that has been met before costs one look-up."""

    def __init__(self, parse: Callable[[Any], float], kind: type = np.float64) -> None:
        self._parse, self._kind = parse, kind

    def __missing__(self, cell: Any) -> float:
        value = self._parse(cell)
        if len(self) < _MOST_REMEMBERED:
            self[cell] = value
        return value

    def __call__(self, cells: Sequence[Any]) -> NDArray[Any]:
        try:
            return np.fromiter(map(self.__getitem__, cells), self._kind, len(cells))
        except TypeError:  # JSON's lists and objects cannot be looked up
            return np.array([self._parse(cell) for cell in cells], self._kind)


def visible(text: str) -> str:
    """Return text without control characters, and with single spaces."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def folded(text: str) -> str:
    """Return what is left of a name or a keyword once the ways of typing it are set aside."""
    words = " ".join(unicodedata.normalize("NFKC", _UNSEEN.sub("", text)).casefold().split())
    return words.rstrip(".") or words


def text_of(cell: object, column: str) -> str:
    """Return a cell without the spaces around it. In JSON, null is an empty cell."""
    if cell is None:
        return ""
    if not isinstance(cell, str):
        kind = json.dumps(cell) if isinstance(cell, bool) else "a list or an object"
        raise CellError(f"{column} must be text or a number, not {kind}")
    if re.search("[\ufffd\ud800-\udfff]", cell):
        raise CellError(f"{quote(cell)} has a damaged character; export the file again as UTF-8")
    return cell.strip()


def word_of(cell: object, column: str) -> str:
    """Return a cell folded, with JSON's true and false as words."""
    return json.dumps(cell) if isinstance(cell, bool) else folded(text_of(cell, column))


def shown(cell: object) -> str:
    """Return a cell as a message shows it."""
    if isinstance(cell, str | None):
        return quote(cell.strip()) if cell and cell.strip() else "empty"
    return json.dumps(cell) if isinstance(cell, bool) else "a list or an object"


def flag_of(cell: object, column: str) -> bool:
    """Return yes or no. An empty cell is no."""
    word = word_of(cell, column)
    if word not in FLAGS and word not in NOTHING:
        raise CellError(f"{column} must be true or false, not {shown(cell)}")
    return FLAGS.get(word, False)


def count_of(cell: object, column: str, decimal_comma: bool, blank: int | None = None) -> int:
    """Return a number of games. Yes and no count as 1 and 0."""
    if type(cell) is str and cell.isdecimal() and len(cell) <= _PLAIN_DIGITS:
        return int(cell)
    word = word_of(cell, column)
    if word in ("true", "yes", "false", "no"):
        return int(FLAGS[word])
    if not word and blank is not None:
        return blank
    number = _number(word, column, decimal_comma, whole=True)
    if number.is_integer() and 0 <= number <= MOST_IN_A_ROW:
        return int(number)
    raise CellError(
        f"{column} must be a whole number from 0 to {MOST_IN_A_ROW:,}, not {shown(cell)}"
    )


def figure_of(cell: object, column: str, decimal_comma: bool, is_place: bool = False) -> float:
    """Return a score or a place, or NaN for an empty cell."""
    if type(cell) is str and not decimal_comma:
        with contextlib.suppress(ValueError):
            if math.isfinite(number := float(cell)):
                return number
    word = word_of(cell, column)
    if word in NOTHING:
        return math.nan
    if is_place and (place := re.fullmatch(r"[=t#]?(\d+)(?:st|nd|rd|th)?=?", word)):
        return float(place[1])
    word = word.replace("1\u20442", ".5").replace("\u2212", "-")
    if not math.isfinite(number := _number(word, column, decimal_comma, whole=False)):
        raise CellError(f"{column} must be a number, not {shown(cell)}")
    return number


def _number(text: str, column: str, decimal_comma: bool, whole: bool) -> float:
    """Return a number however its thousands and decimals are marked, or else NaN."""
    digits = text
    if grouped := re.fullmatch(r"[-+]?[1-9]\d{0,2}([,. '])\d{3}(\1\d{3})*(?!\1)([.,]\d+)?", text):
        digits = text.replace(grouped[1], "")
        unclear = ".," if decimal_comma else "." if whole else ""
        if not grouped[2] and not grouped[3]:
            if grouped[1] in unclear:
                raise CellError(
                    f"{column} is {text}, which reads two ways; if it is {digits}, write that"
                )
            digits = text if grouped[1] == "." else digits
    try:
        return float(digits.replace(",", "."))
    except ValueError:
        return math.nan
