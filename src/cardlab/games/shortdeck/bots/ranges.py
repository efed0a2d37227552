"""Hands that a seat may hold, each weighted by how likely its bot was to play so with them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.games.shortdeck.constants import CARDS, mask_of


@dataclass
class Guess:
    hole: int
    state: Any
    """A game in which the seat holds it."""
    weight: float = 1.0


class Range:
    def __init__(
        self,
        game: Any,
        hand_index: int,
        seat: int,
        known: tuple[list[int], list[int]],
        size: int,
        rng: Rng,
    ) -> None:
        """Draw hands for `seat` that avoid what is `known`: the other hand, and the board."""
        other, board = known
        unseen = [card for card in range(CARDS) if card not in other and card not in board]
        self._seat, self._moves = seat, 0
        self.guesses: list[Guess] = []
        for _ in range(size):  # each on its own, so that a true hand could pass for one of them
            for place in range(len(other)):
                taken = place + rng.below(len(unseen) - place)
                unseen[place], unseen[taken] = unseen[taken], unseen[place]
            hole = unseen[: len(other)]
            deck = (other + hole if seat else hole + other) + board
            self.guesses.append(Guess(mask_of(hole), game.start(0, hand_index, decks={0: deck})))

    def follow(
        self, line: Sequence[int], policy: Callable[[View], dict[int, float]], doubt: float = 0.0
    ) -> None:
        """Play on to the end of `line`. `doubt` is added to each chance; at 0, hands drop out."""
        for action in line[self._moves :]:
            for guess in self.guesses:
                if guess.state.to_move() == self._seat:
                    guess.weight *= doubt + policy(guess.state.view(self._seat)).get(action, 0.0)
                guess.state.apply(action)
            self.guesses = [guess for guess in self.guesses if guess.weight]
        self._moves = len(line)
