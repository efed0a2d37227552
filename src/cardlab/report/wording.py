"""The table cells and sentences that several kinds of result share."""

from __future__ import annotations

from collections.abc import Sequence

from cardlab.report.layout import Json
from cardlab.stats.interval_text import span as span
from cardlab.tuning.objective import Objective

ON_CLOCK = "play here goes by the clock, so the same command may give different games"


def shows_lead(result: Json) -> bool:
    """Return whether a bot's payoff alone would not say how it did against its opponents."""
    return not result.get("zero_sum", True) or len({*map(len, result.get("teams") or ())}) > 1


def is_cooperative(result: Json) -> bool:
    return len(result.get("teams") or ()) == 1


def teams_note(result: Json) -> str:
    """Return a sentence, with a space before it, that says who the partners are, if any."""
    if len(teams := result.get("teams") or ()) < 2:
        return ""
    seats = " against ".join("+".join(map(str, team)) for team in teams)
    return f" The teams are seats {seats}, and a team's win counts whole."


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
    return f"{rate:.1%}", span(interval, "{:.1f}", 100)


def payoff_cells(row: Json, key: str = "mean_payoff") -> tuple[str, str]:
    return f"{row[key]:+z.3f}", span(row[f"{key}_ci"])


def optional_payoff_cells(row: Json, key: str) -> list[str]:
    """Return the cells of the payoff that goes with a figure in a contest's points."""
    return [] if row.get(key) is None else [*payoff_cells(row, key)]


def score_cells(goal: Objective, row: Json, key: str = "score") -> tuple[str, str]:
    return goal.score_text(row[key]), goal.span(row[f"{key}_ci"], signed=False)


def gain_cells(goal: Objective, row: Json, key: str = "gain") -> tuple[str, str]:
    return goal.figure(row[key]), goal.span(row[f"{key}_ci"])


def opponents_line(result: Json) -> str:
    if is_cooperative(result):
        return "The game is cooperative, so each version plays with copies of itself."
    return f"Opponents: {', '.join(result['opponents']) or 'none'}."
