"""One of our bots, answering the judge's requests."""

from __future__ import annotations

import secrets
import time
from typing import Any

from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.state import View, as_action
from cardlab.formats.provenance import no_stale_warnings
from cardlab.games.shortdeck.competition import request_reader
from cardlab.games.shortdeck.competition.warm_up import warm_up
from cardlab.loading.bot_specs import BotSpec, load_bot
from cardlab.user_code.user_file import explain

Json = dict[str, Any]

_SLOW_SECONDS = 0.1  # to make a bot, which /new-half would charge to its bank
_SPARE_SECONDS = 9.0  # of the 15 to start in; a spare is made only if it will be ready by then


class BotError(Exception):
    """The bot, not the request, is at fault."""


class Agent:
    """Each method takes a request's body and returns the reply. A bad body raises `UserError`."""

    def __init__(self, game: Game, spec: BotSpec) -> None:
        self._usual, self._spec = game.with_settings(clock=True), spec
        self._last: View | None = None
        self._game, began = self._usual, time.monotonic()
        warm_up(self._game, spec)
        rehearsed = time.monotonic()
        self._bot = load_bot(self._game, spec, secrets.randbits(64))
        making = time.monotonic() - rehearsed
        self._unused = [self._bot]
        """Bots that were made off the clock: one for each half of a match, if that is slow."""
        if making > _SLOW_SECONDS and time.monotonic() + making < began + _SPARE_SECONDS:
            self._unused.append(self._fresh(self._game))

    def new_half(self, body: Json) -> Json:
        game = request_reader.game_of(self._usual, request_reader.part(body, "config", dict))
        ready = self._unused and game.settings == self._usual.settings
        try:
            self._bot = self._unused.pop(0) if ready else self._fresh(game)
            self._game, self._last = game, None
        except UserError as error:
            raise BotError(str(error)) from error
        return {"ok": True}

    def act(self, body: Json) -> Json:
        view = request_reader.view_of(self._game, request_reader.part(body, "observation", dict))
        results = request_reader.part({"hand_results": []} | body, "hand_results", list)
        reply = self._report_results(results)
        self._last, legal = view, view.legal_actions()
        try:
            action = as_action(self._bot.act(view))
        except (Exception, SystemExit) as error:
            raise BotError(explain(error)) from error
        if action not in legal:
            raise BotError(f"it chose {self._game.action_name(action)}, which is not legal")
        return {"action": self._game.action_name(action)} | reply

    def hand_end(self, body: Json) -> Json:
        return {"ok": True} | self._report_results(request_reader.part(body, "results", list))

    def _report_results(self, results: list[Any]) -> Json:
        errors = []
        self._unused = [bot for bot in self._unused if bot is not self._bot]
        for view in [
            request_reader.ending_of(self._game, result, self._last) for result in results
        ]:
            try:
                self._bot.on_end(view)
            except (Exception, SystemExit) as error:
                errors.append(explain(error))
        return {"hand_end_errors": errors} if errors else {}

    def _fresh(self, game: Game) -> Bot:
        with no_stale_warnings():
            return load_bot(game, self._spec, secrets.randbits(64))
