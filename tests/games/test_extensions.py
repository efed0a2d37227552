"""The names in `Game.extensions` are plain text, so these tests catch a misspelt one."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import cardlab
import cardlab.extensions
from cardlab.extensions.contest import contest_of, stand_in

GAMES = ("gabo", "gambit", "gin", "hearts", "kuhn", "leduc", "shortdeck")


def test_the_names_that_are_listed_read_and_declared_are_the_same():
    listed = set(re.findall(r"^\| ([a-z_]+) \|", cardlab.extensions.__doc__, re.M))
    sources = (path.read_text("utf-8") for path in Path(cardlab.__file__).parent.rglob("*.py"))
    reading = re.compile(r"""\.extensions(?:\.get\(\s*|\[)["'](\w+)""")
    read = {name for source in sources for name in reading.findall(source)}
    assert listed == read == {key for name in GAMES for key in cardlab.load_game(name).extensions}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gabo", "gambit", "shortdeck"])
def test_a_subclass_inherits_an_extension_that_is_imported_only_when_called(name):
    script = f"""
import sys, cardlab
class Variant(type(cardlab.load_game("{name}"))):
    name = "variant"
game = Variant()
assert "cardlab.games.{name}.web.table" not in sys.modules
assert type(game.extensions["web_table"](game)).__module__ == "cardlab.games.{name}.web.table"
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_game_without_a_contest_stands_in_with_its_first_action():
    kuhn, poker = cardlab.load_game("kuhn"), cardlab.load_game("shortdeck")
    assert (contest_of(kuhn), stand_in(kuhn.start())) == (None, 0)
    assert contest_of(poker).most_errors == 5
    state = poker.start()
    assert poker.action_name(stand_in(state)).lower() == "fold"
    state.apply(state.legal_actions()[1])  # the button calls, so the big blind owes nothing
    assert "check" in poker.action_name(stand_in(state)).lower()
