"""The main commands, without what Windows lacks, and with ASCII as the encoding of the locale."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from harness import COMMAND, environment

# Libraries know that they are on Linux, so the modules are denied to cardlab alone.
WITHOUT_POSIX = """
import builtins, faulthandler, os, select, selectors, signal

def guarded(name, scope=None, *rest, real=builtins.__import__, **more):
    ours = str((scope or {}).get("__name__")).startswith("cardlab.")
    if ours and name in ("fcntl", "grp", "pty", "pwd", "readline", "resource", "termios", "tty"):
        raise ModuleNotFoundError(name)
    return real(name, scope, *rest, **more)

builtins.__import__ = guarded
for module, names in {
    os: "fork getpgrp killpg memfd_create nice pread pwrite sched_getaffinity setsid wait4",
    signal: "SIGALRM SIGUSR1 SIGVTALRM alarm setitimer",
    faulthandler: "register unregister",
    selectors: "PollSelector",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
"""
SUITS = """
import cardlab

class Rules(cardlab.State):
    def start_round(self):
        for seat in range(2):
            self.table.deal(0, self.table.zone("hand", seat))

    def actions(self):
        return [0, 1]

    def play(self, action):
        {}
        self.finish([1 - action, action])

class Suits(cardlab.Game):
    \"""Aces ♠ ♥.\"""
    name, state = "suits", Rules

    def cards(self):
        return [cardlab.Card("A♠"), cardlab.Card("A♥")]

    def zones(self):
        return [cardlab.Zone("deck"), cardlab.Zone("hand", seen_by="owner")]
"""


@pytest.fixture
def bare(here):
    """The variables under which a command lacks those things."""
    (here / "site").mkdir()
    (here / "site/sitecustomize.py").write_text(WITHOUT_POSIX)
    (here / "suits.py").write_text(SUITS.format(""), encoding="utf-8")
    variables = environment() | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    variables.pop("PYTHONIOENCODING", None)
    variables["PYTHONPATH"] += os.pathsep + str(here / "site")
    return variables


def command(variables, line, status=0, typed=""):
    done = subprocess.run(
        [*COMMAND, *line.split()], env=variables, input=typed, capture_output=True, encoding="ascii"
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_those_things_are_really_missing(bare):
    for code in "import os; os.nice", "__name__ = 'cardlab.x'; import resource", "print('\\u2660')":
        assert subprocess.run([sys.executable, "-c", code], env=bare, capture_output=True).stderr


@pytest.mark.slow
def test_a_run_on_workers_is_stored_reported_and_exported(bare):
    assert "+/-" in command(
        bare, "ladder kuhn --bots random,random:seed=1 --games 600 --workers 2 --out ladder"
    )
    command(bare, "match suits.py random random --games 2000 --workers 2 --out run")
    command(bare, "report run")
    command(bare, "export run")
    assert Path("run/decisions.parquet").exists()


@pytest.mark.slow
def test_a_suit_that_cannot_be_printed_becomes_its_letter(bare):
    shown = command(bare, "play suits.py --seed 1", typed="1\nq\n")
    assert "As" in shown or "Ah" in shown


@pytest.mark.slow
def test_a_new_game_is_written_and_checked(bare):
    command(bare, "new mine")
    command(bare, "check mine.py --games 2")


@pytest.mark.slow
def test_check_stops_a_rule_that_never_returns(bare):
    Path("suits.py").write_text(SUITS.format("while True: pass"), encoding="utf-8")
    assert "play is still running" in command(bare, "check suits.py", status=1)


@pytest.mark.slow
def test_a_bot_that_exits_on_a_worker_is_named(bare):
    bot = "import os, cardlab\nclass Mine(cardlab.Bot):\n    def act(self, view): os._exit(0)\n"
    Path("mine.py").write_text(bot)
    assert "mine.py:Mine ended" in command(bare, "match kuhn mine.py random --workers 2", status=2)


@pytest.mark.slow
def test_the_table_is_served(bare):
    words = [*COMMAND, "serve", "gabo", "suits.py", "--port", "0"]
    with subprocess.Popen(words, env=bare, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[4]
            menu = httpx.get(f"{address}/api/menu", trust_env=False, timeout=120).json()
        finally:
            server.send_signal(signal.SIGINT)
    assert len(menu["games"]) == 2
