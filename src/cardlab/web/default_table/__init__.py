"""The table of a game that brings none, made from its rules and its `Display`."""

from cardlab.core.game import Game
from cardlab.extensions.web_table import WebTable
from cardlab.web.default_table.table import DefaultTable


def table_for(game: Game) -> WebTable:
    table: WebTable = game.extensions.get("web_table", DefaultTable)(game)
    return table
