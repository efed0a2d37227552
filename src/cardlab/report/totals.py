"""What all the runs below a folder have played, by kind of run."""

from __future__ import annotations

import datetime
import itertools
import os
from collections import Counter, defaultdict
from pathlib import Path

from cardlab.core.errors import UserError
from cardlab.report.layout import Json, TextTable
from cardlab.runs.kinds import kind_of
from cardlab.runs.store import STORE_NAME, RunStore, stored_run

_COUNTS = ("runs", "unfinished", "matches", "games", "cpu_seconds")


def totals_of(folder: Path) -> Json:
    """Return the totals of the runs at any depth. One that cannot be read is only named."""
    places = (Path(top, STORE_NAME) for top, _, files in os.walk(folder) if STORE_NAME in files)
    stores = {path.resolve(): path for path in sorted(places)}  # a link is not another run
    if not stores:
        raise UserError(f"{folder} is not a run's folder: it has no {STORE_NAME}, at any depth")
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    skipped = []
    for path in stores.values():
        try:
            with stored_run(path.parent) as store:
                kind, counts = _counts(store)
            kinds[kind].update(counts)
        except UserError as error:
            skipped.append(str(error))
    rows = [{"kind": kind} | {n: kinds[kind][n] for n in _COUNTS} for kind in sorted(kinds)]
    overall = {name: sum(counts[name] for counts in kinds.values()) for name in _COUNTS}
    return {"kinds": rows, **overall, "skipped": skipped}


def _counts(store: RunStore) -> tuple[str, dict[str, float]]:
    run, result = store.read("description"), store.read("result")
    kind = run["kind"]
    repeats = kind_of(kind).holds_runs  # and those are counted for themselves
    if repeats or not (result and "cpu_seconds" in result):
        games, seconds = stored_totals(store)
        if result and not repeats:
            games = result.get("games", games)
    else:
        parts = [result, result.get("tournament") or {}]
        games, seconds = (sum(part.get(n, 0) for part in parts) for n in ("games", "cpu_seconds"))
    in_contest = (result or {}).get("by_contest") or store.has_conduct()
    matches = games // (2 * run["block_deals"]) if in_contest else 0
    return kind, dict(zip(_COUNTS, (1, result is None, matches, games, seconds), strict=True))


def stored_totals(store: RunStore) -> tuple[int, float]:
    """Return the games and CPU seconds of the blocks, and of those that were summed and dropped."""
    games, seconds = store.totals()
    generations = (store.read(f"generation {number}") for number in itertools.count())
    for summed in (*itertools.takewhile(bool, generations), store.read("training")):
        if summed:
            games += summed["totals"]["games"]
            seconds += summed["totals"]["cpu_seconds"]
    return games, seconds


def totals_table(totals: Json) -> TextTable:
    rows = [
        [
            row.get("kind", "all"),
            *(f"{row[name]:,}" for name in _COUNTS[:-1]),
            f"{row['cpu_seconds']:,.1f} s"
            if row["cpu_seconds"] < 60
            else str(datetime.timedelta(seconds=round(row["cpu_seconds"]))),
        ]
        for row in (*totals["kinds"], totals)
    ]
    columns = ["Kind", "Runs", "Unfinished", "Matches", "Games", "CPU time"]
    note = "Matches are those of a contest. CPU time is that of play, over all workers."
    return TextTable("", columns, rows, note, name_column=0)
