"""The games that ship and their commands, found without loading any game."""

import importlib
import pkgutil
from collections.abc import Callable
from pathlib import Path

SHIPPED = "cardlab.games"
"""The package whose subpackages are games, and the entry-point group for other packages' games."""


def shipped_names() -> list[str]:
    package = importlib.import_module(SHIPPED)
    return [module.name for module in pkgutil.iter_modules(package.__path__) if module.ispkg]


def game_commands() -> dict[str, list[Callable[..., None]]]:
    """Return by heading the `COMMANDS` in each shipped game's `commands` module, if it has one."""
    folder = Path(next(iter(importlib.import_module(SHIPPED).__path__)))
    return {
        heading: group
        for name in shipped_names()
        if (folder / name / "commands.py").exists()  # to look by importing would load every game
        for heading, group in importlib.import_module(f"{SHIPPED}.{name}.commands").COMMANDS.items()
    }
