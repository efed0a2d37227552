"""How the result of `tune` is shown."""

from __future__ import annotations

from dataclasses import replace

from cardlab.core.options import Value, show
from cardlab.report import charts
from cardlab.report.layout import Json, ResultLayout, Section, TextTable
from cardlab.report.wording import (
    gain_cells,
    opponents_line,
    optional_payoff_cells,
    score_cells,
)
from cardlab.tuning.objective import Objective


def tune(result: Json) -> ResultLayout:
    goal, tables = Objective(result["objective"]), _tables(result)
    *grid, values, check = tables
    if grid:
        axis = charts.axis_of(goal)
        text = "Each line holds the other parameters at the winner's values."
    else:
        axis = charts.gain_axis(goal, "Effect")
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
    sections = [
        Section("check", check.title, table=check),
        *([] if grid else [_progress(result)]),
        Section("effects", "Each parameter's effect", panels, values, text),
        *(Section("grid", table.title, table=table) for table in grid),
    ]
    return ResultLayout(tables, sections, result["summary"], product="Parameters")


def tune_so_far(result: Json) -> ResultLayout:
    columns, score = ["Parameter", "Start", "Best so far"], result["history"][-1]
    values = TextTable("Parameters", columns, _value_rows(result), "", 0)
    goal, first = Objective(result["objective"]), result["history"][0]
    rows = [["Start", *score_cells(goal, first)], ["Latest", *score_cells(goal, score)]]
    note = "Each is from one generation's games. The two are compared fairly only at the end."
    scores = TextTable("The best values' score", ["", goal.title, "95%"], rows, note, 0)
    sections = [
        replace(_progress(result), table=scores),
        Section("values", values.title, table=values),
    ]
    summary = f"{result['candidates']:,} candidates have been tried"
    return ResultLayout(
        [values, scores], sections, summary, product="Parameters", product_on_page="best so far"
    )


def _progress(result: Json) -> Section:
    goal = Objective(result["objective"])
    steps = [charts.point(goal, step["games"], step, "score") for step in result["history"]]
    return Section(
        "progress",
        "Progress",
        [charts.band(steps, "Games played", charts.axis_of(goal))],
        text="The best values so far, measured on deals that had no part in choosing them.",
    )


def _value_rows(result: Json) -> list[list[str]]:
    return [
        [
            row["name"],
            *("no limit" if row[key] is None else show(row[key]) for key in ("start", "best")),
        ]
        for row in result["effects"]
    ]


def _tables(result: Json) -> list[TextTable]:
    goal, check = Objective(result["objective"]), result["check"]
    search = f"Candidates played: {result['candidates']:,}. Dropped early: {result['dropped']:,}."
    measured = [
        ["Winner", *score_cells(goal, check, "new")],
        ["Start", *score_cells(goal, check, "old")],
        ["Gain", *gain_cells(goal, check)],
    ]
    if payoff := optional_payoff_cells(check, "payoff_gain"):
        measured.append(["Gain in payoff a game", *payoff])
    title = f"Measured again: {result['check_games']:,} fresh games each"
    tables = [
        TextTable(
            "Parameters",
            ["Parameter", "Start", "Winner"],
            _value_rows(result),
            "" if result["grid"] else search,
            0,
        ),
        TextTable(title, ["", goal.title, "95%"], measured, opponents_line(result), 0),
    ]
    if not result["grid"]:
        return tables
    grid = [[_grid_label(point), *score_cells(goal, point)] for point in result["grid"]]
    note = "These games chose the winner, so its figure here is flattered."
    return [TextTable("The grid", ["Values", goal.title, "95%"], grid, note, 0), *tables]


def _grid_label(point: Json) -> str:
    return ", ".join(f"{name}={show(value)}" for name, value in point["params"].items())


def _place(value: Value | None) -> str | float:
    """JSON holds no infinity, so a parameter that stands for "no limit" arrives as None."""
    return show(value) if value is None or isinstance(value, bool | str) else value
