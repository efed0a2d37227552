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
        self, bot: Bot, external: ExternalBot | None, contest: Contest, referee: Referee
    ) -> None:
        self._bot, self._external, self._contest, self._referee = bot, external, contest, referee
        self.bank = math.inf if contest.bank is None else contest.bank
        self._uncharged = 0.0

    def open(self, first: int, deals: int) -> None:
        """Begin a half. A bot that fails at this forfeits the match."""
        external = self._external
        if external is None or self._referee.silenced:
            return
        self._referee.deal = first
        try:
            external.connect()
            self._request(lambda: external.open_half(deals))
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
            self._uncharged += time.perf_counter() - started

    def close(self) -> None:
        external = self._external
        try:
            if not self._referee.silenced:
                self._request(external.close_half if external else lambda: None)
        except Exception as error:
            self._referee.count(error)
        if external is not None:
            external.disconnect(sound=not self._referee.silenced)

    def _request(self, send: Callable[[], Any]) -> Any:
        """Charge a request to the bank. A late answer or a late error counts as a time-out."""
        contest, external = self._contest, self._external
        patience = min(contest.timeout, self.bank + contest.grace)
        uncharged, self._uncharged = self._uncharged, 0.0
        if external is not None:
            external.patience, uncharged = patience, 0.0
        started, answer, failure = time.perf_counter(), None, None
        try:
            answer = send()
        except (Exception, SystemExit) as error:
            failure = error
        seconds = (
            math.inf
            if isinstance(failure, RequestTimeout)
            else time.perf_counter() - started + uncharged
        )
        for report in external.complaints() if external else ():
            self._referee.count(RuntimeError(f"it reports: {report}"))
        self.bank = max(self.bank - max(min(seconds, patience) - contest.grace, 0.0), 0.0)
        if seconds >= patience:
            if patience < contest.timeout:  # the bank ended first, which is no error
                self.bank, self._referee.silenced = 0.0, True
            raise RequestTimeout(f"no answer within {patience:.3g} s")
        if failure is not None:
            raise failure
        return answer
