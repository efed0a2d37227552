"""The arguments that several commands share."""

from __future__ import annotations

from typing import Annotated

from typer import Argument, Option

import cardlab
from cardlab.core.errors import UserError
from cardlab.core.options import given_settings

GameName = Annotated[
    str, Argument(metavar="GAME", help="The name of a game, or the .py file that defines it.")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Change a setting of the rules. May be repeated."),
]
Clock = Annotated[
    bool, Option("--clock", help="Enforce the contest's time limit, as --set clock=true does.")
]
AsJson = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]


def game_from(name: str, settings: list[str] | None, clock: bool = False) -> cardlab.Game:
    from cardlab.extensions.contest import contest_of  # which `--help` can do without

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
