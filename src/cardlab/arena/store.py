"""A run's SQLite file: its description, its finished blocks and, at the end, its result."""

from __future__ import annotations

import contextlib
import functools
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from cardlab.arena.blocks import Block, Played
from cardlab.arena.description import Description, objection
from cardlab.arena.folder_lock import claimed
from cardlab.arena.spans import PART_BYTES, cut, joined
from cardlab.core.errors import UserError

STORE_NAME = "run.sqlite"
REPORT_NAME = "report.html"
PARAMETERS_NAME = "params.toml"
MODEL_NAME = "model.safetensors"
LEARNER_NAME = "learner.safetensors"
STRATEGY_NAME = "strategy.safetensors"
SOLVER_NAME = "solver.safetensors"
DECISIONS_NAME = "decisions.parquet"
FORMAT = 3

Row = tuple[Any, ...]
"""A block, or a span, as it is stored."""

_PRODUCTS = {
    "tune": (PARAMETERS_NAME,),
    "train": (MODEL_NAME, LEARNER_NAME),
    "solve": (STRATEGY_NAME, SOLVER_NAME),
}
_APPLICATION_ID = int.from_bytes(b"card", "big")
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = 1;
    CREATE TABLE run (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE blocks (
        stage TEXT NOT NULL,
        lineup TEXT NOT NULL,
        number INTEGER NOT NULL,
        first_deal INTEGER NOT NULL,
        deals INTEGER NOT NULL,
        payoffs BLOB NOT NULL,
        ranks BLOB NOT NULL,
        rounds BLOB NOT NULL,
        decisions INTEGER NOT NULL,
        cpu_seconds REAL NOT NULL,
        errors TEXT NOT NULL,
        forfeits TEXT NOT NULL,
        PRIMARY KEY (stage, lineup, number)
    );
    COMMIT;
"""
# A new store starts at format 1 as well, so that there is one way to reach each format.
_ADDED = {  # each column's type, and the format that brought it
    "conduct": ("TEXT", 2),
    "classes": ("BLOB", 2),
    "corrected": ("BLOB", 2),
    "tape": ("BLOB", 2),
    "parts": ("BLOB", 3),
}
_MOST_FRESH = 50_000
_SMALL_BYTES = 500  # of payoffs; for such a block, the query is most of the cost of reading it
_IS_BLOCK = "stage = ? AND lineup = ? AND number = ? AND first_deal = ? AND deals = ?"
_NEAR = """
    SELECT number, first_deal, deals, {count} FROM blocks
    WHERE stage = :stage AND lineup = :lineup AND number < :stop AND number >= (
        SELECT coalesce(max(number), 0) FROM blocks
        WHERE stage = :stage AND lineup = :lineup AND number <= :start
    ) ORDER BY number
"""
_SINGLY = """
    WITH RECURSIVE singly (stage, number, lineup, first_deal, deals, count) AS (
        SELECT stage, number, lineup, first_deal, deals / {count}, {count} FROM blocks
        UNION ALL SELECT stage, number + 1, lineup, first_deal + deals, deals, count - 1
        FROM singly WHERE count > 1
    ) SELECT stage, number, lineup, first_deal, deals FROM singly ORDER BY stage, number, lineup
"""


class Mismatch(Exception):  # noqa: N818
    """The stored run turns out not to be a part of this one. Raise it before writing anything."""


class Store:
    def __init__(self, connection: sqlite3.Connection, version: int) -> None:
        self._connection, self._version = connection, version
        self._fresh: dict[Row, Row] = {}  # small blocks that are stored and not yet read, by key

    def upgrade(self) -> None:
        """Make the store ready for new blocks. To be read, it needs no change."""
        if self._version < FORMAT:
            steps = [
                f"ALTER TABLE blocks ADD COLUMN {name} {kind};"
                for name, (kind, since) in _ADDED.items()
                if since > self._version
            ]
            self._connection.executescript(
                f"BEGIN; {' '.join(steps)} PRAGMA user_version = {FORMAT}; COMMIT;"
            )
            self._version = FORMAT

    def read(self, name: str) -> Any:
        row = self._connection.execute("SELECT json FROM run WHERE name = ?", (name,)).fetchone()
        return None if row is None else json.loads(row[0])

    def write(self, **values: object) -> None:
        rows = [(name, json.dumps(value)) for name, value in values.items()]
        with self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO run VALUES (?, ?)", rows)

    def gaps(self, wanted: Block) -> list[Block]:
        """Return what the store lacks of a block or span."""
        return _gaps(wanted, self._holding(wanted))

    def _holding(self, wanted: Block) -> list[Block]:
        """Return the rows that hold any of `wanted`, in order."""
        stage, lineup, start, *_ = _key(wanted)
        bounds = {"stage": stage, "lineup": lineup, "start": start, "stop": start + wanted.count}
        rows = self._connection.execute(_NEAR.format(count=self._count), bounds)
        near = [Block(stage, wanted.lineup, row[0], wanted.seatings, *row[1:]) for row in rows]
        return [
            held
            for held in near
            if held.numbers.stop > start
            and held.within(wanted.numbers) == wanted.within(held.numbers)
        ]

    @property
    def _count(self) -> str:
        """The blocks in a row, in SQL."""
        return f"coalesce(length({_column('parts', self._version)}) / {PART_BYTES}, 1)"

    def last_number(self, stage: str) -> int:
        query = f"SELECT coalesce(max(number + {self._count}), 0) FROM blocks WHERE stage = ?"
        return int(self._connection.execute(query, (stage,)).fetchone()[0]) - 1

    def blocks(self) -> Iterator[Block]:
        """Yield every stored block in order, without its seatings."""
        query = _SINGLY.format(count=self._count)
        for stage, number, lineup, *deals in self._connection.execute(query):
            yield Block(stage, tuple(json.loads(lineup)), number, (), *deals)

    def get(self, block: Block, taped: bool = False) -> Played:
        played = self.find(block, taped)
        assert played is not None
        return played

    def find(self, block: Block, taped: bool = False) -> Played | None:
        """Return a block or span if all of it is stored, in whatever rows."""
        if (played := self._row(block, taped)) is not None:
            return played
        holding = self._holding(block)
        if _gaps(block, holding):
            return None
        return joined([cut(held, self.get(held, taped), block) for held in holding])[1]

    def _row(self, block: Block, taped: bool) -> Played | None:
        row = self._fresh.pop(key := _key(block), None)
        row = row or self._connection.execute(_select(self._version, taped), key).fetchone()
        if row is None:
            return None
        payoffs, ranks, rounds, decisions, seconds, errors, forfeits, conduct = row[:8]
        classes, corrected, tape, parts = row[8:]
        return Played(
            zlib.decompress(payoffs),
            zlib.decompress(ranks),
            zlib.decompress(rounds),
            decisions,
            seconds,
            [*_counts(errors)],
            [] if forfeits == "[]" else json.loads(forfeits),
            json.loads(conduct) if conduct else {},
            zlib.decompress(classes) if classes else b"",
            zlib.decompress(corrected) if corrected else b"",
            zlib.decompress(tape) if tape else b"",
            parts or b"",
        )

    def totals(self) -> tuple[int, float]:
        """Return the games and the CPU seconds of all the blocks."""
        games, seconds = 0, 0.0
        for rounds, spent in self._connection.execute("SELECT rounds, cpu_seconds FROM blocks"):
            games += len(zlib.decompress(rounds)) // 4
            seconds += spent
        return games, seconds

    def has_conduct(self) -> bool:
        """Return whether the blocks are a contest's."""
        query = f"SELECT {_column('conduct', self._version)} IS NOT NULL FROM blocks LIMIT 1"
        return bool(self._connection.execute(query).fetchone() == (1,))

    def discard(self, stages: Iterable[str]) -> None:
        """Drop blocks that are no longer needed."""
        self._fresh.clear()
        with self._connection:
            query = "DELETE FROM blocks WHERE stage = ?"
            self._connection.executemany(query, [(stage,) for stage in stages])

    def put(self, rows: Sequence[Row]) -> None:
        """Store blocks, all or none. A whole block replaces the part that a shorter run played."""
        covered = "DELETE FROM blocks WHERE stage = ? AND lineup = ? AND number > ? AND number < ?"
        spans = [(*row[:3], row[2] + len(row[-1]) // PART_BYTES) for row in rows if row[-1]]
        insert = f"INSERT OR REPLACE INTO blocks VALUES ({', '.join('?' * 17)})"
        with self._connection:
            self._connection.executemany(covered, spans)
            self._connection.executemany(insert, rows)
        if len(self._fresh) < _MOST_FRESH:
            small = [row for row in rows if len(row[5]) < _SMALL_BYTES and row[-2] is None]
            self._fresh |= {row[:5]: row[5:] for row in small}


def row_of(block: Block, played: Played) -> Row:
    return (
        *_key(block),
        *(zlib.compress(data, 1) for data in (played.payoffs, played.ranks, played.rounds)),
        played.decisions,
        played.cpu_seconds,
        json.dumps(played.errors),
        json.dumps(played.forfeits),
        json.dumps(played.conduct) if played.conduct else None,
        *(
            zlib.compress(data, 1) if data else None
            for data in (played.classes, played.corrected, played.tape)
        ),
        played.parts or None,
    )


def _gaps(wanted: Block, holding: list[Block]) -> list[Block]:
    starts = [wanted.number, *(held.numbers.stop for held in holding)]
    stops = [*(held.number for held in holding), wanted.numbers.stop]
    return [wanted.within(numbers) for numbers in map(range, starts, stops) if numbers]


@contextlib.contextmanager
def open_run(folder: Path | None, description: Description) -> Iterator[Store]:
    """Open a new run, or one that `description` continues. With no folder, nothing is kept."""
    with contextlib.ExitStack() as stack:
        if folder is not None:
            stack.enter_context(claimed(folder))
            for name in (REPORT_NAME, *_PRODUCTS.get(description["kind"], ())):
                if (folder / name).exists() and not (folder / STORE_NAME).exists():
                    raise UserError(f"{folder} holds a {name} but no run; choose another --out")
        store = stack.enter_context(_connected(folder and folder / STORE_NAME, create=True))
        old, result = store.read("description"), store.read("result")
        reason = old and objection(old, description)
        if not reason:
            store.upgrade()
            if old != description:
                store.write(description=description, result=None)
            try:
                yield store
            except Mismatch as mismatch:
                store.write(description=old, result=result)
                reason = str(mismatch)
        if reason:
            raise UserError(f"{folder} holds a different run ({reason}); choose another --out")


def read_run(folder: Path) -> tuple[Description, dict[str, Any] | None]:
    """Return a stored run's description and, if it has finished, its result."""
    with stored_run(folder) as store:
        return store.read("description"), store.read("result")


@contextlib.contextmanager
def stored_run(folder: Path) -> Iterator[Store]:
    """Open a run to be read."""
    if not (folder / STORE_NAME).is_file():
        raise UserError(f"{folder} is not a run's folder: it has no {STORE_NAME}")
    with _connected(folder / STORE_NAME, create=False) as store:
        if store.read("description") is None:
            raise UserError(f"{folder} holds a run that never started")
        yield store


@contextlib.contextmanager
def _connected(path: Path | None, create: bool) -> Iterator[Store]:
    try:
        # SQLite takes an empty name for a temporary file, which keeps a long run out of memory.
        connection = sqlite3.connect(path.absolute() if path else "", timeout=30)
        with contextlib.closing(connection):
            tables, owner, version = connection.execute(
                "SELECT (SELECT count(*) FROM sqlite_master), application_id, user_version"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if create and not tables:
                connection.executescript(_SCHEMA)
            elif owner != _APPLICATION_ID:
                raise UserError(f"{path} is not a cardlab run")
            elif version > FORMAT:
                raise UserError(
                    f"{path} has format {version}; a newer cardlab is needed to read it"
                )
            yield Store(connection, version)
    except (sqlite3.Error, zlib.error) as error:
        name = path or "a temporary file"
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
            advice = "make room, and the same command resumes" if path else "try --out on another"
            raise UserError(
                f"cannot write {name}: the disk is full, or failing; {advice}"
            ) from error
        raise UserError(f"cannot use {name}: {error}") from error


def _key(block: Block) -> tuple[str, str, int, int, int]:
    return block.stage, _lineup_text(block.lineup), block.number, block.first_deal, block.deals


_lineup_text = functools.lru_cache(4096)(json.dumps)
_counts = functools.lru_cache(256)(json.loads)


@functools.cache
def _select(version: int, taped: bool) -> str:
    columns = "payoffs, ranks, rounds, decisions, cpu_seconds, errors, forfeits"
    later = [_column(name, version) if taped or name != "tape" else "NULL" for name in _ADDED]
    return f"SELECT {columns}, {', '.join(later)} FROM blocks WHERE {_IS_BLOCK}"


def _column(name: str, version: int) -> str:
    return name if _ADDED[name][1] <= version else "NULL"
