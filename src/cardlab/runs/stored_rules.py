"""Load the game that a stored run played."""

from __future__ import annotations

import shlex

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.loading.games import load_game
from cardlab.loading.teams import with_teams
from cardlab.runs.description import Description
from cardlab.runs.inputs import RunInputs
from cardlab.runs.store import RunStore
from cardlab.user_code.user_file import fingerprint


def game_of(store: RunStore, otherwise: str) -> Game:
    """Refuse rules that have changed since, with a message that ends in `otherwise`."""
    run: Description = store.read("description")
    game = load_game(shlex.split(run["command"])[2], **run["settings"])
    if game.rules_version != run["rules_version"]:
        raise UserError(
            f"the run is of rules version {run['rules_version']}, not {game.rules_version},"
            f" {otherwise}"
        )
    if fingerprint(type(game), game.state) != run["game_file"]:
        raise UserError(f"the game's code has changed since the run, {otherwise}")
    # A run that was stored without teams was seated without them.
    game = with_teams(game, run.get("teams", {}).get("game"))
    if (read := store.read("inputs")) and (edited := RunInputs(game).edited_among(read)):
        raise UserError(f"{edited} has changed since the run, {otherwise}")
    return game


def tournament_game(game: Game, run: Description) -> Game:
    """Return the game of a run's random tables, which in a ladder may have other seats."""
    tables = game.with_seats(run["options"].get("tournament-seats", game.seats))
    return game if tables is game else with_teams(tables, run.get("teams", {}).get("tournament"))
