"""How the result of `review` is shown."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from cardlab.report.charts import SvgChart
from cardlab.report.layout import Json, ResultLayout, Section, TextTable
from cardlab.reviewing.findings import loss_form, loss_text
from cardlab.stats.interval_text import in_brackets, span

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_KINDS_SHOWN = 10  # in the terminal and the chart
_AXES = {
    "wins": "Loss, in points of win rate",
    "payoff": "Loss a game",
    "points": "Loss a game, in points",
}
_CLEAR, _UNCLEAR, _WHISKER = "#e67e22", "#b8c0ca", "#1d2733"


def review(result: Json) -> ResultLayout:
    kinds, judging = result["decisions"], _judge_sentences(result)
    bot, *against = result["bots"]
    title = f"{bot}{''.join(f' against {name}' for name in against)}: {result['games']:,} games"
    note = f"The report lists all {len(kinds)} kinds." if len(kinds) > _KINDS_SHOWN else ""
    tables = [_table(result, title, kinds[:_KINDS_SHOWN], note)]
    chart = _bars(kinds[:_KINDS_SHOWN], result["unit"])
    key = "An orange bar is a clear loss, even allowing for the number of kinds."
    sections = [Section("kinds", "Where it loses", [chart], _table(result, title, kinds), key)]
    if result["groups"]:
        note = "These groups overlap, since each decision is in several."
        tables.append(_table(result, "The same losses, in groups", result["groups"], note))
        sections.append(Section("groups", tables[-1].title, table=tables[-1]))
    sections.append(Section("judge", "How far to trust the judge", finding=" ".join(judging)))
    lines = list(judging)
    for number, decision in enumerate(result["costliest"], 1):
        title = f"Costly decision {number}: {decision['kind']}"
        verdict, drawn = _verdict(result, decision), "\n".join(decision["position"])
        blocks = [drawn, decision["replay"]]
        sections.append(Section(f"costly-{number}", title, finding=verdict, preformatted=blocks))
        lines += [" ", title, *(f"    {line}" for line in decision["position"])]
        lines += [f"  {verdict}", f"  {decision['replay']}"]
    return ResultLayout(tables, sections, result["summary"], lines)


def _table(result: Json, title: str, kinds: list[Json], note: str = "") -> TextTable:
    form, scale = loss_form(result["unit"])
    rows = [
        [
            row["kind"],
            f"{row['count'] / result['games']:.2f}",
            form.format(scale * row["loss"]),
            span(row["loss_ci"], form, scale),
            row["advice"] or "",
        ]
        for row in kinds
    ]
    loss = "Win rate lost" if result["unit"] == "wins" else "Loss a game"
    columns = ["Kind of decision", "Times a game", loss, "95%", "The judge prefers"]
    return TextTable(title, columns, rows, note, name_column=0, left=(4,))


def _judge_sentences(result: Json) -> list[str]:
    judge, unit = result["judge"], result["unit"]
    judge = "a search" if judge == "search" else judge
    if not (whole := result["playout"] == judge):
        judge += f", with {result['playout']} playing each move out"
    lead, real = (
        loss_text(unit, result[k], result[f"{k}_ci"]) for k in ("judge_lead", "real_lead")
    )
    # Only if the judge plays on do the losses add up to its lead over whole games.
    claim = "It is stronger than the bot by" if result["judge_is_stronger"] else "Its lead is"
    claim = claim if whole else "Counted one by one, its moves gain"
    return [
        f"The judge is {judge}. {claim} {lead}.",
        f"As a check, its moves were also played out on the real cards, and gained {real}.",
    ]


def _verdict(result: Json, decision: Json) -> str:
    form, scale = loss_form(result["unit"])
    loss = form.format(scale * decision["loss"])
    loss += {"wins": " points of win rate", "points": " points"}.get(result["unit"], "")
    return (
        f'The bot chose "{decision["played"]}", and "{decision["better"]}" is better by {loss}'
        f" {in_brackets(decision['loss_ci'], form, scale)}."
    )


def _bars(kinds: list[Json], unit: str) -> SvgChart:
    _, scale = loss_form(unit)

    def draw(axes: Axes) -> None:
        for place, row in enumerate(kinds):
            axes.barh(place, scale * row["loss"], 0.62, color=_CLEAR if row["clear"] else _UNCLEAR)
            if None not in row["loss_ci"]:
                ends = [scale * end for end in row["loss_ci"]]
                axes.plot(ends, [place, place], "|-", color=_WHISKER, lw=1, ms=6)
        labels = ["\n".join(textwrap.wrap(row["kind"], 44, max_lines=2)) for row in kinds]
        axes.set_yticks(range(len(kinds)), labels)
        axes.axvline(0, color=_WHISKER, lw=0.8)
        axes.use_sticky_edges = False
        axes.set(xlabel=_AXES[unit], ylim=(len(kinds) - 0.4, -0.6))

    return SvgChart(draw, 9.8, 0.75 + 0.36 * len(kinds))
