"""`check` says what to declare for the browser's table, and nothing once it is declared."""

import pytest
from barter import Barter
from harness import ROOT
from numbered_lanterns import Lanterns
from toy_games import Auction

import cardlab
from cardlab.check.table_advice import table_advice

DECLARED = ["hearts", "gin", "hanabi", "euchre", *sorted((ROOT / "examples").glob("*.py"))]


@pytest.mark.parametrize("source", [*DECLARED, ROOT / "src/cardlab/studio/template/tricks.py"])
def test_the_games_that_authors_start_from_need_no_advice(source):
    assert table_advice(cardlab.load_game(source)) == []


def test_a_game_in_plain_numbers_is_told_each_thing_to_declare():
    advice = " ".join(cardlab.check_game(Lanterns(), games=1).table_advice)
    for name in ("Actions", "Announcements", "table.clue", "slips and turns", "teams", "rulebook"):
        assert name in advice
    assert "A move reads 'action " in table_advice(Auction())[0]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"scores": lambda self, view: [1, 2]}, "Own.scores must return a number for each seat"),
        ({"facts": lambda self, view: ["pot"]}, "Own.facts must return a dict"),
        ({"arrange": lambda self, view, cards: [[99]]}, "Own.arrange returned a card that it was"),
    ],
)
def test_a_display_that_returns_the_wrong_thing_fails(members, message):
    game = type("Shown", (Barter,), {"display": type("Own", (cardlab.Display,), members)})()
    assert message in cardlab.check_game(game, games=1).failures[0].message


def test_an_attribute_that_the_state_lacks_is_named():
    display = type("Own", (cardlab.Display,), {"attributes": ("bdis",)})
    assert "name bdis, which" in table_advice(type("Shown", (Barter,), {"display": display})())[0]
