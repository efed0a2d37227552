"""Charts, as SVG to be placed in a page."""

from __future__ import annotations

import io
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

_INK = "#1d2733"
_BLUE = "#2166ac"
_LONGEST_LABEL = 34
# Text stays text, so it can be searched, and a "$" in a bot's name is no formula.
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "cardlab",
    "text.parse_math": False,
    "font.size": 9.5,
    "text.color": _INK,
    "axes.edgecolor": "#b8c0ca",
    "xtick.color": _INK,
    "ytick.color": _INK,
}

Point = tuple[str, float, Sequence[float | None]]
"""A label, a value and its interval."""


def error_bars(points: Sequence[Point], axis: str, width: float = 9.0) -> str:
    """Return a chart with a row for each point, the first uppermost."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The browser draws the text, so a glyph that Matplotlib's own font lacks is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, 0.75 + 0.25 * len(points)), layout="constrained")
        axes = figure.subplots()
        rows = range(len(points))
        values = [value for _, value, _ in points]
        bars = [[_reach(value, ends[side]) for _, value, ends in points] for side in (0, 1)]
        axes.errorbar(values, rows, xerr=bars, fmt="o", ms=3.5, color=_BLUE, capsize=3.5, lw=1.2)
        axes.set_yticks(rows, [_short(label) for label, _, _ in points])
        axes.set_ylim(len(points) - 0.4, -0.6)
        axes.set_xlabel(axis)
        axes.grid(color="#e6eaef", linewidth=0.8)
        axes.set_axisbelow(True)
        axes.tick_params(length=0)
        axes.spines[["top", "right", "left"]].set_visible(False)
        text = io.StringIO()
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", metadata=blank, transparent=True)
    svg = text.getvalue()
    return svg[svg.index("<svg") :]


def heat(rate: float) -> tuple[str, str]:
    """Return a win rate's background and text colours: blue for wins and orange for losses."""
    far = (33, 102, 172) if rate >= 0.5 else (230, 126, 34)
    depth = abs(2 * rate - 1)
    red, green, blue = (round(247 + (end - 247) * depth) for end in far)
    return f"#{red:02x}{green:02x}{blue:02x}", "#ffffff" if rate > 0.915 else "#10161d"


def _reach(value: float, end: float | None) -> float:
    return 0.0 if end is None else abs(end - value)


def _short(label: str) -> str:
    if len(label) <= _LONGEST_LABEL:
        return label
    half = _LONGEST_LABEL // 2
    return f"{label[: half - 1]}…{label[-half:]}"
