"""The results of `tune`, `zoo`, `gate`, `ablate` and `train` as tables of text."""

from __future__ import annotations

from collections.abc import Callable

from cardlab.core.options import show
from cardlab.report.solving import solve_tables
from cardlab.report.studio_tables import balance_tables, champion_tables
from cardlab.report.tables import Json, TextTable, payoff_cells, rate_cells, shows_lead, span
from cardlab.results.contest_scoring import FEWEST_MATCHES
from cardlab.tuning.objective import Objective


def zoo_key(result: Json) -> str:
    """Return the figure that the verdict on each opponent follows."""
    if result["objective"] == "wins":
        return "win_rate"
    return "payoff_lead" if shows_lead(result) else "mean_payoff"


def zoo_tables(result: Json) -> list[TextTable]:
    by_wins, by_contest = result["objective"] == "wins", result.get("by_contest")
    columns = ["Opponent", "Win rate" if by_wins else "Payoff", "95%", "Verdict"]
    key = zoo_key(result)
    if key == "payoff_lead":
        columns[1] = "Lead"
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
            _use(family),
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
    return [
        TextTable(f"{result['bots'][0]} against each opponent", columns, opponents, "", 0),
        TextTable("Families", ["Family", "Use", "Weight", "Score", ends], families, note, 0),
    ]


def gate_tables(result: Json) -> list[TextTable]:
    goal = Objective(result["objective"])
    rows = [
        [
            name,
            goal.score_text(row["new"]),
            goal.score_text(row["old"]),
            *_gain(goal, row),
            *_support(row, "payoff_gain"),
        ]
        for name, row in gate_rows(result)
    ]
    note = (
        "To be kept, the interval of the training gain must lie above 0, and the held-out gain"
        f" must be {goal.gain_text(-result['tolerance'])} or better."
    )
    columns = ["Opponents", "New", "Old", "Gain", "95%"]
    if goal.name == "points":
        columns += ["Payoff gain", "95%"]
        note += " If the training points do not fall, a clear gain in payoff a game will also do."
    title = f"{goal.title} on the same deals: {result['games']:,} games"
    return [TextTable(title, columns, rows, note, 0)]


def gate_rows(result: Json) -> list[tuple[str, Json]]:
    rows = []
    for name, key in (("Training", "training"), ("Held out", "held_out")):
        families = [row for row in result["families"] if row["held_out"] == (key == "held_out")]
        rows += [(name, result[key]), *((f"  {row['name']}", row) for row in families)]
    return rows


def ablate_tables(result: Json) -> list[TextTable]:
    goal = Objective(result["objective"])
    rows = [
        [
            part["name"],
            *_gain(goal, part, "worth"),
            *_score(goal, part),
            *_support(part, "payoff_worth"),
        ]
        for part in result["parts"]
    ]
    score, interval = _score(goal, result)
    baseline = "With none of these parts" if result["alone"] else "With every part"
    columns = ["Part", "Worth", "95%", "With it alone" if result["alone"] else "Without it", "95%"]
    columns += ["Worth in payoff", "95%"] * (goal.name == "points")
    note = f"{baseline} it scores {score} (95%: {interval}). {_against(result)}"
    return [TextTable(f"{goal.title}: {result['games']:,} games", columns, rows, note, 0)]


def tune_tables(result: Json) -> list[TextTable]:
    goal, check = Objective(result["objective"]), result["check"]
    values = [
        [
            row["name"],
            *("no limit" if row[key] is None else show(row[key]) for key in ("start", "best")),
        ]
        for row in result["effects"]
    ]
    search = f"Candidates played: {result['candidates']:,}. Dropped early: {result['dropped']:,}."
    measured = [
        ["Winner", *_score(goal, check, "new")],
        ["Start", *_score(goal, check, "old")],
        ["Gain", *_gain(goal, check)],
    ]
    if support := _support(check, "payoff_gain"):
        measured.append(["Gain in payoff a game", *support])
    title = f"Measured again: {result['check_games']:,} fresh games each"
    tables = [
        TextTable(
            "Parameters",
            ["Parameter", "Start", "Winner"],
            values,
            "" if result["grid"] else search,
            0,
        ),
        TextTable(title, ["", goal.title, "95%"], measured, _against(result), 0),
    ]
    if not result["grid"]:
        return tables
    grid = [[grid_label(point), *_score(goal, point)] for point in result["grid"]]
    note = "These games chose the winner, so its figure here is flattered."
    return [TextTable("The grid", ["Values", goal.title, "95%"], grid, note, 0), *tables]


def grid_label(point: Json) -> str:
    return ", ".join(f"{name}={show(value)}" for name, value in point["params"].items())


def train_tables(result: Json) -> list[TextTable]:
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
    return [TextTable("Generations", [*columns, "Held-out", "95%", "Strength", "95%"], rows, note)]


TABLES: dict[str, Callable[[Json], list[TextTable]]] = {
    "tune": tune_tables,
    "zoo": zoo_tables,
    "gate": gate_tables,
    "ablate": ablate_tables,
    "train": train_tables,
    "solve": solve_tables,
    "champion": champion_tables,
    "balance": balance_tables,
}


def _support(row: Json, key: str) -> list[str]:
    """Return the cells of the payoff that goes with a figure in a contest's points."""
    return [] if row.get(key) is None else [*payoff_cells(row, key)]


def _against(result: Json) -> str:
    return f"Opponents: {', '.join(result['opponents']) or 'none'}."


def _use(family: Json) -> str:
    return "held out" if family["held_out"] else "training"


def _score(goal: Objective, row: Json, key: str = "score") -> tuple[str, str]:
    return goal.score_text(row[key]), goal.span(row[f"{key}_ci"], signed=False)


def _gain(goal: Objective, row: Json, key: str = "gain") -> tuple[str, str]:
    return goal.figure(row[key]), goal.span(row[f"{key}_ci"])
