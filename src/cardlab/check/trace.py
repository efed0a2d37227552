"""A played game that the checks replay, and the way that they report a fault in it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from cardlab.core.attributes import plain
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.core.state_pickling import snapshot


class CheckFailed(Exception):  # noqa: N818
    """A check failed. The message is in the terms of the game's author."""

    def __init__(self, check: str, message: str) -> None:
        super().__init__(message)
        self.check = check


@dataclass
class Trace:
    game: Game
    seed: str
    deal: int
    moves: list[int] = field(default_factory=list)
    reached: int = 0
    """How many of the moves the check in progress has made, which is where a fault lies."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Changes to the settings of `game`, while a game is being made with them."""

    def start(self, decks: dict[int, list[int]] | None = None) -> State:
        self.reached = 0
        return self.game.start(self.seed, self.deal, decks=decks)

    def step(self, *states: State) -> None:
        """Make the next move in each of `states`."""
        self.reached += 1
        for state in states:
            state.apply(self.moves[self.reached - 1])


def state_data(state: State) -> Any:
    """Return everything in a state, in a form that can be compared."""
    data, table = snapshot(state), state.table
    # What an author would know by name comes first, and so is what `first_difference` reports.
    named = {"self": data.pop("attributes"), "payoffs": state.payoffs()}
    zones = {name: table.cards(zone) for zone, name in enumerate(table.layout.names)}
    return {
        name: plain(value) for name, value in (named | {"zones": zones, "engine": data}).items()
    }


def first_difference(first: Any, second: Any, path: str = "") -> str:
    """Return where two unequal pieces of plain data first differ, and how."""
    if isinstance(first, dict) and isinstance(second, dict):
        for key in first | second:
            if first.get(key) != second.get(key):
                return first_difference(
                    first.get(key), second.get(key), f"{path}.{key}".lstrip(".")
                )
    elif isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        for index, (one, other) in enumerate(zip(first, second, strict=True)):
            if one != other:
                return first_difference(one, other, f"{path}[{index}]")
    return f"{path or 'it'} is {str(first)[:80]} in one and {str(second)[:80]} in the other"
