"""Find games: those that ship, those of installed packages, and those in users' files."""

from __future__ import annotations

import importlib
import importlib.util
import os
from typing import TYPE_CHECKING

from cardlab.core.errors import RulesError, UserError, unknown
from cardlab.core.game import Game
from cardlab.loading.shipped_games import SHIPPED, shipped_names
from cardlab.user_code.user_file import explain, lines_of, load_file, placed

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint
    from types import ModuleType


def game_names() -> list[str]:
    return sorted({*shipped_names(), *_installed()})


def load_game(game: str | os.PathLike[str] | Game, /, **settings: object) -> Game:
    """Return a game, given its name or its `.py` file, with any rule settings changed."""
    if isinstance(game, Game):
        return game.with_settings(**settings) if settings else game
    kind = _find(os.fspath(game).strip())
    try:
        return kind(**settings)
    except UserError:
        raise
    except RulesError as error:
        # A mistake that is found after the author's code has returned says where it lies itself.
        raise UserError(f"{game}: {placed(str(error), lines_of(error))}") from error
    except Exception as error:
        raise UserError(f"{game}: {explain(error)}") from error


def _find(name: str) -> type[Game]:
    if name.lower().endswith(".py"):
        return _game_in(load_file(name), name)
    if name.lower() in shipped_names():
        # A package with commands leaves its game to a module, so that listing them is quick.
        # One that `new --like` can copy adds in `shipped` what a copy cannot have.
        package = f"{SHIPPED}.{name.lower()}"
        modules = (f"{package}.{module}" for module in ("shipped", "game"))
        module = next(filter(importlib.util.find_spec, modules), package)
        return _game_in(importlib.import_module(module), name)
    entry = _installed().get(name.lower())
    if entry is None:
        raise unknown("game", name, game_names())
    try:
        kind = entry.load()
    except Exception as error:
        raise UserError(f"cannot load {name} from {entry.value}: {explain(error)}") from error
    if not isinstance(kind, type) or not issubclass(kind, Game):
        raise UserError(f"{entry.value} is not a subclass of cardlab.Game")
    return kind


def _game_in(module: ModuleType, name: str) -> type[Game]:
    found = {
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Game)
        and value.__module__.startswith(module.__name__)
    }
    if len(found) != 1:
        raise UserError(f"{name} must define one subclass of cardlab.Game, not {len(found)}")
    return found.pop()


def _installed() -> dict[str, EntryPoint]:
    from importlib.metadata import entry_points  # slow to import, and seldom needed

    return {entry.name.lower(): entry for entry in entry_points(group=SHIPPED)}
