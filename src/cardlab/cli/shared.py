"""The arguments that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.options import parse_assignments
from cardlab.core.registry import load_game
from cardlab.core.specs import split_specs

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
Out = Annotated[
    Path | None,
    Option(metavar="DIR", help="Keep the run and its report here. The same command resumes it."),
]
KeptOut = Annotated[
    Path | None, Option(metavar="DIR", help="The run's folder. Default: one under runs.")
]
Field = Annotated[Path | None, Option(metavar="FILE", help="A field in TOML. Default: the game's.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]


def given_settings(settings: list[str] | None) -> dict[str, str]:
    return parse_assignments(part for text in settings or () for part in text.split(",") if part)


def game_from(name: str, settings: list[str] | None) -> Game:
    return load_game(name, **given_settings(settings))


def seats_from(settings: list[str] | None, seats: int | None) -> int | None:
    """Return the seats asked for, in either way. The game has already checked its setting."""
    players = given_settings(settings).get("players")
    if players is None:
        return seats
    if seats is not None and seats != float(players):
        raise UserError(f"--seats {seats} and --set players={players} disagree")
    return int(float(players))


def specs_in(bots: list[str] | None) -> list[str] | None:
    return [spec for text in bots for spec in split_specs(text)] if bots else None
