"""The tables of a cooperative game, which has scores but no wins, ranks or Elos."""

from __future__ import annotations

from collections.abc import Iterator

from cardlab.report import charts
from cardlab.report.layout import Json, TextTable
from cardlab.report.wording import payoff_cells
from cardlab.stats.interval_text import in_brackets

AXIS = "The team's score a game"


def match_table(result: Json) -> TextTable:
    rows = [
        ["Score a game", *payoff_cells(result)],
        ["Score a round", *payoff_cells(result, "mean_payoff_per_round")],
    ]
    title = f"{' and '.join(dict.fromkeys(result['bots']))}: {result['games']:,} games"
    note = "The game is cooperative, so this is the score of the whole table."
    return TextTable(title, ["", "Figure", "95%"], rows, note, name_column=0)


def ladder_table(result: Json) -> TextTable:
    rows = [
        [
            str(place),
            row["bot"],
            *payoff_cells(row),
            *(("", "") if row["payoff_gap"] is None else payoff_cells(row, "payoff_gap")),
        ]
        for place, row in enumerate(result["ratings"], 1)
    ]
    note = (
        "The game is cooperative, so a bot is rated by its score with copies of itself."
        " The gap is to the next bot down, on the same deals."
    )
    columns = ["#", "Bot", "Score", "95%", "Gap", "95%"]
    return TextTable(f"Ladder: {result['games']:,} games", columns, rows, note)


def pairs_table(result: Json) -> TextTable:
    pairs = sorted(result["pairs"], key=lambda pair: -pair["mean_payoff"])
    rows = [[pair["first"], pair["second"], *payoff_cells(pair)] for pair in pairs]
    note = "The two bots sit in alternate seats, and play each deal both ways round."
    return TextTable("Each pair together", ["Bot", "With", "Score", "95%"], rows, note, 0, (1,))


def tournament_table(result: Json, title: str, note: str) -> TextTable:
    rows = [
        [str(place), row["bot"], f"{row['games']:,}", *payoff_cells(row)]
        for place, row in enumerate(result["standings"], 1)
    ]
    note = f"The game is cooperative, so each table is played by copies of one bot.{note}"
    return TextTable(title, ["#", "Bot", "Games", "Score", "95%"], rows, note)


def heatmap_rows(result: Json) -> Iterator[tuple[str, list[Json | None]]]:
    """Yield each bot's score with each bot, itself included."""
    scores = {frozenset([row["bot"]]): row for row in result["ratings"]}
    scores |= {frozenset([pair["first"], pair["second"]]): pair for pair in result["pairs"]}
    means = [row["mean_payoff"] for row in scores.values()]
    low, high = min(means), max(means)

    def cell(bot: str, partner: str) -> Json:
        row = scores[frozenset([bot, partner])]
        score, interval = row["mean_payoff"], in_brackets(row["mean_payoff_ci"])
        background, colour = charts.heat(0.5 + (score - low) / (2 * (high - low) or 1))
        return {
            "text": f"{score:z.{2 if max(-low, high) < 10 else 1}f}",
            "detail": f"{bot} with {partner}: {score:+z.3f} a game {interval}",
            "unclear": False,
            "background": background,
            "colour": colour,
        }

    names = [row["bot"] for row in result["ratings"]]
    for bot in names:
        yield bot, [cell(bot, partner) for partner in names]
