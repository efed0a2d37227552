"""Use a bot before it is on the clock, so that no request has to wait for something to compile."""

from __future__ import annotations

import contextlib
import time
from typing import Any

from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.rng import Rng
from cardlab.formats.provenance import no_stale_warnings
from cardlab.games.shortdeck.constants import CHECK_CALL, FOLD, RAISE_HALF, RAISE_POT
from cardlab.loading.bot_specs import BotSpec, load_bot, parse_spec
from cardlab.loading.fallback import Fallback

# How often the two seats take each action, hand by hand: to the river unraised, then with raises.
_STYLES = (
    [CHECK_CALL],
    [CHECK_CALL, CHECK_CALL, RAISE_HALF],
    [CHECK_CALL, CHECK_CALL, RAISE_HALF, RAISE_POT],
    [FOLD, CHECK_CALL, CHECK_CALL, RAISE_HALF, RAISE_POT],
)
_HANDS = 60
_SECONDS = 3.0  # after the first hand of each style, so that a slow bot still starts in time


def warm_up(game: Any, spec: BotSpec, hands: int = _HANDS) -> None:
    """Let spare copies of a bot, and of each bot that it may fall back on, play some hands.

    There is no telling which of the game's kernels a user's code will call, so all are loaded.
    """
    if spec.has_users_code:
        from cardlab.games.shortdeck.odds.equity import load_kernels

        load_kernels(game)
    with no_stale_warnings():
        bot = load_bot(game, spec, "rehearsal")
        _play(game, bot, hands if spec.has_users_code else 1)
        for link in bot.chain[1:] if isinstance(bot, Fallback) else ():
            with contextlib.suppress(UserError):  # the chain will pass over it
                warm_up(game, parse_spec(game, link), hands)
        for inner in spec.inner.values():
            if issubclass(inner.kind, Fallback):
                warm_up(game, inner, hands)


def _play(game: Any, bot: Bot, hands: int) -> None:
    """The bot is asked for seat 0's moves, but others are made, so that it meets every street."""
    rng, deadline = Rng("rehearsal"), time.monotonic() + _SECONDS
    for deal in range(hands):
        if deal >= len(_STYLES) and time.monotonic() > deadline:
            return
        state = game.start("rehearsal", deal)
        style = _STYLES[(deal + deal // len(_STYLES)) % len(_STYLES)]
        while not state.is_over():
            if state.to_move() == 0:
                with contextlib.suppress(Exception, SystemExit):
                    bot.act(state.view(0))
            state.apply(rng.choice([a for a in style if a in state.legal_actions()]))
        with contextlib.suppress(Exception, SystemExit):
            bot.on_end(state.parting_view(0))
