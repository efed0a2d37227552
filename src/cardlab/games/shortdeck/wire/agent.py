"""One of our bots, answering the judge's requests."""

from __future__ import annotations

import contextlib
import secrets
from typing import Any

from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.fitted import any_fit_will_do
from cardlab.core.game import Game
from cardlab.core.specs import BotSpec, load_bot
from cardlab.core.state import as_action
from cardlab.core.userfile import explain
from cardlab.core.view import View
from cardlab.games.shortdeck.pieces import CHECK_CALL
from cardlab.games.shortdeck.wire import reading

Json = dict[str, Any]


class BotError(Exception):
    """The bot, not the request, is at fault."""


class Agent:
    """Each method takes a request's body and returns the reply. A bad body raises `UserError`."""

    def __init__(self, game: Game, spec: BotSpec) -> None:
        self._usual, self._spec = game.with_settings(clock=True), spec
        self._last: View | None = None
        self._game, self._bot = self._usual, load_bot(self._usual, spec, secrets.randbits(64))
        self._rehearse()

    def new_half(self, body: Json) -> Json:
        game = reading.game_of(self._usual, reading.part(body, "config", dict))
        try:
            self._game, self._bot, self._last = game, self._fresh(game), None
        except UserError as error:
            raise BotError(str(error)) from error
        return {"ok": True}

    def act(self, body: Json) -> Json:
        view = reading.view_of(self._game, reading.part(body, "observation", dict))
        results = reading.part({"hand_results": []} | body, "hand_results", list)
        reply = self._hear(results)
        self._last, legal = view, view.legal_actions()
        try:
            action = as_action(self._bot.act(view))
        except (Exception, SystemExit) as error:
            raise BotError(explain(error)) from error
        if action not in legal:
            raise BotError(f"it chose {self._game.action_name(action)}, which is not legal")
        return {"action": self._game.action_name(action)} | reply

    def hand_end(self, body: Json) -> Json:
        return {"ok": True} | self._hear(reading.part(body, "results", list))

    def _hear(self, results: list[Any]) -> Json:
        errors = []
        for view in [reading.ending_of(self._game, result, self._last) for result in results]:
            try:
                self._bot.on_end(view)
            except (Exception, SystemExit) as error:
                errors.append(explain(error))
        return {"hand_end_errors": errors} if errors else {}

    def _fresh(self, game: Game) -> Bot:
        with any_fit_will_do():
            return load_bot(game, self._spec, secrets.randbits(64))

    def _rehearse(self) -> None:
        """Let a spare bot play a hand, so that whatever loads on first use is not on the clock."""
        state, bot = self._game.start(), self._fresh(self._game)
        with contextlib.suppress(Exception, SystemExit):
            while not state.is_over():
                bot.act(state.view(state.to_move()))
                state.apply(CHECK_CALL)
