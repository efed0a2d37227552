"""Build, rate and play strong bots for card games with hidden hands."""

from __future__ import annotations

import importlib
import time
from typing import TYPE_CHECKING

from cardlab.core import engine_is_compiled

if TYPE_CHECKING:
    from cardlab.api.compiling import compile_game
    from cardlab.api.evaluation import ablate, gate, zoo
    from cardlab.api.exploiting import exploit
    from cardlab.api.exporting import export
    from cardlab.api.matches import ladder, match, tournament
    from cardlab.api.rate import rate
    from cardlab.api.reviewing import review
    from cardlab.api.solving import solve
    from cardlab.api.training import train
    from cardlab.api.tuning import tune
    from cardlab.cards.deck import Deck
    from cardlab.cards.spreadsheet import read_deck
    from cardlab.check.suite import check_game
    from cardlab.core.bot import Bot
    from cardlab.core.cards import Card, Zone, french_cards
    from cardlab.core.errors import IllegalAction, RulesError, UserError
    from cardlab.core.events import Event
    from cardlab.core.features import Features
    from cardlab.core.game import Family, Game, RosterBot, Rule
    from cardlab.core.guide import Guide
    from cardlab.core.layout import EMPTY, HIDDEN
    from cardlab.core.named.actions import Actions, Announcements
    from cardlab.core.named.display import Display
    from cardlab.core.named.parts import SEAT
    from cardlab.core.options import Option
    from cardlab.core.rng import Rng
    from cardlab.core.state import State, View
    from cardlab.formats.provenance import StaleWarning
    from cardlab.loading.bot_specs import load_bot
    from cardlab.loading.games import load_game
    from cardlab.studio.balance.command import balance
    from cardlab.studio.champion.command import champion

__version__ = "0.2.0"

COMPILED: bool = engine_is_compiled()
"""Whether the engine is compiled. If not, it gives the same results, far more slowly."""

__all__ = [
    "COMPILED",
    "EMPTY",
    "HIDDEN",
    "SEAT",
    "Actions",
    "Announcements",
    "Bot",
    "Card",
    "Deck",
    "Display",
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
    "compile_game",
    "exploit",
    "export",
    "french_cards",
    "gate",
    "ladder",
    "load_bot",
    "load_game",
    "match",
    "rate",
    "read_deck",
    "review",
    "solve",
    "tournament",
    "train",
    "tune",
    "zoo",
]

# Each name is imported when it is first used: a bot needs no SciPy, and `--help` no engine.
_NAMES_IN = {
    "api.exploiting": "exploit",
    "api.exporting": "export",
    "api.evaluation": "ablate gate zoo",
    "api.matches": "ladder match tournament",
    "api.compiling": "compile_game",
    "api.rate": "rate",
    "api.reviewing": "review",
    "api.solving": "solve",
    "api.training": "train",
    "api.tuning": "tune",
    "check.suite": "check_game",
    "cards.deck": "Deck",
    "cards.spreadsheet": "read_deck",
    "core.named.actions": "Actions Announcements",
    "core.named.display": "Display",
    "core.named.parts": "SEAT",
    "core.bot": "Bot",
    "core.cards": "Card Zone french_cards",
    "core.errors": "IllegalAction RulesError UserError",
    "core.events": "Event",
    "core.features": "Features",
    "formats.provenance": "StaleWarning",
    "core.game": "Family Game RosterBot Rule",
    "core.guide": "Guide",
    "core.layout": "EMPTY HIDDEN",
    "core.options": "Option",
    "loading.games": "load_game",
    "core.rng": "Rng",
    "loading.bot_specs": "load_bot",
    "core.state": "State View",
    "studio.balance.command": "balance",
    "studio.champion.command": "champion",
}

_IMPORTED_AT = time.time()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_IN.items():
            if name in names.split():
                found = getattr(importlib.import_module(f"cardlab.{module}"), name)
                runs_users_code = name.islower() and not module.startswith(("core.", "cards."))
                globals()[name] = _as_public(found) if runs_users_code else found
                return globals()[name]
        raise AttributeError(f"module 'cardlab' has no attribute {name!r}")

    def _as_public(function):
        """Show progress in a notebook, and keep a user's `os._exit(0)` from passing for success."""
        from cardlab.notebook_progress import with_notebook_progress
        from cardlab.workers import exits

        wrapped = exits.before_exit(exits.fail)(with_notebook_progress(function))
        wrapped.__module__ = __name__  # where pickle will look for it
        return wrapped

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
