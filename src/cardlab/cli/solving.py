"""The commands that solve a game, and measure how far a bot is from its solution."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cardlab
from cardlab.cli import arguments
from cardlab.cli.output import print_json, say
from cardlab.cli.results import running, show


def solve(
    game: arguments.GameName,
    until: Annotated[
        float | None, Option(metavar="X", help="Stop at this exploitability. Default: 0.001.")
    ] = None,
    iterations: Annotated[int | None, Option(help="A budget in iterations.")] = None,
    minutes: Annotated[float | None, Option(help="A budget in time. Default: 10.")] = None,
    method: Annotated[
        str | None, Option(help="dcfr (the default) or cfr+; for a large game, sampled.")
    ] = None,
    buckets: Annotated[
        int | None, Option(help="For sampled, the size of the abstraction. Default: 224.")
    ] = None,
    settings: arguments.Settings = None,
    seed: arguments.Seed = "0",
    workers: Annotated[int | None, Option(hidden=True)] = None,
    out: arguments.KeptOut = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Find an equilibrium by CFR, and write a file that is a bot spec."""
    with running(out or "its folder under runs") as progress:
        result = cardlab.solve(
            arguments.game_from(game, settings),
            method=method,
            until=until,
            iterations=iterations,
            minutes=minutes,
            buckets=buckets,
            seed=seed,
            out=out,
            progress=progress,
        )
    show("solve", result.to_dict(), Path(result.folder), as_json)


def exploit(
    game: arguments.GameName,
    bot: Annotated[str, Argument(metavar="BOT", help="A bot spec.")],
    games: Annotated[
        int | None, Option(help="For a local best response, the games. Default: 10,000.")
    ] = None,
    size: Annotated[
        int | None, Option("--range", help="The hands that it follows. Default: 64.")
    ] = None,
    samples: Annotated[
        int | None, Option(help="In a small game, the times to ask a bot that has no policy.")
    ] = None,
    settings: arguments.Settings = None,
    seed: arguments.Seed = "0",
    workers: arguments.Workers = None,
    cluster: arguments.Cluster = None,
    out: arguments.Out = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Measure what a best response wins from a bot."""
    with running(out) as progress:
        result = cardlab.exploit(
            arguments.game_from(game, settings),
            bot,
            games=games,
            range=size,
            samples=samples,
            seed=seed,
            workers=workers,
            cluster=cluster,
            out=out,
            progress=progress,
        )
    if as_json:
        print_json(result.to_dict())
    else:
        say(result.summary)
