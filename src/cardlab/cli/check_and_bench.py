"""The commands that test a game and time the engine."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cardlab.cli import arguments
from cardlab.cli.output import print_json, print_table, progress_bar, say
from cardlab.core.options import find_option, given_settings, show
from cardlab.report.layout import TextTable

_MOVES_SHOWN = 40


def check(
    game: arguments.GameName,
    games: Annotated[
        int | None, Option(help="The number of games to examine. Default: a few seconds' worth.")
    ] = None,
    settings: arguments.Settings = None,
    seed: Annotated[str, Option(help="Any number or text. It decides the games.")] = "0",
    bots: Annotated[
        list[str] | None,
        Option(
            metavar="A,B,...",
            help="The bots that play the games. Default: random play, and the game's own bots.",
        ),
    ] = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Test a game for bugs and leaked cards; exit 1 on a fault."""
    from cardlab.check.line_coverage import line_ranges
    from cardlab.check.suite import CHECKS, check_fully

    loaded = arguments.game_from(game, settings)
    fixed = [find_option(loaded.options, name, "setting").name for name in given_settings(settings)]
    with progress_bar() as progress:
        result = check_fully(loaded, fixed, games, seed, arguments.specs_in(bots), progress)
    if as_json:
        print_json(result.to_dict())
        raise typer.Exit(0 if result.ok else 1)
    failed = {failure.check: failure for failure in result.failures}
    for name, claim in CHECKS.items():
        if failure := failed.get(name):
            moves = " ".join(map(str, failure.moves[:_MOVES_SHOWN])) or "none"
            if len(failure.moves) > _MOVES_SHOWN:
                moves += f" ... ({len(failure.moves):,} in all; --json lists them)"
            elif any(
                name != f"action {n}"
                for n, name in zip(failure.moves, failure.move_names, strict=True)
            ):
                moves += f" ({'; '.join(failure.move_names)})"
            say(f"FAILED   {claim}")
            say(f"           {failure.message}")
            changed = "".join(
                f"--set {setting}={show(value)}, "
                for setting, value in failure.settings.items()
                if value != result.settings[setting]
            )
            say(f"           {changed}seed {failure.seed}, deal {failure.deal}, moves: {moves}")
        elif result.tested[name]:
            say(f"ok       {claim} ({result.tested[name]:,} times)")
        elif name != "bots":
            say(f"untested {claim}")
    if result.rules_file is None:
        say("The rules are compiled, so check cannot tell which of their lines ran.")
    elif result.unrun:
        lines = f"line{'s' * (len(result.unrun) > 1)} {line_ranges(result.unrun)}"
        say(f"No test reached {lines} of {Path(result.rules_file).name}.")
    else:
        say(f"Every line of the rules in {Path(result.rules_file).name} ran.")
    for warning in result.warnings:
        say(f"warning: {warning}")
    for advice in result.table_advice:
        say(f"for the browser: {advice}")
    games_played = f"{result.games:,} game{'s' * (result.games > 1)}"
    if [*failed] == ["bots"]:
        say(f"A bot fails. No fault was found in the rules of {loaded.name}, over {games_played}.")
    else:
        say(f"{loaded.name} {'passes' if result.ok else 'fails'}, over {games_played}.")
    raise typer.Exit(0 if result.ok else 1)


def bench(
    games: Annotated[
        list[str] | None,
        Argument(metavar="GAME", help="The games to time. Default: all of them."),
    ] = None,
    only: Annotated[
        list[str] | None,
        Option(
            metavar="NAME,...",
            help="The benchmarks to run: rates, start, rate, table, compile, ladder, record,"
            " strength, workers, scale or all. Default: rates and start.",
        ),
    ] = None,
    seconds: Annotated[float, Option(help="Measure each speed for this many CPU seconds.")] = 2.0,
    against: Annotated[
        list[str] | None,
        Option(metavar="GAME:N:COMMAND", help="Also time a program that plays N games of GAME."),
    ] = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Measure cardlab's own speed, use of memory and strength."""
    from cardlab.bench.suites import bench as measure

    names = [name for text in only or () for name in text.split(",") if name.strip()]
    with progress_bar() as progress:
        result = measure(games or (), names, seconds, against or (), progress)
    if as_json:
        print_json(result)
        return
    units = result["units"]
    rates = [
        [name, f"{rate:,.{0 if rate >= 10 else 2}f}", units[name]]
        for name, rate in result["rates"].items()
    ]
    note = " ".join(result["skipped"])
    ratios = [[name, f"{ratio:.2f}"] for name, ratio in result["ratios"].items()]
    tables = [
        TextTable("", ["Work", "In a CPU second", "Unit"], rates, note, name_column=0),
        TextTable("", ["Comparison", "Ratio"], ratios, "", name_column=0),
        TextTable("", ["Figure", "Value"], _flat("", result["figures"]), "", name_column=0),
    ]
    say(f"These figures are for the {result['build']} build of cardlab.")
    for table in (table for table in tables if table.rows):
        say()
        print_table(table)


def _flat(name: str, value: object) -> list[list[str]]:
    """Return nested figures as rows."""
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value, 1)
        return [row for key, part in parts for row in _flat(f"{name} {key}".strip(), part)]
    if isinstance(value, float):
        value = f"{value:.2g}" if abs(value) < 1 else f"{value:,.2f}"
    return [[name.replace("_", " "), str(value)]]
