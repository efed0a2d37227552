"""How a run shows its progress, an interruption and its result."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from cardlab.cli.output import print_json, print_table, progress_bar, say, warn
from cardlab.progress import Progress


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
    from cardlab.report.kinds import layout_of
    from cardlab.report.unfinished import unfinished_lines
    from cardlab.report.wording import ON_CLOCK, forfeit_lines
    from cardlab.runs.store import DECISIONS_NAME, REPORT_NAME

    for line in forfeit_lines(result):
        warn(f"warning: {line}")
    if result.get("on_clock"):
        warn(f"note: {ON_CLOCK}")
    if as_json:
        for line in unfinished_lines(result)[:1]:
            warn(f"note: {line}")
        print_json(result)
        return
    layout = layout_of(kind, result)
    for number, table in enumerate(layout.tables):
        if number:
            say()
        print_table(table)
    if lines := [line for line in (layout.summary, *layout.lines) if line]:
        for line in ("", *lines):
            say(line)
    if lines := unfinished_lines(result):
        for line in ("", *lines) if layout.tables else lines:
            say(line)
    if out is not None:
        say()
        if result.get("spec") and result.get("promoted", True):
            say(f"{layout.product}: {result['spec']}")
        if recorded:
            say(f"Decisions: {out / DECISIONS_NAME}")
        say(f"Report: {out / REPORT_NAME}")
