"""The commands that play and report runs."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cardlab
from cardlab.cli import arguments
from cardlab.cli.output import print_json, progress_bar, say
from cardlab.cli.results import running, show, show_totals
from cardlab.core.errors import UserError


def match(
    game: arguments.GameName,
    bots: Annotated[list[str], Argument(metavar="A B [C...]", help="Bot specs; A is measured.")],
    games: Annotated[
        int | None, Option(help="Games in all. Default: 2,000; with --sprt, at most 200,000.")
    ] = None,
    sprt: Annotated[bool, Option("--sprt", help="Stop once a sequential test decides.")] = False,
    elo0: Annotated[float | None, Option(help="The edge that fails --sprt. Default: 0.")] = None,
    elo1: Annotated[float | None, Option(help="The edge that passes it. Default: 10.")] = None,
    reduce_variance: Annotated[
        bool, Option("--reduce-variance", help="Also give the payoff with less luck in it.")
    ] = False,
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
    """Play one bot against others, each deal from every seat."""
    with running(out) as progress:
        result = cardlab.match(
            arguments.game_from(game, settings, clock),
            *bots,
            seats=arguments.seats_from(settings, seats),
            games=games,
            sprt=sprt,
            elo0=elo0,
            elo1=elo1,
            reduce_variance=reduce_variance,
            seed=seed,
            move_time=move_time,
            workers=workers,
            cluster=cluster,
            out=out,
            record=record,
            progress=progress,
        )
    show("match", result.to_dict(), out, as_json, record)


def ladder(
    game: arguments.GameName,
    bots: arguments.Bots = None,
    games: Annotated[
        int | None, Option(help="Games for each pair. Default: 800; in a contest, 5 matches.")
    ] = None,
    tournament: Annotated[int, Option(help="Also play this many games at random tables.")] = 0,
    tournament_seats: Annotated[int, Option(help="Seats at those tables.")] = 4,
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
    """Rate bots by a round robin."""
    with running(out) as progress:
        result = cardlab.ladder(
            arguments.game_from(game, settings, clock),
            arguments.specs_in(bots),
            games=games,
            tournament=tournament,
            tournament_seats=tournament_seats,
            seed=seed,
            move_time=move_time,
            workers=workers,
            cluster=cluster,
            out=out,
            record=record,
            progress=progress,
        )
    show("ladder", result.to_dict(), out, as_json, record)


def tournament(
    game: arguments.GameName,
    bots: arguments.Bots = None,
    games: Annotated[
        int | None, Option(help="Games in all. Default: 3,000; in a contest, 100 matches.")
    ] = None,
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
    """Rank bots by play at randomly drawn tables."""
    with running(out) as progress:
        result = cardlab.tournament(
            arguments.game_from(game, settings, clock),
            arguments.specs_in(bots),
            seats=arguments.seats_from(settings, seats),
            games=games,
            seed=seed,
            move_time=move_time,
            workers=workers,
            cluster=cluster,
            out=out,
            record=record,
            progress=progress,
        )
    show("tournament", result.to_dict(), out, as_json, record)


def report(
    run: Annotated[Path, Argument(metavar="RUN", help="A run's folder, or a folder of runs.")],
    as_json: arguments.AsJson = False,
) -> None:
    """Show a stored run's result and write its report again, or total a folder of runs."""
    from cardlab.runs.store import REPORT_NAME, STORE_NAME, read_run

    if not (run / STORE_NAME).exists():
        show_totals(run, as_json)
        return
    from cardlab.report.page import write_report

    description, result = read_run(run)
    if result is None:
        raise UserError(
            f"the run has not finished; resume it: {description['command']} --out {run}"
        )
    write_report(run / REPORT_NAME, description, result)
    show(description["kind"], result, run, as_json)


def export(
    run: Annotated[Path, Argument(metavar="RUN", help="A run's folder.")],
    kind: Annotated[
        str | None, Option("--format", help="parquet or, for poker, phh. Default: by --out.")
    ] = None,
    out: Annotated[
        str | None, Option(metavar="FILE", help="Default: a file in the run's folder.")
    ] = None,
    workers: arguments.Workers = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Write a stored run's decisions as Parquet, or its hands as PHH."""
    with progress_bar() as progress:
        done = cardlab.export(run, format=kind, out=out, workers=workers, progress=progress)
    if as_json:
        print_json(done.to_dict())
    else:
        rows = "" if done.decisions is None else f"{done.decisions:,} decisions of "
        say(f"Wrote {rows}{done.games:,} games to {done.file}")
