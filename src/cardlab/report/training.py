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
            text="The share of the variance left unexplained, in games not yet learnt from. Most of"
            " it is the luck of the cards, and it can rise as play gets closer.",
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
    note = (
        "Value and Policy are the losses. A generation is promoted if it beats the last promoted"
        " one by a sequential test, of so many Games, and holds up on the held-out families:"
        " Held-out is its gain there. Strength is its"
        f" {goal.title.lower()} against {result['bots'][0]}, on other deals."
    )
    if is_cooperative(result):
        note = (
            "Value and Policy are the losses. A generation is promoted if a sequential test, of so"
            " many Games, finds that it scores more with copies of itself than the last promoted"
            " one does. Strength is that score, on other deals."
        )
        rows = [[*row[:6], *row[8:]] for row in rows]
    else:
        columns += ["Held-out", "95%"]
    return TextTable("Generations", [*columns, "Strength", "95%"], rows, note)
