"""How the result of `balance` is shown."""

from __future__ import annotations

from collections.abc import Sequence

from cardlab.report import balance_study as study
from cardlab.report import charts
from cardlab.report.layout import Json, ResultLayout, Section, TextTable
from cardlab.report.wording import (
    is_cooperative,
    rate_cells,
    span,
    teams_note,
)
from cardlab.tuning.objective import Objective

_FULL, _HALF, _THIRD = 9.8, 4.9, 3.6  # the widths of charts
_MOST_ACTION_CHARTS = 12
_PAYOFF = Objective("payoff")


def balance(result: Json) -> ResultLayout:
    rows, goal = result["rows"], Objective(result["objective"])
    played = f"From {rows[0]['games']:,} games a row, with {result['bots'][0]} in every seat."
    by_wins, wins = goal.name == "wins", Objective("wins")
    key = "win_rate_by_seat" if by_wins else "mean_payoff_by_seat"
    by_seat = [
        charts.point(goal, f"{row['name']}, seat {seat}", {"at": at, "at_ci": ci}, "at")
        for row in rows
        for seat, (at, ci) in enumerate(zip(row[key], row[f"{key}_ci"], strict=True))
    ]
    sizes = {len(row.get("teams") or row[key]) for row in rows}
    even = 100 / sizes.pop() if by_wins and len(sizes) == 1 else None

    def by_rules(
        parts: Sequence[Json], key: str, axis: str, scale: Objective, width: float
    ) -> charts.SvgChart:
        named = zip(rows, parts, strict=True)
        points = [charts.point(scale, row["name"], part, key) for row, part in named]
        return charts.error_bars(points, axis, width)

    by_bot = [
        charts.rating_point(goal, f"{row['name']}, {bot}", rating)
        for bot in result["bots"]
        for row in rows
        for rating in row["ratings"]
        if rating["bot"] == bot
    ]
    together = is_cooperative(rows[0])  # which then holds for every row
    stronger = f"The stronger bot: {'extra ' * together}{charts.axis_of(goal).lower()}"
    lengths = [
        by_rules(rows, "moves", "Moves a game", _PAYOFF, _HALF),
        by_rules(rows, "draw_rate", "Draws (%)", wins, _HALF),
    ]
    uses = [
        by_rules([_use_of(row, kind) for row in rows], "per_game", kind, _PAYOFF, _THIRD)
        for kind in _action_kinds(rows)[:_MOST_ACTION_CHARTS]
    ]
    parts = {
        "skill": (
            _skill(rows, goal, result["bots"]),
            [by_rules(rows, "skill", stronger, goal, _FULL)],
        ),
        "seats": (
            _seats(rows, played),
            [charts.error_bars(by_seat, charts.axis_of(goal), level=even)],
        ),
        "length": (_length(rows), lengths),
        "actions": (_actions(rows), uses),
    }
    if together:
        scores = [{"at": row[key][0], "at_ci": row[f"{key}_ci"][0]} for row in rows]
        parts["seats"] = (
            _scores(rows, played),
            [by_rules(scores, "at", "Score a game", goal, _FULL)],
        )
        parts["length"] = _length(rows), [by_rules(rows, "moves", "Moves a game", _PAYOFF, _FULL)]
    sections = [Section(name, table.title, drawn, table) for name, (table, drawn) in parts.items()]
    ratings = charts.error_bars(by_bot, "Elo" if by_wins else goal.title)
    sections.append(Section("ratings", "Each bot under each rule", [ratings]))
    tables = [table for table, _ in parts.values()]
    if "findings" not in result:  # as in a run that the first release stored
        return ResultLayout(tables, sections, result["summary"])
    luck, shape = study.luck(result), study.shape(result)
    choices, events = study.choices(result, goal), study.events(result)
    listed = [
        study.findings(result, study.FINDINGS_LISTED),
        *study.brief_card_tables(result, goal),
        *(luck.table, *tables[:3], shape.table, tables[3], choices, events),
    ]
    shown = [
        Section("findings", "Findings", table=study.findings(result)),
        *study.card_sections(result, goal),
        *(luck, *sections[:3], shape, sections[3]),
        Section("choices", choices.title, table=choices),
        Section("events", events.title, table=events),
        sections[4],
    ]
    return ResultLayout(
        [table for table in listed if table and table.rows],
        [section for section in shown if not section.table or section.table.rows],
        lines=[result["summary"]],
        subtitle=f"{result['games']:,} games · seed {result['seed']}",
    )


def _skill(rows: list[Json], goal: Objective, bots: list[str]) -> TextTable:
    cells = [
        [
            row["name"],
            goal.score_text(row["skill"]),
            study.fine_span(goal, row["skill_ci"], signed=False),
            *study.effect_cells(goal, row, "skill_change"),
        ]
        for row in rows
    ]
    figure = "Stronger bot wins" if goal.name == "wins" else "Stronger bot's payoff"
    figure = "Stronger bot's lead" if rows[0].get("skill_is_lead") else figure
    together = is_cooperative(rows[0])
    figure = "Stronger bot's extra score" if together else figure
    note = (
        f"The mean over every pair of {', '.join(bots)}, which are in order of strength."
        f"{' Each plays with copies of itself.' * together}"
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
            study.fine_span(_PAYOFF, row["mean_payoff_by_seat_ci"][seat]),
        ]
        for row in rows
        for seat, rate in enumerate(row["win_rate_by_seat"])
    ]
    columns = ["Rules", "Seat", "Win rate", "95%", "Payoff", "95%"]
    if not any(row.get("teams") for row in rows):
        note += " Seats that tie share the win."
    elif all(row["teams"] == rows[0]["teams"] for row in rows):
        note += f"{teams_note(rows[0])} Teams that tie share it."
    else:
        note += " A seat wins whenever its team does. Teams that tie share the win."
    return TextTable("Seat advantage", columns, cells, note, 0)


def _scores(rows: list[Json], note: str) -> TextTable:
    cells = [
        [
            row["name"],
            f"{row['mean_payoff_by_seat'][0]:+z.3f}",
            study.fine_span(_PAYOFF, row["mean_payoff_by_seat_ci"][0]),
        ]
        for row in rows
    ]
    return TextTable("The team's score", ["Rules", "Score", "95%"], cells, note, 0)


def _length(rows: list[Json]) -> TextTable:
    shared = any(row["shared_win_rate"] != row["draw_rate"] for row in rows)
    rates = [] if is_cooperative(rows[0]) else ["draw_rate", "shared_win_rate"][: 1 + shared]
    cells = [
        [
            row["name"],
            *_count_cells(row, "moves"),
            *_count_cells(row, "rounds"),
            *(cell for key in rates for cell in rate_cells(row[key], row[f"{key}_ci"])),
        ]
        for row in rows
    ]
    columns = ["Rules", "Moves", "95%", "Rounds", "95%"]
    if not rates:
        return TextTable("Length", columns, cells, "", 0)
    columns += ["Draws", "95%"]
    note = "In a draw every seat ends level."
    return TextTable("Length and draws", columns + ["Shared wins", "95%"] * shared, cells, note, 0)


def _actions(rows: list[Json]) -> TextTable:
    cells = [
        [
            kind * (row is rows[0]),
            row["name"],
            *_count_cells(_use_of(row, kind), "per_game"),
            f"{_use_of(row, kind)['share']:.1%}",
        ]
        for kind in _action_kinds(rows)
        for row in rows
    ]
    columns = ["Action", "Rules", "Uses a game", "95%", "Of all moves"]
    note = "By all seats together, forced moves included."
    return TextTable("Actions", columns, cells, note, 0, left=(1,))


def _action_kinds(rows: list[Json]) -> list[str]:
    return list(dict.fromkeys(use["kind"] for row in rows for use in row["actions"]))


def _use_of(row: Json, kind: str) -> Json:
    unused = {"per_game": 0.0, "per_game_ci": [0.0, 0.0], "share": 0.0}
    return next((use for use in row["actions"] if use["kind"] == kind), unused)


def _count_cells(row: Json, key: str) -> tuple[str, str]:
    form = "{:,.2f}" if row[key] < 100 else "{:,.0f}"
    low, high = interval = row[f"{key}_ci"]
    return form.format(row[key]), study.SAME if low == high else span(interval, form)
