"""Ratings from a file of results, as the tables and sentences of the terminal and the page."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from cardlab.report.layout import Json, TextTable
from cardlab.report.matches import ladder_table
from cardlab.stats.interval_text import in_brackets

_SHARED = " The win rate is the share of first places."


def group_tables(result: Json) -> Iterator[tuple[Json, TextTable]]:
    """Yield each group of a file's ratings as a ladder of its own, and its table."""
    several = len(result["groups"]) > 1
    edges = {edge["group"]: _edge_line(edge) for edge in result["seat_edges"]}
    for number, found in itertools.groupby(result["ratings"], lambda row: row["group"]):
        rows = list(found)
        games = result["group_games"][number - 1]
        anchor = next((row["bot"] for row in rows if row["bot"] == result["anchor"]), None)
        group = {"objective": "wins", "anchor": anchor, "games": games, "ratings": rows}
        group["seat_edge"] = edges.get(number, "")
        name = f"Group {number}" if several else "Ratings"
        title = f"{name}: {games:,} game{'' if games == 1 else 's'}"
        if games:
            table = ladder_table(group)
            note = table.note + (_SHARED if result["most_players"] > 2 else "")
            yield group, replace(table, title=title, note=note)
        else:
            yield group, TextTable(title, ["Bot", "Elo"], [[rows[0]["bot"], "unknown"]], "", 0)


def apart_line(result: Json) -> str:
    count = len(result["groups"])
    line = f"The bots fall into {count:,} groups that never met. Compare ratings only within one."
    return line if count > 1 else ""


def _edge_line(edge: Json) -> str:
    called = "" if edge["seat"].lower() == "first" else f" ({edge['seat']})"
    return (
        f"The first seat{called} is worth {edge['elo']:+z.0f} Elo"
        f" {in_brackets(edge['ci'], '{:+z.0f}')}. That is taken out of the ratings,"
        " but not out of the win rates."
    )
