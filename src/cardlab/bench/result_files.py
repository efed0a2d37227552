"""What `rate` costs on large files, each in a process of its own."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from cardlab.bench.commands import measure
from cardlab.progress import Progress
from cardlab.result_files.names import MOST_BOTS

ROWS = 1_000_000
_USUAL_BOTS = 100
_CHUNK = 10_000
_ONE_CORE = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# Each form's header, and a row of it.
_FORMS = {
    "pairs.csv": ("first,second,wins,losses,draws\n", "{a},{b},{wins},{losses},{draws}\n"),
    "winners.csv": ("first,second,winner\n", "{a},{b},{winner}\n"),
    "results.tsv": ("first\tsecond\tresult\n", "{a}\t{b}\t{result}\n"),
    "pairs.jsonl": ("", '{{"first":"{a}","second":"{b}","wins":{wins},"losses":{losses}}}\n'),
    "winners.jsonl": ("", '{{"first":"{a}","second":"{b}","winner":"{winner}"}}\n'),
}


def bench_rate(
    rows: int = ROWS, most_bots: int = MOST_BOTS, progress: Progress | None = None
) -> dict[str, Any]:
    """Return the CPU time and peak memory of `cardlab rate FILE --json`, start-up included."""
    jobs = [(form, min(_USUAL_BOTS, most_bots)) for form in _FORMS]
    jobs += [("winners.csv", most_bots // 2), ("winners.csv", most_bots)]
    files = []
    with tempfile.TemporaryDirectory() as folder:
        for done, (form, bots) in enumerate(jobs):
            if progress is not None:
                progress("rate", done, len(jobs))
            path = Path(folder, form)
            with path.open("w", encoding="utf-8") as file:
                file.writelines(_lines(form, rows, bots))
            figures = measure(["rate", path, "--json"], _ONE_CORE)
            files.append({"form": form, "rows": rows, "bots": bots} | figures)
            path.unlink()
    return {"files": files}


def _lines(form: str, rows: int, bots: int) -> Iterator[str]:
    header, row = _FORMS[form]
    rng = np.random.default_rng(0)
    odds = np.exp(rng.normal(size=bots))
    yield header
    for start in range(0, rows, _CHUNK):
        first = rng.integers(bots, size=min(_CHUNK, rows - start))
        second = (first + rng.integers(1, bots, size=len(first))) % bots
        chance = odds[first] / (odds[first] + odds[second])
        drawn = first, second, rng.binomial(100, chance), rng.random(len(first)) < chance
        for a, b, wins, won in zip(*(column.tolist() for column in drawn), strict=True):
            names = {"a": f"bot-{a}", "b": f"bot-{b}", "winner": f"bot-{a if won else b}"}
            result = "1-0" if won else "0-1"
            yield row.format(**names, wins=wins, losses=100 - wins, draws=wins % 3, result=result)
