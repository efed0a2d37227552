import gc
import os
import shutil
import signal
import sys

import pytest
from harness import NO_DATA
from hypothesis import settings

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A long test must not stop to compile, nor read what a person has compiled. Those of the compiler
# turn it on, with a cache of their own.
os.environ["CARDLAB_COMPILE"] = "0"

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """The garbage collector would go through every library's objects again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_sessionfinish(session):
    """With CARDLAB_NO_SKIPS set, as it is in CI, a skipped test fails the run.

    Only outside data may be missing: it is not ours to ship, and nothing can install it.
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


@pytest.fixture
def unrendered_charts(monkeypatch):
    """Let reports draw their charts, but spare Matplotlib the slow work of writing them as SVG."""
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig", lambda _, out, **__: out.write("<svg/>")
    )


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    chromium = shutil.which("chromium") or pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Return a function that writes a user's file in an empty working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return write_file
