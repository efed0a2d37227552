"""How a run shows its progress, an interruption and its result."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from cardlab.cli.output import print_json, print_table, progress_bar, say, warn
from cardlab.core.progress import Progress
from cardlab.report import contest, tables

_PRODUCTS = {"tune": "Parameters", "train": "Model", "solve": "Strategy", "champion": "Bot spec"}


@contextlib.contextmanager
def running(out: Path | str | None) -> Iterator[Progress]:
    try:
        with progress_bar() as progress:
            yield progress
    except KeyboardInterrupt:
        if out is None:
            warn("Stopped. With --out DIR, a run keeps its games and can be resumed.")
        else:
            warn(f"Stopped. What is finished is in {out}; the same command resumes.")
        raise typer.Exit(130) from None


def show_totals(folder: Path, as_json: bool) -> None:
    from cardlab.report.totals import totals_of, totals_table

    totals = totals_of(folder)
    for reason in totals["skipped"]:
        warn(f"warning: a run is left out: {reason}")
    if as_json:
        print_json(totals)
    else:
        print_table(totals_table(totals))


def show(
    kind: str, result: dict[str, Any], out: Path | None, as_json: bool, recorded: bool = False
) -> None:
    from cardlab.report.tuning_tables import TABLES
    from cardlab.runs.store import DECISIONS_NAME, REPORT_NAME

    for line in tables.forfeit_lines(result):
        warn(f"warning: {line}")
    if result.get("on_clock"):
        warn(f"note: {tables.ON_CLOCK}")
    if as_json:
        print_json(result)
        return
    if kind == "match":
        first = contest.contest_table if result.get("contest") else tables.match_table
        for table in (first(result), *contest.winnings_tables(result.get("winnings", []))[:2]):
            print_table(table)
            say()
        say(result["summary"])
        for line in tables.sprt_lines(result["sprt"]) if result["sprt"] else ():
            say(line)
    elif kind == "tournament":
        print_table(tables.tournament_table(result))
    elif kind in TABLES:
        for table in TABLES[kind](result):
            print_table(table)
            say()
        say(result["summary"])
    else:
        if result["tournament"]:
            print_table(tables.tournament_table(result["tournament"]))
            say()
        print_table(tables.ladder_table(result))
    if out is not None:
        say()
        if result.get("spec") and result.get("promoted", True):
            say(f"{_PRODUCTS[kind]}: {result['spec']}")
        if recorded:
            say(f"Decisions: {out / DECISIONS_NAME}")
        say(f"Report: {out / REPORT_NAME}")
