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


def game_commands() -> list[Callable[..., None]]:
    """Return the `COMMANDS` in the `commands` module of each shipped game that has one."""
    folder = Path(next(iter(importlib.import_module(SHIPPED).__path__)))
    return [
        command
        for name in shipped_names()
        if (folder / name / "commands.py").exists()  # to look by importing would load every game
        for command in importlib.import_module(f"{SHIPPED}.{name}.commands").COMMANDS
    ]
