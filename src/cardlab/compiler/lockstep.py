"""Play the same games interpreted and compiled, and refuse the compiled code if they differ."""

from __future__ import annotations

import contextlib
import json
import sys
import time
from collections.abc import Iterator

from cardlab.compiler.activation import Subject, compiled, in_use
from cardlab.compiler.units import CompilationError, Unit
from cardlab.core.attributes import own_fields, plain
from cardlab.core.bot import choice_of
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State, as_action
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.isolation import without_side_effects
from cardlab.user_code.user_file import explain

_MOST_DEALS = 300
_MOST_MOVES = 1000  # of one game
_IMAGINE_EVERY = 7

Step = tuple[int, int, str, object]
"""A deal, a move, what was looked at, and what it was."""


def compare(
    game: Game, subject: Subject, unit: Unit, spec: BotSpec | None, seconds: float, least: int
) -> None:
    """Compare the rules, or else the bot `spec`, for about `seconds` and at least `least` steps."""

    @contextlib.contextmanager
    def steps() -> Iterator[Iterator[Step]]:
        with (
            contextlib.redirect_stdout(sys.stderr),
            without_side_effects(game, [spec] if spec else []),
        ):
            yield _random_play(game) if spec is None else _bots_play(game, spec)

    expected: list[Step] = []
    deadline = time.process_time() + seconds * 0.6
    try:
        with steps() as interpreted:
            for step in interpreted:
                expected.append(step)
                if len(expected) >= least and time.process_time() > deadline:
                    break
    except (Exception, SystemExit) as error:
        raise CompilationError(f"a test game failed with {explain(error)}") from error
    with in_use, compiled(game, {subject: unit}) as is_unchanged, steps() as native:
        for deal, move, what, value in expected:
            where = f"in a test game (deal {deal}, move {move})"
            try:
                found = next(native)
            except (Exception, SystemExit) as error:
                raise CompilationError(
                    f"compiled, it failed {where} with {explain(error)}"
                ) from error
            if found != (deal, move, what, value):
                raise CompilationError(
                    f"compiled, it gave other {what} {where}; it must not depend on the clock, on"
                    " addresses or on an earlier game"
                )
        if not is_unchanged():
            raise CompilationError("it assigns to a variable of another module; keep that on self")


def _random_play(game: Game) -> Iterator[Step]:
    rng = Rng("lockstep")
    for deal in range(_MOST_DEALS):
        state = game.start("lockstep", deal)
        for move in range(_MOST_MOVES):
            yield deal, move, "attributes", _attributes(state)
            if state.is_over():
                yield deal, move, "results", (state.payoffs(), state.ranks(), state._event_counts)
                break
            view, legal = state.view(state.to_move()), state.legal_actions()
            yield deal, move, "views", (view.key_hash(), _attributes(view.known))
            yield deal, move, "legal actions", (legal, view.legal_actions())
            if move % _IMAGINE_EVERY == deal % _IMAGINE_EVERY:
                imagined = view.imagine(rng).copy()
                imagined.apply(rng.choice(imagined.legal_actions()))
                known = imagined.view(view.seat).key_hash(), _attributes(imagined)
                yield deal, move, "imagined deals", known
            state.apply(rng.choice(legal))


def _attributes(state: State) -> str:
    """JSON tells True from 1, and 1 from 1.0."""
    return json.dumps(plain(own_fields(state, False) | own_fields(state, True)))


def _bots_play(game: Game, spec: BotSpec) -> Iterator[Step]:
    """Random moves among the bot's own bring it to situations that it would avoid."""
    rng = Rng("lockstep")
    bots = [spec.make(game, ("lockstep", seat)) for seat in range(game.seats)]
    for deal in range(_MOST_DEALS):
        state = game.start("lockstep", deal)
        for move in range(_MOST_MOVES):
            if state.is_over():
                break
            bot, view = bots[state.turn], state.view(state.turn)
            action = as_action(choice_of(bot, view))
            yield deal, move, "moves", action
            state.apply(rng.choice(state.legal_actions()) if rng.below(8) < deal % 3 else action)
        for seat, bot in enumerate(bots if state.is_over() else ()):
            bot.on_end(state.parting_view(seat))
