import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import environment, run, run_json

from cardlab.runs.store import stored_run

BOT = """import ctypes, os, time
import cardlab
{}
class Mine(cardlab.Bot):
    def __init__(self):
        {}
    def act(self, view):
        {}
        return view.legal_actions()[0]
"""
MATCH = ["match", "kuhn", "mine.py", "random", "--games", "2000"]
# The command itself, but with a short stall limit. Workers inherit it through `sitecustomize`.
SHORT_LIMIT = "from cardlab.workers import stalls\nstalls.STALL_SECONDS = 0.5\n"


def write_bot(at_import="", when_made="pass", in_play="pass"):
    Path("mine.py").write_text(BOT.format(at_import, when_made, in_play))


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("when", "who", "line"),
    [("at_import", "mine.py", 3), ("when_made", "mine.py:Mine", 6), ("in_play", "mine.py:Mine", 8)],
)
def test_a_bot_that_exits_with_success_fails_the_command_by_name(here, workers, when, who, line):
    write_bot(**{when: "os._exit(0)"})
    done = run(*MATCH, "--workers", workers)
    assert (done.returncode, done.stdout) == (2, "")
    said = f"cardlab: {who} ended its process with os._exit(0) (mine.py, line {line});"
    assert done.stderr.splitlines()[-1].startswith(said)


def test_a_game_file_that_exits_fails_the_command_by_name(here):
    Path("game.py").write_text("from os import _exit\ntry: _exit(0)\nexcept: pass\n")
    done = run("check", "game.py")
    assert done.returncode == 2
    assert "game.py ended its process with os._exit(0) (game.py, line 2)" in done.stderr


@pytest.mark.slow
def test_a_script_fails_too_and_keeps_its_finished_blocks(here):
    write_bot(in_play="os.path.exists('stop') and os._exit(0)")
    script = """import cardlab
def progress(stage, done, total):
    if done: open("stop", "w").close()
cardlab.match("kuhn", "mine.py", "random", games=4000, workers=1, out="run", progress=progress)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment())
    assert done.returncode == 2
    assert b"mine.py:Mine ended its process" in done.stderr
    with stored_run(Path("run")) as store:
        assert 0 < store.totals()[0] < 4000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("when", "call"),
    [
        ("at_import", "match('kuhn', 'mine.py', 'random', games=2, workers=1)"),
        ("when_made", "match('kuhn', 'mine.py', 'random', games=2, workers=1)"),
        ("when_made", "load_bot(cardlab.load_game('kuhn'), 'mine.py')"),
        ("at_import", "load_game('mine.py')"),
    ],
)
def test_a_script_fails_if_a_file_exits_before_play(here, when, call):
    write_bot(**{when: "os._exit(0)"})
    command = [sys.executable, "-c", f"import cardlab; cardlab.{call}"]
    done = subprocess.run(command, capture_output=True, env=environment())
    assert done.returncode == 2
    assert b"ended its process with os._exit(0) (mine.py, line" in done.stderr


@pytest.mark.slow
def test_a_script_may_exit_as_it_likes_between_calls_and_pickle_the_functions():
    script = """import os, pickle, cardlab
pickle.loads(pickle.dumps(cardlab.load_game))("kuhn")
os._exit(7)
"""
    assert subprocess.run([sys.executable, "-c", script], env=environment()).returncode == 7


@pytest.mark.slow
def test_a_process_that_a_bot_forks_may_exit_as_it_likes(here):
    write_bot(when_made="assert os.waitpid(os.fork() or os._exit(0), 0)[1] == 0")
    assert run_json(*MATCH[:-1], 4, "--workers", 1)["errors"] == [0, 0]


def test_a_crash_on_a_worker_names_the_line(here):
    write_bot(in_play="ctypes.string_at(0)")
    done = run(*MATCH, "--workers", 2)
    assert done.returncode == 2
    assert "segmentation fault (mine.py, line 8)" in done.stderr.splitlines()[-1]


def start_with_short_limit(*words):
    Path("hasty").mkdir()
    Path("hasty/sitecustomize.py").write_text(SHORT_LIMIT)
    variables = environment()
    variables["PYTHONPATH"] += os.pathsep + str(Path("hasty").resolve())
    command = [sys.executable, "-m", "cardlab", *map(str, words)]
    return subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True)


IN_ACT = "mine.py:Mine, which has been in act for 0.5 s (mine.py, line 8)"


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("when", "code", "said"),
    [
        ("in_play", "while True: pass", IN_ACT),
        ("in_play", "time.sleep(1000)", IN_ACT),
        (
            "in_play",
            "sum(range(10**18))",  # no other thread runs meanwhile
            "mine.py, which is in a long call to native code (mine.py, line 8)",
        ),
        ("at_import", "time.sleep(1000)", "mine.py, which has been loading for 0.5 s"),
    ],
)
def test_a_stalled_run_says_which_bot_it_is_waiting_for(here, workers, when, code, said):
    write_bot(**{when: code})
    with start_with_short_limit(*MATCH, "--workers", workers) as process:
        try:
            line = next(line for line in process.stderr if line.startswith("waiting"))
        finally:
            process.kill()
    assert line.startswith(f"waiting for {said}")


@pytest.mark.slow
def test_a_bot_that_is_always_thinking_but_answers_is_not_reported(here):
    write_bot(in_play="time.sleep(0.01)")
    with start_with_short_limit(*MATCH[:-1], 200, "--workers", 1) as process:
        assert "waiting" not in process.stderr.read()
    assert process.returncode == 0
