"""The legal moves as a numbered list, from which a person picks by number or by name."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

_MOST_LISTED = 30
_SHORTEST_CLIPPED = 3  # so that the "A" of "to A" is never taken for the start of "Ah"


class MoveMenu:
    """Moves are known by their positions in `names`, and shown by numbers that start at 1."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        # Where a move is itself called "3", that cannot also mean the third move.
        self._mark = "#" if any(name.strip().isdecimal() for name in names) else ""

    def fitting(self, typed: str) -> list[int]:
        """Return the moves that a number, a name, or some of a name's words in order, stand for."""
        number = re.fullmatch(r"(#?)(\d{1,9})\.?", typed)
        if number and (number[1] or not self._mark):
            return [int(number[2]) - 1] if 1 <= int(number[2]) <= len(self.names) else []
        words = _words(typed)
        tests: list[Callable[[str], bool]] = [
            lambda name: name == typed,
            lambda name: name.casefold() == typed.casefold(),
            lambda name: _words(name) == words,
            lambda name: _in_order(words, _words(name), str.__eq__),
            lambda name: _in_order(words, _words(name), _begins),
        ]
        for test in tests if words and not number else tests[:1]:
            if found := [at for at, name in enumerate(self.names) if test(name)]:
                return found
        return []

    def numbers(self) -> str:
        last = f" to {self._label(len(self.names) - 1)}" if len(self.names) > 1 else ""
        return self._label(0) + last

    def lines(self, width: int, moves: Sequence[int] | None = None) -> list[str]:
        """Return some moves, or all of them: in columns if they are few, and else as patterns."""
        moves = range(len(self.names)) if moves is None else moves
        if len(moves) <= _MOST_LISTED:
            return self.columns(width, moves)
        shapes: dict[tuple[str, int], list[int]] = {}
        for at in moves:
            words = self.names[at].split() or [""]
            shapes.setdefault((words[0], len(words)), []).append(at)
        if len(shapes) > _MOST_LISTED:
            return self.columns(width, moves)
        example = self.names[moves[len(moves) // 2]]
        return [
            *map(self._pattern, shapes.values()),
            f"Type a move, as in '{example}', or just the words that tell it apart."
            f" ? lists all {len(self.names):,}.",
        ]

    def columns(self, width: int, moves: Sequence[int]) -> list[str]:
        margin = len(self._label(max(moves)))
        cells = [f"{self._label(at):>{margin}}. {self.names[at]}" for at in moves]
        room = max(map(len, cells)) + 3
        across = max(width // room, 1)
        rows = (cells[start : start + across] for start in range(0, len(cells), across))
        return ["".join(cell.ljust(room) for cell in row).rstrip() for row in rows]

    def _pattern(self, moves: list[int]) -> str:
        if len(moves) == 1:
            return f"{self._label(moves[0])}. {self.names[moves[0]]}"
        parts = []
        for column in zip(*(self.names[at].split() for at in moves), strict=True):
            choices = list(dict.fromkeys(word.rstrip(",") for word in column))
            comma = "," if column[0].endswith(",") else ""
            parts.append((f"<{' '.join(choices)}>" if len(choices) > 1 else choices[0]) + comma)
        return f"{' '.join(parts)}  ({len(moves):,} moves)"

    def _label(self, at: int) -> str:
        return f"{self._mark}{at + 1}"


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,_:;()]+", text.casefold())


def _begins(typed: str, word: str) -> bool:
    clipped = word.isalpha() and len(word) >= _SHORTEST_CLIPPED and word.startswith(typed)
    return clipped or typed == word


def _in_order(typed: list[str], words: list[str], fits: Callable[[str, str], bool]) -> bool:
    rest = iter(words)
    return all(any(fits(one, word) for word in rest) for one in typed)
