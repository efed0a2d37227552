from pathlib import Path

import pytest
from harness import call, call_json, run_json
from playthrough import playthrough

import cardlab
from cardlab.loading.games import game_names
from cardlab.studio.new_game import write_game


@pytest.mark.slow
def test_the_first_file_is_short_and_plays_on_workers(here):
    assert run_json("new", "whist") == {"file": "whist.py"}
    assert len(Path("whist.py").read_text().splitlines()) < 60
    words = "match", "whist.py", "ismcts:simulations=20", "random", "--games", 200
    one, two = (run_json(*words, "--workers", workers) for workers in (1, 2))
    assert (one["game"], one["decisions"]) == ("whist", 200 * 10)
    assert one["win_rate"] == two["win_rate"] > 0.5


@pytest.mark.slow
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


@pytest.mark.slow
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
    done = call("new", name)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr
    assert {path.name: path.read_text() for path in here.iterdir()} == {"mine.py": "precious"}


CLASSICS = [name for name in ("euchre", "gin", "hanabi", "hearts") if name in game_names()]


@pytest.mark.parametrize("like", CLASSICS)
def test_a_copy_of_a_classic_stands_alone_and_plays_as_the_original(here, like):
    text = write_game("my-own", like.upper()).read_text()
    assert "cardlab." not in text
    assert "class MyOwn(Game)" in text
    assert "cardlab check my-own.py" in text.splitlines()[0]
    copy, original = cardlab.load_game("my-own.py"), cardlab.load_game(like)
    assert (copy.name, copy.rules()) == ("my-own", original.rules())
    for entry in copy.roster:
        bots = [entry.name] * original.seats
        played = [playthrough(game, bots, seed=1).splitlines()[1:] for game in (copy, original)]
        assert played[0] == played[1]
    assert [entry.name for entry in original.roster] == [entry.name, "champion"]


@pytest.mark.slow
@pytest.mark.parametrize("like", CLASSICS)
def test_a_copy_of_a_classic_passes_check(here, like):
    assert call_json("new", "mine", "--like", like) == {"file": "mine.py"}
    # The same rules get the whole check as a shipped game. This is about the copy's own file.
    assert run_json("check", "mine.py", "--games", 1)["ok"]


@pytest.mark.parametrize("name", ["pass", "cautious", "any", "rule", "my_hearts"])
def test_a_copy_may_be_called_after_something_in_it(here, name):
    game = cardlab.load_game(write_game(name, "hearts"))
    assert "shoot the moon" in str(game.rules())
    assert name in playthrough(game, ["cautious"] * 4, seed=1).splitlines()[0]


@pytest.mark.parametrize("like", ["gabo", "kuhn", "bridge", "mine.py", ""])
def test_only_a_classic_can_be_copied(here, like):
    with pytest.raises(cardlab.UserError, match=f"^--like takes one of {', '.join(CLASSICS)}; not"):
        write_game("mine", like)
    assert not list(here.iterdir())
