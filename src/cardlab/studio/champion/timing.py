"""What a bot's games cost."""

from __future__ import annotations

import contextlib
import itertools
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

from cardlab.core.bot import choice_of
from cardlab.core.errors import IllegalAction, UserError
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.core.view_cache import ViewCache
from cardlab.loading.bot_specs import BotSpec, load_bot
from cardlab.loading.fallback import rated
from cardlab.loading.isolation import without_side_effects
from cardlab.user_code.user_file import explain, placed_at

_FEWEST_TIMED, _MOST_TIMED = 2, 400


@dataclass(frozen=True)
class Cost:
    seconds: float
    """CPU time for one seat's part of a game."""
    moves: float
    """Those of a whole game."""
    choices: float
    """The moves of one seat that had an alternative."""


def cost_of(game: Game, spec: BotSpec, seconds: float, typical: Cost | None = None) -> Cost:
    """Time a bot in every seat. If it ends no game in time, a `typical` length is assumed."""
    with _trying(game, spec):
        bots = [load_bot(game, spec, seat) for seat in range(game.seats)]
        first = game.start("pace")
        bots[first.to_move()].act(first.view(first.to_move()))  # which may load or compile
        started, moves, choices = time.process_time(), 0, 0
        for deal in itertools.count():
            state = game.start("pace", deal)
            caches = [ViewCache(state, seat) for seat in range(game.seats)]
            for _ in range(game.move_limit):
                if state.is_over():
                    break
                view = caches[state.to_move()].view()
                choices += len(view.legal_actions()) > 1
                state.apply(choice_of(bots[view.seat], view))
                moves += 1
                if typical and not deal and (spent := time.process_time() - started) > 2 * seconds:
                    whole = max(typical.moves, moves)
                    return Cost(spent * whole / moves / game.seats, whole, typical.choices)
            if (spent := time.process_time() - started) > seconds:
                break
    seats = (deal + 1) * game.seats
    return Cost(spent / seats, moves / (deal + 1), choices / seats)


def choice_seconds(game: Game, spec: BotSpec, player: BotSpec, seconds: float) -> float:
    """Return what a slow bot takes over a choice, in a sample of a quick `player`'s games."""
    with _trying(game, spec, player):
        views: list[View] = []
        bots, started = (
            [load_bot(game, player, seat) for seat in range(game.seats)],
            time.process_time(),
        )
        for deal in range(_MOST_TIMED):
            state = game.start("pace", deal)
            for _ in range(4 * _MOST_TIMED):
                if state.is_over():
                    break
                view = state.view(state.to_move())
                views += [view.copy()] if len(view.legal_actions()) > 1 else []
                state.apply(choice_of(bots[view.seat], view))
            if len(views) >= _MOST_TIMED or time.process_time() - started > seconds / 4:
                break
        Rng("pace").shuffle(views)
        bot, started, timed = load_bot(game, spec), time.process_time(), 0
        for view in views:
            choice_of(bot, view)
            timed += 1
            if timed >= _FEWEST_TIMED and time.process_time() - started > seconds:
                break
        return max(time.process_time() - started, 1e-6) / max(timed, 1)


@contextlib.contextmanager
def _trying(game: Game, spec: BotSpec, *others: BotSpec) -> Iterator[None]:
    with (
        contextlib.redirect_stdout(sys.stderr),
        rated(),
        without_side_effects(game, [spec, *others]),
    ):
        try:
            yield
        except IllegalAction as error:  # act has returned, so no traceback has its line
            message = f"{spec.name} cannot play: {error}"
            raise UserError(placed_at(message, spec.kind.act)) from error
        except (Exception, SystemExit) as error:
            raise UserError(f"{spec.name} cannot play: {explain(error)}") from error
