"""How the result of `champion` is shown."""

from __future__ import annotations

from dataclasses import replace

from cardlab.report import charts
from cardlab.report.layout import Json, ResultLayout, Section, TextTable
from cardlab.report.matches import ladder_table
from cardlab.tuning.objective import Objective


def champion(result: Json) -> ResultLayout:
    goal = Objective(result["objective"])
    rows = [
        [row["name"], row["about"] * (row["about"] != row["name"]), _outcome(result, row["name"])]
        for row in result["candidates"]
    ]
    heats = [
        _retitled(heat, "All the candidates", "It helped to choose, and so flatters the winner.")
        for heat in result["heats"][:1]
    ]
    candidates = TextTable("Candidates", ["Name", "What it is", "Result"], rows, "", 0, left=(1, 2))
    final = _retitled(result["final"], "The final", "These deals had no part in the choice.")
    sections = [
        Section("final", final.title, [_chart(result["final"], goal)], final),
        Section("candidates", candidates.title, table=candidates),
        *(Section("heat", t.title, [_chart(result["heats"][0], goal)], t) for t in heats),
        _steps(result),
    ]
    tables = [candidates, *heats, final]
    return ResultLayout(tables, sections, result["summary"], product="Bot spec", by_clock=True)


def champion_so_far(result: Json) -> ResultLayout:
    steps = _steps(result)
    assert steps.table is not None
    return ResultLayout([steps.table], [steps], subtitle="the steps so far", by_clock=True)


def _steps(result: Json) -> Section:
    rows = [[step["name"], step["outcome"], f"{step['seconds']:,.0f}"] for step in result["steps"]]
    table = TextTable("Where the time went", ["Step", "Outcome", "Seconds"], rows, "", 0, left=(1,))
    text = "Each step has a report in its own folder."
    return Section("steps", table.title, table=table, text=text)


def _retitled(ladder: Json, title: str, note: str) -> TextTable:
    table = ladder_table(ladder)
    return replace(table, title=f"{title}: {ladder['games']:,} games", note=f"{note} {table.note}")


def _outcome(result: Json, name: str) -> str:
    if name == result["champion"]:
        return "champion"
    heats = [number for number, heat in enumerate(result["heats"], 1) if name in heat["bots"]]
    return f"out in heat {heats[-1]}" if heats else "not needed"


def _chart(ladder: Json, goal: Objective) -> charts.SvgChart:
    points = [charts.rating_point(goal, rating["bot"], rating) for rating in ladder["ratings"]]
    return charts.error_bars(points, "Elo" if goal.name == "wins" else goal.title)
