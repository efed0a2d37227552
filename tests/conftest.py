import os
import signal

import pytest
from harness import NO_DATA
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionfinish(session):
    """With CARDLAB_NO_SKIPS set, as it is in CI, a skipped test fails the run.

    Only the judge's output may be missing: it is not ours to ship, and nothing can install it.
    """
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skipped = reporter.stats.get("skipped", []) if reporter else []
    if os.environ.get("CARDLAB_NO_SKIPS") and any(NO_DATA not in str(s.longrepr) for s in skipped):
        reporter.write_line("\nCARDLAB_NO_SKIPS is set, and tests were skipped", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder, made the current one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
