"""The commands for a game's designer."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cardlab
from cardlab.cli import arguments
from cardlab.cli.output import log_lines, print_json, say, warn
from cardlab.cli.results import running, show


def new(
    name: Annotated[str, Argument(metavar="NAME", help="The game's name, and its file's.")],
    as_json: arguments.AsJson = False,
) -> None:
    """Write NAME.py, a small working game to make your own."""
    from cardlab.studio.new_game import write_game

    path = write_game(name)
    if as_json:
        print_json({"file": str(path)})
        return
    say(f"Wrote {path}, a game of tricks for two. Change its rules, and then:")
    for command, job in (
        ("check", "tests them"),
        ("play", "lets you try them"),
        ("champion", "makes a strong bot"),
    ):
        say(f"  cardlab {command:8} {shlex.quote(str(path))}   {job}")


def champion(
    game: arguments.GameName,
    minutes: Annotated[float, Option(help="About how long to take, by the clock.")] = 5.0,
    bots: Annotated[
        list[str] | None,
        Option("--bots", metavar="A,B,...", help="Bots of your own, to build on and to beat."),
    ] = None,
    ms: Annotated[
        float | None,
        Option(help="A search's time for a move. Default: what leaves time to rate it."),
    ] = None,
    seats: arguments.Seats = None,
    settings: arguments.Settings = None,
    seed: arguments.Seed = "0",
    workers: arguments.Workers = None,
    cluster: arguments.Cluster = None,
    out: arguments.KeptOut = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Make the best bot that the time allows, rate it, and write a file that is its spec."""
    with running(out or "its folder under runs") as progress, log_lines():
        result = cardlab.champion(
            arguments.game_from(game, settings),
            minutes=minutes,
            bots=arguments.specs_in(bots),
            ms=ms,
            seats=arguments.seats_from(settings, seats),
            seed=seed,
            workers=workers,
            cluster=cluster,
            out=out,
            progress=progress,
        )
    for warning in result.warnings:
        warn(f"warning: {warning}")
    show("champion", result.to_dict(), Path(result.folder), as_json)


def balance(
    game: arguments.GameName,
    vary: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B,...", help="A setting and its values. May be repeated."),
    ] = None,
    bots: Annotated[
        list[str] | None,
        Option("--bots", metavar="A,B,...", help="Bots of unequal skill. Default: up to four."),
    ] = None,
    games: Annotated[
        int | None, Option(help="Games of self-play, and for each pair. Default: 2,000.")
    ] = None,
    seats: arguments.Seats = None,
    settings: arguments.Settings = None,
    seed: arguments.Seed = "0",
    workers: arguments.Workers = None,
    cluster: arguments.Cluster = None,
    out: arguments.KeptOut = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Measure what a rule does to the seats' chances, the length, the actions and skill."""
    with running(out or "its folder under runs") as progress:
        result = cardlab.balance(
            arguments.game_from(game, settings),
            vary or (),
            bots=arguments.specs_in(bots),
            games=games,
            seats=arguments.seats_from(settings, seats),
            seed=seed,
            workers=workers,
            cluster=cluster,
            out=out,
            progress=progress,
        )
    show("balance", result.to_dict(), Path(result.folder), as_json)
