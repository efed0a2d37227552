"""How the result of `train` is shown."""

from __future__ import annotations

from cardlab.report import charts
from cardlab.report.layout import Json, ResultLayout, Section, TextTable
from cardlab.report.wording import is_cooperative
from cardlab.tuning.objective import Objective


def train(result: Json) -> ResultLayout:
    rows, goal, table = result["generations"], Objective(result["objective"]), _table(result)
    strengths = [charts.point(goal, row["number"], row, "strength") for row in rows]
    promoted = [row["number"] for row in rows if row["verdict"] == "promoted"]
    strength = charts.band(strengths, "Generation", charts.axis_of(goal), promoted)
    rival = "With copies of itself" if is_cooperative(result) else f"Against {result['bots'][0]}"
    losses = [
        charts.line([(row["number"], row[f"{part}_loss"]) for row in rows], "Generation", label)
        for part, label in (("value", "Value loss"), ("policy", "Policy loss"))
    ]
    sections = [
        Section(
            "strength",
            "Strength",
            [strength],
            text=f"{rival}. Promoted generations are ringed.",
        ),
        Section(
            "loss",
            "Loss",
            losses,
            text="The value loss is the share of the variance of results that the model cannot"
            " explain, most of which is luck. The policy loss is its doubt about which move to"
            " play, where random play has 1.",
        ),
        Section("generations", table.title, table=table),
    ]
    return ResultLayout([table], sections, result["summary"], product="Model")


def _table(result: Json) -> TextTable:
    goal = Objective(result["objective"])
    rows = [
        [
            str(row["number"]),
            row["verdict"],
            f"{row['positions']:,}",
            f"{row['value_loss']:.3f}",
            f"{row['policy_loss']:.3f}",
            f"{row['test_games']:,}",
            "" if row["held_out_gain"] is None else goal.figure(row["held_out_gain"]),
            "" if row["held_out_gain"] is None else goal.span(row["held_out_gain_ci"]),
            goal.score_text(row["strength"]),
            goal.span(row["strength_ci"], signed=False),
        ]
        for row in result["generations"]
    ]
    columns = ["#", "Verdict", "Positions", "Value", "Policy", "Games"]
    rival = "with copies of itself" if is_cooperative(result) else f"against {result['bots'][0]}"
    note = (
        "Value and Policy are the losses. A generation is promoted unless a sequential test, of so"
        " many Games, finds it worse than the last promoted one. Strength is its"
        f" {goal.title.lower()} {rival}, on other deals."
    )
    if all(row["held_out_gain"] is None for row in result["generations"]):
        rows = [[*row[:6], *row[8:]] for row in rows]
    else:
        columns += ["Held-out", "95%"]
        note += " Held-out is its gain against the held-out families, where it must hold up too."
    return TextTable("Generations", [*columns, "Strength", "95%"], rows, note)
