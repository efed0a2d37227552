"""The server's SQLite file: its secret, every table with its moves, and the daily results."""

from __future__ import annotations

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cardlab.core.errors import UserError
from cardlab.core.options import Value
from cardlab.runs.folder_lock import locked_folder
from cardlab.web.store_schema import prepare

STORE_NAME = "table.sqlite"

_LISTED = "SELECT record, over, touched, result, awaited FROM tables"
_CHALLENGE = "day = ? AND game = ? AND rules = ? AND settings = ?"


class StoredMove(NamedTuple):
    action: int
    reaction_ms: int | None = None
    by_person: bool = False
    by_stand_in: bool = False
    """Whether a bot made it in a person's seat."""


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
    host: str = ""
    """The player who may free a seat, and start the game."""
    invited: list[str] = field(default_factory=list)
    """The players for whom a rematch keeps seats, and who have yet to accept."""
    starts_itself: bool = False
    """Whether the game starts as soon as they all have, and are here."""
    removed: list[str] = field(default_factory=list)
    """The players who have taken the table off their lists."""
    fallbacks: list[list[str | None]] = field(default_factory=list)
    """Each bot that has failed here, and the weaker one that then played, if any could."""

    def seat_of(self, player: str) -> int | None:
        return next((at for at, p in enumerate(self.people) if p and p.player == player), None)


class ListedTable(NamedTuple):
    record: StoredTable
    over: bool
    touched: float
    result: dict[str, Any] | None
    """It is kept apart from the moves, which could not be replayed under other rules."""
    awaited: list[int] | None
    """The seats that the table waits for, if that has been noted since it last changed."""


class Challenge(NamedTuple):
    """One day's challenge, under one version of a game's rules."""

    day: str
    game: str
    rules: str
    settings: str

    @classmethod
    def of(cls, day: str, game: str, rules: str, settings: dict[str, Value]) -> Challenge:
        return cls(day, game, rules, json.dumps(settings, separators=(",", ":")))


class DailyResult(NamedTuple):
    place: int
    player: str
    name: str
    score: float
    marks: str
    result: dict[str, Any] | None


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
        people = [p for p in record.people if p and p.player not in record.removed]
        with self._db as db:
            db.execute(
                "INSERT INTO tables VALUES (?1, ?2, 0, ?3, NULL, NULL)"
                " ON CONFLICT (id) DO UPDATE SET record = ?2, touched = ?3, awaited = NULL",
                (record.id, json.dumps(asdict(record)), time.time()),
            )
            db.execute("DELETE FROM seats WHERE id = ?", (record.id,))
            db.executemany(
                "INSERT INTO seats VALUES (?, ?)", [(p.player, record.id) for p in people]
            )
            if record.day and people:
                challenge = Challenge.of(record.day, record.game, record.rules, record.settings)
                db.execute(
                    "INSERT OR IGNORE INTO daily (day, game, rules, settings, player, id, name)"
                    " VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (*challenge, people[0].player, record.id, people[0].name),
                )

    def delete(self, table: str) -> None:
        with self._db as db:
            db.execute("DELETE FROM tables WHERE id = ?", (table,))

    def add_moves(
        self,
        table: str,
        step: int,
        moves: Sequence[StoredMove],
        ending: tuple[dict[str, Any], str] | None,
    ) -> None:
        """Keep moves. The last of a table come with its result, and its first person's marks."""
        rows = [(table, step + index, *move) for index, move in enumerate(moves)]
        now = time.time()
        with self._db as db:
            db.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?)", rows)
            query = "UPDATE tables SET touched = ?, over = ?, awaited = NULL WHERE id = ?"
            db.execute(query, (now, ending is not None, table))
            if ending:
                result, marks = ending
                query = "UPDATE daily SET score = ?, marks = ?, finished = ? WHERE id = ?"
                db.execute(query, (result["payoffs"][0], marks, now, table))
                self._set_result(table, result)

    def note(self, table: str, result: dict[str, Any] | None, awaited: Sequence[int]) -> None:
        """Keep how a table stands, so that listing it need not replay its moves."""
        with self._db as db:
            db.execute("UPDATE tables SET awaited = ? WHERE id = ?", (json.dumps(awaited), table))
            if result:
                self._set_result(table, result)

    def _set_result(self, table: str, result: dict[str, Any]) -> None:
        values = json.dumps(result), table
        self._db.execute("UPDATE tables SET result = ? WHERE id = ?", values)
        self._db.execute("UPDATE daily SET result = ? WHERE id = ?", values)

    def rename_rules(self, game: str, old: str, new: str) -> None:
        """Give the tables and the challenges of one version of a game another name for it."""
        with self._db as db:
            db.execute(
                "UPDATE tables SET record = json_set(record, '$.rules', ?3)"
                " WHERE json_extract(record, '$.game') = ?1"
                " AND json_extract(record, '$.rules') = ?2",
                (game, old, new),
            )
            query = "UPDATE OR IGNORE daily SET rules = ?3 WHERE game = ?1 AND rules = ?2"
            db.execute(query, (game, old, new))

    def record(self, table: str) -> StoredTable | None:
        row = self._db.execute("SELECT record FROM tables WHERE id = ?", (table,)).fetchone()
        return row and _record(row[0])

    def moves(self, table: str) -> list[StoredMove]:
        query = (
            "SELECT action, reaction_ms, by_person, by_stand_in FROM moves WHERE id = ?"
            " ORDER BY step"
        )
        rows = self._db.execute(query, (table,))
        return [StoredMove(action, ms, bool(own), bool(bot)) for action, ms, own, bot in rows]

    def listed(self, table: str) -> ListedTable | None:
        return next(iter(self._listed("WHERE id = ?", table)), None)

    def tables_of(self, player: str) -> list[ListedTable]:
        """Return a player's tables, the latest first."""
        return self._listed("JOIN seats USING (id) WHERE player = ? ORDER BY touched DESC", player)

    def lacking_results(self) -> list[ListedTable]:
        """Return the tables that ended before results were stored."""
        return self._listed("WHERE over AND result IS NULL")

    def _listed(self, which: str, *values: str) -> list[ListedTable]:
        rows = self._db.execute(f"{_LISTED} {which}", values)
        return [
            ListedTable(_record(record), bool(over), touched, _loaded(result), _loaded(awaited))
            for record, over, touched, result, awaited in rows
        ]

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM tables").fetchone()[0])

    def expire(self, before: float, most: int = 50) -> list[str]:
        """Delete some of the tables that have been idle since a time. Daily results stay."""
        query = "SELECT id FROM tables WHERE touched < ? LIMIT ?"
        idle = self._db.execute(query, (before, most)).fetchall()
        with self._db as db:
            db.executemany("DELETE FROM tables WHERE id = ?", idle)
        return [table for (table,) in idle]

    def daily_try(self, challenge: Challenge, player: str) -> str | None:
        """Return the table at which a player has tried a challenge."""
        query = f"SELECT id FROM daily WHERE {_CHALLENGE} AND player = ?"
        row = self._db.execute(query, (*challenge, player)).fetchone()
        return str(row[0]) if row else None

    def daily_table(self, challenge: Challenge) -> StoredTable | None:
        """Return any table at which a challenge has been tried."""
        query = f"SELECT record FROM daily JOIN tables USING (id) WHERE {_CHALLENGE} LIMIT 1"
        row = self._db.execute(query, challenge).fetchone()
        return row and _record(row[0])

    def daily_challenges(self, day: str, game: str) -> list[Challenge]:
        """Return those of a day's challenges that someone has finished, the latest first."""
        query = (
            "SELECT day, game, rules, settings FROM daily WHERE day = ? AND game = ?"
            " AND score IS NOT NULL GROUP BY rules, settings ORDER BY max(finished) DESC"
        )
        return [Challenge(*row) for row in self._db.execute(query, (day, game))]

    def daily_results(self, challenge: Challenge) -> list[DailyResult]:
        """Return the finished tries, best first."""
        query = (
            "SELECT rank() OVER (ORDER BY score DESC), player, name, score, marks, result"
            f" FROM daily WHERE {_CHALLENGE} AND score IS NOT NULL ORDER BY score DESC, finished"
        )
        rows = (DailyResult(*row) for row in self._db.execute(query, challenge))
        return [row._replace(result=_loaded(row.result)) for row in rows]


def _loaded(text: Any) -> Any:
    return text and json.loads(text)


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
            prepare(db, path)
            store = TableStore(db, path)
        except (sqlite3.Error, OSError) as error:
            raise UserError(f"cannot use {path}: {error}") from error
        yield store
