"""The parts from which a result is shown, in the terminal and on its page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cardlab.report.charts import SvgChart

Json = dict[str, Any]


@dataclass(frozen=True)
class TextTable:
    title: str
    columns: list[str]
    rows: list[list[str]]
    note: str
    name_column: int = 1
    left: tuple[int, ...] = ()
    """Other columns that hold text, not figures."""


@dataclass(frozen=True)
class Section:
    """A part of a report."""

    id: str
    title: str
    charts: Sequence[SvgChart] = ()
    table: TextTable | None = None
    text: str = ""
    finding: str = ""
    """A sentence that is more prominent than `text`."""
    heatmap: Iterable[tuple[str, list[Json | None]]] | None = None
    by_lead: bool = False
    """Whether the heatmap holds leads in payoff, and not win rates."""
    together: bool = False
    """Whether it holds the scores of partners instead."""
    preformatted: Sequence[str] = ()
    """Blocks of text whose lines and spaces must be kept."""


@dataclass(frozen=True)
class ResultLayout:
    """How one result is shown."""

    tables: Sequence[TextTable]
    """What the terminal prints."""
    sections: Sequence[Section]
    """What the page shows."""
    summary: str = ""
    """It follows the tables in the terminal, and opens the page."""
    lines: Sequence[str] = ()
    """The terminal prints these last."""
    product: str = ""
    """What the terminal calls the bot spec that the run made."""
    product_on_page: str = "winner"
    subtitle: str = ""
    """For a run that plays no games, in place of the line about its deals."""
    by_clock: bool = False
    """Whether the clock steered the run, so that only its final can be repeated."""
