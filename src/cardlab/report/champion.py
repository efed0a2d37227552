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
    # A result of format 3 has only its heats to show.
    measured = (
        [*_learning(result, goal), *_thinking(result, goal)]
        if "stages" in result
        else _first_heat(result, goal)
    )
    candidates = TextTable("Candidates", ["Name", "What it is", "Result"], rows, "", 0, left=(1, 2))
    final = _retitled(result["final"], "The final", "These deals had no part in the choice.")
    sections = [
        Section("final", final.title, [_chart(result["final"], goal)], final),
        *measured,
        Section("candidates", candidates.title, table=candidates),
        _steps(result),
    ]
    tables = [candidates, *(s.table for s in measured if s.table is not None), final]
    summary = f"{result['summary']} {result.get('outlook', '')}".strip()
    return ResultLayout(tables, sections, summary, product="Bot spec", by_clock=True)


def champion_so_far(result: Json) -> ResultLayout:
    steps = _steps(result)
    assert steps.table is not None
    return ResultLayout([steps.table], [steps], subtitle="the steps so far", by_clock=True)


def _learning(result: Json, goal: Objective) -> list[Section]:
    if not result["stages"]:
        return []
    rows = [
        [
            f"{stage['minutes']:g}",
            f"{stage['positions']:,}",
            *_cells(stage.get("against_best"), goal),
            *_cells(stage.get("gain"), goal),
        ]
        for stage in result["stages"]
    ]
    best = result["candidates"][0]["name"]
    columns = ["Minutes", "Positions", f"Against {best}", "95%", "Against the last", "95%"]
    note = f"The model plays with no search here. {_measure(goal)}"
    table = TextTable("Learning by self-play", columns, rows, note, 0)
    points = [
        charts.point(goal, row["positions"], row, "strength") for row in result["learning_curve"]
    ]
    curve = [charts.band(points, "Positions learnt from", charts.axis_of(goal))] if points else []
    text = (
        "The curve shows each generation's score against a bot that has learnt nothing, so it"
        " levels off long before the learning does."
    )
    return [Section("learning", table.title, curve, table, text * bool(curve))]


def _thinking(result: Json, goal: Objective) -> list[Section]:
    trials = sorted(result["thinking"], key=lambda row: (row["bot"], row["ms"]))
    if not trials:
        return []
    rival = trials[0]["rival"]
    rows = [
        [
            row["bot"],
            f"{row['ms']:g}",
            f"{row['simulations']:,}",
            f"{row['games']:,}",
            *_cells(row, goal),
        ]
        for row in trials
    ]
    columns = ["Search", "ms a move", "Simulations", "Games", f"Against {rival}", "95%"]
    table = TextTable("Strength against thinking time", columns, rows, _measure(goal), 0)
    points = [charts.point(goal, f"{row['bot']}, {row['ms']:g} ms", row, "score") for row in trials]
    chart = charts.error_bars(points, f"Against {rival}", level=50 if goal.name == "wins" else 0)
    return [Section("thinking", table.title, [chart], table)]


def _cells(figures: Json | None, goal: Objective) -> list[str]:
    if not figures:
        return ["", ""]
    signed = goal.name != "wins"
    return [goal.score_text(figures["score"]), goal.span(figures["score_ci"], signed)]


def _measure(goal: Objective) -> str:
    if goal.name == "wins":
        return "Each figure is a share of the wins, and 50% is level."
    return "Each figure is an edge in payoff a game, and 0 is level."


def _first_heat(result: Json, goal: Objective) -> list[Section]:
    note = "It helped to choose, and so flatters the winner."
    tables = [(heat, _retitled(heat, "All the candidates", note)) for heat in result["heats"][:1]]
    return [Section("heat", table.title, [_chart(heat, goal)], table) for heat, table in tables]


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
    return f"out in heat {heats[-1]}" if heats else "out before the heats"


def _chart(ladder: Json, goal: Objective) -> charts.SvgChart:
    points = [charts.rating_point(goal, rating["bot"], rating) for rating in ladder["ratings"]]
    return charts.error_bars(points, "Elo" if goal.name == "wins" else goal.title)
