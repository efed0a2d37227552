"""The results of `champion` and `balance` as tables of text."""

from __future__ import annotations

from dataclasses import replace

from cardlab.report.tables import Json, TextTable, ladder_table, rate_cells, span
from cardlab.tuning.objective import Objective


def champion_tables(result: Json) -> list[TextTable]:
    """Return the candidates, the first heat if there was one, and the final."""
    candidates = [
        [row["name"], row["about"] * (row["about"] != row["name"]), _fate(result, row["name"])]
        for row in result["candidates"]
    ]
    heats = [
        _retitled(heat, "All the candidates", "It helped to choose, and so flatters the winner.")
        for heat in result["heats"][:1]
    ]
    return [
        TextTable("Candidates", ["Name", "What it is", "Result"], candidates, "", 0, left=(1, 2)),
        *heats,
        _retitled(result["final"], "The final", "These deals had no part in the choice."),
    ]


def steps_table(result: Json) -> TextTable:
    rows = [[step["name"], step["outcome"], f"{step['seconds']:,.0f}"] for step in result["steps"]]
    return TextTable("Where the time went", ["Step", "Outcome", "Seconds"], rows, "", 0, left=(1,))


def balance_tables(result: Json) -> list[TextTable]:
    """Return skill, seats, length and actions."""
    rows, goal = result["rows"], Objective(result["objective"])
    played = f"From {rows[0]['games']:,} games a row, with {result['bots'][0]} in every seat."
    return [
        _skill(rows, goal, result["bots"]),
        _seats(rows, played),
        _length(rows),
        _actions(rows),
    ]


def action_kinds(rows: list[Json]) -> list[str]:
    return list(dict.fromkeys(use["kind"] for row in rows for use in row["actions"]))


def use_of(row: Json, kind: str) -> Json:
    unused = {"per_game": 0.0, "per_game_ci": [0.0, 0.0], "share": 0.0}
    return next((use for use in row["actions"] if use["kind"] == kind), unused)


def _retitled(ladder: Json, title: str, note: str) -> TextTable:
    table = ladder_table(ladder)
    return replace(table, title=f"{title}: {ladder['games']:,} games", note=f"{note} {table.note}")


def _fate(result: Json, name: str) -> str:
    if name == result["champion"]:
        return "champion"
    heats = [number for number, heat in enumerate(result["heats"], 1) if name in heat["bots"]]
    return f"out in heat {heats[-1]}" if heats else "not needed"


def _skill(rows: list[Json], goal: Objective, bots: list[str]) -> TextTable:
    cells = [
        [
            row["name"],
            goal.score_text(row["skill"]),
            goal.span(row["skill_ci"], signed=False),
            *(
                ("", "")
                if row["skill_change"] is None
                else (goal.figure(row["skill_change"]), goal.span(row["skill_change_ci"]))
            ),
        ]
        for row in rows
    ]
    figure = "Stronger bot wins" if goal.name == "wins" else "Stronger bot's payoff"
    figure = "Stronger bot's lead" if rows[0].get("skill_is_lead") else figure
    note = (
        f"The mean over every pair of {', '.join(bots)}, which are in order of strength."
        " The change is from the first row, on the same deals."
    )
    columns = ["Rules", figure, "95%", "Change", "95%"]
    return TextTable("How far skill tells", columns, cells, note, 0)


def _seats(rows: list[Json], note: str) -> TextTable:
    cells = [
        [
            row["name"] * (seat == 0),
            str(seat),
            *rate_cells(rate, row["win_rate_by_seat_ci"][seat]),
            f"{row['mean_payoff_by_seat'][seat]:+z.3f}",
            span(row["mean_payoff_by_seat_ci"][seat], "{:+z.3f}"),
        ]
        for row in rows
        for seat, rate in enumerate(row["win_rate_by_seat"])
    ]
    columns = ["Rules", "Seat", "Win rate", "95%", "Payoff", "95%"]
    return TextTable("Seat advantage", columns, cells, f"{note} Seats that tie share the win.", 0)


def _length(rows: list[Json]) -> TextTable:
    shared = any(row["shared_win_rate"] != row["draw_rate"] for row in rows)
    rates = ["draw_rate", "shared_win_rate"][: 1 + shared]
    cells = [
        [
            row["name"],
            *_count_cells(row, "moves"),
            *_count_cells(row, "rounds"),
            *(cell for key in rates for cell in rate_cells(row[key], row[f"{key}_ci"])),
        ]
        for row in rows
    ]
    columns = ["Rules", "Moves", "95%", "Rounds", "95%", "Draws", "95%"]
    note = "In a draw every seat ends level."
    return TextTable("Length and draws", columns + ["Shared wins", "95%"] * shared, cells, note, 0)


def _actions(rows: list[Json]) -> TextTable:
    cells = [
        [
            kind * (row is rows[0]),
            row["name"],
            *_count_cells(use_of(row, kind), "per_game"),
            f"{use_of(row, kind)['share']:.1%}",
        ]
        for kind in action_kinds(rows)
        for row in rows
    ]
    columns = ["Action", "Rules", "Uses a game", "95%", "Of all moves"]
    note = "By all seats together, forced moves included."
    return TextTable("Actions", columns, cells, note, 0, left=(1,))


def _count_cells(row: Json, key: str) -> tuple[str, str]:
    form = "{:,.2f}" if row[key] < 100 else "{:,.0f}"
    return form.format(row[key]), span(row[f"{key}_ci"], form)
