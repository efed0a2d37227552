"""What an install holds, and that it works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, SOURCE

import cardlab


def files_in(package):
    return {
        path.relative_to(package)
        for path in package.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and path.suffix != ".so"
    }


@pytest.mark.skipif(Path(cardlab.__file__).is_relative_to(SOURCE), reason="it is not installed")
def test_the_wheel_holds_every_file_of_the_source():
    installed = files_in(Path(cardlab.__file__).parent)
    assert files_in(SOURCE / "cardlab") - installed == set()
    assert {".typed", ".safetensors", ".toml", ".js", ".j2"} < {path.suffix for path in installed}


def test_with_no_compiler_it_installs_and_gives_the_same_ladder_with_a_warning(here):
    shutil.copytree(SOURCE / "cardlab", here / "clone" / "src" / "cardlab")
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, here / "clone")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    pip += ["--no-compile", "--target", "site", "./clone"]
    subprocess.run(pip, env=os.environ | {"CC": "no-such-compiler"}, check=True)
    shutil.rmtree("clone")
    assert files_in(SOURCE / "cardlab") == files_in(here / "site" / "cardlab")
    assert list(here.rglob("*.so")) == []

    words = (
        "ladder gabo --bots apex,cyclone,monsoon --games 4 --set max_rounds=2 --workers 1 --json"
    )
    done = subprocess.run(
        [sys.executable, "site/bin/cardlab", *words.split(), "--out", "run"],
        env=os.environ | {"PYTHONPATH": "site"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "cardlab is not compiled here" in done.stderr
    assert "<svg" in Path("run/report.html").read_text()
    game = cardlab.load_game("gabo", max_rounds=2)
    own = cardlab.ladder(game, "apex,cyclone,monsoon", games=4, workers=1)
    assert json.loads(done.stdout)["pairs"] == own["pairs"]
