"""What a bot's games cost."""

from __future__ import annotations

import contextlib
import itertools
import sys
import time
from collections.abc import Iterator, Sequence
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


def choice_cost(
    game: Game, spec: BotSpec, player: BotSpec, rivals: Sequence[BotSpec], seconds: float
) -> tuple[float, float]:
    """Return the seconds that a slow bot takes over a choice, and a seat's choices in a game.

    The choices are a sample of those that a quick `player` meets against `rivals`.
    """
    with _trying(game, spec, player, *rivals):
        views, choices = _choices_of(game, player, rivals, seconds / 4)
        Rng("pace").shuffle(views)
        bot, started, timed = load_bot(game, spec), time.process_time(), 0
        for view in views:
            choice_of(bot, view)
            timed += 1
            if timed >= _FEWEST_TIMED and time.process_time() - started > seconds:
                break
        return max(time.process_time() - started, 1e-6) / max(timed, 1), choices


def _choices_of(
    game: Game, player: BotSpec, rivals: Sequence[BotSpec], seconds: float
) -> tuple[list[View], float]:
    """Return some of the player's views that have a choice, and how many a seat has in a game."""
    seats = range(game.seats)
    own, *others = ([load_bot(game, spec, seat) for seat in seats] for spec in (player, *rivals))
    views: list[View] = []
    started, choices, seats_held = time.process_time(), 0, 0
    for deal in range(_MOST_TIMED):
        state, theirs = game.start("pace", deal), others[deal // 2 % len(others)]
        held = seats[deal % 2 :: 2]
        for _ in range(game.move_limit):
            if state.is_over():
                break
            view = state.view(state.to_move())
            if view.seat in held and len(view.legal_actions()) > 1:
                choices += 1
                views += [view.copy()] if len(views) < 2 * _MOST_TIMED else []
            state.apply(choice_of((own if view.seat in held else theirs)[view.seat], view))
        seats_held += len(held)
        is_enough = choices >= _MOST_TIMED or time.process_time() - started > seconds
        if views and is_enough and deal >= 2 * len(others) - 2:
            break
    return views, max(choices / seats_held, 1.0)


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
