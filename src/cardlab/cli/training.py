"""The command that trains a model."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cardlab
from cardlab.cli import arguments
from cardlab.cli.output import log_lines
from cardlab.cli.results import running, show
from cardlab.core.errors import UserError, quote


def train(
    game: arguments.GameName,
    bot: Annotated[
        str | None, Argument(help="The searching bot that the model is for. Default: the game's.")
    ] = None,
    minutes: Annotated[float | None, Option(help="A budget in time. Default: 10.")] = None,
    generations: Annotated[int | None, Option(help="A budget in generations.")] = None,
    width: Annotated[int | None, Option(help="Units in the first layer. Default: 128.")] = None,
    positions: Annotated[
        int | None, Option(help="The most positions in a generation. Default: 2,000,000.")
    ] = None,
    gate_games: Annotated[
        int | None, Option(help="The most games in a generation's test. Default: 2,000.")
    ] = None,
    field: arguments.Field = None,
    seats: arguments.Seats = None,
    also_seats: Annotated[
        str, Option(metavar="N,M,...", help="Give a quarter of self-play to these table sizes.")
    ] = "",
    settings: arguments.Settings = None,
    seed: arguments.Seed = "0",
    workers: arguments.Workers = None,
    cluster: arguments.Cluster = None,
    out: arguments.KeptOut = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Train a model by self-play, and write a file that is a bot spec."""
    try:
        sizes = [int(word) for word in also_seats.replace(",", " ").split()]
    except ValueError:
        raise UserError(f"--also-seats takes numbers, as in 3,4; not {quote(also_seats)}") from None
    with running(out or "its folder under runs") as progress, log_lines():
        result = cardlab.train(
            arguments.game_from(game, settings),
            bot,
            minutes=minutes,
            generations=generations,
            width=width,
            positions=positions,
            gate_games=gate_games,
            field=field,
            seats=arguments.seats_from(settings, seats),
            also_seats=sizes,
            seed=seed,
            workers=workers,
            cluster=cluster,
            out=out,
            progress=progress,
        )
    show("train", result.to_dict(), Path(result.folder), as_json)
