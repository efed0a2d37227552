from pathlib import Path

import pytest
from harness import run, run_json

import cardlab
from cardlab.studio.new_game import write_game


def test_the_first_file_is_short_and_plays_on_workers(here):
    assert run_json("new", "whist") == {"file": "whist.py"}
    assert len(Path("whist.py").read_text().splitlines()) < 60
    words = "match", "whist.py", "ismcts:simulations=20", "random", "--games", 200
    one, two = (run_json(*words, "--workers", workers) for workers in (1, 2))
    assert (one["game"], one["decisions"]) == ("whist", 200 * 10)
    assert one["win_rate"] == two["win_rate"] > 0.5


@pytest.mark.parametrize(
    ("given", "file", "name"),
    [
        ("my-game", "my-game.py", "my-game"),
        ("Whist.PY", "Whist.py", "Whist"),
        ("games/duel", "games/duel.py", "duel"),
        ("game", "game.py", "game"),
        ("none", "none.py", "none"),
        ("Écarté", "Écarté.py", "Écarté"),
        ("Tricks_2", "Tricks_2.py", "Tricks_2"),
    ],
)
def test_any_likely_name_gives_a_working_game(here, given, file, name):
    assert write_game(given) == Path(file)
    assert cardlab.load_game(file).name == name


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("mine", "exists already"),
        ("Gabo", "a game called gabo already"),
        ("random", "hide Python's module"),
        ('a"; import os', "a game's name is"),
        ("", "a game's name is"),
        ("mine.py/inner", "cannot write"),
    ],
)
def test_a_bad_name_is_refused_and_no_file_is_touched(here, name, words):
    Path("mine.py").write_text("precious")
    done = run("new", name)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr
    assert {path.name: path.read_text() for path in here.iterdir()} == {"mine.py": "precious"}
