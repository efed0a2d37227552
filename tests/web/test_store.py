import os
import shutil
import sqlite3

import pytest

from cardlab.web import store
from cardlab.web.store import StoredMove, StoredTable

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


@pytest.mark.slow
def test_the_log_does_not_grow_for_ever(tmp_path):
    with store.opened(tmp_path) as kept:
        kept.save(RECORD)
        for step in range(15_000):  # each writes two pages of 4 kB, or more
            kept.add_moves("one", step, [StoredMove(0)], None)
        assert (tmp_path / "table.sqlite-wal").stat().st_size < 45e6
