"""Wait for a condition, and list the processes that are still running."""

import contextlib
import time

import psutil
import pytest


def wait_until(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    return pytest.fail("waited a minute in vain")


def running(processes):
    found = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found
