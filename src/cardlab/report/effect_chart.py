"""A chart of what being dealt each card does, and what playing it does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardlab.report.charts import SvgChart, gain_axis
from cardlab.report.layout import Json
from cardlab.tuning.objective import Objective

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SERIES = (
    ("dealt_effect", "Being dealt it", "#2166ac", "o", -0.16),
    ("played_effect", "Playing it", "#e67e22", "s", 0.16),
)
_LONGEST_NAME = 34


def card_effects(cards: Sequence[Json], goal: Objective) -> SvgChart:
    """Return a chart with a row for each card, the first uppermost."""

    def draw(axes: Axes) -> None:
        for key, label, colour, marker, offset in _SERIES:
            known = [(at + offset, c) for at, c in enumerate(cards) if c[key] is not None]
            bounded = [(at, c[f"{key}_ci"]) for at, c in known if None not in c[f"{key}_ci"]]
            if bounded:
                lows, highs = ([goal.scale * ends[side] for _, ends in bounded] for side in (0, 1))
                axes.hlines([at for at, _ in bounded], lows, highs, color=colour, lw=1.2)
            if known:
                values, places = [goal.scale * c[key] for _, c in known], [at for at, _ in known]
                axes.plot(values, places, marker, ms=4, color=colour, label=label)
        axes.axvline(0, color="#58657a", lw=1)
        axes.set_yticks(range(len(cards)), [card["card"][:_LONGEST_NAME] for card in cards])
        axes.set_ylim(len(cards) - 0.4, -0.6)
        axes.set_xlabel(gain_axis(goal, "Effect on the result"))
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)

    return SvgChart(draw, 9.8, 1.1 + 0.27 * len(cards))
