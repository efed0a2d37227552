"""A contest's count of one bot's errors, through one half."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.core.bot import Bot
from cardlab.core.errors import Unplayable
from cardlab.core.state import State, View
from cardlab.extensions.contest import stand_in


@final
class Referee:
    def __init__(self, most_errors: i64) -> None:
        self._most_errors: Final = most_errors
        self.errors: i64 = 0
        self.faults: Final[list[tuple[int, int, BaseException]]] = []
        """The deal, move and cause of each error, up to the one that forfeits."""
        self.forfeited = False
        self.silenced = False
        """Whether the bot gets no more requests: it has forfeited, or its bank is empty."""
        self.deal: i64 = 0
        self._move: i64 = 0

    def decide(self, bot: Bot, state: State, view: View) -> i64:
        """Return the bot's action if it gives a legal one, and otherwise the stand-in's."""
        if not self.silenced:
            self._move = state._history.size
            try:
                action: i64 = bot.act(view)
            except Unplayable:  # the rules are to blame
                raise
            except (Exception, SystemExit) as error:
                self.count(error)
            else:
                reason = state._why_not(action)
                if reason is None:
                    return action
                self.count(state._illegal(action, reason))
        return stand_in(state)

    def tell(self, bot: Bot, state: State, seat: i64) -> None:
        """Call the bot's `on_end`, and count any error."""
        if not self.silenced:
            self._move = state._history.size
            view = state.parting_view(seat)
            try:
                bot.on_end(view)
            except (Exception, SystemExit) as error:
                self.count(error)

    def count(self, error: BaseException) -> None:
        """Count an error, unless the bot is out of play already."""
        if not self.silenced:
            self.errors += 1
            self.faults.append((self.deal, self._move, error))
            if self.errors == self._most_errors:
                self.forfeit()

    def forfeit(self) -> None:
        self.forfeited = True
        self.silenced = True
