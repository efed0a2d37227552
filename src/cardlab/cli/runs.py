"""The commands that play and report runs."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import cardlab
from cardlab.cli import shared
from cardlab.cli.output import print_json, print_table, progress_bar, say, warn
from cardlab.core.errors import UserError
from cardlab.core.progress import Progress
from cardlab.core.specs import split_specs
from cardlab.report import tables


def match(
    game: shared.GameName,
    bots: Annotated[list[str], Argument(metavar="A B [C...]", help="Bot specs; A is measured.")],
    games: Annotated[
        int | None, Option(help="Games in all. Default: 2,000; with --sprt, at most 200,000.")
    ] = None,
    sprt: Annotated[bool, Option("--sprt", help="Stop once a sequential test decides.")] = False,
    elo0: Annotated[float | None, Option(help="The edge that fails --sprt. Default: 0.")] = None,
    elo1: Annotated[float | None, Option(help="The edge that passes it. Default: 10.")] = None,
    seats: shared.Seats = None,
    settings: shared.Settings = None,
    seed: shared.Seed = "0",
    workers: shared.Workers = None,
    out: shared.Out = None,
    as_json: shared.AsJson = False,
) -> None:
    """Play one bot against others, each deal from every seat."""
    with _running(out) as progress:
        result = cardlab.match(
            shared.game_from(game, settings),
            *bots,
            seats=_seats(settings, seats),
            games=games,
            sprt=sprt,
            elo0=elo0,
            elo1=elo1,
            seed=seed,
            workers=workers,
            out=out,
            progress=progress,
        )
    _show("match", result.to_dict(), out, as_json)


def ladder(
    game: shared.GameName,
    bots: shared.Bots = None,
    games: Annotated[int, Option(help="Games for each pair of bots.")] = 800,
    tournament: Annotated[int, Option(help="Also play this many games at random tables.")] = 0,
    tournament_seats: Annotated[int, Option(help="Seats at those tables.")] = 4,
    settings: shared.Settings = None,
    seed: shared.Seed = "0",
    workers: shared.Workers = None,
    out: shared.Out = None,
    as_json: shared.AsJson = False,
) -> None:
    """Rate bots by a round robin."""
    with _running(out) as progress:
        result = cardlab.ladder(
            shared.game_from(game, settings),
            _specs(bots),
            games=games,
            tournament=tournament,
            tournament_seats=tournament_seats,
            seed=seed,
            workers=workers,
            out=out,
            progress=progress,
        )
    _show("ladder", result.to_dict(), out, as_json)


def tournament(
    game: shared.GameName,
    bots: shared.Bots = None,
    games: Annotated[int, Option(help="Games in all.")] = 3000,
    seats: shared.Seats = None,
    settings: shared.Settings = None,
    seed: shared.Seed = "0",
    workers: shared.Workers = None,
    out: shared.Out = None,
    as_json: shared.AsJson = False,
) -> None:
    """Rank bots by play at randomly drawn tables."""
    with _running(out) as progress:
        result = cardlab.tournament(
            shared.game_from(game, settings),
            _specs(bots),
            seats=_seats(settings, seats),
            games=games,
            seed=seed,
            workers=workers,
            out=out,
            progress=progress,
        )
    _show("tournament", result.to_dict(), out, as_json)


def report(
    run: Annotated[Path, Argument(metavar="RUN", help="A run's folder.")],
    as_json: shared.AsJson = False,
) -> None:
    """Show a stored run's result, and write its report again."""
    from cardlab.arena.store import REPORT_NAME, read_run
    from cardlab.report.page import write_report

    description, result = read_run(run)
    if result is None:
        raise UserError(
            f"the run has not finished; resume it: {description['command']} --out {run}"
        )
    write_report(run / REPORT_NAME, description, result)
    _show(description["kind"], result, run, as_json)


def _seats(settings: list[str] | None, seats: int | None) -> int | None:
    """Return the seats asked for, in either way. The game has already checked its setting."""
    players = shared.given_settings(settings).get("players")
    if players is None:
        return seats
    if seats is not None and seats != float(players):
        raise UserError(f"--seats {seats} and --set players={players} disagree")
    return int(float(players))


def _specs(bots: list[str] | None) -> list[str] | None:
    return [spec for text in bots for spec in split_specs(text)] if bots else None


@contextlib.contextmanager
def _running(out: Path | None) -> Iterator[Progress]:
    try:
        with progress_bar() as progress:
            yield progress
    except KeyboardInterrupt:
        if out is None:
            warn("Stopped. With --out DIR, a run keeps its games and can be resumed.")
        else:
            warn(f"Stopped. The finished games are in {out}; the same command resumes.")
        raise typer.Exit(130) from None


def _show(kind: str, result: dict[str, Any], out: Path | None, as_json: bool) -> None:
    from cardlab.arena.store import REPORT_NAME

    for line in tables.forfeit_lines(result):
        warn(f"warning: {line}")
    if as_json:
        print_json(result)
        return
    if kind == "match":
        print_table(tables.match_table(result))
        say()
        say(result["summary"])
        for line in tables.sprt_lines(result["sprt"]) if result["sprt"] else ():
            say(line)
    elif kind == "tournament":
        print_table(tables.tournament_table(result))
    else:
        if result["tournament"]:
            print_table(tables.tournament_table(result["tournament"]))
            say()
        print_table(tables.ladder_table(result))
    if out is not None:
        say()
        say(f"Report: {out / REPORT_NAME}")
