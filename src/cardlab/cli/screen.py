"""Write a table to the terminal, and read a line from it."""

from __future__ import annotations

import contextlib
import io
import shutil
import sys
import textwrap
from collections.abc import Iterable

from cardlab.core.errors import printable

LEGEND = "?? is a card that this seat has not seen, and a pile's top card is its last."

_RED_CARD = r"\b(10|[2-9TJQKA])[dh]\b"


class Screen:
    def __init__(self) -> None:
        from rich.console import Console

        self._console = Console(file=sys.stdout, highlight=False, soft_wrap=True)
        self._on_terminal = sys.stdout.isatty()
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if self._on_terminal and sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401  # gives `input` its arrow keys

    @property
    def width(self) -> int:
        return max(shutil.get_terminal_size((100, 24)).columns, 40)

    def say(self, line: str = "", style: str = "") -> None:
        if not self._on_terminal:
            print(printable(line))
            return
        from rich.text import Text

        indent = " " * (len(line) - len(line.lstrip()) + 4)
        wrapped = textwrap.fill(printable(line), self.width, subsequent_indent=indent)
        text = Text(wrapped, style)
        text.highlight_regex(_RED_CARD, "red")
        text.highlight_regex(r"\?\?", "dim")
        self._console.print(text)

    def block(self, lines: Iterable[str], style: str = "") -> None:
        for line in lines:
            self.say(f"  {line}", style)

    def ask(self, prompt: str) -> str:
        """Return a line, or raise `EOFError`."""
        try:
            typed = input(prompt)
        except (EOFError, KeyboardInterrupt):
            print()
            raise
        if not sys.stdin.isatty():
            print(printable(typed))
        return typed.strip()
