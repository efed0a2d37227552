import contextlib
import hashlib
import os
import shutil
import sqlite3
import sys
from dataclasses import replace

import pytest
from edited_game import Project
from harness import ROOT

from cardlab.web import store
from cardlab.web.catalog import OfferedGame
from cardlab.web.limits import Timing
from cardlab.web.store import StoredMove, StoredTable
from cardlab.web.table_registry import TableRegistry

RECORD = StoredTable("one", "kuhn", "solo", "", {}, 1, "seed", "random", [None, None], started=True)


def test_one_connection_writes_and_flushing_syncs_a_log_that_has_every_move(tmp_path, monkeypatch):
    connections, connect = [], sqlite3.connect

    def counted(*args, **options):
        connections.append(connect(*args, **options))
        return connections[-1]

    def synced(handle):
        """Keep what a power cut would: the file as it was at the start, and what is synced."""
        (tmp_path / "cut/table.sqlite-wal").write_bytes(os.pread(handle, 10**8, 0))

    monkeypatch.setattr(sqlite3, "connect", counted)
    monkeypatch.setattr(os, "fsync", synced)
    (tmp_path / "cut").mkdir()
    with store.opened(tmp_path / "live") as kept:
        shutil.copy(tmp_path / "live/table.sqlite", tmp_path / "cut")
        kept.save(RECORD)
        kept.add_moves("one", 0, [StoredMove(1), StoredMove(0)], None)
        kept.flush()
    assert len(connections) == 1
    with store.opened(tmp_path / "cut") as recovered:
        assert recovered.moves("one") == [StoredMove(1), StoredMove(0)]


def columns(folder):
    with contextlib.closing(sqlite3.connect(folder / "table.sqlite")) as db:
        query = "SELECT m.name, c.* FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY 1, 2"
        return db.execute("PRAGMA user_version").fetchall() + db.execute(query).fetchall()


@pytest.mark.parametrize("number", [1, 2])
def test_a_stored_file_opens_whole_with_the_layout_of_a_new_one(tmp_path, number):
    shutil.copytree(ROOT / f"tests/stored/table-format-{number}", tmp_path / "old")
    with store.opened(tmp_path / "new"), store.opened(tmp_path / "old") as kept:
        ann = hashlib.sha256(b"a" * 43).hexdigest()
        lesson, daily = (listed.record for listed in kept.tables_of(ann))
        assert (lesson.host, lesson.mode, len(kept.moves(lesson.id))) == (ann, "lesson", 15)
        [challenge] = kept.daily_challenges(daily.day, "leduc")
        assert challenge == store.Challenge.of(daily.day, "leduc", "1", {})
        assert kept.daily_results(challenge)[0][:5] == (1, ann, "Ann", -39, "▼▼▼▲▼")
    assert columns(tmp_path / "old") == columns(tmp_path / "new")


def test_a_table_of_format_1_goes_on_though_it_knew_only_the_games_own_file(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    project = Project(tmp_path)
    digest = hashlib.sha256(project.game.read_bytes()).hexdigest()[:16]
    rules = f"1 {hashlib.sha256(f'{digest} {digest}'.encode()).hexdigest()[:16]}"
    with store.opened(tmp_path / "table") as kept:
        kept.save(replace(RECORD, game="duel", rules=rules))
        registry = TableRegistry({"duel": OfferedGame(str(project.game), {})}, kept, Timing())
        assert not registry.versions.is_old(kept.record("one"))
        project.edit("cards.csv", "5", "6")
        registry.take_edits()
        assert registry.versions.is_old(kept.record("one"))


@pytest.mark.slow
def test_the_log_does_not_grow_for_ever(tmp_path):
    with store.opened(tmp_path) as kept:
        kept.save(RECORD)
        for step in range(15_000):  # each writes two pages of 4 kB, or more
            kept.add_moves("one", step, [StoredMove(0)], None)
        assert (tmp_path / "table.sqlite-wal").stat().st_size < 45e6
