"""The command that starts a new game."""

from __future__ import annotations

import shlex
from typing import Annotated

from typer import Argument, Option

from cardlab.cli import arguments
from cardlab.cli.output import print_json, say


def new(
    name: Annotated[str, Argument(metavar="NAME", help="The name of the game, and of its file.")],
    like: Annotated[
        str | None,
        Option(metavar="GAME", help="Start from a copy of a classic game, such as hearts."),
    ] = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Write NAME.py, a small working game for you to change."""
    from cardlab.studio.new_game import write_game

    path = write_game(name, like)
    if as_json:
        print_json({"file": str(path)})
        return
    what = "a game of tricks for two" if like is None else f"a copy of {like.strip().lower()}"
    say(f"Wrote {path}, {what}. Change its rules, and then:")
    for command, job in (
        ("check", "tests them"),
        ("play", "lets you try them"),
        ("champion", "makes a strong bot"),
    ):
        say(f"  cardlab {command:8} {shlex.quote(str(path))}   {job}")
