"""What is said of a run that has not finished, above its figures so far."""

from __future__ import annotations

from cardlab.report.layout import Json


def has_figures(result: Json) -> bool:
    return result.keys() != {"unfinished"}


def unfinished_lines(result: Json) -> list[str]:
    """Return nothing for a finished run."""
    if not (standing := result.get("unfinished")):
        return []
    played, planned = standing["games_played"], standing["games_planned"]
    line = f"This run {'is still going' if standing['running'] else 'has not finished'}."
    if planned:
        most = "at most " if result.get("sprt") else ""
        line += f" It has played {min(played, planned):,} of {most}{planned:,} games."
    elif played:
        line += f" It has played {played:,} games."
    if standing["problem"]:
        figures = f"It has no figures to show: {standing['problem']}."
    elif not has_figures(result):
        figures = "It has not gone far enough to have any figures."
    elif planned:
        figures = (
            "The figures are from the deals that all its bots have played, and may change."
            " Stopping because of what they show would make any verdict less sure than it looks."
        )
    else:
        figures = "The figures are from the steps that it has finished."
    resume = [] if standing["running"] else [f"To resume it: {standing['resume']}"]
    return [line, figures, *resume]
