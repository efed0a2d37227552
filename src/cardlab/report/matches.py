"""How the results of `match`, `ladder` and `tournament` are shown."""

from __future__ import annotations

from collections.abc import Sequence

from cardlab.report import charts, contest, cooperative
from cardlab.report.heatmap import heatmap_rows
from cardlab.report.layout import Json, ResultLayout, Section, TextTable
from cardlab.report.wording import (
    is_cooperative,
    payoff_cells,
    rate_cells,
    shows_lead,
    teams_note,
)
from cardlab.stats.interval_text import span

# A second chart spreads out the leaders when the tail takes most of the first one's width.
_CLOSE_UP_SHARE = 0.3
_CLOSE_UP_BOTS = 4


def match(result: Json) -> ResultLayout:
    if result.get("contest"):
        table, drawn = contest.contest_table(result), []
    elif is_cooperative(result):
        point = "the team", result["mean_payoff"], result["mean_payoff_ci"]
        table = cooperative.match_table(result)
        drawn = [charts.error_bars([point], cooperative.AXIS)]
    else:
        table, drawn = _match_table(result), _match_charts(result)
    sprt = _sprt_lines(result["sprt"], "unfinished" in result) if result["sprt"] else []
    winnings = contest.match_winnings(result.get("winnings", []))
    return ResultLayout(
        [table, *(section.table for section in winnings[:2] if section.table)],
        [Section("match", result["summary"], drawn, table, finding=" ".join(sprt)), *winnings],
        lines=[result["summary"], *sprt],
    )


def ladder(result: Json) -> ResultLayout:
    table = ladder_table(result)
    added = tournament(result["tournament"]) if result["tournament"] else ResultLayout([], [])
    sections = [
        Section("ladder", table.title, ladder_charts(result), table),
        *([_heatmap(result)] if result["pairs"] else []),
        *added.sections,
        *contest.ladder_winnings(result),
    ]
    pairs = [cooperative.pairs_table(result)] if is_cooperative(result) and result["pairs"] else []
    return ResultLayout([*added.tables, *pairs, table], sections)


def _heatmap(ladder: Json) -> Section:
    if is_cooperative(ladder):
        rows = cooperative.heatmap_rows(ladder)
        return Section("heatmap", "Each pair together", heatmap=rows, together=True)
    by_lead = ladder["objective"] == "payoff" and "payoff_lead" in ladder["pairs"][0]
    title = f"{'Payoff' if by_lead else 'Win-rate'} heatmap"
    return Section("heatmap", title, heatmap=heatmap_rows(ladder, by_lead), by_lead=by_lead)


def tournament(result: Json) -> ResultLayout:
    rows = result["standings"]
    if result["objective"] == "payoff" or result["seats"] == 1:
        chart = charts.error_bars(_payoffs(rows), "Payoff a game")
    else:
        points = [_percent(row["bot"], row["win_rate"], row["win_rate_ci"]) for row in rows]
        chart = charts.error_bars(points, "Win rate (%)")
    table = _tournament_table(result)
    return ResultLayout([table], [Section("tournament", table.title, [chart], table)])


def _match_table(result: Json) -> TextTable:
    seats = zip(result["win_rate_by_seat"], result["win_rate_by_seat_ci"], strict=True)
    per_round = result["mean_payoff_per_round"], result["mean_payoff_per_round_ci"]
    note = ""
    rows = [
        ["Win rate", *rate_cells(result["win_rate"], result["win_rate_ci"])],
        *([f"  in seat {seat}", *rate_cells(*figures)] for seat, figures in enumerate(seats)),
        ["Payoff a game", *payoff_cells(result)],
        ["Payoff a round", f"{per_round[0]:+z.3f}", span(per_round[1])],
    ]
    if result["elo"] is not None and shows_lead(result):
        rows.insert(-1, ["Lead a game", *payoff_cells(result, "payoff_lead")])
        note = "The lead is the bot's payoff less the mean of the seats that it plays against."
    if result["elo"] is not None:
        rows.append(["Elo", f"{round(result['elo']):+}", span(result["elo_ci"], "{:+z.0f}")])
    whose = f"The team of {result['bots'][0]}" if result.get("teams") else result["bots"][0]
    title = f"{whose}: {result['games']:,} games"
    note = (note + teams_note(result)).strip()
    return TextTable(title, ["", "Figure", "95%"], rows, note, name_column=0)


def _match_charts(result: Json) -> list[charts.SvgChart]:
    seats = zip(result["win_rate_by_seat"], result["win_rate_by_seat_ci"], strict=True)
    points = [_percent("all seats", result["win_rate"], result["win_rate_ci"])]
    points += [_percent(f"seat {seat}", *figures) for seat, figures in enumerate(seats)]
    if result["objective"] == "payoff" and result.get("payoff_lead") is not None:
        key, axis = "mean_payoff", "Payoff a game"
        if shows_lead(result):
            key, axis = "payoff_lead", "Lead in payoff a game"
        point = "all seats", result[key], result[f"{key}_ci"]
        return [
            charts.error_bars([point], axis, 4.9, level=0),
            charts.error_bars(points, "Win rate (%)", 4.9),
        ]
    return [charts.error_bars(points, "Win rate (%)")]


def _sprt_lines(sprt: Json, unfinished: bool) -> list[str]:
    unit = "Elo" if sprt["model"] == "logistic" else "normalized Elo"
    edges = f"{sprt['elo0']:+g}", f"{sprt['elo1']:+g}"
    advice = "" if unfinished else "; raise --games to go on"
    verdict = {
        "H1": f"passed: the edge is {edges[1]} {unit} or more, rather than {edges[0]}",
        "H0": f"failed: the edge is {edges[0]} {unit} or less, rather than {edges[1]}",
        None: f"undecided between {edges[0]} and {edges[1]} {unit}{advice}",
    }[sprt["verdict"]]
    line = f"SPRT {verdict} (LLR {sprt['llr']:.2f}, bounds {span(sprt['bounds'], '{:.2f}')})."
    caution = "Stopping early biases the figures; to measure the edge, use a fresh --seed."
    return [line, caution] if sprt["verdict"] else [line]


def ladder_table(result: Json) -> TextTable:
    if is_cooperative(result):
        return cooperative.ladder_table(result)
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
    return TextTable(f"Ladder: {result['games']:,} games", columns, rows, note + teams_note(result))


def ladder_charts(result: Json) -> list[charts.SvgChart]:
    ratings = result["ratings"]
    if result["objective"] == "payoff":
        axis = cooperative.AXIS if is_cooperative(result) else "Payoff a game"
        return [charts.error_bars(_payoffs(ratings), axis)]
    points: list[charts.Point] = [(row["bot"], row["elo"], row["ci"]) for row in ratings]
    floor = points[0][1] - _CLOSE_UP_SHARE * (points[0][1] - points[-1][1])
    leaders = [point for point in points if point[1] >= floor]
    if _CLOSE_UP_BOTS <= len(leaders) < len(points):
        close_up = f"Elo: the top {len(leaders)}, enlarged"
        return [charts.error_bars(points, "Elo", 4.9), charts.error_bars(leaders, close_up, 4.9)]
    return [charts.error_bars(points, "Elo")]


def _gap_cells(row: Json, by_payoff: bool) -> tuple[str, str]:
    if row["lead"] is None:
        return "", ""
    if by_payoff:
        return f"{row['payoff_gap']:+z.3f}", _margin(row["payoff_gap_ci"], "{:.3f}")
    return f"{round(row['lead']):+}", _margin(row["lead_ci"], "{:.0f}")


def _margin(interval: Sequence[float | None], form: str) -> str:
    low, high = interval
    return "?" if low is None or high is None else form.format((high - low) / 2)


def _tournament_table(result: Json) -> TextTable:
    title = f"Tournament: {result['games']:,} games at random tables of {result['seats']}"
    absent = sorted(set(result["bots"]) - {row["bot"] for row in result["standings"]})
    never_drawn = f" Never drawn: {', '.join(absent)}." if absent else ""
    if is_cooperative(result):
        return cooperative.tournament_table(result, title, never_drawn)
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
    sides = "Teams" if result.get("teams") else "Seats"
    note = f"Rank is the mean place. {sides} that share first place share the win."
    note += teams_note(result) + never_drawn
    return TextTable(title, columns + (["Payoff", "95%"] if by_payoff else []), rows, note)


def _payoffs(rows: list[Json]) -> list[charts.Point]:
    return [(row["bot"], row["mean_payoff"], row["mean_payoff_ci"]) for row in rows]


def _percent(label: str, rate: float, interval: list[float]) -> charts.Point:
    return label, 100 * rate, [100 * end for end in interval]
