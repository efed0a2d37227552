"""Write a run's games to a file, whole or not at all, in memory that does not grow with them."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from pathlib import Path

from cardlab.core.errors import UserError, unknown
from cardlab.exports.stored_games import StoredBlock, StoredGames
from cardlab.formats.files import replacing
from cardlab.progress import Progress

_MOST_IN_FLIGHT = 8  # blocks in flight


def write_games(
    games: StoredGames, kind: str, path: Path, pool: Executor, progress: Progress | None
) -> int:
    """Return how many rows, or games, were written."""
    formats = games.game.extensions.get("exporters", {})
    if kind != "parquet" and kind not in formats:
        raise unknown(f"format for {games.game.name}", kind, ["parquet", *formats])
    if not games.count:
        raise UserError("the run has no finished games")
    with replacing(path) as file:
        if kind == "parquet":
            from cardlab.exports.parquet import table_of, write_tables  # PyArrow is slow to import

            return write_tables(_map_blocks(table_of, games, pool, progress), file, path.parent)
        file.writelines(_map_blocks(functools.partial(_text_of, kind), games, pool, progress))
    return games.count


def _text_of(kind: str, stored: StoredBlock) -> bytes:
    texts, exporter = [], stored.game.extensions.get("exporters", {})[kind]
    for finished in stored.games():
        state = stored.game.start(stored.seed, finished.deal)
        for action, *_ in finished.decisions:
            state.apply(action)
        texts.append(exporter(state, finished.players, finished.number + 1))
    return "".join(texts).encode(errors="replace")


def _map_blocks(
    work: Callable[[StoredBlock], bytes],
    games: StoredGames,
    pool: Executor,
    progress: Progress | None,
) -> Iterator[bytes]:
    blocks = iter(games)
    waiting: deque[tuple[Future[bytes], int]] = deque()
    while True:
        while len(waiting) < _MOST_IN_FLIGHT and (stored := next(blocks, None)):
            waiting.append((pool.submit(work, stored), stored.first_game + stored.block.games))
        if not waiting:
            return
        future, done = waiting.popleft()
        result = future.result()
        if progress is not None:
            progress("export", done, games.count)
        yield result
