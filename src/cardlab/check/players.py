"""The bots that play one game of a check. Their own errors are not the fault of the rules."""

from __future__ import annotations

import traceback
from collections.abc import Sequence

from cardlab.check.trace import CheckFailed
from cardlab.core.bot import RandomBot
from cardlab.core.errors import IllegalAction, Unplayable, UserError
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State, View, as_action
from cardlab.formats.provenance import no_stale_warnings
from cardlab.loading.bot_specs import BotLike, load_bot, parse_spec
from cardlab.user_code.user_file import explain, placed_at


class Players:
    """A bot for each seat, each drawn at random from `choices`."""

    def __init__(self, game: Game, choices: Sequence[BotLike], rng: Rng) -> None:
        picks = [(rng.choice(choices), rng.word()) for _ in range(game.seats)]
        try:
            with no_stale_warnings():
                self._specs = [parse_spec(game, spec) for spec, _ in picks]
                self.bots = [
                    load_bot(game, spec, seed)
                    for spec, (_, seed) in zip(self._specs, picks, strict=True)
                ]
        except UserError as error:
            raise CheckFailed("bots", str(error)) from None

    def act(self, view: View, legal: Sequence[int]) -> int:
        bot, name = self.bots[view.seat], self._specs[view.seat].name
        try:
            answer = bot.act(view)
        except (Exception, SystemExit) as error:
            if type(bot) is RandomBot or isinstance(error, Unplayable) or _is_the_rules(error):
                raise
            raise CheckFailed("bots", f"the bot {name} raised {explain(error)}") from None
        try:
            if (action := as_action(answer)) in legal:
                return action
            fault = f"chose {view.known.game.action_label(action)}, which is not legal"
        except IllegalAction as error:
            fault = f"chose no action: {error}"
        raise CheckFailed("bots", placed_at(f"the bot {name} {fault}", type(bot).act))


def _is_the_rules(error: BaseException) -> bool:
    """Return whether an error came through a method that rules define, as a bot looked ahead."""
    return any(
        isinstance(frame.f_locals.get("self"), State)
        and frame.f_globals.get("__name__") != State.__module__
        and hasattr(State, frame.f_code.co_name)
        for frame, _ in traceback.walk_tb(error.__traceback__)
    )
