"""The command that compiles a game."""

from __future__ import annotations

from typing import Annotated

from typer import Option

from cardlab.cli import arguments
from cardlab.cli.output import print_json, progress_bar, say


def compile(  # noqa: A001
    game: arguments.GameName,
    settings: arguments.Settings = None,
    bots: Annotated[
        list[str] | None,
        Option(metavar="A,B,...", help="The bots to compile as well. Default: the game's own."),
    ] = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Compile a game's rules and bots, so that runs are faster."""
    from cardlab.api import compiling

    loaded = arguments.game_from(game, settings)
    with progress_bar() as progress:
        result = compiling.compile_game(loaded, arguments.specs_in(bots), progress=progress)
    if as_json:
        print_json(result.to_dict())
    else:
        for line in result.summary.splitlines():
            say(line)
