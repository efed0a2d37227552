"""The server's SQLite file: its secret, every table with its moves, and the daily results."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import sqlite3
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cardlab.core.errors import UserError
from cardlab.core.options import Value
from cardlab.runs.folder_lock import locked_folder

STORE_NAME = "table.sqlite"
FORMAT = 1

_APPLICATION_ID = int.from_bytes(b"ctab", "big")
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE server (secret BLOB NOT NULL);
    CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        record TEXT NOT NULL,
        over INTEGER NOT NULL,
        touched REAL NOT NULL
    );
    CREATE TABLE seats (
        player TEXT NOT NULL,
        id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        PRIMARY KEY (id, player)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_player ON seats (player);
    CREATE TABLE moves (
        id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        step INTEGER NOT NULL,
        action INTEGER NOT NULL,
        reaction_ms INTEGER,
        by_person INTEGER NOT NULL,
        PRIMARY KEY (id, step)
    ) WITHOUT ROWID;
    CREATE TABLE daily (
        day TEXT NOT NULL,
        game TEXT NOT NULL,
        player TEXT NOT NULL,
        id TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        score REAL,
        marks TEXT,
        finished REAL,
        PRIMARY KEY (day, game, player)
    );
    INSERT INTO server VALUES (x'{{secret}}');
    COMMIT;
"""


class StoredMove(NamedTuple):
    action: int
    reaction_ms: int | None = None
    by_person: bool = False


@dataclass(frozen=True)
class Person:
    player: str
    """A hash of the token that holds the seat."""
    name: str


@dataclass(frozen=True)
class StoredTable:
    """With its moves, all that there is to a table. No browser is ever sent one."""

    id: str
    game: str
    mode: str
    rules: str
    settings: dict[str, Value]
    games: int
    seed: str
    bot: str
    people: list[Person | None]
    """By seat. Once play has started, `bot` has the empty ones."""
    started: bool
    day: str | None = None
    sequel: str | None = None
    """The table of the rematch."""
    answers: list[list[Any]] = field(default_factory=list)
    """What people chose in the latest race or sealed choice: step, seat, action and reaction."""


class TableStore:
    """A write survives the process's death as soon as it returns, and seldom waits for the disk.

    One connection makes every write and every checkpoint. Before version 3.51.3, SQLite can corrupt
    a file when two connections do either at the same instant (its "WAL-reset bug").
    """

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._db, self._log = connection, Path(f"{path.absolute()}-wal")
        self.secret: bytes = connection.execute("SELECT secret FROM server").fetchone()[0]

    def flush(self) -> None:
        """Make the writes so far survive a power cut. Another thread may call this.

        SQLite recovers from its write-ahead log, so it is enough that the log is on the disk. It
        keeps no lock on that file, which closing ours would undo.
        """
        with contextlib.suppress(FileNotFoundError), self._log.open("r+b", buffering=0) as log:
            os.fsync(log.fileno())

    def save(self, record: StoredTable) -> None:
        people = [person for person in record.people if person]
        with self._db as db:
            db.execute(
                "INSERT INTO tables VALUES (?1, ?2, 0, ?3)"
                " ON CONFLICT (id) DO UPDATE SET record = ?2, touched = ?3",
                (record.id, json.dumps(asdict(record)), time.time()),
            )
            seats = [(person.player, record.id) for person in people]
            db.executemany("INSERT OR IGNORE INTO seats VALUES (?, ?)", seats)
            if record.day:
                db.execute(
                    "INSERT OR IGNORE INTO daily VALUES (?, ?, ?, ?, ?, NULL, NULL, NULL)",
                    (record.day, record.game, people[0].player, record.id, people[0].name),
                )

    def add_moves(
        self, table: str, step: int, moves: Sequence[StoredMove], result: tuple[float, str] | None
    ) -> None:
        """Keep moves. The last of a table come with its first seat's score and marks."""
        rows = [(table, step + index, *move) for index, move in enumerate(moves)]
        now = time.time()
        with self._db as db:
            db.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?)", rows)
            query = "UPDATE tables SET touched = ?, over = ? WHERE id = ?"
            db.execute(query, (now, result is not None, table))
            if result:
                query = "UPDATE daily SET score = ?, marks = ?, finished = ? WHERE id = ?"
                db.execute(query, (*result, now, table))

    def record(self, table: str) -> StoredTable | None:
        row = self._db.execute("SELECT record FROM tables WHERE id = ?", (table,)).fetchone()
        return row and _record(row[0])

    def moves(self, table: str) -> list[StoredMove]:
        query = "SELECT action, reaction_ms, by_person FROM moves WHERE id = ? ORDER BY step"
        return [
            StoredMove(action, ms, bool(by)) for action, ms, by in self._db.execute(query, (table,))
        ]

    def tables_of(self, player: str, most: int) -> list[tuple[StoredTable, bool]]:
        """Return a player's latest tables, and whether each is over."""
        query = (
            "SELECT record, over FROM seats JOIN tables USING (id) WHERE player = ?"
            " ORDER BY touched DESC LIMIT ?"
        )
        rows = self._db.execute(query, (player, most))
        return [(_record(text), bool(over)) for text, over in rows]

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM tables").fetchone()[0])

    def expire(self, before: float, most: int = 50) -> list[str]:
        """Delete some of the tables that have been idle since a time. Daily results stay."""
        query = "SELECT id FROM tables WHERE touched < ? LIMIT ?"
        idle = self._db.execute(query, (before, most)).fetchall()
        with self._db as db:
            db.executemany("DELETE FROM tables WHERE id = ?", idle)
        return [table for (table,) in idle]

    def daily_try(self, day: str, game: str, player: str) -> str | None:
        """Return the table at which a player has tried a day's challenge."""
        query = "SELECT id FROM daily WHERE day = ? AND game = ? AND player = ?"
        row = self._db.execute(query, (day, game, player)).fetchone()
        return str(row[0]) if row else None

    def daily_results(self, day: str, game: str) -> list[tuple[int, str, str, float, str]]:
        """Return the place, player, name, score and marks of each finished try, best first."""
        query = (
            "SELECT rank() OVER (ORDER BY score DESC), player, name, score, marks FROM daily"
            " WHERE day = ? AND game = ? AND score IS NOT NULL ORDER BY score DESC, finished"
        )
        return self._db.execute(query, (day, game)).fetchall()


def _record(text: str) -> StoredTable:
    values = json.loads(text)
    people = [person and Person(**person) for person in values["people"]]
    return StoredTable(**values | {"people": people})


@contextlib.contextmanager
def opened(folder: Path) -> Iterator[TableStore]:
    """Open a folder's store, or start one, and keep other servers out of it."""
    path = folder / STORE_NAME
    with locked_folder(folder), contextlib.ExitStack() as stack:
        try:
            if not path.exists():
                path.touch(0o600)  # whoever reads it can work out every deal
            db = sqlite3.connect(path.absolute(), check_same_thread=False)
            stack.callback(db.close)
            _prepare(db, path)
            store = TableStore(db, path)
        except (sqlite3.Error, OSError) as error:
            raise UserError(f"cannot use {path}: {error}") from error
        yield store


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    owner, version = (
        db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    if db.execute("SELECT 1 FROM sqlite_master").fetchone() is None:
        db.executescript(_SCHEMA.format(secret=secrets.token_hex(32)))
    elif owner != _APPLICATION_ID:
        raise UserError(f"{path} is not a cardlab table's file")
    elif version > FORMAT:
        raise UserError(f"{path} has format {version}; a newer cardlab is needed to read it")
    # Every few thousand moves, a write also makes a checkpoint. That waits for the disk, but not
    # for long: `flush` has written most of the log, and moves change the same few pages.
    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
        " PRAGMA wal_autocheckpoint = 10000;"
    )
