"""A run's SQLite file: its description, its finished blocks and, at the end, its result."""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from cardlab.arena.blocks import Block, BlockResult
from cardlab.core.errors import UserError
from cardlab.runs.description import Description, bot_names, mismatch_reason
from cardlab.runs.folder_lock import locked_folder
from cardlab.runs.inputs import RunInputs
from cardlab.runs.kinds import kind_of
from cardlab.runs.spans import PART_BYTES, cut, joined

STORE_NAME = "run.sqlite"
REPORT_NAME = "report.html"
DECISIONS_NAME = "decisions.parquet"
FORMAT = 4

Row = tuple[Any, ...]
"""A block, or a span, as it is stored."""

_APPLICATION_ID = int.from_bytes(b"card", "big")
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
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
        conduct TEXT,
        classes BLOB,
        corrected BLOB,
        tape BLOB,
        parts BLOB,
        PRIMARY KEY (stage, lineup, number)
    );
    COMMIT;
"""
_OLDEST_FORMAT = 3
_COUNT = f"coalesce(length(parts) / {PART_BYTES}, 1)"  # of the blocks in a row
_MOST_FRESH = 50_000
_SMALL_BYTES = 500  # of payoffs; for such a block, the query is most of the cost of reading it
_IS_BLOCK = "stage = ? AND lineup = ? AND number = ? AND first_deal = ? AND deals = ?"
_NEAR = f"""
    SELECT number, first_deal, deals, {_COUNT} FROM blocks
    WHERE stage = :stage AND lineup = :lineup AND number < :stop AND number >= (
        SELECT coalesce(max(number), 0) FROM blocks
        WHERE stage = :stage AND lineup = :lineup AND number <= :start
    ) ORDER BY number
"""
_SINGLY = f"""
    WITH RECURSIVE singly (stage, number, lineup, first_deal, deals, count) AS (
        SELECT stage, number, lineup, first_deal, deals / {_COUNT}, {_COUNT} FROM blocks
        UNION ALL SELECT stage, number + 1, lineup, first_deal + deals, deals, count - 1
        FROM singly WHERE count > 1
    ) SELECT stage, number, lineup, first_deal, deals FROM singly ORDER BY stage, number, lineup
"""


class RunMismatch(Exception):  # noqa: N818
    """The stored run turns out not to be a part of this one. Raise it before writing anything."""


class RunStore:
    def __init__(self, connection: sqlite3.Connection, version: int) -> None:
        self._connection, self._version = connection, version
        self._fresh: dict[Row, Row] = {}  # small blocks that are stored and not yet read, by key
        self.inputs: RunInputs | None = None
        """They are saved with whatever is written, so that no result is stored without them."""
        self.suspect: Callable[[], str | None] | None = None
        """If the blocks may have had other inputs, it returns the file that may have changed."""

    def upgrade(self) -> None:
        """Make the store ready for new blocks. Format 3 only lacks the row `inputs`."""
        if self._version < FORMAT:
            self._connection.execute(f"PRAGMA user_version = {FORMAT}")
            self._version = FORMAT

    def read(self, name: str) -> Any:
        row = self._connection.execute("SELECT json FROM run WHERE name = ?", (name,)).fetchone()
        return None if row is None else json.loads(row[0])

    def write(self, **values: object) -> None:
        with self._connection:
            self._write(values)

    def keep_so_far(self, figures: Mapping[str, object]) -> None:
        """Store what `report` is to show of a run that goes in steps, until it has a result."""
        self.write(**{"so far": figures})

    def _write(self, values: dict[str, object]) -> None:
        if self.inputs is not None and self.inputs.unsaved:
            values["inputs"] = self.inputs.to_json()
        rows = [(name, json.dumps(value)) for name, value in values.items()]
        self._connection.executemany("INSERT OR REPLACE INTO run VALUES (?, ?)", rows)

    def gaps(self, wanted: Block) -> list[Block]:
        """Return what the store lacks of a block or span."""
        return _gaps(wanted, self._holding(wanted))

    def _holding(self, wanted: Block) -> list[Block]:
        """Return the rows that hold any of `wanted`, in order."""
        stage, lineup, start, *_ = _key(wanted)
        bounds = {"stage": stage, "lineup": lineup, "start": start, "stop": start + wanted.count}
        rows = self._connection.execute(_NEAR, bounds)
        near = [Block(stage, wanted.lineup, row[0], wanted.seatings, *row[1:]) for row in rows]
        return [
            held
            for held in near
            if held.numbers.stop > start
            and held.within(wanted.numbers) == wanted.within(held.numbers)
        ]

    def last_number(self, stage: str) -> int:
        query = f"SELECT coalesce(max(number + {_COUNT}), 0) FROM blocks WHERE stage = ?"
        return int(self._connection.execute(query, (stage,)).fetchone()[0]) - 1

    def blocks(self) -> Iterator[Block]:
        """Yield every stored block in order, without its seatings."""
        for stage, number, lineup, *deals in self._connection.execute(_SINGLY):
            yield Block(stage, tuple(json.loads(lineup)), number, (), *deals)

    def get(self, block: Block, with_log: bool = False) -> BlockResult:
        played = self.find(block, with_log)
        assert played is not None
        return played

    def find(self, block: Block, with_log: bool = False) -> BlockResult | None:
        """Return a block or span if all of it is stored, in whatever rows."""
        if (played := self._row(block, with_log)) is not None:
            return played
        holding = self._holding(block)
        if _gaps(block, holding):
            return None
        return joined([cut(held, self.get(held, with_log), block) for held in holding])[1]

    def _row(self, block: Block, with_log: bool) -> BlockResult | None:
        row = self._fresh.pop(key := _key(block), None)
        row = row or self._connection.execute(_select(with_log), key).fetchone()
        if row is None:
            return None
        payoffs, ranks, rounds, decisions, seconds, errors, forfeits, conduct = row[:8]
        classes, corrected, log, parts = row[8:]
        return BlockResult(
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
            zlib.decompress(log) if log else b"",
            parts or b"",
        )

    def totals(self) -> tuple[int, float]:
        """Return the games and the CPU seconds of all the blocks."""
        games, seconds, last = 0, 0.0, 0
        # One long query would keep a run that is still going from writing.
        query = "SELECT rowid, rounds, cpu_seconds FROM blocks WHERE rowid > ? ORDER BY 1 LIMIT 500"
        while rows := self._connection.execute(query, (last,)).fetchall():
            games += sum(len(zlib.decompress(rounds)) // 4 for _, rounds, _ in rows)
            seconds += sum(spent for _, _, spent in rows)
            last = rows[-1][0]
        return games, seconds

    def has_conduct(self) -> bool:
        """Return whether the blocks are a contest's."""
        query = "SELECT conduct IS NOT NULL FROM blocks LIMIT 1"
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
            self._write({})
            self._connection.executemany(covered, spans)
            self._connection.executemany(insert, rows)
        if len(self._fresh) < _MOST_FRESH:
            small = [row for row in rows if len(row[5]) < _SMALL_BYTES and row[-2] is None]
            self._fresh |= {row[:5]: row[5:] for row in small}


def row_of(block: Block, played: BlockResult) -> Row:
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
            for data in (played.classes, played.corrected, played.log)
        ),
        played.parts or None,
    )


def _gaps(wanted: Block, holding: list[Block]) -> list[Block]:
    starts = [wanted.number, *(held.numbers.stop for held in holding)]
    stops = [*(held.number for held in holding), wanted.numbers.stop]
    return [wanted.within(numbers) for numbers in map(range, starts, stops) if numbers]


@contextlib.contextmanager
def open_run(
    folder: Path | None,
    description: Description,
    inputs: RunInputs | None = None,
    scoring: Mapping[str, object] | None = None,
) -> Iterator[RunStore]:
    """Open a new run, or one that `description` continues. With no folder, nothing is kept.

    `scoring` is what it takes to score the run's games without loading its bots.
    """
    with contextlib.ExitStack() as stack:
        if folder is not None:
            stack.enter_context(locked_folder(folder))
            for name in (REPORT_NAME, *kind_of(description["kind"]).files):
                if (folder / name).exists() and not (folder / STORE_NAME).exists():
                    raise UserError(f"{folder} holds a {name} but no run; choose another --out")
        store = stack.enter_context(_connected(folder and folder / STORE_NAME, create=True))
        before = {name: store.read(name) for name in ("description", "scoring", "result", "inputs")}
        inputs = inputs or RunInputs()
        reason = _why_different(before["description"], before["inputs"], description, inputs)
        if not reason:
            if before["inputs"]:
                if flag := inputs.changed_flag_file(before["inputs"]):
                    store.suspect = lambda: flag
                inputs.resume(before["inputs"])
            elif folder is not None and before["description"]:
                store.write(stored_at=(time := _stored_at(store, folder)))
                store.suspect = functools.partial(inputs.edited_since, time)
            store.upgrade()
            if before["description"] != description:
                store.write(description=description, scoring=scoring, result=None)
            elif before["scoring"] != scoring:
                store.write(scoring=scoring)
            store.inputs = inputs
            try:
                yield store
            except RunMismatch as mismatch:
                store.inputs = None
                store.write(**before)
                reason = str(mismatch)
        if reason:
            raise UserError(f"{folder} holds a different run ({reason}); choose another --out")


def _why_different(
    old: Description | None, read: Any, new: Description, inputs: RunInputs
) -> str | None:
    if old is None:
        return None
    kinds = {(run["kind"], run["game"], bool(run["game_file"])) for run in (old, new)}
    if read and len(kinds) == 1:
        added = {*bot_names(new)} - {*bot_names(old)}
        kept = {*bot_names(old)} <= {*bot_names(new)}
        if difference := kept and inputs.difference(read, added):
            return difference  # which names the file
    return mismatch_reason(old, new)


def unused_or_same_folder(folder: Path, inputs: RunInputs) -> Path:
    """Return a folder or, if its run had other inputs, the next by number whose run did not."""
    for number in itertools.count(1):
        candidate = folder.with_name(f"{folder.name}-{number}") if number > 1 else folder
        if not (candidate / STORE_NAME).is_file():
            break
        with _connected(candidate / STORE_NAME, create=True) as store:
            read, stored_at = store.read("inputs"), _stored_at(store, candidate)
        changed = read and (inputs.difference(read) or inputs.changed_flag_file(read))
        if not (changed if read else inputs.edited_since(stored_at)):
            break
    return candidate


def _stored_at(store: RunStore, folder: Path) -> float:
    return float(store.read("stored_at") or (folder / STORE_NAME).stat().st_mtime)


def read_run(folder: Path) -> tuple[Description, dict[str, Any] | None]:
    """Return a stored run's description and, if it has finished, its result."""
    with stored_run(folder) as store:
        return store.read("description"), store.read("result")


@contextlib.contextmanager
def stored_run(folder: Path) -> Iterator[RunStore]:
    """Open a run to be read."""
    if not (folder / STORE_NAME).is_file():
        raise UserError(f"{folder} is not a run's folder: it has no {STORE_NAME}")
    with _connected(folder / STORE_NAME, create=False) as store:
        if store.read("description") is None:
            raise UserError(f"{folder} holds a run that never started")
        yield store


@contextlib.contextmanager
def _connected(path: Path | None, create: bool) -> Iterator[RunStore]:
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
                version = FORMAT
            elif owner != _APPLICATION_ID:
                raise UserError(f"{path} is not a cardlab run")
            elif version > FORMAT:
                raise UserError(
                    f"{path} has format {version}; a newer cardlab is needed to read it"
                )
            elif version < _OLDEST_FORMAT:
                raise UserError(f"{path} has format {version}, which no release of cardlab wrote")
            yield RunStore(connection, version)
    except (sqlite3.Error, zlib.error) as error:
        name = path or "a temporary file"
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
            remedy = "make room, and the same command resumes" if path else "try --out on another"
            raise UserError(
                f"cannot write {name}: the disk is full, or failing; {remedy}"
            ) from error
        raise UserError(f"cannot use {name}: {error}") from error


def _key(block: Block) -> tuple[str, str, int, int, int]:
    return block.stage, _lineup_text(block.lineup), block.number, block.first_deal, block.deals


_lineup_text = functools.lru_cache(4096)(json.dumps)
_counts = functools.lru_cache(256)(json.loads)


@functools.cache
def _select(with_log: bool) -> str:
    columns = "payoffs, ranks, rounds, decisions, cpu_seconds, errors, forfeits, conduct, classes"
    log = "tape" if with_log else "NULL"
    return f"SELECT {columns}, corrected, {log}, parts FROM blocks WHERE {_IS_BLOCK}"
