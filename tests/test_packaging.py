"""What an install holds, and that it works away from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import librt
import mypy_extensions
import pytest
from harness import ROOT, SOURCE, environment, needs_compiled, run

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


@pytest.mark.slow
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
    assert run("--version", source="site").stdout.endswith(" (interpreted)\n")
    assert "<svg" in Path("run/report.html").read_text()
    game = cardlab.load_game("gabo", max_rounds=2)
    own = cardlab.ladder(game, "apex,cyclone,monsoon", games=4, workers=1)
    assert json.loads(done.stdout)["pairs"] == own["pairs"]


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize("build", ["default", "tuned"])
def test_the_version_and_the_benchmarks_name_the_build(here, build):
    unwanted = shutil.ignore_patterns("_engine.tuned")
    shutil.copytree(Path(cardlab.__file__).parent, here / "cardlab", ignore=unwanted)
    if build == "tuned":
        Path("cardlab/_engine.tuned").touch()
    assert run("--version", source=here).stdout.endswith(f" (compiled, {build} build)\n")
    shown = run("bench", "kuhn", "--only", "rates", "--seconds", 0.01, source=here).stdout
    assert f"the {build} build" in shown


@pytest.mark.slow
def test_each_build_replaces_the_engine_of_the_last(here):
    """The real setup.py builds a package of two tiny modules, so that each build takes seconds."""
    package = Path("src/cardlab/core")
    package.mkdir(parents=True)
    for folder in (package, package.parent):
        (folder / "__init__.py").touch()
    for name in ("kept", "dropped"):
        (package / f"{name}.py").write_text("def double(x: int) -> int:\n    return 2 * x\n")
    Path("src/cardlab/compiler").mkdir()
    shutil.copy(ROOT / "src/cardlab/compiler/fast_paths.h", "src/cardlab/compiler")
    Path("tools").mkdir()
    Path("tools/rehearse.py").write_text("import cardlab.core.kept as kept\nkept.double(1)\n")
    Path("pyproject.toml").write_text('[project]\nname = "cardlab"\nversion = "1"\n')

    def build(modules, tuned=""):
        hot = f'HOT = {{"core": "{modules}"}}'
        script = re.sub(r"(?ms)^HOT = .*?^}", hot, (ROOT / "setup.py").read_text())
        if not Path("setup.py").exists() or Path("setup.py").read_text() != script:
            Path("setup.py").write_text(script)
        hook = "import setuptools.build_meta as backend; backend.build_wheel('dist')"
        settings = os.environ | {"CARDLAB_TUNED": tuned, "PYTHONPATH": ""}
        subprocess.run([sys.executable, "-c", hook], env=settings, check=True)
        with zipfile.ZipFile(next(Path("dist").iterdir())) as wheel:
            built = [name for name in wheel.namelist() if name.endswith((".so", ".tuned"))]
            return {Path(name).name.split(".")[0]: wheel.read(name) for name in built}

    default = build("kept dropped")
    assert set(default) == {"_engine__mypyc", "kept", "dropped"}
    tuned = build("kept dropped", tuned="1")
    if "_engine" not in tuned:
        pytest.skip("only GCC can tune the engine")
    assert tuned["_engine__mypyc"] != default["_engine__mypyc"]
    assert build("kept dropped") == default
    assert set(build("kept")) == {"_engine__mypyc", "kept"}


@pytest.mark.slow
@needs_compiled
def test_the_tuned_build_can_be_profiled_before_the_dependencies_are_installed(here):
    for package in (cardlab, librt):
        Path(package.__name__).symlink_to(package.__path__[0])
    shutil.copy(mypy_extensions.__file__, here)
    command = [sys.executable, "-S", ROOT / "tools/rehearse.py", "0.02"]  # -S hides site-packages
    done = subprocess.run(command, env=environment(here), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(not shutil.which("make"), reason="there is no make on PATH")
def test_make_keeps_the_ladder_of_an_earlier_build_under_another_name(write):
    """The command here is a stand-in, which adds a line to a file in its --out."""
    shutil.copy(ROOT / "Makefile", ".")
    command = "#!/bin/sh\nmkdir -p runs/ladder && echo played >> runs/ladder/games\n"
    Path(write(".venv/bin/cardlab", command)).chmod(0o755)
    write("src/cardlab/__init__.py", "")

    def make_ladder():
        subprocess.run(["make", "-o", ".venv/.built", "ladder"], check=True)
        return [path.read_text().count("played") for path in sorted(Path("runs").glob("*/games"))]

    assert make_ladder() == [1]
    assert make_ladder() == [2]
    Path(".venv/.ladder").unlink()  # which is now out of date, as it is after a build
    assert make_ladder() == [1, 2]
