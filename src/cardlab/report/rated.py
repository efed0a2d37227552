"""Ratings from a file of results, as a page."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from markupsafe import Markup

from cardlab.report import rated_tables
from cardlab.report.heatmap import heatmap_rows
from cardlab.report.layout import Json, ResultLayout, Section
from cardlab.report.matches import ladder_charts
from cardlab.report.page import template

MARK = 'data-cardlab="rate"'
"""Near the top of such a page, which may therefore be written over."""

_BOTS_DRAWN = 40
_GROUPS_DRAWN = 8


def rate(result: Json) -> ResultLayout:
    """Return the tables and charts that need no more than the result."""
    sections = []
    for number, (group, table) in enumerate(rated_tables.group_tables(result)):
        best = group | {"ratings": group["ratings"][:_BOTS_DRAWN]}
        drawn = ladder_charts(best) if number < _GROUPS_DRAWN and group["games"] else []
        sections.append(Section(f"group-{number}", table.title, drawn, table, group["seat_edge"]))
    return ResultLayout([], sections, rated_tables.apart_line(result))


def render(
    name: str,
    command: str,
    result: Json,
    pairs_among: Callable[[list[str]], list[Json]],
    notes: Sequence[str],
) -> str:
    groups = []
    for number, (group, table) in enumerate(rated_tables.group_tables(result)):
        shown: Json = {"charts": [], "heatmap": [], "cut": False}
        if number < _GROUPS_DRAWN and group["games"]:
            best = group["ratings"][:_BOTS_DRAWN]
            pairs = pairs_among([row["bot"] for row in best])
            ladder = group | {"ratings": best, "pairs": pairs}
            shown = {"charts": ladder_charts(ladder), "heatmap": list(heatmap_rows(ladder))}
            shown["cut"] = len(best) < len(group["ratings"])
        groups.append(shown | {"table": table, "seat_edge": group["seat_edge"]})
    return template("rated.html.j2").render(
        mark=Markup(MARK),
        name=name,
        command=command,
        bots=len(result["ratings"]),
        games=result["games"],
        apart=rated_tables.apart_line(result),
        groups=groups,
        many_players=result["most_players"] > 2,
        notes=notes,
    )
