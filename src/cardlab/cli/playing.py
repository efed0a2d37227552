"""The commands that show a table: to play at, or of a stored game."""

from __future__ import annotations

import secrets
import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cardlab
from cardlab.cli import arguments
from cardlab.cli.output import print_json, say
from cardlab.core.errors import UserError
from cardlab.formats.files import expanded


def play(
    game: arguments.GameName,
    bots: Annotated[
        list[str] | None,
        Argument(metavar="BOT", help="Your opponents. Default: the game's best bot."),
    ] = None,
    seat: Annotated[int, Option(help="The seat that you take, counted from 0.")] = 0,
    games: Annotated[
        int, Option(min=1, max=10**9, help="Play this many games, or poker hands.")
    ] = 1,
    seats: Annotated[int | None, Option(help="The number of players at the table.")] = None,
    settings: arguments.Settings = None,
    seed: Annotated[
        str | None, Option(help="Any number or text. It decides the cards. Default: a fresh one.")
    ] = None,
) -> None:
    """Play against bots in the terminal."""
    from cardlab.cli.human_seat import HumanSeat
    from cardlab.loading.fallback import FALLBACK

    loaded, specs = arguments.game_from(game, settings), bots or []
    asked = arguments.seats_from(settings, seats)
    loaded = loaded.with_seats(max(loaded.seats, len(specs) + 1) if asked is None else asked)
    if len(specs) >= loaded.seats:
        raise UserError(f"a table of {loaded.seats} has no room for you and {len(specs)} more")
    _check_seat(loaded, seat)
    seed = secrets.token_hex(4) if seed is None else seed
    human = HumanSeat(loaded, specs or [FALLBACK.name], seat, seed)
    # The seed gives every card away, so it is told only at the end.
    again = f"--seed {shlex.quote(seed)} deals the same cards again."
    try:
        human.play(games)
    except EOFError:
        say(f"You left the game. {again}")
    except KeyboardInterrupt:
        say(f"Stopped. {again}")
        raise
    else:
        say(again)


def replay(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder of a stored run.")],
    number: Annotated[
        int, Option("--game", metavar="N", help="The game to show, counted from 0.")
    ] = 0,
    seat: Annotated[
        int | None, Option(help="Show only what this seat saw. Default: every card.")
    ] = None,
    move: Annotated[
        int, Option(metavar="N", help="Start from the position after this many moves.")
    ] = 0,
    as_json: arguments.AsJson = False,
) -> None:
    """Step through one game of a stored run, move by move."""
    from cardlab.cli import replay
    from cardlab.cli.screen import Screen
    from cardlab.exports.replay import Replay
    from cardlab.exports.stored_games import StoredGames
    from cardlab.runs.store import stored_run

    with stored_run(expanded(run)) as store:
        games = StoredGames(store)
        part, stored = games.find(number)
    if seat is not None:
        _check_seat(part.game, seat)
    chosen = Replay(part.game, part.seed, stored)
    if not 0 <= move <= chosen.moves:
        raise UserError(f"the game's moves are numbered from 0 to {chosen.moves}, not {move}")
    if as_json:
        print_json(chosen.to_dict(seat, move))
        return
    screen = Screen()
    replay.introduce(screen, chosen, seat, games.count)
    on_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    (replay.step_through if on_terminal else replay.print_whole)(screen, chosen, seat, move)


def _check_seat(game: cardlab.Game, seat: int) -> None:
    if not 0 <= seat < game.seats:
        raise UserError(f"there is no seat {seat}; this table's are from 0 to {game.seats - 1}")
