"""How the results of `zoo`, `gate` and `ablate` are shown."""

from __future__ import annotations

from cardlab.report import charts
from cardlab.report.layout import Json, ResultLayout, Section, TextTable
from cardlab.report.wording import (
    gain_cells,
    is_cooperative,
    opponents_line,
    optional_payoff_cells,
    payoff_cells,
    rate_cells,
    score_cells,
    shows_lead,
)
from cardlab.results.contest_scoring import FEWEST_MATCHES
from cardlab.stats.interval_text import span
from cardlab.tuning.objective import Objective


def zoo(result: Json) -> ResultLayout:
    by_wins, by_contest = result["objective"] == "wins", result.get("by_contest")
    columns = ["Opponent", "Win rate" if by_wins else "Payoff", "95%", "Verdict"]
    goal = Objective(result["objective"])
    key, axis = "win_rate" if by_wins else "mean_payoff", charts.axis_of(goal)
    if not by_wins and shows_lead(result):
        key, axis, columns[1] = "payoff_lead", "Lead in payoff a game", "Lead"
    if by_contest:
        unit = result["families"][0]["opponents"][0]["contest"]["unit"]
        columns = ["Opponent", unit.capitalize(), "95%", "Verdict", "Won", "Chopped", "Lost"]
    opponents = []
    for family in result["families"]:
        opponents.append([family["name"]] + [""] * (len(columns) - 1))
        for row in family["opponents"]:
            cells = (
                rate_cells(row["win_rate"], row["win_rate_ci"])
                if by_wins
                else payoff_cells(row, key)
            )
            opponents.append([f"  {row['bot']}", *cells, row["verdict"]])
            if by_contest:
                opponents[-1] += [f"{row['contest'][end]:,}" for end in ("wins", "chops", "losses")]
    families = [
        [
            family["name"],
            "held out" if family["held_out"] else "training",
            f"{family['weight']:.1%}",
            f"{family['score']:.3f}",
            span(family["score_ci"], "{:.3f}"),
        ]
        for family in result["families"]
    ]
    if by_wins:
        ends, note = "95%", "A score is a win rate. A family's bots count equally."
    elif by_contest:
        ends, note = "95%", "A score is mean match points: 1 for a win and 0.5 for a chop."
        if result["families"][0]["opponents"][0]["contest"]["matches"] < FEWEST_MATCHES:
            note += " With so few matches, each verdict takes the deals as independent."
    else:
        ends = "Range"
        note = (
            "Against each opponent, stronger scores 1, unclear 0.5 and weaker 0."
            " The range lets the unclear ones go either way."
        )
    each = TextTable(f"{result['bots'][0]} against each opponent", columns, opponents, "", 0)
    scores = TextTable("Families", ["Family", "Use", "Weight", "Score", ends], families, note, 0)
    rows = [row for family in result["families"] for row in family["opponents"]]
    chart = charts.error_bars([charts.point(goal, row["bot"], row, key) for row in rows], axis)
    sections = [
        Section("families", scores.title, table=scores),
        Section("opponents", each.title, [chart], each),
    ]
    return ResultLayout([each, scores], sections, result["summary"])


def gate(result: Json) -> ResultLayout:
    goal = Objective(result["objective"])
    groups = []
    if is_cooperative(result):
        groups.append(("With copies of itself", result["training"]))
    for name, key in () if groups else (("Training", "training"), ("Held out", "held_out")):
        families = [row for row in result["families"] if row["held_out"] == (key == "held_out")]
        groups += [(name, result[key]), *((f"  {row['name']}", row) for row in families)]
    rows = [
        [
            name,
            goal.score_text(row["new"]),
            goal.score_text(row["old"]),
            *gain_cells(goal, row),
            *optional_payoff_cells(row, "payoff_gain"),
        ]
        for name, row in groups
    ]
    note = (
        "To be kept, the interval of the training gain must lie above 0, and the held-out gain"
        f" must be {goal.gain_text(-result['tolerance'])} or better."
    )
    columns = ["Opponents", "New", "Old", "Gain", "95%"]
    if is_cooperative(result):
        columns[0], note = "", "To be kept, the interval of the gain must lie above 0."
    if goal.name == "points":
        columns += ["Payoff gain", "95%"]
        note += " If the training points do not fall, a clear gain in payoff a game will also do."
    title = f"{goal.title} on the same deals: {result['games']:,} games"
    table = TextTable(title, columns, rows, note, 0)
    points = [charts.point(goal, name, row, "gain") for name, row in groups]
    chart = charts.error_bars(points, charts.gain_axis(goal, "Gain"), level=0)
    return ResultLayout([table], [Section("gate", title, [chart], table)], result["summary"])


def ablate(result: Json) -> ResultLayout:
    goal = Objective(result["objective"])
    rows = [
        [
            part["name"],
            *gain_cells(goal, part, "worth"),
            *score_cells(goal, part),
            *optional_payoff_cells(part, "payoff_worth"),
        ]
        for part in result["parts"]
    ]
    score = goal.score_text(result["score"])
    interval = goal.in_brackets(result["score_ci"], signed=False)
    baseline = "With none of these parts" if result["alone"] else "With every part"
    columns = ["Part", "Worth", "95%", "With it alone" if result["alone"] else "Without it", "95%"]
    columns += ["Worth in payoff", "95%"] * (goal.name == "points")
    note = f"{baseline} it scores {score} {interval}. {opponents_line(result)}"
    table = TextTable(f"{goal.title}: {result['games']:,} games", columns, rows, note, 0)
    points = [charts.point(goal, part["name"], part, "worth") for part in result["parts"]]
    chart = charts.error_bars(points, charts.gain_axis(goal, "Worth"), level=0)
    return ResultLayout([table], [Section("parts", table.title, [chart], table)], result["summary"])
