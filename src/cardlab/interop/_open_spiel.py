"""A game as an OpenSpiel game, whose chance nodes choose the seed and the deal."""

from __future__ import annotations

import copy
import hashlib
import re
import types
from typing import Any, ClassVar

import numpy as np
import pyspiel

from cardlab.core.errors import IllegalAction, RulesError
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.formats.view_text import table_lines, view_from
from cardlab.interop._observations import Observations, text_of
from cardlab.user_code.user_file import fingerprint

# OpenSpiel cannot serialize a game that samples for itself, so the seed is dealt a byte at a time.
_SEED_BYTES = 4
_BYTE = 256
_LONGEST_GAME = 2**29  # OpenSpiel doubles it, in 32 bits


def make_game(game: Game) -> Any:
    name = re.sub(r"\W", "_", f"cardlab_{game.name}", flags=re.ASCII)
    variant = game.changed_settings(), fingerprint(type(game), game.state)
    if any(variant):
        name += "_" + hashlib.sha256(repr(variant).encode()).hexdigest()[:8]
    kinds = pyspiel.GameType
    game_type = kinds(
        short_name=name,
        long_name=f"cardlab {game.name}",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if game.zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=game.seats,
        min_num_players=game.seats,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
    )
    members = {"rules": game, "observations": Observations(game), "game_type": game_type}
    kind = types.new_class(name, (SpielGame,), exec_body=lambda body: body.update(members))
    pyspiel.register_game(game_type, kind)
    return kind()


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """OpenSpiel makes a game from its name alone, so each has a subclass of its own."""

    rules: ClassVar[Game]
    observations: ClassVar[Observations]
    game_type: ClassVar[Any]

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        worst, best = self.rules.payoff_range()
        info = pyspiel.GameInfo(
            num_distinct_actions=self.observations.actions,
            max_chance_outcomes=_BYTE,
            num_players=self.rules.seats,
            min_utility=worst,
            max_utility=best,
            utility_sum=0.0 if self.rules.zero_sum else None,
            max_game_length=min(self.rules.move_limit, _LONGEST_GAME),
        )
        super().__init__(self.game_type, info, params or {})

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer:
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        own = kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or not own:
            raise ValueError("the one observation is a seat's view, and it takes no parameters")
        return Observer(self.observations, kind.perfect_recall)

    def __reduce__(self) -> tuple[object, ...]:
        return make_game, (self.rules,)


class SpielData:
    """All that a state holds. OpenSpiel clones a state by `deepcopy`, which this makes quick."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.drawn: tuple[int, ...] = ()
        self.state: State | None = None
        self.moves = 0
        self.history_hashes = (b"",) * game.seats
        """For each seat, a hash of all its views and moves so far. A view covers only a round."""

    def outcomes(self) -> int:
        """After the seed comes the deal's number, by which games choose the seat that starts."""
        return _BYTE if len(self.drawn) < _SEED_BYTES else self.game.seats

    def apply(self, action: int) -> None:
        state, mover = self.state, None
        if state is None:
            if not 0 <= action < self.outcomes():
                raise IllegalAction(f"chance has no outcome {action}")
            self.drawn += (action,)
            if len(self.drawn) <= _SEED_BYTES:
                return
            state = self.state = self.game.start(int.from_bytes(self.drawn[:-1]), action)
        else:
            if self.moves == self.game.move_limit:
                raise RulesError(f"the game has not ended after {self.moves} moves")
            mover = state.to_move()
            state.apply(action)
            self.moves += 1
        history_hashes = []
        for seat, digest in enumerate(self.history_hashes):
            view = state.view(seat)
            seen = digest, view.key_hash(), view.closing_events(), seat == mover and action + 1
            history_hashes.append(hashlib.blake2b(repr(seen).encode(), digest_size=16).digest())
        self.history_hashes = tuple(history_hashes)

    def __deepcopy__(self, memo: object) -> SpielData:
        clone = copy.copy(self)
        clone.state = None if self.state is None else self.state.copy()
        return clone


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.progress = SpielData(game.rules)

    def current_player(self) -> Any:
        state = self.progress.state
        if state is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if state.is_over() else state.to_move()

    def is_terminal(self) -> bool:
        return self.progress.state is not None and self.progress.state.is_over()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        count = self.progress.outcomes()
        return [(outcome, 1 / count) for outcome in range(count)]

    def returns(self) -> list[float]:
        state = self.progress.state
        return [0.0] * self.progress.game.seats if state is None else state.payoffs()

    def _legal_actions(self, player: int) -> list[int]:
        state = self.progress.state
        observations: Observations = self.get_game().observations
        return [] if state is None else observations.legal(state.view(player))

    def _apply_action(self, action: int) -> None:
        self.progress.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        """OpenSpiel wants the names of a state's legal actions to differ."""
        if player == pyspiel.PlayerId.CHANCE:
            return f"chance {action}"
        return f"{self.progress.game.action_name(action)} ({action})"

    def __str__(self) -> str:
        state = self.progress.state
        table = [] if state is None else table_lines(view_from(state, None))
        return "\n".join([f"history {' '.join(map(str, self.history()))}", *table])


class Observer:
    def __init__(self, observations: Observations, perfect_recall: bool) -> None:
        self._observations, self._perfect_recall = observations, perfect_recall
        self.tensor = None if perfect_recall else np.zeros(observations.size, np.float32)
        self.dict = {} if perfect_recall else {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        dealt = state.progress.state
        if self.tensor is not None:
            self.tensor[:] = 0 if dealt is None else self._observations.vector(dealt.view(player))

    def string_from(self, state: SpielState, player: int) -> str:
        progress = state.progress
        if progress.state is None:
            return f"seat {player}'s view; the cards are not dealt"
        text = text_of(progress.state.view(player))
        return (
            f"{text}\nmemory {progress.history_hashes[player].hex()}"
            if self._perfect_recall
            else text
        )
