"""Build, rate and play strong bots for card games with hidden hands."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from cardlab.core import rng as _rng
from cardlab.core.bot import Bot
from cardlab.core.cards import Card, Zone, french_cards
from cardlab.core.errors import IllegalAction, RulesError, UserError
from cardlab.core.events import Event
from cardlab.core.game import Game, RosterBot, Rule
from cardlab.core.layout import EMPTY, HIDDEN
from cardlab.core.options import Option
from cardlab.core.registry import load_game
from cardlab.core.rng import Rng
from cardlab.core.specs import load_bot
from cardlab.core.state import State
from cardlab.core.view import View

if TYPE_CHECKING:
    from cardlab.api import ladder, match, tournament
    from cardlab.check.suite import check_game

__version__ = "0.1.0"

COMPILED: bool = not _rng.__file__.endswith(".py")
"""Whether the engine is compiled. If not, it gives the same results, far more slowly."""

__all__ = [
    "COMPILED",
    "EMPTY",
    "HIDDEN",
    "Bot",
    "Card",
    "Event",
    "Game",
    "IllegalAction",
    "Option",
    "Rng",
    "RosterBot",
    "Rule",
    "RulesError",
    "State",
    "UserError",
    "View",
    "Zone",
    "check_game",
    "french_cards",
    "ladder",
    "load_bot",
    "load_game",
    "match",
    "tournament",
]

# These bring in NumPy and SciPy, which a bot or a worker has no need of.
_ON_DEMAND = {
    "ladder": "cardlab.api",
    "match": "cardlab.api",
    "tournament": "cardlab.api",
    "check_game": "cardlab.check.suite",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module 'cardlab' has no attribute {name!r}")
        return getattr(importlib.import_module(_ON_DEMAND[name]), name)
