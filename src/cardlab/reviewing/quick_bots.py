"""Which of a game's own bots can judge, and which bots are quick enough to play games out."""

from __future__ import annotations

import contextlib
import sys
import time

from cardlab.core.bot import RandomBot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.loading.bot_specs import BotSpec, parse_spec
from cardlab.loading.isolation import without_side_effects
from cardlab.search.bots import SearchingBot

_SLOWEST_MOVE = 0.003
_SLOWEST_MAKING = 0.01
_MOVES_TIMED, _LONGEST_TIMING = 60, 0.3


def champions(game: Game) -> list[BotSpec]:
    """Return the game's own bots that may be its best, strongest first."""
    specs = []
    for name in dict.fromkeys([*({"champion"} & game.bots().keys()), *game.fallbacks]):
        entry = game.bots().get(name)
        if name != "search" and (entry is None or entry.entrant):
            with contextlib.suppress(UserError):  # as a chain passes over a link that is missing
                specs.append(parse_spec(game, name))
    return [spec for spec in specs if spec.kind is not RandomBot]


def quick_champion(game: Game) -> BotSpec | None:
    """Return the strongest of them that neither searches nor learns."""
    return next((s for s in champions(game) if not (_is_known_slow(game, s) or s.learns)), None)


def is_quick(game: Game, spec: BotSpec) -> bool:
    """Return whether a bot can play thousands of imagined games. It may have to be timed."""
    if _is_known_slow(game, spec):
        return False
    if not spec.has_users_code:
        return not (spec.learns and (spec.models or spec.inner))  # made anew for each playout
    with contextlib.redirect_stdout(sys.stderr), without_side_effects(game, [spec]):
        making, move = _seconds(game, spec)
    return move < _SLOWEST_MOVE and (making < _SLOWEST_MAKING or not spec.learns)


def _is_known_slow(game: Game, spec: BotSpec) -> bool:
    entry = game.bots().get(spec.family)
    return spec.is_external or issubclass(spec.kind, SearchingBot) or bool(entry and entry.slow)


def _seconds(game: Game, spec: BotSpec) -> tuple[float, float]:
    """Time making a bot, and its moves. The slowest few are left out, as they may compile code."""
    making, deal = 0.0, 0
    moves: list[float] = []

    def settled() -> list[float]:
        return sorted(moves)[: -1 - len(moves) // 15]

    with contextlib.suppress(Exception, SystemExit):  # the games will report a bot that fails
        bots = []
        for seat in range(game.seats + 1):
            started = time.thread_time()
            bots.append(spec.make(game, seat))
            making = time.thread_time() - started
        state = game.start("timing")
        while len(moves) < _MOVES_TIMED and (len(moves) < 8 or sum(settled()) < _LONGEST_TIMING):
            if state.is_over():
                state = game.start("timing", deal := deal + 1)
            view, started = state.view(state.to_move()), time.thread_time()
            action = bots[view.seat].act(view)
            moves.append(time.thread_time() - started)
            state.apply(action)
    return making, sum(settled()) / max(len(settled()), 1)
