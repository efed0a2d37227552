"""The commands that play and report runs. Each takes the `options` of its Python function."""

from __future__ import annotations

import inspect
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import cardlab
from cardlab.cli.arguments import AsJson, Clock, Settings, game_from, seats_from, specs_in
from cardlab.cli.output import log_lines, print_json, progress_bar, say, warn
from cardlab.cli.results import running, show, show_totals
from cardlab.core.errors import UserError, quote


def match(
    clock: Clock = False, settings: Settings = None, as_json: AsJson = False, **options: Any
) -> None:
    """Play one bot against others, and say which is stronger."""
    _run("match", settings, as_json, options, clock)


def ladder(
    clock: Clock = False, settings: Settings = None, as_json: AsJson = False, **options: Any
) -> None:
    """Rate several bots by playing every pair of them."""
    _run("ladder", settings, as_json, options, clock)


def tournament(
    clock: Clock = False, settings: Settings = None, as_json: AsJson = False, **options: Any
) -> None:
    """Rank bots by playing them at randomly drawn tables."""
    _run("tournament", settings, as_json, options, clock)


def zoo(
    clock: Clock = False, settings: Settings = None, as_json: AsJson = False, **options: Any
) -> None:
    """Score a bot against a varied field of opponents."""
    _run("zoo", settings, as_json, options, clock)


def gate(
    clock: Clock = False, settings: Settings = None, as_json: AsJson = False, **options: Any
) -> None:
    """Test whether a change to a bot is worth keeping."""
    _run("gate", settings, as_json, options, clock)


def ablate(settings: Settings = None, as_json: AsJson = False, **options: Any) -> None:
    """Measure what each part of a bot adds to its strength."""
    _run("ablate", settings, as_json, options)


def review(settings: Settings = None, as_json: AsJson = False, **options: Any) -> None:
    """Find the decisions in which a bot loses most."""
    _run("review", settings, as_json, options, kept=True)


def tune(settings: Settings = None, as_json: AsJson = False, **options: Any) -> None:
    """Find better values for a bot's parameters, and save them."""
    _run("tune", settings, as_json, options, kept=True)


def balance(settings: Settings = None, as_json: AsJson = False, **options: Any) -> None:
    """Measure what cards, seats, luck and rules do to a game."""
    _run("balance", settings, as_json, options, kept=True)


def champion(settings: Settings = None, as_json: AsJson = False, **options: Any) -> None:
    """Build and rate the best bot that a few minutes allow."""
    with log_lines():
        _run("champion", settings, as_json, options, kept=True)


def train(settings: Settings = None, as_json: AsJson = False, **options: Any) -> None:
    """Train a neural network for a bot by self-play."""
    text = " ".join(options.get("also_seats", ()))
    try:
        options["also_seats"] = [int(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise UserError(f"--also-seats takes numbers, as in 3,4; not {quote(text)}") from None
    with log_lines():
        _run("train", settings, as_json, options, kept=True)


def solve(
    settings: Settings = None,
    as_json: AsJson = False,
    workers: Annotated[int | None, Option(hidden=True)] = None,  # accepted, like any other run
    **options: Any,
) -> None:
    """Compute a near-equilibrium strategy for a two-player game."""
    _run("solve", settings, as_json, options, kept=True)


def exploit(settings: Settings = None, as_json: AsJson = False, **options: Any) -> None:
    """Measure what a bot loses to one that knows its strategy."""
    result = _call("exploit", settings, options)
    if as_json:
        print_json(result)
    else:
        say(result["summary"])


def report(
    run: Annotated[
        Path,
        Argument(metavar="RUN", help="The folder of a stored run, or one that holds many runs."),
    ],
    as_json: AsJson = False,
) -> None:
    """Show a stored run, finished or not, or total up many."""
    from cardlab.runs.store import REPORT_NAME, STORE_NAME, read_run

    if not (run / STORE_NAME).exists():
        show_totals(run, as_json)
        return
    from cardlab.report.page import rewrite_report

    description, result = read_run(run)
    if result is None:
        from cardlab.api.unfinished import result_so_far

        result = result_so_far(run)
        rewrite_report(run / REPORT_NAME, description, result)
    # A run that has ended meanwhile must not be left with the page of an unfinished one.
    if final := read_run(run)[1]:
        rewrite_report(run / REPORT_NAME, description, result := final)
    show(description["kind"], result, run, as_json)


def export(as_json: AsJson = False, **options: Any) -> None:
    """Write a stored run's games as Parquet or poker histories."""
    with progress_bar() as progress:
        done = cardlab.export(**options, progress=progress)
    if as_json:
        print_json(done.to_dict())
    else:
        rows = "" if done.decisions is None else f"{done.decisions:,} decisions of "
        say(f"Wrote {rows}{done.games:,} games to {done.file}")


def _run(
    kind: str,
    settings: list[str] | None,
    as_json: bool,
    options: dict[str, Any],
    clock: bool = False,
    kept: bool = False,
) -> None:
    """Play a run and show its result. One that is `kept` has a folder even without --out."""
    result = _call(kind, settings, options, clock, kept)
    for warning in result.get("warnings", ()):
        warn(f"warning: {warning}")
    out = Path(result["spec"]).parent if result.get("spec") else options.get("out")
    folder = result.get("folder", out)
    show(
        kind,
        result,
        None if folder is None else Path(folder),
        as_json,
        options.get("record", False),
    )


def _call(
    kind: str,
    settings: list[str] | None,
    options: dict[str, Any],
    clock: bool = False,
    kept: bool = False,
) -> dict[str, Any]:
    function = getattr(cardlab, kind)
    with running(options.get("out", "its folder under runs" if kept else None)) as progress:
        game = game_from(options.pop("game"), settings, clock)
        players = options.pop("bots") if kind == "match" else ()
        for name in options.keys() & {"bots", "against"}:
            if isinstance(options[name], list):  # and not a single bot
                options[name] = specs_in(options[name])
        if "seats" in inspect.signature(function).parameters:
            options["seats"] = seats_from(settings, options.get("seats"))
        result = function(game, *players, **options, progress=progress)
    described: dict[str, Any] = result.to_dict()
    return described
