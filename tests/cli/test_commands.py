import contextlib
import os
import pty
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from harness import COMMAND, call, call_json, environment, run, run_json, timeless
from typer.main import get_command

from cardlab.cli.main import app_for
from cardlab.extensions.benchmarks import Benchmark
from cardlab.runs.store import read_run

CHATTY = """import cardlab
print("loading")
class Chatty(cardlab.Bot):
    def __init__(self):
        print("made")
    def act(self, view):
        print("thinking")
        return 1 // view.cards("hand")[0]
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("match gabbo apex duel", "unknown game 'gabbo'; did you mean 'gabo'?"),
        ("match gabo apx duel", "unknown gabo bot 'apx'; did you mean 'apex'?"),
        ("match gabo apex:swap_delt=1 duel", "did you mean 'swap_delta'?"),
        ("match gabo apex:p_risky=2 duel", "the nearest is p_risky=1"),
        ("match gabo apex:give=much duel", "give must be a number"),
        ("ladder gabo --set call_treshold=3", "did you mean 'call_threshold'?"),
        ("ladder gabo --set players=7", "the nearest is players=6"),
        ("ladder gabo --set players", "expected name=value"),
        ("ladder gabo --set players=1", "two seats or more"),
        ("ladder gabo --bots apex", "two bots or more"),
        ("ladder gabo --bots apex,APEX", "apex is named twice"),
        ("ladder gabo --games 0", "the nearest is 1"),
        ("ladder gabo --games many", "Invalid value for '--games'"),
        ("ladder gabo --workers 0", "the nearest is 1"),
        ("ladder gabo --game 5", "--games"),
        ("ladder", "GAME"),
        ("laddr gabo", "'ladder'"),
        ("tournament kuhn --seats 4", "kuhn is for 2 seats, not 4"),
        ("tournament gabo --seats 4 --set players=3", "disagree"),
        ("match gabo apex duel echo --seats 2", "2 seats here, and 3 bots"),
        ("match gabo apex duel --sprt --elo0 5 --elo1 5", "elo0 < elo1"),
        ("match gabo apex duel --elo1 5", "--sprt"),
        ("match gabo nowhere.py:Bot duel", "cannot read 'nowhere.py'"),
        ("check nowhere.py", "cannot read 'nowhere.py'"),
        ("report nowhere", "not a run's folder"),
        ("bench --only scael", "did you mean 'scale'"),
        ("bench --against gabo", "GAME:N:COMMAND"),
        ("match gabo apex duel --clock", "gabo has none"),
        ("match kuhn random random --record", "add --out"),
        ("export nowhere", "not a run's folder"),
        ("equity AsAs", "As is in the hand twice"),
        ("agent salz --port 70000", "from 0 to 65535"),
        ("solve gabo", "ways to be played"),
    ],
)
def test_a_mistake_exits_2_with_one_line_that_names_it(here, words, message):
    done = call(*words.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert list(here.iterdir()) == []


def test_a_mistake_ends_a_real_process_in_the_same_way():
    done, own = (how("match", "gabo", "apx", "duel") for how in (run, call))
    assert (done.returncode, done.stdout, done.stderr) == (2, "", own.stderr)


@pytest.mark.slow
def test_the_lists_name_every_game_and_bot():
    names = " ".join(game["name"] for game in call_json("games")["games"])
    assert names == "euchre gabo gambit gin hanabi hearts kuhn leduc shortdeck"
    bots = call_json("bots", "gabo")["bots"]
    assert len(bots) == 28
    assert all(bot["about"] and bot["name"] in call("bots", "gabo").stdout for bot in bots[:2])
    assert call_json("bots", "gabo", "Hammer")["params"]["swap_delta"] == 1.57


def test_the_rules_follow_the_settings_and_mark_our_choices():
    text = " ".join(call("rules", "gabo", "--set", "call_threshold=3").stdout.split())
    assert "* All cards are shown. A call succeeds if the caller's total is at most 3," in text
    assert "- A successful caller" in text
    assert "* marks our choice" in text


def test_a_match_ends_in_a_sentence():
    done = run("match", "gabo", "Apex", "RANDOM", "--games", 20)
    assert done.stdout.splitlines()[-1].startswith("apex beats random: 100.0% of 20 games (95%: ")


@pytest.mark.slow
def test_naming_more_bots_than_seats_adds_seats():
    assert (
        len(
            call_json("match", "gabo", *["random"] * 3, "--games", 3, "--workers", 1)[
                "win_rate_by_seat"
            ]
        )
        == 3
    )


@pytest.mark.slow
def test_bots_may_be_listed_with_commas_or_repeated():
    specs = "random, duel:give=1,swap_delta=2,belief+", "--bots", "duel:give=3,tracker=true"
    result = call_json(
        "ladder", "gabo", "--bots", *specs, "--games", 2, "--set", "max_rounds=1", "--workers", 1
    )
    assert result["bots"] == [
        "random",
        "duel:swap_delta=2,give=1",
        "belief+",
        "duel:give=3,tracker=true",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_json_stays_clean_when_a_bot_prints_and_its_errors_are_named(here, workers):
    Path("chatty.py").write_text(CHATTY)
    words = "match", "kuhn", "chatty.py:Chatty", "random", "--seed", 4, "--workers", workers
    result = run_json(*words)
    assert result["errors"][0] > 0 == result["errors"][1]
    deal = result["forfeits"][0]["deal"]
    assert f"chatty.py:Chatty (seed 4, deal {deal}, seat 0, move 0): Zero" in run(*words).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        "match gabo duel:give=1,tracker=true random --seats 3 --games 6 --seed 'a b' --sprt",
        "ladder gabo --bots duel:give=1,tracker=true,random --games 2 --tournament 3"
        " --tournament-seats 3 --set max_rounds=1",
        "tournament leduc --games 10",
    ],
)
def test_the_command_in_a_report_repeats_the_run(here, words):
    first = call_json(*shlex.split(words), "--workers", 1, "--out", "run")
    command = shlex.split(read_run(Path("run"))[0]["command"])
    assert timeless(call_json(*command[1:], "--workers", 1)) == timeless(first)
    assert call_json(*command[1:], "--out", "run") == first == call_json("report", "run")


def on_a_terminal(*words, **variables):
    ours, theirs = pty.openpty()
    env = environment() | {"TERM": "xterm"} | variables
    shown = b""
    with subprocess.Popen([*COMMAND, *words], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        # An OSError is how Linux says that the other side has closed.
        with os.fdopen(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    return shown.decode()


@pytest.mark.slow
def test_a_terminal_shows_a_bar_with_the_time_left():
    shown = on_a_terminal("ladder", "gabo", "--bots", "random,greedygabo", "--games", "40")
    assert all(word in shown for word in ("round robin", "40/40", "left", "Elo"))


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    done = subprocess.run(command, capture_output=True, text=True, env=environment())
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "ladder" in done.stdout
    assert "typer" in imported
    assert not imported & {"numpy", "scipy", "matplotlib", "numba", "torch", "cardlab.core.game"}


def test_help_lists_the_commands_by_task_and_each_on_one_line():
    groups = dict(re.findall(r"^(\S.*):\n((?:  .*\n)+)", run("--help").stdout, re.M))
    names = {task: [line.split()[0] for line in text.splitlines()] for task, text in groups.items()}
    assert names["Design a game"] == ["new", "check", "compile", "champion", "balance"]
    assert names["Enter the Short Deck poker contest"] == ["equity", "agent", "pack"]
    assert all(line.endswith(".") for text in groups.values() for line in text.splitlines())


def test_every_argument_and_flag_is_explained_in_a_sentence():
    for name in get_command(app_for([])).commands:
        for parameter in get_command(app_for([name])).commands[name].params:
            assert parameter.hidden or re.fullmatch(r"[A-Z]\S* .*\.", parameter.help), name


@pytest.mark.slow
def test_bench_gives_a_rate_for_each_game_and_a_ratio_for_each_rival(monkeypatch):
    pytest.importorskip("pyspiel", reason="OpenSpiel, from the peers extra, is not installed")
    rival = shlex.join([sys.executable, "-c", "import time\nwhile time.process_time() < .1: pass"])
    pytest.importorskip("pokerkit", reason="PokerKit, from the peers extra, is not installed")
    pytest.importorskip("eval7", reason="eval7, from the peers extra, is not installed")
    monkeypatch.setattr("cardlab.bench.rates._TURNS", 1)  # more only make the figures steadier
    short = Benchmark(("ismcts:simulations=20",), unit="simulations")
    monkeypatch.setattr("cardlab.bench.rates._SEARCH", short)
    monkeypatch.setattr("cardlab.bench.plain_rules._SIMULATIONS", 20)
    monkeypatch.setattr("cardlab.bench.plain_rules._SIMULATIONS_BY_A_BOT", 2)
    result = call_json("bench", "--seconds", 0.007, "--against", f"gabo:9:{rival}")
    assert {"gabo apex v apex", "leduc random v random", "OpenSpiel leduc_poker"} < set(
        result["rates"]
    )
    assert result["units"]["gambit brutal"] == "turns"
    assert min(result["rates"].values()) > 0
    games = [name.split()[0] for name in result["ratios"]]
    counts = {"euchre": 2, "gabo": 2, "gin": 2, "hanabi": 1, "hearts": 2, "kuhn": 1, "leduc": 3}
    counts |= {"shortdeck": 2, "tricks": 1}
    assert games == [game for game, count in counts.items() for _ in range(count)]
    assert "hearts ismcts, interpreted / OpenSpiel hearts ISMCTS" in result["ratios"]
    assert result["figures"]["start"]["seconds"] > 0
    assert "gabo monsoon v apex decisions / gabo apex v apex decisions" in result["ratios"]
    assert result["units"]["OpenSpiel leduc_poker ISMCTS"] == "simulations"


@pytest.mark.slow
def test_a_narrow_terminal_cuts_no_figure():
    words = "tournament", "gabo", "--bots", "random,greedygabo", "--games", "40"
    rows = [line for line in run(*words).stdout.splitlines() if "%" in line]
    shown = re.sub(r"\x1b\[[\d;]*m", "", on_a_terminal(*words, COLUMNS="40"))
    assert len(rows) == 3
    assert all(row in shown for row in rows)
