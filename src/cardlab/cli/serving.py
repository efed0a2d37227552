"""The command that runs the web table."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cardlab.cli import arguments
from cardlab.cli.output import log_lines, release_warnings
from cardlab.core.errors import UserError, printable
from cardlab.core.options import given_settings
from cardlab.formats.files import expanded


def serve(
    games: Annotated[
        list[str] | None,
        Argument(metavar="GAME", help="The games to offer, by name or .py file. Default: all."),
    ] = None,
    port: Annotated[
        int, Option(min=0, max=65_535, help="The port to listen on. With 0, a free one is chosen.")
    ] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    origin: Annotated[
        list[str] | None,
        Option(metavar="URL", help="The URL that players open, if it is a proxy's or a host name."),
    ] = None,
    out: Annotated[
        Path, Option(metavar="DIR", help="Keep the tables and the leaderboards in this folder.")
    ] = Path("runs/table"),
    settings: arguments.Settings = None,
    bots: Annotated[
        list[str] | None,
        Option(
            metavar="A,B,...", help="Offer these bots as well as the game's own. May be repeated."
        ),
    ] = None,
    think: Annotated[
        float, Option(min=0.01, max=600, help="The seconds that a bot may take over a move.")
    ] = 5.0,
    away: Annotated[
        float,
        Option(
            min=0,
            max=86_400,
            help="A bot takes over from a player after this many seconds offline.",
        ),
    ] = 30.0,
    pace: Annotated[
        float, Option(min=0, max=10, help="Multiply the pauses between bots' moves by this.")
    ] = 1.0,
) -> None:
    """Play against bots and friends in a web browser."""
    from cardlab.web import server
    from cardlab.web.catalog import offers
    from cardlab.web.limits import Timing

    if math.isnan(think + away + pace):
        raise UserError("--think, --away and --pace take numbers")
    offered = offers(games or (), given_settings(settings), arguments.specs_in(bots) or ())

    def announce(lines: Sequence[str]) -> None:
        release_warnings()
        print(*map(printable, lines), sep="\n", flush=True)

    with log_lines():
        timing = Timing(pace, think, away)
        server.serve(offered, expanded(out), host, port, origin or (), timing, announce)
