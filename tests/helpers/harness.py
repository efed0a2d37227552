"""Run the real command, from the installed package or from a copy with a fault planted in it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cardlab

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "src"
COMMAND = [sys.executable, "-m", "cardlab"]

NO_DATA = "the outside data that it checks against is not in ../shared/data"

needs_compiled = pytest.mark.skipif(not cardlab.COMPILED, reason="too slow interpreted")


def environment(source=None):
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    paths = [str(source)] if source else [str(ROOT / path) for path in paths if path]
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


def run(*words, source=None):
    """Run `cardlab`. With `source`, run the package in that folder, interpreted."""
    command = [*COMMAND, *map(str, words)]
    return subprocess.run(
        command, capture_output=True, text=True, env=environment(source), timeout=250
    )


def run_json(*words, source=None, status=0):
    done = run(*words, "--json", source=source)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def timeless(result):
    """Return a result without its CPU times, which are all that may differ between runs."""
    result = result if isinstance(result, dict) else result.to_dict()
    return {
        key: timeless(value) if key == "tournament" and value else value
        for key, value in result.items()
        if key != "cpu_seconds"
    }


def planted(folder, module, old, new):
    """Copy the source into `folder`, with one piece of text replaced in one module."""
    shutil.copytree(SOURCE / "cardlab", folder / "cardlab")
    path = folder / "cardlab" / module
    text = path.read_text()
    assert text.count(old) == 1, f"{old!r} must stand exactly once in {module}"
    path.write_text(text.replace(old, new))
    return folder
