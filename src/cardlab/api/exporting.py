"""The command `export`, as a function."""

from __future__ import annotations

import contextlib
import os
from dataclasses import dataclass

from cardlab.api.option_help import explained
from cardlab.api.run import File, worker_count
from cardlab.core.errors import UserError
from cardlab.exports.export_file import write_games
from cardlab.exports.stored_games import StoredGames
from cardlab.formats.files import expanded, is_folder
from cardlab.progress import Progress
from cardlab.results.tally import JsonRecord
from cardlab.runs.store import DECISIONS_NAME, STORE_NAME, stored_run
from cardlab.workers.executors import executor


@dataclass(frozen=True)
class ExportResult(JsonRecord):
    file: str
    format: str
    games: int
    decisions: int | None
    """The rows of a Parquet file."""


@explained(
    run="The folder of a stored run.",
    format="The format: parquet or, for poker, phh. Default: the suffix of --out, or parquet.",
    out="The file to write. Default: one in the run's folder.",
)
def export(
    run: str | os.PathLike[str],
    *,
    format: str | None = None,  # noqa: A002
    out: File = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> ExportResult:
    """Write a stored run's decisions as Parquet, or its games in a format of the game's own.

    The format is `format`, or else the suffix of `out`. Games that were not recorded are played
    again, and must end as they did.
    """
    folder, path = expanded(run), None if out is None else expanded(out)
    named = path is not None and not is_folder(path) and not str(out).endswith(("/", os.sep))
    kind = (format or (path.suffix if path and named else "") or "parquet").strip(". ").lower()
    if path is None or not named:
        path = (path or folder) / (
            DECISIONS_NAME if kind == "parquet" else f"games.{kind.removesuffix('s')}s"
        )
    if path.name == STORE_NAME:
        raise UserError(f"{STORE_NAME} is the name of a run's store; choose another --out")
    with stored_run(folder) as store:
        games = StoredGames(store)
        with contextlib.suppress(OSError):  # writing the file will say why
            path.parent.mkdir(parents=True, exist_ok=True)
        # The plural is the suffix of a file of many.
        if kind.removesuffix("s") in games.game.extensions.get("exporters", {}):
            kind = kind.removesuffix("s")
        count = worker_count(workers) if games.count > games.game.block_deals * 8 else 1
        with executor(count, own_process=games.move_time is not None) as pool:
            written = write_games(games, kind, path, pool, progress)
    return ExportResult(str(path), kind, games.count, written if kind == "parquet" else None)
