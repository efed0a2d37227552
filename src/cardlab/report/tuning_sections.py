"""The charts of `tune`, `zoo`, `gate` and `ablate`, set beside their tables."""

from __future__ import annotations

from collections.abc import Callable

from cardlab.core.options import Value, show
from cardlab.report import charts
from cardlab.report.solving import measure_of
from cardlab.report.studio_sections import balance_sections, champion_sections
from cardlab.report.tables import Json, Section, TextTable
from cardlab.report.training import train_sections
from cardlab.report.tuning_tables import TABLES, gate_rows, zoo_key
from cardlab.tuning.objective import Objective


def sections_of(kind: str, result: Json) -> list[Section]:
    if kind not in TABLES:
        return []
    return _SECTIONS[kind](
        result, Objective(result.get("objective", "payoff")), TABLES[kind](result)
    )


def _zoo(result: Json, goal: Objective, tables: list[TextTable]) -> list[Section]:
    key = zoo_key(result)
    axis = "Lead in payoff a game" if key == "payoff_lead" else charts.axis_of(goal)
    rows = [row for family in result["families"] for row in family["opponents"]]
    chart = charts.error_bars([charts.point(goal, row["bot"], row, key) for row in rows], axis)
    return [
        Section("families", tables[1].title, table=tables[1]),
        Section("opponents", tables[0].title, [chart], tables[0]),
    ]


def _gate(result: Json, goal: Objective, tables: list[TextTable]) -> list[Section]:
    points = [charts.point(goal, name, row, "gain") for name, row in gate_rows(result)]
    chart = charts.error_bars(points, _gain_axis(goal, "Gain"), level=0)
    return [Section("gate", tables[0].title, [chart], tables[0])]


def _ablate(result: Json, goal: Objective, tables: list[TextTable]) -> list[Section]:
    points = [charts.point(goal, part["name"], part, "worth") for part in result["parts"]]
    chart = charts.error_bars(points, _gain_axis(goal, "Worth"), level=0)
    return [Section("parts", tables[0].title, [chart], tables[0])]


def _tune(result: Json, goal: Objective, tables: list[TextTable]) -> list[Section]:
    *grid, values, check = tables
    steps = [charts.point(goal, step["games"], step, "score") for step in result["history"]]
    progress = Section(
        "progress",
        "Progress",
        [charts.band(steps, "Games played", charts.axis_of(goal))],
        text="The best values so far, measured on deals that had no part in choosing them.",
    )
    if grid:
        axis, text = (
            charts.axis_of(goal),
            "Each line holds the other parameters at the winner's values.",
        )
    else:
        axis = _gain_axis(goal, "Effect")
        text = (
            "Candidates are grouped by their value and compared within a generation,"
            " allowing for the other parameters. 0 is the average of the groups."
        )
    curves = [
        [charts.point(goal, _place(level["value"]), level, "effect") for level in effect["levels"]]
        for effect in result["effects"]
    ]
    scale = [point for curve in curves for point in curve]
    panels = [
        charts.levels(curve, row["name"], axis, _place(row["start"]), _place(row["best"]), scale)
        for curve, row in zip(curves, result["effects"], strict=True)
    ]
    text += " The dotted line is the start, and the orange one the winner."
    return [
        Section("check", check.title, table=check),
        *([] if grid else [progress]),
        Section("effects", "Each parameter's effect", panels, values, text),
        *(Section("grid", table.title, table=table) for table in grid),
    ]


def _solve(result: Json, goal: Objective, tables: list[TextTable]) -> list[Section]:
    chart = charts.falling(result["history"], "Iterations", measure_of(result))
    return [Section("convergence", "Convergence", [chart], tables[0])]


_SECTIONS: dict[str, Callable[[Json, Objective, list[TextTable]], list[Section]]] = {
    "tune": _tune,
    "zoo": _zoo,
    "gate": _gate,
    "ablate": _ablate,
    "train": train_sections,
    "solve": _solve,
    "champion": champion_sections,
    "balance": balance_sections,
}


def _place(value: Value | None) -> str | float:
    """JSON holds no infinity, so a parameter that stands for "no limit" arrives as None."""
    return show(value) if value is None or isinstance(value, bool | str) else value


def _gain_axis(goal: Objective, what: str) -> str:
    return f"{what} ({'points of win rate' if goal.name == 'wins' else goal.title.lower()})"
