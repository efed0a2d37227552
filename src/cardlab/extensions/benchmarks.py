"""How a game tells `cardlab bench` what to time, and whom to play."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from cardlab.core.bot import Bot
    from cardlab.core.game import Game
    from cardlab.core.state import State


@dataclass(frozen=True)
class Benchmark:
    """A line of `cardlab bench`: how much these bots do in a CPU second."""

    bots: tuple[str, ...]
    open_spiel: str | None = None
    """OpenSpiel's name for the game, if its random bots, or its search, are a peer."""
    unit: Literal["games", "decisions", "turns", "simulations"] = "games"
    """A turn is one seat's decisions in a row, and the bot's thinking alone is timed for it.
    Simulations are those of one searching bot, at a game's first decision."""
    beside: tuple[str, ...] = ()
    """Other bots, to be timed in the same unit for a ratio."""
    peer: Workload | None = None
    """Another library's like of it."""


@dataclass(frozen=True)
class Workload:
    """Something other than play for `cardlab bench` to time."""

    name: str
    unit: str
    prepare: Callable[[Game], Callable[[], float]]
    """Returns a function that does a little of it, and says how much. May raise `ImportError`."""
    peer: Workload | None = None


class Rival(Protocol):
    """Another library's bot, which follows our game in a state of its own."""

    name: str

    def play(self, state: State, seat: int, bot: Bot) -> bool:
        """Play a game out, with `bot` in one seat and itself in the others.

        Return False if it chose a move that our rules do not have, so that the game cannot count.
        """
