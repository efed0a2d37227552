import copy
import pickle
from pathlib import Path

import pytest
from toy_games import Auction

from cardlab import UserError, load_game
from cardlab.loading.games import game_names

SOURCE = """from cardlab import Card, Game, Option, Rule, Zone
from toy_games import Idle

class Mine(Game):
    name = "mine"
    state = Idle
    options = (Option("players", 2, 1, 20), Option("jokers", False))
    rulebook = (Rule("Deal", "{players} seats; jokers: {jokers}; {other}"),)

    def cards(self):
        return [Card("A")]

    def zones(self):
        return [Zone("deck")]
"""


def test_a_shipped_game_loads_in_any_letter_case():
    assert load_game(" KUHN ").name == "kuhn"
    assert {"kuhn", "leduc"} <= set(game_names())


def test_an_unknown_game_or_setting_gets_the_nearest():
    with pytest.raises(UserError, match="unknown game 'leduk'; did you mean 'leduc'"):
        load_game("leduk")
    with pytest.raises(UserError, match="unknown kuhn setting 'players'; there are none"):
        load_game("kuhn", players=3)


def test_loading_a_game_object_changes_only_the_settings_given():
    game = Auction(players=4)
    assert load_game(game, rounds="2").settings == {"players": 4, "rounds": 2}
    assert game.settings == {"players": 4, "rounds": 3}


def test_a_game_loads_from_a_path_and_writes_its_settings_into_its_rules(write):
    game = load_game(Path(write("mine.py", SOURCE)), players="3")
    assert game.rules()[0].text == "3 seats; jokers: false; {other}"


def test_a_file_may_vary_a_shipped_game(write):
    text = "from cardlab.games.kuhn import Kuhn\nclass Mine(Kuhn):\n    name = 'mine'"
    game = load_game(write("mine.py", text))
    assert (game.name, game.start().legal_actions()) == ("mine", [0, 1])


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_game_from_a_file_can_be_duplicated(write, duplicate):
    game = load_game(write("mine.py", SOURCE), players=5)
    twin = duplicate(game)
    assert (type(twin), twin.seats) == (type(game), 5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "one subclass of cardlab.Game, not 0"),
        (SOURCE + "class Other(Mine): pass", "not 2"),
        (SOURCE.replace("state = Idle", "pass"), "Mine must set state"),
        (SOURCE.replace("def zones", "def areas"), "Mine must define zones"),
        (SOURCE.replace('Card("A")', "Crad"), r"NameError: .*\(mine.py, line 11\)"),
        (SOURCE.replace("2, 1, 20", "13, 1, 20"), "1 to 12 seats"),
    ],
    ids=range(6),
)
def test_a_faulty_game_file_is_refused_with_its_cause(write, text, message):
    with pytest.raises(UserError, match=message):
        load_game(write("mine.py", text))


def test_an_installed_package_offers_games_by_entry_point(write, monkeypatch, tmp_path):
    write("extra-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: extra\nVersion: 1\n")
    write(
        "extra-1.dist-info/entry_points.txt",
        "[cardlab.games]\nSale = toy_games:Auction\ngone = toy_games:Gone\nodd = toy_games:Idle\n",
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert "sale" in game_names()
    assert type(load_game("sale")) is Auction
    with pytest.raises(UserError, match="cannot load gone from toy_games:Gone: AttributeError"):
        load_game("gone")
    with pytest.raises(UserError, match="toy_games:Idle is not a subclass"):
        load_game("odd")
