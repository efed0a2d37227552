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
    Option("--set", metavar="NAME=VALUE", help="Change a setting of the rules. May be repeated."),
]
Bot = Annotated[
    str, Argument(metavar="BOT", help="A name from 'cardlab bots shortdeck', or a file of yours.")
]
Host = Annotated[str, Option(help="The address to listen on. 0.0.0.0 lets other machines in.")]
Participant = Annotated[str, Option(help="The name that your entry gives to the contest's judge.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]


def equity(
    hand: Annotated[
        list[str], Argument(metavar="HAND", help="Your two or five cards, such as AsKd9h8h6c.")
    ],
    vs: Annotated[
        str | None, Option(metavar="HAND", help="The opponent's cards. Default: a random hand.")
    ] = None,
    board: Annotated[
        str, Option(metavar="CARDS", help="The three to five cards on the board, if any.")
    ] = "",
    k: Annotated[float, Option(help="Give the opponent the best of this many random hands.")] = 1,
    best_on: Annotated[
        str,
        Option(
            metavar="runout|board",
            help="Choose that hand by the final board (runout) or by the board so far.",
        ),
    ] = "runout",
    samples: Annotated[
        int | None,
        Option(help="Sample this many deals. Default: all if that is quick, else 1,000,000."),
    ] = None,
    seed: Annotated[str | None, Option(help="Any number or text. It decides the samples.")] = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Work out a Short Deck hand's expected share of the pot."""
    game = _game(settings)
    if len(hand) > 1 and any(0 < len(cards or "") < 4 for cards in (vs, board)):
        raise UserError("--vs and --board each take one word; put their cards in quotes")
    found = game.equity(" ".join(hand), vs, board, k=k, best_on=best_on, samples=samples, seed=seed)
    print(json.dumps(found.to_dict()) if as_json else found)


def agent(
    bot: Bot,
    port: Annotated[
        int | None,
        Option(help="The port to listen on; 0 picks a free one. Default: $PORT, or 8000."),
    ] = None,
    host: Host = "127.0.0.1",
    participant: Participant = "cardlab",
    settings: Settings = None,
) -> None:
    """Run a bot as a server that the contest's judge can call."""
    from cardlab.games.shortdeck.competition.server import serve

    with warnings.catch_warnings():  # a server never ends, so they cannot wait until it has
        warnings.showwarning = _warn_at_once
        serve(bot, given_settings(settings), host, port, participant)


def pack(
    bot: Bot,
    out: Annotated[Path, Option(metavar="DIR", help="Write the entry in this folder.")],
    include: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Also pack this file or folder for your bot. May be repeated."),
    ] = None,
    host: Host = "0.0.0.0",  # the judge calls from outside
    participant: Participant = "cardlab",
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Write a bot as a folder that you can hand in."""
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


COMMANDS = {"Enter the Short Deck poker contest": [equity, agent, pack]}
