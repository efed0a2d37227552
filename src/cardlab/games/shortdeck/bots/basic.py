"""Bots with one action, and bots that are broken."""

from __future__ import annotations

from cardlab.core.bot import Bot
from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.extensions.contest import RequestTimeout
from cardlab.games.shortdeck.constants import ACTION_NAMES, CHECK_CALL


class Always(Bot):
    """Checks or calls where its action is not legal."""

    PARAMETERS = (Option("action", "CHECK_CALL", about="its one action", choices=ACTION_NAMES),)

    def __init__(self) -> None:
        self._action = ACTION_NAMES.index(self.params["action"])

    def act(self, view: View) -> int:
        return self._action if self._action in view.legal_actions() else CHECK_CALL

    def policy(self, view: View) -> dict[int, float]:
        return {self.act(view): 1.0}


class Crasher(Bot):
    def act(self, view: View) -> int:
        raise RuntimeError("this bot always crashes")


class Staller(Bot):
    def act(self, view: View) -> int:
        # It skips the wait, which would prove nothing.
        raise RequestTimeout("this bot never answers in time")


class Illegal(Bot):
    def act(self, view: View) -> int:
        return len(ACTION_NAMES)
