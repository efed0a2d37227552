"""Charts, as SVG to be placed in a page."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from cardlab.tuning.objective import Objective

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INK = "#1d2733"
_BLUE = "#2166ac"
_GREY = "#58657a"
_ORANGE = "#e67e22"
_DOTS: dict[str, Any] = {"fmt": "o", "ms": 3.5, "color": _BLUE, "capsize": 3.5, "lw": 1.2}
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

Point = tuple[str | float, float, Sequence[float | None]]
"""A label or a place on the axis, a value and its interval."""


@dataclass(frozen=True)
class SvgChart:
    """It is drawn only when a page shows it, so that the terminal never waits for Matplotlib."""

    draw: Callable[[Axes], None]
    width: float
    height: float

    def __html__(self) -> str:
        import matplotlib
        from matplotlib.figure import Figure

        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            # The browser draws the text, so a glyph that Matplotlib's own font lacks is no loss.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure = Figure(figsize=(self.width, self.height), layout="constrained")
            axes = figure.subplots()
            self.draw(axes)
            axes.grid(color="#e6eaef", linewidth=0.8)
            axes.set_axisbelow(True)
            axes.tick_params(length=0)
            axes.spines[["top", "right", "left"]].set_visible(False)
            text = io.StringIO()
            blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            figure.savefig(text, format="svg", metadata=blank, transparent=True)
        svg = text.getvalue()
        return svg[svg.index("<svg") :]  # Matplotlib has escaped the labels


def point(goal: Objective, label: str | float, row: dict[str, Any], key: str) -> Point:
    """Return a result's figure and its interval, as they are shown."""
    ends = [None if end is None else goal.scale * end for end in row[f"{key}_ci"]]
    return label, goal.scale * row[key], ends


def rating_point(goal: Objective, label: str, rating: dict[str, Any]) -> Point:
    if goal.name == "wins":
        return label, rating["elo"], rating["ci"]
    return point(goal, label, rating, "mean_payoff")


def axis_of(goal: Objective) -> str:
    return "Win rate (%)" if goal.name == "wins" else goal.title


def gain_axis(goal: Objective, what: str) -> str:
    return f"{what} ({'points of win rate' if goal.name == 'wins' else goal.title.lower()})"


def error_bars(
    points: Sequence[Point], axis: str, width: float = 9.8, level: float | None = None
) -> SvgChart:
    """Return a chart with a row for each point, the first uppermost, and a line at `level`."""

    def draw(axes: Axes) -> None:
        rows = range(len(points))
        axes.errorbar([value for _, value, _ in points], rows, xerr=_bars(points), **_DOTS)
        if level is not None:
            axes.axvline(level, color=_GREY, lw=1)
        axes.set_yticks(rows, [_short(str(label)) for label, _, _ in points])
        axes.set_ylim(len(points) - 0.4, -0.6)
        axes.set_xlabel(axis)

    return SvgChart(draw, width, 0.75 + 0.25 * len(points))


def band(points: Sequence[Point], across: str, up: str, ringed: Sequence[float] = ()) -> SvgChart:
    """Return a line through the points, with their intervals as a band around it."""

    def draw(axes: Axes) -> None:
        places, values = [float(at) for at, _, _ in points], [value for _, value, _ in points]
        below, above = np.array(_bars(points))
        axes.fill_between(places, values - below, values + above, color=_BLUE, alpha=0.15, lw=0)
        axes.plot(places, values, color=_BLUE, lw=1.4, marker="o", ms=2.5)
        heights = [values[places.index(place)] for place in ringed]
        axes.plot(ringed, heights, "o", ms=8, mfc="none", mec=_ORANGE, mew=1.4)
        _count_across(axes, across, up)

    return SvgChart(draw, 9.8, 3.2)


def line(points: Sequence[tuple[float, float]], across: str, up: str) -> SvgChart:
    """Return a line through points, half a page wide."""

    def draw(axes: Axes) -> None:
        axes.plot(*zip(*points, strict=True), color=_BLUE, lw=1.4, marker="o", ms=2.5)
        _count_across(axes, across, up)

    return SvgChart(draw, 4.9, 2.8)


def log_line(points: Sequence[tuple[float, float]], across: str, up: str) -> SvgChart:
    """Return a line on two logarithmic axes."""

    def draw(axes: Axes) -> None:
        places, values = zip(*points, strict=True)
        axes.loglog(places, np.maximum(values, 1e-12), color=_BLUE, lw=1.4, marker="o", ms=2.5)
        for axis in (axes.xaxis, axes.yaxis):  # the usual labels are formulas
            axis.set_major_formatter(lambda x, _: f"{x:,.0f}" if x >= 1 else f"{x:g}")
            axis.set_minor_formatter("")
        axes.tick_params(which="minor", length=0)
        axes.set(xlabel=across, ylabel=up)

    return SvgChart(draw, 9.8, 3.6)


def levels(
    points: Sequence[Point],
    across: str,
    up: str,
    start: str | float,
    best: str | float,
    scale: Sequence[Point],
) -> SvgChart:
    """Return a small chart of one parameter's values, on an axis that would hold `scale` too."""

    def draw(axes: Axes) -> None:
        named = any(isinstance(at, str) for at, _, _ in points)
        rows = list(points) if named else sorted(points, key=lambda point: point[0])
        labels = [at for at, _, _ in rows]
        places = list(range(len(rows))) if named else [float(at) for at in labels]
        style: Any = _DOTS | {"fmt": "o" if named else "o-"}
        axes.errorbar(places, [value for _, value, _ in rows], yerr=_bars(rows), **style)
        for mark, line, colour in ((start, ":", _GREY), (best, "-", _ORANGE)):
            if mark in labels if named else not isinstance(mark, str):
                at = labels.index(mark) if named else float(mark)
                axes.axvline(at, ls=line, color=colour, lw=1.2, zorder=1)
        if named:
            axes.set_xticks(places, [_short(str(label)) for label in labels])
            axes.set_xlim(-0.5, len(rows) - 0.5)
        middles, (below, above) = [value for _, value, _ in scale], np.array(_bars(scale))
        ends = min(middles - below), max(middles + above)
        axes.update_datalim([(places[0], end) for end in ends])
        axes.autoscale_view()
        axes.set(xlabel=_short(across), ylabel=up)

    return SvgChart(draw, 3.3, 2.5)


def heat(rate: float) -> tuple[str, str]:
    """Return a win rate's background and text colours: blue for wins and orange for losses."""
    far = (33, 102, 172) if rate >= 0.5 else (230, 126, 34)
    depth = abs(2 * rate - 1)
    red, green, blue = (round(247 + (end - 247) * depth) for end in far)
    return f"#{red:02x}{green:02x}{blue:02x}", "#ffffff" if rate > 0.915 else "#10161d"


def _count_across(axes: Axes, across: str, up: str) -> None:
    from matplotlib.ticker import MaxNLocator

    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set(xlabel=across, ylabel=up)


def _bars(points: Sequence[Point]) -> list[list[float]]:
    return [[_bar_length(value, ends[side]) for _, value, ends in points] for side in (0, 1)]


def _bar_length(value: float, end: float | None) -> float:
    return 0.0 if end is None else abs(end - value)


def _short(label: str) -> str:
    if len(label) <= _LONGEST_LABEL:
        return label
    half = _LONGEST_LABEL // 2
    return f"{label[: half - 1]}…{label[-half:]}"
