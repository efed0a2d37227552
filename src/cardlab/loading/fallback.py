"""A chain of bots, in which each stands in for the one above it."""

from __future__ import annotations

import contextlib
import logging
from collections import deque
from collections.abc import Iterator
from contextvars import ContextVar

from cardlab.core.bot import Bot
from cardlab.core.errors import Unplayable, UserError
from cardlab.core.game import RosterBot
from cardlab.core.options import Option
from cardlab.core.state import View, as_action
from cardlab.loading.bot_specs import BotSpec, load_bot, parse_link
from cardlab.user_code.user_file import explain

_MOST_FALLS_KEPT = 100

_log = logging.getLogger("cardlab")
_rated: ContextVar[bool] = ContextVar("rated", default=False)


class FallbackError(Exception):
    """A bot in a chain failed during a rated run, where the next may not play under its name."""


@contextlib.contextmanager
def rated() -> Iterator[None]:
    """Make falling back an error, even in a chain that a user's bot holds."""
    token = _rated.set(True)
    try:
        yield
    finally:
        _rated.reset(token)


class Fallback(Bot):
    """A bot that cannot be made is passed over for good; one that fails a move, for that move."""

    PARAMETERS = (
        Option("first", "", about="by default, the top of the game's chain", role="link"),
        Option("then", "", about="the bots below it, with | between; by default, the game's"),
    )
    LEARNS = False

    def __init__(self) -> None:
        self.chain = self._chain()
        self.falls: deque[str] = deque(maxlen=_MOST_FALLS_KEPT)
        """The reasons why the chain last fell back."""
        self.last_to_act = self.chain[0]
        self._seed = self.rng.word()
        self._bots: dict[int, Bot | None] = {}
        try:
            if not any(map(self._bot, range(len(self.chain)))):
                raise UserError(f"no bot of the chain can be made; {self.falls[-1]}")
        except FallbackError as error:
            raise UserError(f"{error}; and no bot may fall in a rated run") from None

    def act(self, view: View) -> int:
        for position in range(len(self.chain)):
            bot = self._bot(position)
            if bot is None:
                continue
            try:
                # A bot that fails may have spoilt the view that it was given.
                action = as_action(bot.act(view.copy()))
                if action in view.legal_actions():
                    self.last_to_act = self.chain[position]
                    return action
                reason = f"it chose {self.game.action_label(action)}, which is not legal"
            except Unplayable:
                if _rated.get():  # the rules are to blame, and the run must stop
                    raise
                reason = "it found that the game cannot go on"
            except (Exception, SystemExit) as error:
                reason = _reason(error)
            self._fall(position, reason)
        raise FallbackError(f"every bot of the chain has failed; {self.falls[-1]}")

    def on_end(self, view: View) -> None:
        for position, bot in self._bots.items():
            try:
                if bot is not None:
                    bot.on_end(view.copy())
            except (Exception, SystemExit) as error:
                self._fall(position, _reason(error))

    def _chain(self) -> list[str]:
        first = self.params["first"] or self.game.fallbacks[0]
        name = first.name if isinstance(first, BotSpec) else first
        below = [link.strip() for link in self.params["then"].split("|") if link.strip()]
        for link in below:
            parse_link(self.game, link)  # so that a typing error shows before the link is needed
        return [name, *(below or self._usual_below(name))]

    def _usual_below(self, first: str) -> list[str]:
        """Return the chain below a bot: for one from outside it, every link with no model."""
        usual: list[str] = list(self.game.fallbacks)
        names = [link.partition(":")[0].lower() for link in usual]
        learnt = {name for name, entry in self.game.bots().items() if entry.model}
        name, _, params = first.lower().partition(":")
        if name in names and (name in learnt or "model=" not in params):
            return usual[names.index(name) + 1 :]
        return [link for link, name in zip(usual, names, strict=True) if name not in learnt]

    def _bot(self, position: int) -> Bot | None:
        if position not in self._bots:
            spec = (position == 0 and self.params["first"]) or self.chain[position]
            try:
                self._bots[position] = load_bot(self.game, spec, self._seed)
            except (Exception, SystemExit) as error:
                self._fall(position, _reason(error))
                self._bots[position] = None
        return self._bots[position]

    def _fall(self, position: int, reason: str) -> None:
        name = self.chain[position]
        if _rated.get():
            raise FallbackError(f"{name} fell: {reason}")
        below = self.chain[position + 1] if position + 1 < len(self.chain) else "nothing"
        self.falls.append(f"{name} falls to {below}: {reason}")
        _log.warning("%s", self.falls[-1])


def _reason(error: BaseException) -> str:
    return str(error) if isinstance(error, UserError) else explain(error)


FALLBACK = RosterBot(
    "fallback",
    "plays as the game's best bot; if that one fails, the next best takes over",
    Fallback,
    slow=True,
    entrant=False,
)
