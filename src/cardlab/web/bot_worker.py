"""What runs in a bot's process. It is sent views, and never a state."""

from __future__ import annotations

import logging
import sys
import warnings
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from cardlab.core.bot import Bot
from cardlab.core.game import RANDOM, Game
from cardlab.core.options import Value
from cardlab.core.state import View
from cardlab.core.state_pickling import restore_state
from cardlab.extensions.contest import warm_up
from cardlab.formats.provenance import StaleWarning
from cardlab.loading.bot_specs import BotSpec, parse_spec
from cardlab.loading.fallback import FALLBACK
from cardlab.loading.isolation import without_side_effects
from cardlab.reviewing.judge import Judge
from cardlab.reviewing.quick_bots import quick_champion
from cardlab.workers.user_files import use_shipped_files

Settings = tuple[tuple[str, Value], ...]

_BOTS_KEPT = 500
_WARMING_MOVES = 6


@dataclass(frozen=True)
class BotRecipe:
    rules: Any
    """The game's class. If its file has since been edited, unpickling it fails."""
    module: str
    """The server's name for that class's module, by which a view may refer to its other classes."""
    settings: Settings
    spec: str
    seed: str
    table: str
    """The daily challenge's tables share their seeds, but must not share a bot."""


@cache
def _game(rules: type[Game], settings: Settings) -> Game:
    return rules(**dict(settings))


@cache
def _chain(game: Game, spec: str) -> BotSpec:
    return parse_spec(game, FALLBACK.name).changed(game, {"first": spec})


@lru_cache(maxsize=_BOTS_KEPT)
def _bot(recipe: BotRecipe) -> Bot:
    """Keep the latest bots. One that has been dropped is made again, without its memory."""
    game = _game(recipe.rules, recipe.settings)
    return _chain(game, recipe.spec).make(game, recipe.seed)


def set_up(niceness: int, saved_files: tuple[str, ...]) -> None:
    if saved_files:
        use_shipped_files(*saved_files)
    if niceness:
        import psutil

        own = psutil.Process()  # Windows has classes of priority, in place of numbers
        own.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", None) or own.nice() + niceness)
    logging.basicConfig(format="%(message)s")
    warnings.simplefilter("ignore", StaleWarning)  # a short game is a change of rules


def load(recipe: BotRecipe) -> list[str]:
    """Make a bot's kind ready, which for some means compiling, and return its chain."""
    sys.modules.setdefault(recipe.module, sys.modules[recipe.rules.__module__])
    game = _game(recipe.rules, recipe.settings)
    warm_up(game)
    chain = _chain(game, recipe.spec)
    bot: Any = chain.make(game, 0)
    if any(link.models for link in chain.inner.values()):  # its kernels compile as it plays
        state = game.start()
        for _ in range(_WARMING_MOVES):
            if not state.is_over():
                state.apply(bot.act(state.view(state.to_move())))
    return list(bot.chain)


def act(recipe: BotRecipe, known: dict[str, Any]) -> tuple[int, str]:
    """Return the action, and the link of the chain that chose it."""
    bot: Any = _bot(recipe)
    return bot.act(View(restore_state(bot.game, known))), bot.last_to_act


def hint(recipe: BotRecipe, known: dict[str, Any]) -> tuple[int, str | None]:
    """Return a move and, if a weaker link of the chain had to choose it, that link.

    A fresh bot is asked, so that at one table the same view always gets the same answer.
    """
    game = _game(recipe.rules, recipe.settings)
    view, chain = View(restore_state(game, known)), _chain(game, recipe.spec)
    with without_side_effects(game, [chain]):
        bot: Any = chain.make(game, (recipe.seed, view.key_hash()))
        return int(bot.act(view)), None if bot.last_to_act == bot.chain[0] else bot.last_to_act


def cost(
    earlier: list[dict[str, Any]],
    played: int,
    better: int,
    recipe: BotRecipe,
    known: dict[str, Any],
) -> float:
    """Return what a move clearly lost beside another, or 0. `earlier` are the seat's last views."""
    game = _game(recipe.rules, recipe.settings)
    position = [View(restore_state(game, each)) for each in (*earlier, known)]
    bots = [_playout_bot(game)] * game.seats
    with without_side_effects(game, bots):
        seed = recipe.seed, position[-1].key_hash()
        return Judge(game, bots, bots).clear_loss(position, played, better, seed)


@cache
def _playout_bot(game: Game) -> BotSpec:
    return quick_champion(game) or parse_spec(game, RANDOM.name)


def on_end(recipe: BotRecipe, known: dict[str, Any]) -> None:
    bot = _bot(recipe)
    bot.on_end(View(restore_state(bot.game, known)))
