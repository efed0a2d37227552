"""What the Rules button shows: the game's own text, for the settings of one table."""

from __future__ import annotations

import inspect
import re
import sys
from typing import Any

from cardlab.core.game import Game, Rule, write_settings
from cardlab.core.options import Option, show
from cardlab.extensions.web_table import WebTable


def rules_text(table: WebTable, games: int) -> dict[str, Any]:
    """Describe a table at which so many games are played in a row."""
    game = table.game
    rules = [rule for rule in game.rules() if rule.heading not in table.rules_for_bots]
    return {
        "table": [*_occasion(table, games), *(_setting(game, each) for each in _untold(game))],
        "basics": [text for each in table.basics if (text := write_settings(each, game.settings))],
        "rules": [{"heading": rule.heading, "text": rule.text} for rule in rules or _about(game)],
    }


def _occasion(table: WebTable, games: int) -> list[str]:
    seats = table.game.seats
    lines = ["You play alone." if seats == 1 else f"There are {seats} players."]
    if games > 1:
        lines.append(f"You play {games} {table.game_word.lower()}s, and the results are added up.")
    return lines


def _untold(game: Game) -> list[Option]:
    """Return the settings that bear on play, and that the rulebook does not write in."""
    told = {"players", *re.findall(r"{(\w+)", " ".join(rule.text for rule in game.rulebook))}
    return [option for option in game.options if option.name not in told and option.role != "venue"]


def _setting(game: Game, option: Option) -> str:
    value = game.settings[option.name]
    shown = ("yes" if value else "no") if isinstance(value, bool) else show(value)
    return _sentence(f"{option.about.rstrip('.') or option.name.replace('_', ' ')}: {shown}")


def _about(game: Game) -> list[Rule]:
    """Return what the author wrote of a game that has no rulebook."""
    # `inspect.getdoc` would fall back on the docstrings of cardlab's own classes.
    owners = sys.modules.get(type(game).__module__), type(game), game.state
    texts = [inspect.cleandoc(owner.__doc__ or "") for owner in owners if owner]
    if game.about and not any(game.about.lower() in text.lower() for text in texts):
        texts.insert(0, _sentence(game.about))
    paragraphs = [each for text in texts for each in re.split(r"\n\s*\n", text) if each]
    # Lines are joined, but for those that start an item of a list.
    joined = (re.sub(r"\s*\n(?!\s*([-*•]|\d+[.)]) )\s*", " ", each) for each in paragraphs)
    return [Rule("", text) for text in dict.fromkeys(joined)]


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")
