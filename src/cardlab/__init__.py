"""Build, rate and play strong bots for card games with hidden hands."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from cardlab.core import rng as _rng
from cardlab.core.bot import Bot
from cardlab.core.cards import Card, Zone, french_cards
from cardlab.core.errors import IllegalAction, RulesError, UserError
from cardlab.core.events import Event
from cardlab.core.features import Features
from cardlab.core.fitted import StaleWarning
from cardlab.core.game import Family, Game, RosterBot, Rule
from cardlab.core.guide import Guide
from cardlab.core.layout import EMPTY, HIDDEN
from cardlab.core.options import Option
from cardlab.core.registry import load_game
from cardlab.core.rng import Rng
from cardlab.core.specs import load_bot
from cardlab.core.state import State
from cardlab.core.view import View

if TYPE_CHECKING:
    from cardlab.api.exploiting import exploit
    from cardlab.api.exporting import export
    from cardlab.api.judging import ablate, gate, zoo
    from cardlab.api.rating import ladder, match, tournament
    from cardlab.api.results import rate
    from cardlab.api.solving import solve
    from cardlab.api.training import train
    from cardlab.api.tuning import tune
    from cardlab.check.suite import check_game
    from cardlab.studio.balance import balance
    from cardlab.studio.champion import champion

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
    "Family",
    "Features",
    "Game",
    "Guide",
    "IllegalAction",
    "Option",
    "Rng",
    "RosterBot",
    "Rule",
    "RulesError",
    "StaleWarning",
    "State",
    "UserError",
    "View",
    "Zone",
    "ablate",
    "balance",
    "champion",
    "check_game",
    "exploit",
    "export",
    "french_cards",
    "gate",
    "ladder",
    "load_bot",
    "load_game",
    "match",
    "rate",
    "solve",
    "tournament",
    "train",
    "tune",
    "zoo",
]

# These bring in NumPy and SciPy, which a bot or a worker has no need of.
_ON_DEMAND = {
    "export": "cardlab.api.exporting",
    "exploit": "cardlab.api.exploiting",
    "solve": "cardlab.api.solving",
    "ladder": "cardlab.api.rating",
    "match": "cardlab.api.rating",
    "rate": "cardlab.api.results",
    "tournament": "cardlab.api.rating",
    "tune": "cardlab.api.tuning",
    "train": "cardlab.api.training",
    "ablate": "cardlab.api.judging",
    "gate": "cardlab.api.judging",
    "zoo": "cardlab.api.judging",
    "balance": "cardlab.studio.balance",
    "champion": "cardlab.studio.champion",
    "check_game": "cardlab.check.suite",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module 'cardlab' has no attribute {name!r}")
        return getattr(importlib.import_module(_ON_DEMAND[name]), name)
