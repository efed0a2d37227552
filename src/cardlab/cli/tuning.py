"""The commands that fit a bot and judge it against a field."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cardlab
from cardlab.cli import arguments
from cardlab.cli.results import running, show

Bot = Annotated[str, Argument(metavar="BOT", help="A bot spec.")]
Against = Annotated[
    list[str] | None,
    Option(metavar="A,B,...", help="Bots or training families. Default: every training family."),
]
Goal = Annotated[
    str | None,
    Option(
        help="wins, payoff (a game), round (payoff a round) or points (a contest's)."
        " Default: the game's own; in a contest, points."
    ),
]
GamesEach = Annotated[
    int | None,
    Option(help="Games against each opponent. Default: 2,000; in a contest, 20 matches."),
]


def tune(
    game: arguments.GameName,
    bot: Bot,
    minutes: Annotated[float | None, Option(help="A budget in time.")] = None,
    games: Annotated[
        int | None, Option(help="A budget in games. Default for cmaes: 100,000, or 5,000 matches.")
    ] = None,
    candidates: Annotated[
        int | None, Option(help="A budget in candidates. Default for random: 24; for hill: 30.")
    ] = None,
    method: Annotated[str | None, Option(help="cmaes (the default), random or hill.")] = None,
    sweep: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B,...", help="Play these values. Repeat it for a grid."),
    ] = None,
    params: Annotated[
        list[str] | None,
        Option(
            metavar="A,B=LOW..HIGH,...", help="What to fit. Default: every number with a range."
        ),
    ] = None,
    from_defaults: Annotated[
        bool, Option("--from-defaults", help="Start from the values before its parameter file.")
    ] = False,
    against: Against = None,
    field: arguments.Field = None,
    objective: Goal = None,
    games_each: Annotated[
        int | None,
        Option(help="Games a candidate. Default: cmaes 100, rising; random 200; hill 350."),
    ] = None,
    check_games: Annotated[
        int | None, Option(help="Fresh games to measure the winner, and as many for the start.")
    ] = None,
    seats: arguments.Seats = None,
    settings: arguments.Settings = None,
    seed: arguments.Seed = "0",
    move_time: arguments.MoveTime = None,
    workers: arguments.Workers = None,
    cluster: arguments.Cluster = None,
    out: arguments.KeptOut = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Fit a bot's parameters, and write a file that is a bot spec."""
    with running(out or "its folder under runs") as progress:
        result = cardlab.tune(
            arguments.game_from(game, settings),
            bot,
            against=arguments.specs_in(against),
            field=field,
            objective=objective,
            method=method,
            params=params,
            sweep=sweep,
            from_defaults=from_defaults,
            minutes=minutes,
            games=games,
            candidates=candidates,
            games_each=games_each,
            check_games=check_games,
            seats=arguments.seats_from(settings, seats),
            seed=seed,
            move_time=move_time,
            workers=workers,
            cluster=cluster,
            out=out,
            progress=progress,
        )
    show("tune", result.to_dict(), Path(result.spec).parent if result.spec else out, as_json)


def zoo(
    game: arguments.GameName,
    bot: Bot,
    field: arguments.Field = None,
    games: GamesEach = None,
    seats: arguments.Seats = None,
    settings: arguments.Settings = None,
    seed: arguments.Seed = "0",
    move_time: arguments.MoveTime = None,
    workers: arguments.Workers = None,
    cluster: arguments.Cluster = None,
    out: arguments.Out = None,
    clock: arguments.Clock = False,
    record: arguments.Record = False,
    as_json: arguments.AsJson = False,
) -> None:
    """Score a bot against every family of the field."""
    with running(out) as progress:
        result = cardlab.zoo(
            arguments.game_from(game, settings, clock),
            bot,
            field=field,
            games=games,
            seats=arguments.seats_from(settings, seats),
            seed=seed,
            move_time=move_time,
            workers=workers,
            cluster=cluster,
            out=out,
            record=record,
            progress=progress,
        )
    show("zoo", result.to_dict(), out, as_json, record)


def gate(
    game: arguments.GameName,
    new: Annotated[str, Argument(metavar="NEW", help="The changed bot.")],
    old: Annotated[str, Argument(metavar="OLD", help="The bot that it would replace.")],
    field: arguments.Field = None,
    objective: Goal = None,
    tolerance: Annotated[
        float | None, Option(help="The loss allowed on held-out families. Default for wins: 0.01.")
    ] = None,
    games: GamesEach = None,
    seats: arguments.Seats = None,
    settings: arguments.Settings = None,
    seed: arguments.Seed = "0",
    move_time: arguments.MoveTime = None,
    workers: arguments.Workers = None,
    cluster: arguments.Cluster = None,
    out: arguments.Out = None,
    clock: arguments.Clock = False,
    as_json: arguments.AsJson = False,
) -> None:
    """Judge a change: keep, overfit or no gain."""
    with running(out) as progress:
        result = cardlab.gate(
            arguments.game_from(game, settings, clock),
            new,
            old,
            field=field,
            objective=objective,
            tolerance=tolerance,
            games=games,
            seats=arguments.seats_from(settings, seats),
            seed=seed,
            move_time=move_time,
            workers=workers,
            cluster=cluster,
            out=out,
            progress=progress,
        )
    show("gate", result.to_dict(), out, as_json)


def ablate(
    game: arguments.GameName,
    bot: Bot,
    parts: Annotated[
        list[str] | None,
        Option(metavar="A,B=VALUE,...", help="Parts, or other values to try. Default: every part."),
    ] = None,
    alone: Annotated[
        bool, Option("--alone", help="Add each part to the bare bot, rather than take it away.")
    ] = False,
    against: Against = None,
    field: arguments.Field = None,
    objective: Goal = None,
    games: Annotated[
        int | None,
        Option(help="Games against each opponent. Default: 1,000; in a contest, 5 matches."),
    ] = None,
    seats: arguments.Seats = None,
    settings: arguments.Settings = None,
    seed: arguments.Seed = "0",
    move_time: arguments.MoveTime = None,
    workers: arguments.Workers = None,
    cluster: arguments.Cluster = None,
    out: arguments.Out = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Measure what each part of a bot is worth."""
    with running(out) as progress:
        result = cardlab.ablate(
            arguments.game_from(game, settings),
            bot,
            parts=parts,
            alone=alone,
            against=arguments.specs_in(against),
            field=field,
            objective=objective,
            games=games,
            seats=arguments.seats_from(settings, seats),
            seed=seed,
            move_time=move_time,
            workers=workers,
            cluster=cluster,
            out=out,
            progress=progress,
        )
    show("ablate", result.to_dict(), out, as_json)
