"""The template's game as one would write it in Python for OpenSpiel, to time its search on."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

_CARDS, _TRICKS, _SIMULATIONS = 24, 5, 100

_TYPE = pyspiel.GameType(
    short_name="python_tricks",
    long_name="Tricks",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)


class TricksGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(_TYPE, pyspiel.GameInfo(_CARDS, 0, 2, -1.0, 1.0, 0.0, 2 * _TRICKS), {})

    def new_initial_state(self) -> TricksState:
        return TricksState(self, list(range(_CARDS)))


class TricksState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: TricksGame, deck: list[int]) -> None:
        """`deck` starts with the two hands and the trump card."""
        super().__init__(game)
        self.hands = [sorted(deck[:_TRICKS]), sorted(deck[_TRICKS : 2 * _TRICKS])]
        self.shown, self.turn, self.taken = deck[2 * _TRICKS], 0, [0, 0]
        self.played: list[int] = []

    def current_player(self) -> int:
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self.turn

    def _legal_actions(self, player: int) -> list[int]:
        hand = self.hands[player]
        if len(self.played) % 2 == 0:
            return list(hand)
        return [card for card in hand if card % 4 == self.played[-1] % 4] or list(hand)

    def _apply_action(self, card: int) -> None:
        self.hands[self.turn].remove(card)
        self.played.append(card)
        if len(self.played) % 2:
            self.turn = 1 - self.turn
            return
        lead = self.played[-2]
        if not (card > lead if card % 4 == lead % 4 else card % 4 == self.shown % 4):
            self.turn = 1 - self.turn
        self.taken[self.turn] += 1

    def is_terminal(self) -> bool:
        return len(self.played) == 2 * _TRICKS

    def returns(self) -> list[float]:
        return [1.0, -1.0] if self.taken[0] > self.taken[1] else [-1.0, 1.0]

    def information_state_string(self, player: int | None = None) -> str:
        return f"{self.hands[self.turn]} {self.shown} {self.played}"

    def resample_from_infostate(self, player: int, sampler: Any) -> TricksState:
        """Only the first move is searched, so nothing has been inferred."""
        own = self.hands[0]
        unseen = [card for card in range(_CARDS) if card not in own and card != self.shown]
        return TricksState(self.get_game(), [*own, *random.sample(unseen, _TRICKS), self.shown])


def searcher(_: object) -> Callable[[], float]:
    """Return a function that searches a first move, and says by how many simulations."""
    game = TricksGame()
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(), 1.4, _SIMULATIONS)

    def search() -> float:
        bot.step(TricksState(game, random.sample(range(_CARDS), _CARDS)))
        return _SIMULATIONS

    return search
