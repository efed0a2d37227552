"""A training run's charts."""

from __future__ import annotations

from cardlab.report import charts
from cardlab.report.tables import Json, Section, TextTable
from cardlab.tuning.objective import Objective


def train_sections(result: Json, goal: Objective, tables: list[TextTable]) -> list[Section]:
    rows = result["generations"]
    strengths = [charts.point(goal, row["number"], row, "strength") for row in rows]
    promoted = [row["number"] for row in rows if row["verdict"] == "promoted"]
    strength = charts.band(strengths, "Generation", charts.axis_of(goal), promoted)
    losses = [
        charts.line([(row["number"], row[f"{part}_loss"]) for row in rows], "Generation", label)
        for part, label in (("value", "Value loss"), ("policy", "Policy loss"))
    ]
    return [
        Section(
            "strength",
            "Strength",
            [strength],
            text=f"Against {result['bots'][0]}. Promoted generations are ringed.",
        ),
        Section(
            "loss",
            "Loss",
            losses,
            text="The share of the variance left unexplained, in games not yet learnt from. Most of"
            " it is the luck of the cards, and it can rise as play gets closer.",
        ),
        Section("generations", tables[0].title, table=tables[0]),
    ]
