"""Short Deck's own commands. Each imports what it needs as it runs, to keep `--help` quick."""

from __future__ import annotations

import json
import sys
import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cardlab.core.errors import UserError
from cardlab.core.options import given_settings

Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Change a rule setting. May be repeated."),
]
Bot = Annotated[str, Argument(metavar="BOT", help="A Short Deck bot spec.")]
Host = Annotated[str, Option(help="The address to listen on. 0.0.0.0 lets other machines in.")]
Participant = Annotated[str, Option(help="The entrant's name, as the judge will be told it.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]


def equity(
    hand: Annotated[list[str], Argument(metavar="HAND", help="Two or five cards: AsKd9h8h6c.")],
    vs: Annotated[str | None, Option(metavar="HAND", help="Default: a random hand.")] = None,
    board: Annotated[str, Option(metavar="CARDS", help="None, or three to five.")] = "",
    k: Annotated[float, Option(help="The opponent holds the best of K random hands.")] = 1,
    best_on: Annotated[
        str, Option(metavar="runout|board", help="When the best is judged: at the end, or now.")
    ] = "runout",
    samples: Annotated[
        int | None, Option(help="Sample this many. Default: exact if cheap, else 1,000,000.")
    ] = None,
    seed: Annotated[str, Option(help="Any number or text, for the samples.")] = "0",
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Work out a Short Deck hand's share of the pot."""
    game = _game(settings)
    if len(hand) > 1 and any(0 < len(cards or "") < 4 for cards in (vs, board)):
        raise UserError("--vs and --board each take one word; put their cards in quotes")
    found = game.equity(" ".join(hand), vs, board, k=k, best_on=best_on, samples=samples, seed=seed)
    print(json.dumps(found.to_dict()) if as_json else found)


def agent(
    bot: Bot,
    port: Annotated[int | None, Option(help="Default: PORT, or 8000. 0 takes a free one.")] = None,
    host: Host = "127.0.0.1",
    participant: Participant = "cardlab",
    settings: Settings = None,
) -> None:
    """Serve a Short Deck bot to the competition's judge."""
    from cardlab.games.shortdeck.competition.server import serve

    with warnings.catch_warnings():  # a server never ends, so they cannot wait until it has
        warnings.showwarning = _warn_at_once
        serve(bot, given_settings(settings), host, port, participant)


def pack(
    bot: Bot,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write.")],
    include: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="A file or folder that your bot reads. May be repeated."),
    ] = None,
    host: Host = "0.0.0.0",  # the judge calls from outside
    participant: Participant = "cardlab",
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Write a Short Deck bot as a folder to hand in."""
    from cardlab.games.shortdeck.competition import packing
    from cardlab.loading.bot_specs import parse_spec

    game = _game(settings)
    spec = parse_spec(game, bot)
    packing.pack(game, spec, out, host, participant, include or ())
    if as_json:
        print(json.dumps({"bot": spec.name, "folder": str(out), "host": host}))
        return
    folder = out.as_posix() if "/" in out.as_posix() else f"./{out}"
    print(f"Packed {spec.name} in {out}. It listens on {host}, unless HOST says otherwise.")
    print("When cardlab starts the folder, it listens on 127.0.0.1 only.")
    print(f"Try it: cardlab match shortdeck {folder} salz --clock")


def _game(settings: list[str] | None) -> Any:
    from cardlab.loading.games import load_game  # which `--help` can do without

    return load_game("shortdeck", **given_settings(settings))


def _warn_at_once(message: Warning | str, *place: Any, **more: Any) -> None:
    print(f"warning: {message}", file=sys.stderr)


COMMANDS = (equity, agent, pack)
