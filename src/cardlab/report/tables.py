"""A result as tables of text. The terminal and the report both show these."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

ON_CLOCK = "play here goes by the clock, so the same command may give different games"


@dataclass(frozen=True)
class TextTable:
    title: str
    columns: list[str]
    rows: list[list[str]]
    note: str
    name_column: int = 1
    left: tuple[int, ...] = ()
    """Other columns that hold text, not figures."""


@dataclass(frozen=True)
class Section:
    """A part of a report."""

    id: str
    title: str
    charts: Sequence[str] = ()
    table: TextTable | None = None
    text: str = ""


def ladder_table(result: Json) -> TextTable:
    by_payoff = result["objective"] == "payoff"
    by_gap = by_payoff and "payoff_gap" in result["ratings"][0]
    rows = [
        [
            str(place),
            row["bot"],
            f"{row['elo']:.0f}",
            _margin(row["ci"], "{:.0f}"),
            *_gap_cells(row, by_gap),
            *(payoff_cells(row) if by_payoff else rate_cells(row["win_rate"], row["win_rate_ci"])),
        ]
        for place, row in enumerate(result["ratings"], 1)
    ]
    zero = f"{result['anchor']} is" if result["anchor"] else "The mean is"
    note = (
        f"{zero} set at 1000. Each ± is a 95% interval: for Elo, against the body of the field;"
        " for the lead, against the next bot down."
    )
    if by_payoff:
        ranked = "The order and the lead are" if by_gap else "The order is"
        note += f" {ranked} by payoff, the game's objective; Elo counts only games won."
    columns = ["#", "Bot", "Elo", "±", "Lead", "±", "Payoff" if by_payoff else "Win rate", "95%"]
    if result.get("by_contest"):
        columns += ["Points", "95%"]
        note += " Points are the judge's, for a match."
        for cells, row in zip(rows, result["ratings"], strict=True):
            cells += [f"{row['points']:.3f}", span(row["points_ci"], "{:.3f}")]
    return TextTable(f"Ladder: {result['games']:,} games", columns, rows, note)


def _gap_cells(row: Json, by_payoff: bool) -> tuple[str, str]:
    if row["lead"] is None:
        return "", ""
    if by_payoff:
        return f"{row['payoff_gap']:+z.3f}", _margin(row["payoff_gap_ci"], "{:.3f}")
    return f"{round(row['lead']):+}", _margin(row["lead_ci"], "{:.0f}")


def shows_lead(result: Json) -> bool:
    """Return whether a bot's payoff alone would not say how it did against its opponents."""
    return not result.get("zero_sum", True)


def tournament_table(result: Json) -> TextTable:
    by_payoff = result["objective"] == "payoff" or result["seats"] == 1
    rows = [
        [
            str(place),
            row["bot"],
            f"{row['games']:,}",
            f"{row['wins']:,.1f}",
            *rate_cells(row["win_rate"], row["win_rate_ci"]),
            f"{row['mean_rank']:.2f}",
            span(row["mean_rank_ci"], "{:.2f}"),
            *(payoff_cells(row) if by_payoff else ()),
        ]
        for place, row in enumerate(result["standings"], 1)
    ]
    columns = ["#", "Bot", "Games", "Wins", "Win rate", "95%", "Rank", "95%"]
    note = "Rank is the mean place. Seats that share first place share the win."
    if absent := sorted(set(result["bots"]) - {row["bot"] for row in result["standings"]}):
        note += f" Never drawn: {', '.join(absent)}."
    title = f"Tournament: {result['games']:,} games at random tables of {result['seats']}"
    return TextTable(title, columns + (["Payoff", "95%"] if by_payoff else []), rows, note)


def match_table(result: Json) -> TextTable:
    seats = zip(result["win_rate_by_seat"], result["win_rate_by_seat_ci"], strict=True)
    per_round = result["mean_payoff_per_round"], result["mean_payoff_per_round_ci"]
    note = ""
    rows = [
        ["Win rate", *rate_cells(result["win_rate"], result["win_rate_ci"])],
        *([f"  in seat {seat}", *rate_cells(*figures)] for seat, figures in enumerate(seats)),
        ["Payoff a game", *payoff_cells(result)],
        ["Payoff a round", f"{per_round[0]:+z.3f}", span(per_round[1], "{:+z.3f}")],
    ]
    if result["elo"] is not None and shows_lead(result):
        rows.insert(-1, ["Lead a game", *payoff_cells(result, "payoff_lead")])
        note = "The lead is the bot's payoff less the mean of the seats that it plays against."
    if result["elo"] is not None:
        rows.append(["Elo", f"{round(result['elo']):+}", span(result["elo_ci"], "{:+z.0f}")])
    title = f"{result['bots'][0]}: {result['games']:,} games"
    return TextTable(title, ["", "Figure", "95%"], rows, note, name_column=0)


def sprt_lines(sprt: Json) -> list[str]:
    unit = "Elo" if sprt["model"] == "logistic" else "normalized Elo"
    edges = f"{sprt['elo0']:+g}", f"{sprt['elo1']:+g}"
    verdict = {
        "H1": f"passed: the edge is {edges[1]} {unit} or more, rather than {edges[0]}",
        "H0": f"failed: the edge is {edges[0]} {unit} or less, rather than {edges[1]}",
        None: f"undecided between {edges[0]} and {edges[1]} {unit}; raise --games to go on",
    }[sprt["verdict"]]
    line = f"SPRT {verdict} (LLR {sprt['llr']:.2f}, bounds {span(sprt['bounds'], '{:.2f}')})."
    caution = "Stopping early biases the figures; to measure the edge, use a fresh --seed."
    return [line, caution] if sprt["verdict"] else [line]


def forfeit_lines(result: Json) -> list[str]:
    """Return what there is to say of bots' errors, in a result and its tournament."""
    if "errors" not in result:  # no games were played
        return []
    lines = [
        f"{bot} made {count:,} error{'s' if count > 1 else ''}"
        if result.get("by_contest")
        else f"{bot} forfeited {count:,} game{'s' if count > 1 else ''} by an error"
        for bot, count in zip(result["bots"], result["errors"], strict=True)
        if count
    ]
    causes = {(f["bot"], f["error"]): f for f in reversed(result["forfeits"])}
    lines += [
        f"{f['bot']} (seed {f['seed']}, deal {f['deal']}, seat {f['seat']}, move {f['move']}):"
        f" {f['error']}"
        for f in result["forfeits"]
        if causes[f["bot"], f["error"]] is f
    ]
    if result.get("tournament"):
        lines += [f"in the tournament, {line}" for line in forfeit_lines(result["tournament"])]
    return lines


def rate_cells(rate: float, interval: Sequence[float]) -> tuple[str, str]:
    return f"{rate:.1%}", span([100 * end for end in interval], "{:.1f}")


def payoff_cells(row: Json, key: str = "mean_payoff") -> tuple[str, str]:
    return f"{row[key]:+z.3f}", span(row[f"{key}_ci"], "{:+z.3f}")


def span(interval: Sequence[float | None], form: str) -> str:
    return " to ".join("?" if end is None else form.format(end) for end in interval)


def _margin(interval: Sequence[float | None], form: str) -> str:
    low, high = interval
    return "?" if low is None or high is None else form.format((high - low) / 2)
