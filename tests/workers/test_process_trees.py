import os
import subprocess
import sys

import psutil
import pytest
from processes import running, wait_until

from cardlab.workers import process_trees

# It starts one sleeper that leaves its group and one whose parent ends, and prints their ids.
FAMILY = "setsid sleep 1000 & echo $!; sh -c 'sleep 1000 & echo $!'; echo $$; exec sleep 1000"
STARTER = f"""
import time
from cardlab.workers import process_trees
process_trees.start(["sh", "-c", {FAMILY!r}])
time.sleep(1000)
"""


def family_of(process):
    return [psutil.Process(int(process.stdout.readline())) for _ in range(3)]


def test_ending_a_process_ends_all_that_it_started_and_then_the_reaper():
    before = set(psutil.Process().children())
    with process_trees.start(["sh", "-c", FAMILY], stdout=subprocess.PIPE) as process:
        family = family_of(process)
        process_trees.end([process])
        process_trees.end([process])
    wait_until(lambda: not running(family))
    assert set(psutil.Process().children()) <= before


@pytest.mark.slow
def test_nothing_outlives_a_killed_parent():
    with subprocess.Popen([sys.executable, "-c", STARTER], stdout=subprocess.PIPE) as parent:
        family = family_of(parent) + psutil.Process(parent.pid).children()
        parent.kill()
    wait_until(lambda: not running(family))


@pytest.mark.slow
def test_without_process_groups_descendants_are_still_found(monkeypatch):
    monkeypatch.delattr(os, "killpg")
    script = "sh -c 'sleep 1000 & echo $!; echo $$; wait' & sleep 1000 & echo $!; wait"
    with process_trees.start(["sh", "-c", script], stdout=subprocess.PIPE) as process:
        family = family_of(process)
        process_trees.end([process])
    wait_until(lambda: not running(family))


def test_a_command_that_cannot_start_leaves_no_reaper():
    before = set(psutil.Process().children())
    with pytest.raises(FileNotFoundError):
        process_trees.start(["/no/such/program"])
    assert set(psutil.Process().children()) <= before
