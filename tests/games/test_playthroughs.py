"""To accept a change of behaviour, raise the game's `rules_version` if its results can differ,
and run these tests with CARDLAB_REWRITE=1."""

import os
from pathlib import Path

import pytest
from playthrough import playthrough

import cardlab
from cardlab.loading.games import game_names

FOLDER = Path(__file__).parent / "playthroughs"
PLAYS = {
    "gabo": ("gabo", {"max_rounds": 2}, ["apex", "duel"]),
    "gabo-three-seats": (
        "gabo",
        {"players": 3, "max_rounds": 1},
        ["matchhunter", "vortex", "beginner"],
    ),
    "gambit": ("gambit", {}, ["normal", "greedy"]),
    "euchre": ("euchre", {}, ["steady"] * 4),
    "hearts": ("hearts", {}, ["cautious"] * 4),
    "gin": ("gin", {}, ["melder", "melder"]),
    "hanabi": ("hanabi", {}, ["conventional", "conventional"]),
    "kuhn": ("kuhn", {}, ["random", "random"]),
    "leduc": ("leduc", {}, ["random", "random"]),
    "shortdeck": ("shortdeck", {"deals": "judge"}, ["always-half", "station"]),
}


@pytest.mark.parametrize("name", PLAYS)
def test_a_game_plays_out_as_it_is_on_record(name):
    game, settings, bots = PLAYS[name]
    text = playthrough(cardlab.load_game(game, **settings), bots, seed=1)
    if os.environ.get("CARDLAB_REWRITE"):
        (FOLDER / f"{name}.txt").write_text(text)
    assert text == (FOLDER / f"{name}.txt").read_text()


def test_every_game_has_a_playthrough():
    assert {game for game, _, _ in PLAYS.values()} == set(game_names())
