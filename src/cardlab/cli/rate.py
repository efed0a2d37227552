"""The command that rates anyone's results."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cardlab
from cardlab.cli import arguments
from cardlab.cli.output import log_lines, print_table, say, warn

if TYPE_CHECKING:
    from cardlab.api.rate import RateResult

_PAIRS_AT_ONCE = 10_000


def rate(as_json: arguments.AsJson = False, **options: Any) -> None:
    """Compute Elo ratings from any file of game results."""
    from cardlab.report import rated_tables
    from cardlab.runs.store import REPORT_NAME

    with log_lines():
        rated = cardlab.rate(**options)
    out, csv = options.get("out"), options.get("csv")
    result = replace(rated, pairs=[]).to_dict()
    apart = rated_tables.apart_line(result)
    if as_json:
        if apart:
            warn(f"note: {apart}")
        _print_json(json.dumps(result, allow_nan=False), rated)
        return
    if apart:
        say(apart)
    explained = set()
    for group, table in rated_tables.group_tables(result):
        if apart:
            say()
        print_table(replace(table, note="") if table.note in explained else table)
        explained.add(table.note)
        if group["seat_edge"]:
            say()
            say(group["seat_edge"])
    if out or csv:
        say()
    if csv:
        say(f"Ratings: {csv}")
    if out:
        say(f"Report: {Path(out, REPORT_NAME)}")


def _print_json(without_pairs: str, rated: RateResult) -> None:
    """Write the pairs in parts: as dicts and text, a million would take 400 MB at once."""
    print(without_pairs.removesuffix("]}"), end="")
    for start in range(0, len(rated.pairs), _PAIRS_AT_ONCE):
        part = json.dumps([pair.to_dict() for pair in rated.pairs[start : start + _PAIRS_AT_ONCE]])
        print(", " if start else "", part[1:-1], sep="", end="")
    print("]}")
