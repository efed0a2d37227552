"""A stored run is never continued, or shown again, once a file that it read has changed."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from harness import SOURCE, environment, run, run_json, timeless

import cardlab
from cardlab.runs.inputs import RunInputs

pytestmark = pytest.mark.usefixtures("unrendered_charts")

BOT = """import functools, importlib, json, os, sqlite3
from pathlib import Path
import cardlab
HERE = Path(__file__).parent
def read():
    {read}
{at_import}
class Mine(cardlab.Bot):
    def __init__(self):
        {at_start}
    def act(self, view):
        return {choice}
"""
FROM_JSON = "return json.loads((HERE / ('pick' + '.json')).read_text())"
TIMES = {
    "import": {"at_import": "PICK = read()", "choice": "PICK"},
    "start": {"at_start": "self.pick = read()", "choice": "self.pick"},
    "play": {"choice": "read()"},
    "cached": {"at_import": "read = functools.cache(read)", "choice": "read()"},
}
GAME = """from pathlib import Path
from cardlab import *
BONUS = int((Path(__file__).parent / "bonus.csv").read_text())
class Rules(State):
    def start_round(self): pass
    def actions(self): return [0, 1]
    def play(self, action): self.finish([action + BONUS, 0.5])
class High(Bot):
    def act(self, view): return 1
class Bonus(Game):
    name = "bonus"; state = Rules; roster = (RosterBot("high", "plays 1", High),)
    def cards(self): return [Card("x")]
    def zones(self): return [Zone("deck")]
"""


def write_bot(read=FROM_JSON, when="play", name="mine.py"):
    parts = {"at_import": "", "at_start": "pass"} | TIMES[when]
    Path(name).write_text(BOT.format(read=read, **parts))


def match(games=200, out="run", workers=1):
    """Action 1 bets or calls, and so takes the ante from a bot that never does."""
    Path("meek.py").write_text(
        "import cardlab\nclass Meek(cardlab.Bot):\n def act(self, view): return 0"
    )
    return cardlab.match("kuhn", "mine.py", "meek.py", games=games, out=out, workers=workers)


def refused(name, **how):
    with pytest.raises(cardlab.UserError, match=f"different run .*{name}"):
        match(**how)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("when", TIMES)
def test_an_edit_to_a_bots_data_is_refused_by_name_whenever_it_is_read(here, when, workers):
    write_bot(when=when)
    Path("pick.json").write_text("0")
    assert match(workers=workers).mean_payoff == 0
    assert match(400, workers=workers).games == 400
    Path("pick.json").write_text("1")
    refused("pick.json has changed", games=400)
    assert match(out="fresh", workers=workers).mean_payoff == 1
    Path("pick.json").write_text("0")
    assert match(600).mean_payoff == 0


def save_tensor(pick):
    safetensors.numpy.save_file({"pick": np.array([pick])}, "pick.safetensors")


def save_table(pick):
    with closing(sqlite3.connect("pick.db")) as connection:
        connection.execute(f"PRAGMA user_version = {pick}").fetchall()
        connection.executescript("CREATE TABLE IF NOT EXISTS t (x)")


def save_in_folder(pick):
    Path("picks").mkdir(exist_ok=True)
    Path(f"picks/{pick}.txt").write_text(str(pick))


SOURCES = {
    "helper.py": (
        "return importlib.import_module('hel' + 'per').PICK",
        lambda pick: Path("helper.py").write_text(f"PICK = {pick}"),
    ),
    "pick.npy": (
        "import numpy; return int(numpy.load('pick.npy'))",
        lambda pick: np.save("pick.npy", pick),
    ),
    "pick.safetensors": (
        "import safetensors.numpy as s; return int(s.load_file('pick.safetensors')['pick'][0])",
        save_tensor,
    ),
    "pick.db": (
        "return sqlite3.connect('pick.db').execute('PRAGMA user_version').fetchone()[0]",
        save_table,
    ),
    "bold": (
        "return int((HERE / 'bold').exists())",
        lambda pick: pick and Path("bold").touch(),
    ),
    "1.txt": (
        "return max(int(path.read_text()) for path in HERE.glob('picks/*.txt'))",
        save_in_folder,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SOURCES)
def test_every_way_of_reading_a_file_is_seen(here, name):
    read, save = SOURCES[name]
    write_bot(read)
    save(0)
    assert match(1000).mean_payoff == 0
    save(1)
    refused(name, games=1000)
    assert match(out=None).mean_payoff == 1


@pytest.mark.slow
def test_what_a_bot_writes_or_only_names_is_no_input(here):
    write_bot("'notes.txt'; print(1, file=open('log.txt', 'a')); os.listdir(HERE); " + FROM_JSON)
    Path("pick.json").write_text("1")
    Path("notes.txt").write_text("old")
    match()
    Path("notes.txt").write_text("new")
    Path("more.txt").touch()
    assert match(400).games == 400


@pytest.mark.slow
def test_a_table_that_a_bot_computes_once_and_saves_does_not_stop_it(here):
    write_bot("(HERE / 'pick.json').exists() or (HERE / 'pick.json').write_text('1'); " + FROM_JSON)
    assert match().mean_payoff == match(400, workers=2).mean_payoff == 1
    Path("pick.json").write_text("0")
    refused("pick.json", games=400)


@pytest.mark.parametrize("when", ["import", "play"])
def test_an_environment_variable_is_an_input_whose_value_is_not_stored(here, monkeypatch, when):
    write_bot("return int(os.getenv('STYLE', '').startswith('very bold'))", when)
    monkeypatch.setenv("STYLE", "very bold")
    assert match().mean_payoff == 1
    assert b"very bold" not in Path("run/run.sqlite").read_bytes()
    monkeypatch.delenv("STYLE")
    refused(r"\$STYLE has changed")
    monkeypatch.setenv("STYLE", "very bold indeed")
    assert match(400).mean_payoff == 1


@pytest.mark.slow
def test_a_folder_that_a_bot_makes_for_its_log_does_not_start_a_fresh_run(here):
    write_bot("os.makedirs('logs/today', exist_ok=True); return 1", "import")
    folders = {cardlab.balance("kuhn", bots="mine.py", games=4, workers=1).folder for _ in "ab"}
    assert len(folders) == 1


def test_a_file_that_one_run_wrote_is_an_input_of_the_next(here):
    write_bot("(HERE / 'pick.json').write_text('0'); return 0", "start")
    match(4, out=None)
    write_bot()
    match()
    Path("pick.json").write_text("1")
    refused("pick.json has changed")


def test_a_loaded_game_whose_data_has_changed_does_not_show_its_old_run(here):
    Path("bonus.py").write_text(GAME.replace("BONUS =", "B = lambda:").replace("BONUS", "B()"))
    Path("bonus.csv").write_text("0")
    game = cardlab.load_game("bonus.py")
    cardlab.match(game, "high", games=4, out="run", workers=1)
    Path("bonus.csv").write_text("7")
    with pytest.raises(cardlab.UserError, match=r"bonus\.csv has changed since"):
        cardlab.match(game, "high", games=4, out="run", workers=1)


def test_the_file_from_which_a_scripts_game_takes_its_cards_is_an_input(here):
    script = {"__name__": "notebook"}
    source = GAME.replace("BONUS = int", "BONUS = 0  #")
    exec(source.replace('"x"', 'Path("cards.csv").read_text()'), script)
    Path("cards.csv").write_text("ace")
    cardlab.match(script["Bonus"](), "high", games=4, out="run", workers=1)
    Path("cards.csv").write_text("king")
    with pytest.raises(cardlab.UserError, match=r"cards\.csv has changed since"):
        cardlab.match(script["Bonus"](), "high", games=4, out="run", workers=1)


def test_a_run_depends_on_the_shipped_bots_that_its_bots_and_inner_runs_load(here):
    write_bot("cardlab.load_bot('kuhn', 'search'); return 0", "start")
    with (outer := RunInputs()).enclosing():
        match(4)
    stored = outer.to_json()
    assert RunInputs().difference(stored) is None
    stored["code"]["cardlab/search/tree.py"] += "0"
    assert RunInputs().difference(stored) == "cardlab/search/tree.py has changed since"


@pytest.mark.slow
def test_an_edit_during_a_run_stops_it_before_anything_is_mixed(here):
    write_bot(when="start")
    Path("pick.json").write_text("0")
    with pytest.raises(cardlab.UserError, match=r"pick\.json changed while it was in use"):
        cardlab.match(
            *("kuhn", "mine.py", "mine.py"),
            games=2000,
            workers=1,
            out="run",
            progress=lambda _, done, total: done and Path("pick.json").write_text("1"),
        )
    Path("pick.json").write_text("0")
    resumed, clean = (
        timeless(cardlab.match("kuhn", "mine.py", "mine.py", games=2000, workers=1, out=out))
        for out in ("run", None)
    )
    assert resumed == clean


def test_an_edit_between_opening_a_file_and_reading_it_is_noticed(here):
    edit = "subprocess.run([sys.executable, '-c', \"open('pick.json', 'w').write('1')\"])"
    write_bot(
        f"import subprocess, sys; f = open('pick.json'); {edit}; return int(f.read())", "import"
    )
    Path("pick.json").write_text("0")
    with pytest.raises(cardlab.UserError, match=r"pick\.json changed while"):
        match()


@pytest.mark.slow
def test_an_edit_to_a_module_of_one_opponent_in_a_field_is_refused(here):
    write_bot("import helper; return helper.PICK", "import")
    Path("helper.py").write_text("PICK = 0")
    Path("field.toml").write_text('[[family]]\nname = "all"\nbots = ["mine.py"]')
    words = "zoo", "kuhn", "random", "--field", "field.toml", "--games", 100, "--out", "run"
    run_json(*words)
    saved = Path("helper.py").stat()
    Path("helper.py").write_text("PICK = 1")
    os.utime("helper.py", ns=(saved.st_atime_ns, saved.st_mtime_ns))
    assert "helper.py has changed since" in run(*words).stderr


@pytest.mark.slow
def test_a_folder_that_cardlab_chose_is_left_for_a_fresh_one_and_found_again(here):
    def balance(bonus):
        Path("bonus.csv").write_text(str(bonus))
        result = cardlab.balance("bonus.py", bots="high", games=100, workers=1)
        return result.folder, result.rows[0].to_dict()

    Path("bonus.py").write_text(GAME)
    first, second = balance(0), balance(-5)
    assert first[0] != second[0]
    assert first[1] != second[1]
    assert balance(0) == first
    assert len(list(Path("runs").iterdir())) == 2


def test_a_game_whose_data_has_changed_is_not_replayed(here):
    Path("bonus.py").write_text(GAME)
    Path("bonus.csv").write_text("0")
    cardlab.match("bonus.py", "high", games=4, out="run", record=True, workers=1)
    Path("bonus.csv").write_text("7")
    with pytest.raises(cardlab.UserError, match=r"bonus\.csv has changed since the run"):
        cardlab.export("run", workers=1)


@pytest.mark.slow
def test_a_project_may_move_with_its_runs_and_is_then_held_to_its_own_files(here, monkeypatch):
    Path("old").mkdir()
    monkeypatch.chdir("old")
    write_bot()
    Path("pick.json").write_text("1")
    match()
    for copy in ("same", "edited"):
        shutil.copytree(here / "old", here / copy)
    monkeypatch.chdir(here / "same")
    assert match(400).games == 400
    monkeypatch.chdir(here / "edited")
    Path("pick.json").write_text("0")
    refused("pick.json has changed")


def test_a_bot_may_join_a_ladder_with_files_of_its_own(here):
    write_bot(when="import")
    Path("pick.json").write_text("1")
    cardlab.ladder("kuhn", "random,random:seed=1", games=20, workers=1, out="run")
    cardlab.ladder("kuhn", "random,random:seed=1,mine.py", games=20, workers=1, out="run")


@pytest.mark.slow
def test_a_value_that_a_script_read_for_its_bot_is_part_of_the_run(here):
    Path("script.py").write_text(
        BOT.format(read=FROM_JSON, at_start="pass", **TIMES["import"])
        + "cardlab.match('kuhn', Mine, games=20, workers=1, out='run')"
    )
    errors = []
    for pick in "001":
        Path("pick.json").write_text(pick)
        command = [sys.executable, "script.py"]
        errors.append(subprocess.run(command, env=environment(), capture_output=True).stderr)
    assert [b"PICK, which Mine uses, has changed" in error for error in errors] == [
        False,
        False,
        True,
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "matters"),
    [("search/tree.py", True), ("games/kuhn/rules.py", True), ("cli/main.py", False)],
)
def test_the_code_of_shipped_bots_and_games_is_part_of_a_run(here, file, matters):
    shutil.copytree(SOURCE / "cardlab", "copy/cardlab", ignore=shutil.ignore_patterns("*.so"))
    words = "match", "kuhn", "ismcts:simulations=2", "--games", 2, "--workers", 1, "--out", "run"
    run_json(*words, source=here / "copy")
    with Path("copy/cardlab", file).open("a") as edited:
        edited.write("\nEDITED = True\n")
    done = run(*words, source=here / "copy")
    assert (f"{file} has changed since" in done.stderr) == matters == bool(done.returncode)


@pytest.mark.slow
@pytest.mark.parametrize("pick", "01")
def test_a_run_with_no_record_of_its_inputs_is_extended_only_if_it_plays_the_same(here, pick):
    write_bot()
    Path("pick.json").write_text("0")
    match(1000)
    with closing(sqlite3.connect("run/run.sqlite")) as connection:
        connection.executescript("DELETE FROM run WHERE name = 'inputs'; PRAGMA user_version = 3")
    os.utime("run/run.sqlite", (1e9, 1e9))
    Path("pick.json").write_text(pick)
    if pick == "0":
        assert match(2000).games == 2000
        Path("pick.json").write_text("1")
    for _ in range(2):
        refused("pick.json has changed", games=2000)
    assert json.loads(run("report", "run", "--json").stdout)["mean_payoff"] == 0
