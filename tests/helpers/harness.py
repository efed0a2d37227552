"""Run the real command: in this process, in its own, or from a copy with a fault planted in it."""

import contextlib
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import warnings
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
    if source:
        _share_kernels(Path(source))
    return subprocess.run(
        command, capture_output=True, text=True, env=environment(source), timeout=250
    )


def run_json(*words, source=None, status=0):
    done = run(*words, "--json", source=source)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def _share_kernels(source):
    """Spare another copy of the package from compiling. It checks each file before using it."""
    package = Path(cardlab.__file__).parent
    for file in package.rglob("__pycache__/*.nbc"):
        if not (copy := source / "cardlab" / file.relative_to(package)).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def call(*words):
    """Do what `run` does, through the same entry point, but without a second of starting up.

    Use `run` where the process matters: for signals, imports, hashes, or what workers print.
    """
    from cardlab.cli.main import main

    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with (
        pytest.MonkeyPatch.context() as patch,
        warnings.catch_warnings(action="default", category=cardlab.StaleWarning),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        patch.setattr(sys, "argv", ["cardlab", *map(str, words)])
        patch.setattr(sys, "path", sys.path.copy())
        patch.setattr("cardlab.cli.output._warnings_shown", {})
        patch.setenv("ARROW_DEFAULT_MEMORY_POOL", "system")
        for lasting in ("gc.freeze", "gc.set_threshold"):
            patch.setattr(lasting, lambda *_: None)
        on_terminate = signal.getsignal(signal.SIGTERM)
        with pytest.raises(SystemExit) as ended:
            main()
        signal.signal(signal.SIGTERM, on_terminate)
    texts = (stream.buffer.getvalue().decode() for stream in (out, err))
    return subprocess.CompletedProcess(words, ended.value.code, *texts)


def call_json(*words):
    done = call(*words, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def timeless(result):
    """Return a result without what may differ between runs: CPU times, and what was compiled."""
    result = result if isinstance(result, dict) else result.to_dict()
    return {
        key: timeless(value) if key == "tournament" and value else value
        for key, value in result.items()
        if key not in ("cpu_seconds", "compiled_rules")
    }


def planted(folder, module, old, new):
    """Copy the source into `folder`, with one piece of text replaced in one module."""
    shutil.copytree(SOURCE / "cardlab", folder / "cardlab")
    path = folder / "cardlab" / module
    text = path.read_text()
    assert text.count(old) == 1, f"{old!r} must stand exactly once in {module}"
    path.write_text(text.replace(old, new))
    return folder
