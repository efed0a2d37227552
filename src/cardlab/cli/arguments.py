"""The arguments that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cardlab
from cardlab.core.errors import UserError
from cardlab.core.options import given_settings
from cardlab.extensions.contest import contest_of

GameName = Annotated[str, Argument(metavar="GAME", help="A game's name, or its .py file.")]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Change a rule setting. May be repeated."),
]
Bots = Annotated[
    list[str] | None,
    Option(
        "--bots",
        metavar="A,B,...",
        help="Bot specs, or 'all'. May be repeated. Default: the roster, less its slow bots.",
    ),
]
Seats = Annotated[int | None, Option(help="Seats at the table; the same as --set players=N.")]
Seed = Annotated[str, Option(help="Any number or text. The same seed gives the same result.")]
Workers = Annotated[int | None, Option(help="Processes to play on. Default: one a core.")]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]
MoveTime = Annotated[
    float | None,
    Option(metavar="SECONDS", help="A bot of yours that takes longer, or crashes, forfeits."),
]
Out = Annotated[
    Path | None,
    Option(metavar="DIR", help="Keep the run and its report here. The same command resumes it."),
]
KeptOut = Annotated[
    Path | None, Option(metavar="DIR", help="The run's folder. Default: one under runs.")
]
Field = Annotated[Path | None, Option(metavar="FILE", help="A field in TOML. Default: the game's.")]
Clock = Annotated[
    bool, Option("--clock", help="Run the game's time bank; the same as --set clock=true.")
]
Record = Annotated[
    bool, Option("--record", help="Write every decision to decisions.parquet in the run's folder.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]


def game_from(name: str, settings: list[str] | None, clock: bool = False) -> cardlab.Game:
    game = cardlab.load_game(name, **given_settings(settings))
    if clock and contest_of(game) is None:
        raise UserError(f"--clock is for a game with a time bank, and {game.name} has none")
    return game.with_settings(clock=True) if clock else game


def seats_from(settings: list[str] | None, seats: int | None) -> int | None:
    """Return the seats asked for, in either way. The game has already checked its setting."""
    players = given_settings(settings).get("players")
    if players is None:
        return seats
    if seats is not None and seats != float(players):
        raise UserError(f"--seats {seats} and --set players={players} disagree")
    return int(float(players))


def specs_in(bots: list[str] | None) -> list[str] | None:
    from cardlab.loading.bot_specs import split_specs

    return [spec for text in bots for spec in split_specs(text)] if bots else None
