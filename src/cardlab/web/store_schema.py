"""The layout of the server's SQLite file, and how an earlier one is brought up to date."""

from __future__ import annotations

import secrets
import sqlite3
from pathlib import Path

from cardlab.core.errors import UserError

FORMAT = 2

_APPLICATION_ID = int.from_bytes(b"ctab", "big")
_DAILY = """
    CREATE TABLE daily (
        day TEXT NOT NULL,
        game TEXT NOT NULL,
        rules TEXT NOT NULL,
        settings TEXT NOT NULL,
        player TEXT NOT NULL,
        id TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        score REAL,
        marks TEXT,
        finished REAL,
        result TEXT,
        PRIMARY KEY (day, game, rules, settings, player)
    );
"""
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE server (secret BLOB NOT NULL);
    CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        record TEXT NOT NULL,
        over INTEGER NOT NULL,
        touched REAL NOT NULL,
        result TEXT,
        awaited TEXT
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
        by_stand_in INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (id, step)
    ) WITHOUT ROWID;
    {_DAILY}
    INSERT INTO server VALUES (x'{{secret}}');
    COMMIT;
"""
# A daily try whose table has expired was played under rules that are no longer known.
_FROM_FORMAT_1 = f"""
    BEGIN;
    PRAGMA user_version = 2;
    ALTER TABLE tables ADD COLUMN result TEXT;
    ALTER TABLE tables ADD COLUMN awaited TEXT;
    ALTER TABLE moves ADD COLUMN by_stand_in INTEGER NOT NULL DEFAULT 0;
    UPDATE tables
        SET record = json_set(record, '$.host', json_extract(record, '$.people[0].player'));
    ALTER TABLE daily RENAME TO daily_1;
    {_DAILY}
    INSERT INTO daily SELECT
        day, game,
        coalesce(json_extract(record, '$.rules'), ''),
        coalesce(json_extract(record, '$.settings'), ''),
        player, id, name, score, marks, finished, NULL
    FROM daily_1 LEFT JOIN tables USING (id);
    DROP TABLE daily_1;
    COMMIT;
"""


def prepare(db: sqlite3.Connection, path: Path) -> None:
    """Make a file ready for use, whether it is new, of this format or of an earlier one."""
    owner, version = (
        db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    if db.execute("SELECT 1 FROM sqlite_master").fetchone() is None:
        db.executescript(_SCHEMA.format(secret=secrets.token_hex(32)))
    elif owner != _APPLICATION_ID:
        raise UserError(f"{path} is not a cardlab table's file")
    elif version > FORMAT:
        raise UserError(f"{path} has format {version}; a newer cardlab is needed to read it")
    elif version == 1:
        db.executescript(_FROM_FORMAT_1)
    # Every few thousand moves, a write also makes a checkpoint. That waits for the disk, but not
    # for long: `flush` has written most of the log, and moves change the same few pages.
    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
        " PRAGMA wal_autocheckpoint = 10000;"
    )
