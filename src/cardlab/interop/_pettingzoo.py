"""A game as a PettingZoo AEC environment."""

from __future__ import annotations

import operator
import secrets
import sys
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from cardlab.core.errors import unknown
from cardlab.core.game import MOST_DEALS, Game
from cardlab.interop._observations import Observations, text_of

_RENDER_MODES = ["ansi", "human"]


def make_env(game: Game, render_mode: str | None) -> Any:
    if render_mode is not None and render_mode not in _RENDER_MODES:
        raise unknown("render_mode", str(render_mode), _RENDER_MODES)
    return OrderEnforcingWrapper(Environment(game, render_mode))


class Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, game: Game, render_mode: str | None) -> None:
        super().__init__()
        self._game, self._observations = game, Observations(game)
        self.metadata = {
            "name": f"cardlab_{game.name}_v{game.rules_version}",
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(game.seats)]
        actions, size = self._observations.actions, self._observations.size
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-np.inf, np.inf, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seed, self._deal = secrets.randbits(64), -1

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a seed's first deal or, with no seed, the next deal."""
        if seed is not None:
            self._seed, self._deal = operator.index(seed), -1
        self._deal = (self._deal + 1) % MOST_DEALS
        self._state, self._moves = self._game.start(self._seed, self._deal), 0
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._update()

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._state.apply(action)
        self._moves += 1
        self._update()

    def observe(self, agent: str) -> dict[str, Any]:
        view = self._state.view(self.possible_agents.index(agent))
        mask = np.zeros(self._observations.actions, np.int8)
        mask[self._observations.legal(view)] = 1
        return {"observation": self._observations.vector(view), "action_mask": mask}

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        text = text_of(self._state.view(self.possible_agents.index(self.agent_selection)))
        if self.render_mode == "ansi":
            return text
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding), end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def __reduce__(self) -> tuple[object, ...]:
        """`Observations` holds compiled objects, so it is made again."""
        kept = {name: value for name, value in vars(self).items() if name != "_observations"}
        return Environment, (self._game, self.render_mode), kept

    def _update(self) -> None:
        """Payoffs are 0 until the end, so no reward is ever left over from an earlier step."""
        over = self._state.is_over()
        endless = not over and self._moves >= self._game.move_limit
        self.terminations = dict.fromkeys(self.agents, over)
        self.truncations = dict.fromkeys(self.agents, endless)
        self.rewards = dict(zip(self.agents, self._state.payoffs(), strict=True))
        self._accumulate_rewards()
        if not over:
            self.agent_selection = self.agents[self._state.to_move()]
        if self.render_mode == "human":  # by PettingZoo's custom, this mode draws unasked
            self.render()
