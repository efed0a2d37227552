"""A chart of how some figures are spread."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cardlab.report.charts import SvgChart

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = "#2166ac", "#e67e22", "#1b8a5a", "#8e44ad", "#58657a", "#c0392b"
MOST_SERIES = len(_COLOURS)

Bins = tuple[str, Sequence[float], Sequence[float]]
"""A label, the edges of the bins, and each bin's share."""


def histogram(series: Sequence[Bins], across: str, width: float) -> SvgChart:
    """Return outlines on one pair of axes. Equal areas are equal shares."""

    def draw(axes: Axes) -> None:
        outlines = []
        for (_, edges, shares), colour in zip(series, _COLOURS, strict=False):
            heights = np.array(shares) / np.diff(edges)
            axes.stairs(heights, edges, color=colour, alpha=0.15, fill=True)
            outlines.append(axes.stairs(heights, edges, color=colour, lw=1.4))
        if len(series) > 1:
            axes.legend(outlines, [label[:40] for label, _, _ in series], frameon=False)
        axes.set(xlabel=across, ylabel="How often", yticks=[])

    return SvgChart(draw, width, 2.6)
