import contextlib
import os
import resource
import sqlite3
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from harness import COMMAND, environment, needs_compiled, timeless

import cardlab
from cardlab.runs.store import stored_run
from cardlab.workers.executors import executor

# It forks each try, which spares fifty start-ups. A try tells of its progress down a pipe.
KILLER = """
import contextlib, os, random, sqlite3, time
import cardlab.api.matches
from cardlab.runs import store
from cardlab.workers import executors

executors._SHORTEST_TASK = 0.002  # so that much of the time goes on commits
{plant}

def blocks():
    with contextlib.closing(sqlite3.connect("run/run.sqlite")) as connection:
        return set(connection.execute("SELECT * FROM blocks"))

kept, dice = set(), random.Random(0)
for kill in range({kills}):
    heard, told = os.pipe()
    if not (pid := os.fork()):
        cardlab.match(
            "kuhn", "random", games=10**9, out="run", workers=2 if kill % 10 == 9 else 1,
            progress=lambda _, done, total: os.write(told, b"%d\\n" % done),
        )
    os.close(told)
    with os.fdopen(heard) as lines:
        done = first = int(next(lines))
        while kill % 2 and done == first:
            done = int(next(lines))
        time.sleep(dice.uniform(0, 0.02))
        os.kill(pid, 9)
        os.waitpid(pid, 0)
        done = max([done, *map(int, lines)])
    now = blocks()
    assert kept <= now, "a block was lost, or played again"
    assert sum(2 * row[4] for row in now) >= done, "a block that was reported is not stored"
    kept = now
print(max(row[3] + row[4] for row in kept))
"""


def killed(kills, plant=""):
    command = [sys.executable, "-c", KILLER.format(kills=kills, plant=plant)]
    return subprocess.run(command, capture_output=True, text=True, env=environment())


@pytest.mark.slow
@needs_compiled
def test_fifty_kills_at_random_moments_lose_no_block_and_count_none_twice(here):
    done = killed(50)
    assert done.returncode == 0, done.stderr
    games = 2 * int(done.stdout) + 2000
    with stored_run(Path("run")) as store:  # a run may not shrink, and this one was never to end
        store.write(description=store.read("description") | {"counts": {"games": games}})
    resumed = cardlab.match("kuhn", "random", games=games, workers=1, out="run")
    assert timeless(resumed) == timeless(cardlab.match("kuhn", "random", games=games, workers=1))


@pytest.mark.slow
def test_the_kills_would_find_a_store_that_does_not_commit(here):
    insert = "'INSERT INTO blocks VALUES (' + ','.join('?' * 17) + ')'"
    plant = f"store.RunStore.put = lambda self, rows: self._connection.executemany({insert}, rows)"
    assert "a block that was reported is not stored" in killed(2, plant).stderr


@pytest.mark.slow
@needs_compiled
def test_a_dead_workers_blocks_are_played_again_and_counted_once():
    before, kills = set(psutil.Process().children()), []

    def progress(stage, done, total):
        workers = [
            child
            for child in set(psutil.Process().children()) - before - set(kills)
            if "a cardlab worker" in " ".join(child.cmdline())
        ]
        if workers and len(kills) < min(3, 4 * done / total):
            kills.append(workers[0])
            workers[0].kill()

    game, bots = cardlab.load_game("gabo", max_rounds=1), "random,beginner,apex,duel"
    result = cardlab.ladder(game, bots, games=1000, workers=2, progress=progress)
    assert len(kills) > 1
    assert timeless(result) == timeless(cardlab.ladder(game, bots, games=1000, workers=1))


def test_any_task_outlives_the_death_of_its_worker(here):
    def third_time_lucky():
        with open("tries", "a+") as file:  # noqa: PTH123
            file.write("x")
        return Path("tries").read_text() == "xxx" or os._exit(1)

    with executor(2) as pool:
        assert pool.submit(third_time_lucky).result()


@pytest.mark.slow
def test_a_full_disk_stops_the_run_with_a_line_and_the_store_intact(here):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    words = ["match", "kuhn", "random", "--games", "80000", "--workers", "2", "--out", "run"]
    done = subprocess.run(
        [*COMMAND, *words], env=environment(), preexec_fn=small_disk, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "cannot write run/run.sqlite: the disk is full" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    with contextlib.closing(sqlite3.connect("run/run.sqlite")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert 0 < connection.execute("SELECT count(*) FROM blocks").fetchone()[0] < 80
    resumed = cardlab.match("kuhn", "random", games=80_000, workers=1, out="run")
    assert timeless(resumed) == timeless(cardlab.match("kuhn", "random", games=80_000, workers=1))
