"""The charts of `champion` and `balance`, set beside their tables."""

from __future__ import annotations

from collections.abc import Sequence

from cardlab.report import charts
from cardlab.report.studio_tables import action_kinds, steps_table, use_of
from cardlab.report.tables import Json, Section, TextTable
from cardlab.tuning.objective import Objective

_HALF, _THIRD = 4.9, 3.6
_MOST_ACTION_CHARTS = 12


def champion_sections(result: Json, goal: Objective, tables: list[TextTable]) -> list[Section]:
    candidates, *heats, final = tables
    steps = steps_table(result)
    return [
        Section("final", final.title, [_ladder(result["final"], goal)], final),
        Section("candidates", candidates.title, table=candidates),
        *(Section("heat", t.title, [_ladder(result["heats"][0], goal)], t) for t in heats),
        Section(
            "steps", steps.title, table=steps, text="Each step has a report in its own folder."
        ),
    ]


def balance_sections(result: Json, goal: Objective, tables: list[TextTable]) -> list[Section]:
    rows, (skill, seats, length, actions) = result["rows"], tables
    by_wins, wins = goal.name == "wins", Objective("wins")
    key = "win_rate_by_seat" if by_wins else "mean_payoff_by_seat"
    by_seat = [
        charts.point(goal, f"{row['name']}, seat {seat}", {"at": at, "at_ci": ci}, "at")
        for row in rows
        for seat, (at, ci) in enumerate(zip(row[key], row[f"{key}_ci"], strict=True))
    ]
    sizes = {len(row[key]) for row in rows}
    even = 100 / sizes.pop() if by_wins and len(sizes) == 1 else None

    def by_rules(parts: Sequence[Json], key: str, axis: str, scale: Objective, width: float) -> str:
        named = zip(rows, parts, strict=True)
        points = [charts.point(scale, row["name"], part, key) for row, part in named]
        return charts.error_bars(points, axis, width)

    counts = Objective("payoff")
    by_bot = [
        (f"{row['name']}, {rating['bot']}", *_rated(rating, goal)[1:])
        for bot in result["bots"]
        for row in rows
        for rating in row["ratings"]
        if rating["bot"] == bot
    ]
    return [
        Section(
            "skill",
            skill.title,
            [
                by_rules(
                    rows, "skill", f"The stronger bot: {charts.axis_of(goal).lower()}", goal, 9.8
                )
            ],
            skill,
        ),
        Section(
            "seats",
            seats.title,
            [charts.error_bars(by_seat, charts.axis_of(goal), level=even)],
            seats,
        ),
        Section(
            "length",
            length.title,
            [
                by_rules(rows, "moves", "Moves a game", counts, _HALF),
                by_rules(rows, "draw_rate", "Draws (%)", wins, _HALF),
            ],
            length,
        ),
        Section(
            "actions",
            actions.title,
            [
                by_rules([use_of(row, kind) for row in rows], "per_game", kind, counts, _THIRD)
                for kind in action_kinds(rows)[:_MOST_ACTION_CHARTS]
            ],
            actions,
        ),
        Section(
            "ratings",
            "Each bot under each rule",
            [charts.error_bars(by_bot, "Elo" if by_wins else goal.title)],
        ),
    ]


def _ladder(ladder: Json, goal: Objective) -> str:
    points = [_rated(rating, goal) for rating in ladder["ratings"]]
    return charts.error_bars(points, "Elo" if goal.name == "wins" else goal.title)


def _rated(rating: Json, goal: Objective) -> charts.Point:
    if goal.name == "wins":
        return rating["bot"], rating["elo"], rating["ci"]
    return charts.point(goal, rating["bot"], rating, "mean_payoff")
