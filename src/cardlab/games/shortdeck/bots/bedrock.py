"""Bedrock: a near-equilibrium strategy, played as it stands."""

from __future__ import annotations

from typing import Any, ClassVar

from cardlab.core.bot import Bot
from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.games.shortdeck.bots.situation import Situation
from cardlab.games.shortdeck.constants import BOARD
from cardlab.solver.strategy import STRATEGY, sample_action


class Bedrock(Bot):
    PARAMETERS: ClassVar[tuple[Option, ...]] = (STRATEGY,)

    def __init__(self) -> None:
        from cardlab.games.shortdeck.solved.blueprint import blueprint_of  # brings in Numba

        self.blueprint = blueprint_of(self.game, self.params["model"])
        self.situation = Situation(self.game)
        self.node = self.bucket = 0
        self._chance = 1.0

    def act(self, view: View) -> int:
        policy = self.policy(view)
        action = sample_action(policy, self.rng)
        self._chance = policy[action]
        return action

    def policy(self, view: View) -> dict[int, float]:
        situation, blueprint = self.situation, self.blueprint
        situation.read(view)
        self.node = blueprint.node(situation.line)
        self.bucket = blueprint.bucket(
            situation.street, situation.hole, tuple(view.table.cards(BOARD))
        )
        parts = blueprint.chances(self.node, situation.street, self.bucket)
        total = sum(parts)
        return {action: part / total for action, part in enumerate(parts) if part}

    def notes(self) -> dict[str, Any]:
        return {"bucket": self.bucket, "chance": self._chance}
