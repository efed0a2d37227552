"""A user's game may have the name of one that ships, and is still another game."""

import warnings
from pathlib import Path

import pytest

import cardlab
from cardlab.formats.parameter_file import write_parameters
from cardlab.formats.provenance import Provenance
from cardlab.studio.new_game import TEMPLATE

VARIANT = """
import cardlab

class Mine(type(cardlab.load_game("hearts"))):
    about = "a variant"
"""


def namesake(write, name):
    text = TEMPLATE.read_text().replace('name = "tricks"', f'name = "{name}"')
    return cardlab.load_game(write(f"{name}.py", text))


@pytest.fixture(params=[1, -1], ids=["theirs first", "ours first"])
def games(request, write):
    return [namesake(write, "hearts"), cardlab.load_game("hearts")][:: request.param]


def test_a_run_of_one_is_not_continued_by_the_other(games):
    def run(game):
        return cardlab.match(game, "random", "random", games=4, seed=1, workers=1, out="run")

    run(games[0])
    with pytest.raises(cardlab.UserError, match="a match of another game called hearts"):
        run(games[1])


def test_parameters_fitted_to_one_are_not_taken_for_the_others(games):
    origin = Provenance.of(games[0], "cardlab tune")
    write_parameters(Path("fit.toml"), "ismcts", {"simulations": 5}, origin)
    with warnings.catch_warnings(action="error"):
        cardlab.load_bot(games[0], "fit.toml")
    with pytest.warns(cardlab.StaleWarning, match="fitted to another game called hearts"):
        cardlab.load_bot(games[1], "fit.toml")


def test_a_model_of_one_is_refused_by_the_other(write):
    path = next(entry.model for entry in cardlab.load_game("gambit").roster if entry.model)
    with pytest.raises(cardlab.UserError, match="it is for another game called gambit"):
        cardlab.load_bot(namesake(write, "gambit"), str(path))


def test_a_variant_and_its_original_still_share_their_files(write):
    games = cardlab.load_game(write("mine.py", VARIANT)), cardlab.load_game("hearts")
    for fitted, used in (games, games[::-1]):
        assert Provenance.of(fitted, "cardlab tune").is_for(used)
