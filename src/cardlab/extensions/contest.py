"""A competition's rules for a match, and the bots that play one from another process."""

from __future__ import annotations

from dataclasses import dataclass

from cardlab.core.bot import Bot
from cardlab.core.game import Game
from cardlab.core.state import State


@dataclass(frozen=True)
class Contest:
    """Under these rules a block is one match, and each seating is a half of it.

    A failed decision costs an error and is played by `stand_in`; it forfeits nothing itself.
    """

    most_errors: int
    """This many in a half forfeit the match."""
    timeout: float
    """The seconds that one request may take."""
    grace: float
    """The seconds of each request that are not charged."""
    bank: float | None
    """The seconds that a bot has for a half, or None if the clock is off."""
    unit: str
    stake: float
    """A deal scores the sum of its payoffs over this, in `unit`."""


def contest_of(game: Game) -> Contest | None:
    rules = game.extensions.get("contest")
    return rules(game) if rules else None


def stand_in(state: State) -> int:
    """Return the action that is played for a bot that has failed to give one."""
    choose = state.game.extensions.get("stand_in")
    return int(choose(state)) if choose else state.legal_actions()[0]


def warm_up(game: Game) -> None:
    """Load whatever would make a bot's first move slow, before a clock starts."""
    if load := game.extensions.get("warm_up"):
        load(game)


class RequestTimeout(TimeoutError):  # noqa: N818
    """A request took all the time that it was allowed."""


class ExternalBot(Bot):
    """Relays to a bot in another process. The arena times it, whether or not the clock is on.

    Its parameter `address` is the spec that it stands for.
    """

    LEARNS = True

    patience: float = 1.0
    """The seconds that the next request may take."""

    def look_for(self) -> None:
        """Raise `UserError` if the address is surely a mistake. It is called before a run."""

    def connect(self) -> None:
        """Make the other process ready. This is start-up, and is not charged."""

    def open_half(self, deals: int) -> None:
        """Tell it that a half begins."""

    def close_half(self) -> None:
        """Tell it what it has yet to hear of the half."""

    def complaints(self) -> list[str]:
        """Return the errors that it has owned up to since the last call."""
        return []

    def disconnect(self, sound: bool) -> None:
        """Let go of the other process. Unless it is `sound`, it should not be used again."""

    @classmethod
    def release(cls) -> None:
        """Stop every process that was started for a bot of this kind."""

    @classmethod
    def exclusive(cls) -> bool:
        """Return whether it is one server, which can play only one half at a time."""
        return False
