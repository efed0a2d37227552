"""The commands that say what there is."""

from __future__ import annotations

import itertools
import shutil
import textwrap
from typing import Annotated

import typer

from cardlab.cli.arguments import AsJson, GameName, Settings, game_from
from cardlab.cli.output import print_json, print_table, say
from cardlab.core.options import show
from cardlab.report.layout import TextTable


def games(as_json: AsJson = False) -> None:
    """List the games that come with cardlab."""
    from cardlab.loading.games import game_names, load_game

    found = [{"name": name, "about": load_game(name).about} for name in game_names()]
    if as_json:
        print_json({"games": found})
    else:
        _print_list(["Game", "About"], [[game["name"], game["about"]] for game in found])


def bots(
    game: GameName,
    bot: Annotated[str | None, typer.Argument(help="Name a bot to list its parameters.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say how a game's bots play, or list one bot's parameters."""
    from cardlab.loading.bot_specs import parse_spec

    loaded = game_from(game, None)
    if bot is not None:
        spec = parse_spec(loaded, bot)
        if as_json:
            print_json({"name": spec.name, "params": spec.declared})
            return
        rows = [
            [o.name, show(spec.params[o.name]), o.allowed(), o.about] for o in spec.kind.PARAMETERS
        ]
        _print_list(["Parameter", "Value", "Range", "About"], rows)
        return
    roster = loaded.bots().values()
    if as_json:
        print_json({"bots": [{"name": e.name, "about": e.about, "slow": e.slow} for e in roster]})
    else:
        _print_list(
            ["Bot", "How it plays"], [[e.name, e.about + " (slow)" * e.slow] for e in roster]
        )


def rules(game: GameName, settings: Settings = None, as_json: AsJson = False) -> None:
    """Print a game's rules, and the settings that change them."""
    loaded = game_from(game, settings)
    book = loaded.rules()
    if as_json:
        print_json(
            {
                "game": loaded.name,
                "rules_version": loaded.rules_version,
                "settings": loaded.settings,
                "rules": [vars(rule) for rule in book],
            }
        )
        return
    say(f"{loaded.name}, rules version {loaded.rules_version}")
    if any(rule.ours for rule in book):
        say("* marks our choice, where the game's source is silent.")
    width = min(shutil.get_terminal_size().columns, 100) - 1
    for heading, paragraphs in itertools.groupby(book, lambda rule: rule.heading):
        say()
        say(heading)
        for rule in paragraphs:
            mark = "  * " if rule.ours else "  - "
            for line in textwrap.wrap(
                rule.text, width, initial_indent=mark, subsequent_indent="    "
            ):
                say(line)
    if loaded.options:
        say()
        rows = [
            [o.name, show(loaded.settings[o.name]), o.allowed(), o.about] for o in loaded.options
        ]
        _print_list(["Setting (--set)", "Value", "Range", "About"], rows)


def _print_list(columns: list[str], rows: list[list[str]]) -> None:
    print_table(TextTable("", columns, rows, "", name_column=0, left=tuple(range(len(columns)))))
