"""What each option of a run means.

A function's signature declares its options, and `explained` adds a sentence for each. The command
of the same name is made from the two.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

KEPT_OUT = "Keep the run and its report in this folder. Default: a folder under runs."

_SHARED = {
    "game": "The name of a game, or the .py file that defines it.",
    "bot": "A bot: a name from 'cardlab bots GAME', or a file of yours.",
    "bots": "The bots that play, or 'all'. May be repeated. Default: the game's bots, except the"
    " slow ones.",
    "against": "The opponents, as bots or as families of the field. Default: every training"
    " family.",
    "field": "A TOML file that lists families of opponents. Default: the game's own field.",
    "objective": "What to score by: wins, payoff (for each game), round (payoff for each round)"
    " or points (in a contest). Default: the game's own objective, or points in a contest.",
    "seats": "The number of players at the table. It is the same as --set players=N.",
    "seed": "Any number or text. The same seed gives the same result.",
    "move_time": "Make a bot of yours forfeit the game if it crashes, or takes longer than this"
    " over a move.",
    "workers": "The number of processes to play on. Default: one for each core.",
    "cluster": "Play on the workers of the Dask scheduler at this address.",
    "out": "Keep the run and its report in this folder. If the run is stopped, the same command"
    " resumes it.",
    "record": "Write every decision to decisions.parquet in the run's folder.",
}


def explained(**sentences: str) -> Callable[[F], F]:
    """Explain a function's own options, and any shared one that means something else in it."""

    def attach(function: F) -> F:
        vars(function)["option_help"] = _SHARED | sentences
        return function

    return attach


def games_help(purpose: str, games: int, matches: int) -> str:
    in_contest = f"{matches:,} match{'es' * (matches > 1)}"
    return f"The number of games {purpose}. Default: {games:,}, or {in_contest} in a contest."
