"""A contest's matches, and where a bot's winnings come from, as tables and charts."""

from __future__ import annotations

import itertools

from cardlab.report import charts
from cardlab.report.layout import Json, Section, TextTable
from cardlab.stats.interval_text import span


def contest_table(result: Json) -> TextTable:
    """Return a match's first few verdicts."""
    contest = result["contest"]
    rows = [
        [
            str(number),
            *(f"{half:+,.0f}" for half in match["halves"]),
            f"{match['mean']:+z.3f}",
            span(match["ci"]),
            match["verdict"] + " by forfeit" * any(match["forfeited"]),
        ]
        for number, match in enumerate(contest["first_matches"][:10], 1)
    ]
    notes = [f"The score is in {contest['unit']}, and its interval is the judge's."]
    if len(rows) < contest["matches"]:
        notes.append(f"These are the first {len(rows)} of {contest['matches']:,} matches.")
    if contest["bank_left"]:
        names = result["bots"][0], result["bots"][-1]
        left = (f"{n} {s:.3f} s" for n, s in zip(names, contest["bank_left"], strict=True))
        notes.append(f"The least left in the bank after a half: {', '.join(left)}.")
    columns = ["Match", "First half", "Second half", "Score", "95%", "Verdict"]
    return TextTable(f"{result['bots'][0]}, by the judge", columns, rows, " ".join(notes), 5)


def match_winnings(shares: list[Json]) -> list[Section]:
    sections: list[Section] = []
    for by in dict.fromkeys(share["by"] for share in shares):
        group = [share for share in shares if share["by"] == by]
        total = sum(share["games"] for share in group)
        rows = [
            [
                share["name"],
                f"{share['games']:,}",
                f"{share['payoff'] * total / share['games']:+z.2f}" if share["games"] else "",
                f"{share['payoff']:+z.3f}",
                span(share["payoff_ci"]),
            ]
            for share in group
        ]
        columns = [by.capitalize(), "Games", "In each", "Adds", "95%"]
        note = "The last figures are what these games add to the mean payoff."
        if shares[0]["payoff_ci"][0] is None:
            note += " A bot here learns, so their intervals take several matches: raise --games."
        table = TextTable(f"Winnings by {by}", columns, rows, "" if sections else note, 0)
        points = [(share["name"], share["payoff"], share["payoff_ci"]) for share in group]
        chart = charts.error_bars(points, "Added to the payoff a game", level=0)
        sections.append(_section(table, chart))
    return sections


def ladder_winnings(result: Json) -> list[Section]:
    """Return each bot's winnings by opponent, and by each breakdown that fits in a table."""
    ratings, tables = result["ratings"], []
    for by, group in itertools.groupby(ratings[0].get("winnings", ()), lambda share: share["by"]):
        names = [share["name"] for share in group]
        rows = [
            [row["bot"], *(_figure(s, "payoff") for s in row["winnings"] if s["by"] == by)]
            for row in ratings
        ]
        note = "What these games add to the bot's mean payoff."
        if len(names) < 7:
            tables.append(TextTable(f"Winnings by {by}", ["Bot", *names], rows, note, 0))
    if tables:
        cells = {}
        for pair in result["pairs"]:
            cells[pair["first"], pair["second"]] = _figure(pair, "mean_payoff")
            key, sign = ("second_payoff", 1) if "second_payoff" in pair else ("mean_payoff", -1)
            cells[pair["second"], pair["first"]] = _figure(pair, key, sign)
        names = [row["bot"] for row in ratings]
        rows = [[name, *(cells.get((name, other), "·") for other in names)] for name in names]
        note = "The row's mean payoff against the column."
        tables.append(TextTable("Winnings by opponent", ["Bot", *names], rows, note, 0))
    return [_section(table) for table in tables]


def _section(table: TextTable, *drawn: charts.SvgChart) -> Section:
    return Section(table.title.lower().replace(" ", "-"), table.title, drawn, table)


def _figure(row: Json, key: str, sign: int = 1) -> str:
    low, high = row[f"{key}_ci"]
    return f"{sign * row[key]:+z.2f} ±" + ("?" if low is None else f"{(high - low) / 2:.2f}")
