"""What it takes to see through a game's luck: values for its moves, and bots' own policies."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from cardlab.core.bot import Bot
from cardlab.core.errors import UserError, quote
from cardlab.core.state import State, View

Asker = Callable[[View], dict[int, float] | None]
"""Returns one bot's policy."""


@dataclass
class FinishedGame:
    """A game that is over, before any bot has learnt from it."""

    start: State
    """Its first state, to be played on."""
    actions: list[int]
    policies: list[dict[int, float] | None]
    """By move, what its bot said beforehand."""
    askers: list[Asker]
    """By seat."""

    def decisions(self) -> Iterator[tuple[State, dict[int, float]]]:
        """Yield the state before each move, and the policy that was followed there."""
        for action, policy in zip(self.actions, self.policies, strict=True):
            yield self.start, policy or {action: 1.0}
            self.start.apply(action)


class MoveValuer(Protocol):
    """Knows the worth of each move if both seats then go on by one fixed policy."""

    def gain(self, game: FinishedGame) -> float:
        """Return what a game's decisions gained for seat 0 beside that policy's own.

        It may be sampled, if that is without bias and blind to how the cards ran out.
        """


class Responder(Bot):
    """Measures the other bot, and so is told its policy. It is never told its cards."""

    opponent: Asker | None = None


def tells_policy(kind: type[Bot]) -> bool:
    """A user's class with an `act` of its own does not play by the policy that it inherits."""
    for base in kind.__mro__:
        if "policy" in base.__dict__:
            return base is not Bot
        if "act" in base.__dict__ and not base.__module__.startswith("cardlab."):
            break
    return False


def policy_of(bot: Bot, view: View) -> dict[int, float] | None:
    """Return a bot's policy, checked, or None if it has none."""
    given: Any = type(bot).policy(bot, view) if tells_policy(type(bot)) else None
    if given is None:
        return None
    try:
        policy = {int(action): float(chance) for action, chance in given.items() if chance}
    except (AttributeError, TypeError, ValueError):
        policy = {}
    legal = view.legal_actions()
    sound = all(action in legal and chance > 0 for action, chance in policy.items())
    if not sound or not math.isclose(sum(policy.values()), 1, abs_tol=1e-5):
        name = type(bot).__name__
        raise UserError(
            f"{name}.policy must give legal actions chances that sum to 1: {quote(given)}"
        )
    return policy
