"""Tables, JSON and progress on the terminal."""

from __future__ import annotations

import codecs
import contextlib
import json
import logging
import os
import sys
import time
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import cardlab
from cardlab.core.errors import printable
from cardlab.progress import Progress, ProgressText, stage_name

if TYPE_CHECKING:
    from cardlab.report.layout import TextTable

_SECONDS_BETWEEN_LINES = 5.0
_PLAIN = {"±": "+/-", "≈": "~", "→": "->", "…": "...", "·": "-", "½": "1/2"}
_PLAIN |= dict(zip("♠♥♦♣♤♡♢♧", "shdcshdc", strict=True))

_warnings_shown: dict[str, bool] = {}


def spell_out_symbols() -> None:
    """Have the standard streams write a suit as its letter if their encoding lacks it, and so on.

    A question mark would not do: it stands for an unseen card, and makes different names alike.
    """

    def spelt(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        lacking = error.object[error.start : error.end]
        return "".join(_PLAIN.get(char) or ascii(char)[1:-1] for char in lacking), error.end

    codecs.register_error("cardlab", spelt)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="cardlab")  # type: ignore[union-attr]


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def hold_stale_warnings() -> None:
    """Keep them until play begins, so that a mistake found before then still gets one line."""
    show_other = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if issubclass(category, cardlab.StaleWarning):
            _warnings_shown.setdefault(str(message), False)
        else:
            show_other(message, category, *place, **more)

    warnings.showwarning = show


def release_warnings() -> None:
    for message, shown in _warnings_shown.items():
        if not shown:
            warn(f"warning: {message}")
            _warnings_shown[message] = True


@contextlib.contextmanager
def log_lines() -> Iterator[None]:
    """Show on standard error what cardlab logs as it goes."""

    class Lines(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warn(record.getMessage())

    logger, handler = logging.getLogger("cardlab"), Lines()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def print_table(table: TextTable) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable
    from rich.text import Text

    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, column in enumerate(table.columns):
        is_text = index == table.name_column or index in table.left
        style = "dim" if column in ("#", "±", "95%") else ""
        justify = "left" if is_text else "right"
        drawn.add_column(column, justify=justify, style=style, overflow="fold", no_wrap=not is_text)  # type: ignore[arg-type]
    for row in table.rows:
        drawn.add_row(*(Text(printable(cell)) for cell in row))
    # Prose is fitted to a terminal. Figures never are: a narrow one would cut their digits off.
    console = Console(highlight=False, width=None if table.left and sys.stdout.isatty() else 1000)
    if table.title:
        console.print(Text(printable(table.title), "bold"))
    console.print(drawn)
    if table.note:
        notes = Console(highlight=False) if sys.stdout.isatty() else console
        notes.print(Text(printable(table.note), "dim"))


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show progress and time left on standard error: a bar, or in a log a line now and then."""
    on_terminal = _one_line if "JPY_PARENT_PID" in os.environ else _bar
    with on_terminal() if sys.stderr.isatty() else _lines() as show:
        started = False

        def report(stage: str, done: int, total: int) -> None:
            nonlocal started
            if not started and not cardlab.COMPILED:
                warn("warning: cardlab is not compiled here, and runs some 50 times more slowly")
            started = True
            release_warnings()
            show(stage_name(stage), done, total)

        yield report


@contextlib.contextmanager
def _bar() -> Iterator[Progress]:
    from rich import progress as rich
    from rich.console import Console

    bar = rich.Progress(
        "{task.description}",
        rich.BarColumn(),
        "{task.completed:,}/{task.total:,}",
        rich.TimeRemainingColumn(),
        "left",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[str, rich.TaskID] = {}

    def show(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            tasks[stage] = bar.add_task(stage, total=total, completed=done)
        bar.update(tasks[stage], completed=done, total=total)

    with bar:
        yield show


@contextlib.contextmanager
def _lines() -> Iterator[Progress]:
    text, last = ProgressText(), time.monotonic()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last
        line = text.line(stage, done, total)
        if done and time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            warn(line)

    yield show


@contextlib.contextmanager
def _one_line() -> Iterator[Progress]:
    """A notebook's `!` passes for a terminal, but of a terminal's codes it obeys only a return."""
    text, shown = ProgressText(), ""

    def write(line: str) -> None:
        nonlocal shown
        if line != shown:
            print(f"\r{line:{len(shown) or 1}}\r", end="", file=sys.stderr, flush=True)
            shown = line

    try:
        yield lambda stage, done, total: write(printable(text.line(stage, done, total)))
    finally:
        write("")
