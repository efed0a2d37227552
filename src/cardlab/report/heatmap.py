"""The cells of a ladder's heatmap: how each bot did against each other one."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from cardlab.report import charts
from cardlab.report.layout import Json
from cardlab.stats.interval_text import in_brackets


def heatmap_rows(result: Json, by_lead: bool = False) -> Iterator[tuple[str, list[Json | None]]]:
    cells = _lead_cells(result["pairs"]) if by_lead else _rate_cells(result["pairs"])
    names = [row["bot"] for row in result["ratings"]]
    for row in names:
        yield row, [cells.get((row, column)) for column in names]


def _lead_cells(pairs: list[Json]) -> dict[tuple[str, str], Json]:
    cells, largest = {}, max(abs(pair["payoff_lead"]) for pair in pairs)
    for pair, sign in itertools.product(pairs, (1, -1)):
        bot, other = (pair["first"], pair["second"])[::sign]
        lead = sign * pair["payoff_lead"]
        ends = [None if end is None else sign * end for end in pair["payoff_lead_ci"]][::sign]
        background, colour = charts.heat(0.5 + lead / (2 * largest or 1))
        cells[bot, other] = {
            "text": f"{lead:+z.{2 if largest < 10 else 1}f}",
            "detail": f"{bot} against {other}: a lead of {lead:+z.3f} a game {in_brackets(ends)}",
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
    interval = in_brackets((low, high), "{:.1f}", 100)
    return {
        "text": f"{100 * rate:.0f}",
        "detail": f"{bot} against {other}: {rate:.1%} {interval}; {record}",
        "unclear": low <= 0.5 <= high,
        "background": background,
        "colour": colour,
    }
