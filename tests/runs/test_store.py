import contextlib
import json
import os
import shutil
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest
from harness import COMMAND, ROOT, SOURCE, environment, needs_compiled, run, run_json, timeless
from processes import wait_until

import cardlab
from cardlab.runs.store import read_run

pytestmark = pytest.mark.usefixtures("unrendered_charts")

SHORT = cardlab.load_game("gabo", max_rounds=2)
BOT = "import cardlab\nclass Mine(cardlab.Bot):\n    def act(self, view):\n        return {}\n"


def ladder(game=SHORT, bots="random,beginner,apex", **options):
    return cardlab.ladder(game, bots, **{"games": 30, "workers": 1, "out": "run"} | options)


def stored_blocks(folder="run"):
    with contextlib.closing(sqlite3.connect(Path(folder, "run.sqlite"))) as connection:
        return connection.execute("SELECT * FROM blocks").fetchall()


def files(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


def test_the_same_run_again_plays_nothing(here):
    first = ladder()
    assert ladder() == first  # CPU times and all
    assert sorted(files(here / "run")) == ["report.html", "run.sqlite"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "more", [{"games": 70}, {"bots": "duel,random,beginner,apex"}, {"tournament": 8}]
)
def test_an_extended_run_keeps_its_whole_blocks_and_equals_a_fresh_one(here, more):
    ladder()
    whole = {row for row in stored_blocks() if row[4] == SHORT.block_deals}
    assert timeless(ladder(**more)) == timeless(ladder(out=None, **more))
    assert len(whole) == 3
    assert whole < set(stored_blocks())


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (lambda: ladder(seed=1), "seed=0, not 1"),
        (lambda: ladder(games=28), "--games 30"),
        (lambda: ladder(bots="random,apex"), "includes beginner"),
        (lambda: ladder(SHORT.with_settings(joker=1)), "joker=0, not 1"),
        (lambda: cardlab.match(SHORT, "apex", out="run"), "a ladder of gabo"),
    ],
)
def test_a_different_run_is_refused_and_the_folder_left_untouched(here, other, reason):
    ladder()
    before = files(here / "run")
    with pytest.raises(cardlab.UserError, match=f"holds a different run .*{reason}"):
        other()
    assert files(here / "run") == before


@pytest.mark.slow
def test_a_bot_whose_file_has_changed_is_not_mixed_with_its_old_games(here):
    Path("mine.py").write_text(BOT.format(0))
    cardlab.match("kuhn", "mine.py:Mine", "random", games=10, workers=1, out="run")
    Path("mine.py").write_text(BOT.format(1))
    with pytest.raises(cardlab.UserError, match=r"mine.py has changed"):
        cardlab.match("kuhn", "mine.py:Mine", "random", games=10, workers=1, out="run")


def test_a_bot_whose_helper_has_changed_is_not_mixed_with_its_old_games(here):
    def match(games):
        return cardlab.match("kuhn", "mine.py", "random", games=games, workers=1, out="run")

    Path("mine.py").write_text("import own_helper\n" + BOT.format("own_helper.ACTION"))
    Path("own_helper.py").write_text("ACTION = 0")
    match(10)
    Path("unused.py").write_text("ACTION = 1")
    match(20)
    Path("own_helper.py").write_text("ACTION = 1")
    with pytest.raises(cardlab.UserError, match=r"own_helper.py has changed"):
        match(30)


@pytest.mark.parametrize(
    ("name", "reason"), [("run.sqlite", "not a database"), ("report.html", "but no run")]
)
def test_someone_elses_file_is_never_overwritten(here, name, reason):
    (here / "run").mkdir()
    (here / "run" / name).write_text("mine, and precious " * 50)
    before = files(here / "run")
    with pytest.raises(cardlab.UserError, match=reason):
        ladder()
    assert files(here / "run") == before


def test_a_run_from_a_newer_version_is_refused(here):
    ladder()
    with contextlib.closing(sqlite3.connect("run/run.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(cardlab.UserError, match="format 99"):
        ladder()


@pytest.mark.slow
def test_a_stored_contest_opens_exports_and_extends(here):
    shutil.copytree(ROOT / "tests/stored/contest-format-3", "run")
    stored = read_run(Path("run"))[1]
    assert (stored["contest"]["matches"], stored["errors"]) == (2, [0, 10])
    assert cardlab.export("run", workers=1).decisions == stored["decisions"]
    game = cardlab.load_game("shortdeck", hands=20)
    extended = cardlab.match(game, "chart", "crasher", games=120, workers=1, out="run")
    assert extended.to_dict()["contest"]["first_matches"][:2] == stored["contest"]["first_matches"]
    assert timeless(extended) == timeless(cardlab.match(game, "chart", "crasher", games=120))


@pytest.mark.slow
def test_a_stored_run_of_format_3_opens_exports_and_extends(here):
    shutil.copytree(ROOT / "tests/stored/run-format-3", "run")
    stored = read_run(Path("run"))[1]
    assert (stored["games"], len(stored_blocks())) == (250, 5)  # of thirteen blocks
    assert cardlab.export("run", workers=1).decisions == stored["decisions"]
    how = {"game": SHORT.with_settings(max_rounds=1), "bots": "beginner,apex,duel", "games": 300}
    assert timeless(ladder(**how)) == timeless(ladder(out=None, **how))


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize(
    "words",
    [
        "ladder gabo --games 2 --tournament 24 --set max_rounds=2",
        "match gabo nevergabo beginner random --games 6 --set max_rounds=2 --set hand=8",
        "match leduc random random --games 2000",
        "match shortdeck salz:samples=16 generated --games 200 --set hands=50",
    ],
)
def test_compiled_and_interpreted_results_are_identical(words):
    interpreted = run(*words.split(), "--json", "--workers", 2, source=SOURCE)
    assert "not compiled" in interpreted.stderr
    compiled = run_json(*words.split(), "--workers", 1)
    assert timeless(json.loads(interpreted.stdout)) == timeless(compiled)


@contextlib.contextmanager
def held_run(workers):
    """Start a match whose bot stalls, until a file appears, once its process has played a while."""
    Path("held.py").write_text(
        "import os, time, cardlab\n"
        "class Held(cardlab.Bot):\n"
        "    def __init__(self):\n"
        "        with open(f'pid-{os.getpid()}', 'a') as file:\n"
        "            made = file.tell() + file.write('x')\n"
        "        while made > 4 and not os.path.exists('go'):\n"
        "            time.sleep(0.02)\n"
        "    def act(self, view):\n"
        "        return self.rng.choice(view.legal_actions())\n"
    )
    words = ["match", "leduc", "held.py:Held", "random", "--games", "12000"]
    process = subprocess.Popen(
        [*COMMAND, *words, "--workers", str(workers), "--out", "run"],
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    try:
        wait_until(has_a_block)
        yield process, words
    finally:
        Path("go").touch()
        process.kill()
        process.communicate()


def has_a_block():
    try:
        return Path("run/run.sqlite").exists() and stored_blocks()
    except sqlite3.OperationalError:
        return False


def none_alive():
    pids = ",".join(path.name.removeprefix("pid-") for path in Path().glob("pid-*"))
    states = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True)
    return all(state.startswith("Z") for state in states.stdout.split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("how", "workers"), [("ctrl-c", 1), ("ctrl-c", 2), ("terminate", 2), ("kill", 2)]
)
def test_an_interrupted_run_resumes_to_the_uninterrupted_result(here, how, workers):
    with held_run(workers) as (process, words):
        if how == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        else:
            getattr(process, how)()
        _, errors = process.communicate(timeout=60)
        wait_until(none_alive)
    if how != "kill":
        assert process.returncode == 130
        assert errors.splitlines()[-1].endswith("the same command resumes.")
        assert "Traceback" not in errors
    kept = stored_blocks()
    assert 0 < len(kept) < 12
    assert run_json("report", "run")["unfinished"]["running"] is False
    resumed = run_json(*words, "--out", "run")
    assert set(kept) < set(stored_blocks())
    assert timeless(resumed) == timeless(run_json(*words, "--workers", 1))


@pytest.mark.slow
def test_a_second_command_may_not_use_a_folder_in_use(here):
    with held_run(1) as (_, words):
        second = run(*words, "--out", "run")
    assert (second.returncode, second.stderr) == (2, "cardlab: another command is using run\n")


@pytest.mark.slow
def test_a_bot_that_kills_its_worker_stops_the_run_with_a_message(here):
    Path("mine.py").write_text("import os\n" + BOT.format("os._exit(1)"))
    done = run("match", "kuhn", "mine.py", "random", "--workers", 2)
    assert done.returncode == 2
    assert "ended its process with os._exit(1) (mine.py, line" in done.stderr.splitlines()[-1]
