"""What it takes to see through a game's luck: values for its moves, and bots' own policies."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from cardlab.core.bot import Bot
from cardlab.core.errors import UserError, quote
from cardlab.core.state import State
from cardlab.core.view import View


class Worth(NamedTuple):
    """Seat 0's expected payoff if both seats went on by one fixed policy, with all cards known."""

    now: float
    after: Mapping[int, float]
    """By legal action."""


class Valuer(Protocol):
    """Its figures may be sampled, if that is without bias and blind to the cards to come."""

    def before_the_deal(self) -> float | None:
        """Return seat 0's expected payoff, if that is known."""

    def worth(self, state: State) -> Worth: ...


class Responder(Bot):
    """Measures the other bot, and so is told its policy. It is never told its cards."""

    opponent: Callable[[View], dict[int, float] | None] | None = None


def policy_of(bot: Bot, view: View) -> dict[int, float] | None:
    """Return a bot's policy, checked, or None if it has none."""
    given: Any = type(bot).policy(bot, view)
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
