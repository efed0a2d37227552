"""Any cardlab game, for PettingZoo and for OpenSpiel."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.loading.games import load_game

__all__ = ["open_spiel_game", "pettingzoo_env"]


def pettingzoo_env(game: str | os.PathLike[str] | Game, *, render_mode: str | None = None) -> Any:
    """Return a game as a PettingZoo AEC environment, with action masks."""
    with _needing("PettingZoo", "pettingzoo", "gymnasium"):
        from cardlab.interop._pettingzoo import make_env
    return make_env(load_game(game), render_mode)


def open_spiel_game(game: str | os.PathLike[str] | Game) -> Any:
    """Return a game as a `pyspiel.Game`, registered so that its states can be serialized."""
    with _needing("OpenSpiel", "pyspiel"):
        from cardlab.interop._open_spiel import make_game
    return make_game(load_game(game))


@contextlib.contextmanager
def _needing(library: str, *modules: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in modules:
            raise
        raise UserError(
            f"this needs {library}, the interop extra: pip install '.[interop]' in a clone"
        ) from None
