"""A contest's clock: what each request costs a bot's bank, and when it times out."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any

from cardlab.arena.referee import Referee
from cardlab.core.bot import Bot
from cardlab.core.state import View
from cardlab.extensions.contest import Contest, ExternalBot, RequestTimeout


class ClockedBot(Bot):
    """A bot in this process cannot be interrupted, so its time-out is found once it returns."""

    def __init__(
        self, bot: Bot, outsider: ExternalBot | None, contest: Contest, referee: Referee
    ) -> None:
        self._bot, self._outsider, self._contest, self._referee = bot, outsider, contest, referee
        self.bank = math.inf if contest.bank is None else contest.bank
        self._owed = 0.0

    def open(self, first: int, deals: int) -> None:
        """Begin a half. A bot that fails at this forfeits the match."""
        outsider = self._outsider
        if outsider is None or self._referee.silenced:
            return
        self._referee.deal = first
        try:
            outsider.connect()
            self._request(lambda: outsider.open_half(deals))
        except Exception as error:
            self._referee.silenced = False  # it is a failure even if it emptied the bank
            self._referee.count(error)
            self._referee.forfeit()

    def act(self, view: View) -> int:
        action: int = self._request(lambda: self._bot.act(view))
        return action

    def on_end(self, view: View) -> None:
        # A result travels with the next request, and is charged with it.
        started = time.perf_counter()
        try:
            self._bot.on_end(view)
        finally:
            self._owed += time.perf_counter() - started

    def close(self) -> None:
        outsider = self._outsider
        try:
            if not self._referee.silenced:
                self._request(outsider.close_half if outsider else lambda: None)
        except Exception as error:
            self._referee.count(error)
        if outsider is not None:
            outsider.disconnect(sound=not self._referee.silenced)

    def _request(self, send: Callable[[], Any]) -> Any:
        """A late answer is no answer, and a late error is only late."""
        contest, outsider = self._contest, self._outsider
        patience = min(contest.timeout, self.bank + contest.grace)
        owed, self._owed = self._owed, 0.0
        if outsider is not None:
            outsider.patience, owed = patience, 0.0
        started, answer, failure = time.perf_counter(), None, None
        try:
            answer = send()
        except (Exception, SystemExit) as error:
            failure = error
        seconds = (
            math.inf
            if isinstance(failure, RequestTimeout)
            else time.perf_counter() - started + owed
        )
        for complaint in outsider.complaints() if outsider else ():
            self._referee.count(RuntimeError(f"it reports: {complaint}"))
        self.bank = max(self.bank - max(min(seconds, patience) - contest.grace, 0.0), 0.0)
        if seconds >= patience:
            if patience < contest.timeout:  # the bank ended first, which is no error
                self.bank, self._referee.silenced = 0.0, True
            raise RequestTimeout(f"no answer within {patience:.3g} s")
        if failure is not None:
            raise failure
        return answer
