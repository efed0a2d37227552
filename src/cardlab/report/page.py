"""Write a run's report from its description and result."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import Any

import jinja2

from cardlab.core.options import show
from cardlab.formats.files import replace_file
from cardlab.report import charts, contest, tables
from cardlab.report.tables import Json, Section
from cardlab.report.tuning_sections import sections_of

# A second chart spreads out the leaders when the tail takes most of the first one's width.
_CLOSE_UP_SHARE = 0.3
_CLOSE_UP_BOTS = 4


def write_report(path: Path, description: Json, result: Json) -> None:
    replace_file(path, render(description, result))


def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cardlab.report", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,}".format
    return environment.get_template(name)


def render(description: Json, result: Json) -> str:
    kind = description["kind"]
    standings = result if kind == "tournament" else result.get("tournament")
    return template("report.html.j2").render(
        run=description,
        result=result,
        settings={name: show(value) for name, value in description["settings"].items()},
        rules=[
            (heading, list(rules))
            for heading, rules in itertools.groupby(description["rules"], lambda r: r["heading"])
        ],
        errors=tables.forfeit_lines(result),
        match=_match(result) if kind == "match" else None,
        ladder=ladder_figures(result) if kind == "ladder" else None,
        tournament=standings and _tournament(standings),
        sections=sections_of(kind, result),
        winnings=_winnings(kind, result),
        on_clock=result.get("on_clock") and tables.ON_CLOCK,
    )


def _match(result: Json) -> dict[str, Any]:
    sprt = result["sprt"] and " ".join(tables.sprt_lines(result["sprt"]))
    if result.get("contest"):
        return {"table": contest.contest_table(result), "sprt": sprt, "charts": []}
    seats = zip(result["win_rate_by_seat"], result["win_rate_by_seat_ci"], strict=True)
    points = [_percent("all seats", result["win_rate"], result["win_rate_ci"])]
    points += [_percent(f"seat {seat}", *figures) for seat, figures in enumerate(seats)]
    if result["objective"] == "payoff" and result.get("payoff_lead") is not None:
        key, axis = "mean_payoff", "Payoff a game"
        if tables.shows_lead(result):
            key, axis = "payoff_lead", "Lead in payoff a game"
        point = "all seats", result[key], result[f"{key}_ci"]
        drawn = [
            charts.error_bars([point], axis, 4.9, level=0),
            charts.error_bars(points, "Win rate (%)", 4.9),
        ]
    else:
        drawn = [charts.error_bars(points, "Win rate (%)")]
    return {"table": tables.match_table(result), "sprt": sprt, "charts": drawn}


def _winnings(kind: str, result: Json) -> list[Section]:
    if kind == "ladder":
        found = contest.ladder_winnings(result)
        return [Section(_anchor(table.title), table.title, table=table) for table in found]
    sections, shares = [], result.get("winnings", [])
    groups = itertools.groupby(shares, lambda share: share["by"])
    for table, (_, group) in zip(contest.winnings_tables(shares), groups, strict=True):
        points = [(share["name"], share["payoff"], share["payoff_ci"]) for share in group]
        chart = charts.error_bars(points, "Added to the payoff a game", level=0)
        sections.append(Section(_anchor(table.title), table.title, [chart], table))
    return sections


def _anchor(title: str) -> str:
    return title.lower().replace(" ", "-")


def ladder_figures(result: Json) -> dict[str, Any]:
    ratings = result["ratings"]
    if result["objective"] == "payoff":
        drawn = [charts.error_bars(_payoffs(ratings), "Payoff a game")]
    else:
        points: list[charts.Point] = [(row["bot"], row["elo"], row["ci"]) for row in ratings]
        floor = points[0][1] - _CLOSE_UP_SHARE * (points[0][1] - points[-1][1])
        leaders = [point for point in points if point[1] >= floor]
        if _CLOSE_UP_BOTS <= len(leaders) < len(points):
            close_up = f"Elo: the top {len(leaders)}, enlarged"
            drawn = [
                charts.error_bars(points, "Elo", 4.9),
                charts.error_bars(leaders, close_up, 4.9),
            ]
        else:
            drawn = [charts.error_bars(points, "Elo")]
    by_lead = result["objective"] == "payoff" and "payoff_lead" in result["pairs"][0]
    cells = _lead_cells(result["pairs"]) if by_lead else _rate_cells(result["pairs"])
    names = [row["bot"] for row in ratings]
    return {
        "table": tables.ladder_table(result),
        "charts": drawn,
        "heatmap": [(row, [cells.get((row, column)) for column in names]) for row in names],
        "by_lead": by_lead,
    }


def _tournament(result: Json) -> dict[str, Any]:
    rows = result["standings"]
    if result["objective"] == "payoff" or result["seats"] == 1:
        chart = charts.error_bars(_payoffs(rows), "Payoff a game")
    else:
        points = [_percent(row["bot"], row["win_rate"], row["win_rate_ci"]) for row in rows]
        chart = charts.error_bars(points, "Win rate (%)")
    return {"table": tables.tournament_table(result), "charts": [chart]}


def _lead_cells(pairs: list[Json]) -> dict[tuple[str, str], Json]:
    cells, largest = {}, max(abs(pair["payoff_lead"]) for pair in pairs)
    for pair, sign in itertools.product(pairs, (1, -1)):
        bot, other = (pair["first"], pair["second"])[::sign]
        lead = sign * pair["payoff_lead"]
        ends = [None if end is None else sign * end for end in pair["payoff_lead_ci"]][::sign]
        background, colour = charts.heat(0.5 + lead / (2 * largest or 1))
        cells[bot, other] = {
            "text": f"{lead:+z.{2 if largest < 10 else 1}f}",
            "detail": f"{bot} against {other}: a lead of {lead:+z.3f} a game"
            f" (95%: {tables.span(ends, '{:+z.3f}')})",
            "unclear": ends[0] is None or ends[1] is None or ends[0] <= 0 <= ends[1],
            "background": background,
            "colour": colour,
        }
    return cells


def _rate_cells(pairs: list[Json]) -> dict[tuple[str, str], Json]:
    cells = {}
    for pair in pairs:
        first, second, rate = pair["first"], pair["second"], pair["win_rate"]
        low, high = pair["win_rate_ci"]
        wins, losses, draws = pair["wins"], pair["losses"], pair["draws"]
        cells[first, second] = _cell(first, second, rate, low, high, (wins, losses, draws))
        cells[second, first] = _cell(
            second, first, 1 - rate, 1 - high, 1 - low, (losses, wins, draws)
        )
    return cells


def _cell(
    bot: str, other: str, rate: float, low: float, high: float, counts: tuple[int, int, int]
) -> Json:
    background, colour = charts.heat(rate)
    record = "{:,} won, {:,} lost, {:,} drawn".format(*counts)
    interval = f"95%: {100 * low:.1f} to {100 * high:.1f}"
    return {
        "text": f"{100 * rate:.0f}",
        "detail": f"{bot} against {other}: {rate:.1%} ({interval}); {record}",
        "unclear": low <= 0.5 <= high,
        "background": background,
        "colour": colour,
    }


def _payoffs(rows: list[Json]) -> list[charts.Point]:
    return [(row["bot"], row["mean_payoff"], row["mean_payoff_ci"]) for row in rows]


def _percent(label: str, rate: float, interval: list[float]) -> charts.Point:
    return label, 100 * rate, [100 * end for end in interval]
