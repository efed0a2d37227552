"""What a training run is to do. Every size is a count, so that a run repeats."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cardlab.core.game import Game
from cardlab.loading.bot_specs import BotSpec
from cardlab.tuning.field import Opponent

# Early gains are large and come quickly, so the first generations are short.
_FIRST_POSITIONS = 20_000
_DOUBLINGS = 3
_GROWTH = 1.25
_LAST_GROWTH = 200  # generations

_FIRST_GATE_GAMES = 200
_SELF_PLAY_GAMES_A_GATE_GAME = 25
_LONGEST_TASK = 11_000  # positions


@dataclass(frozen=True)
class Plan:
    games: Sequence[Game]
    """The game that is gated, then the same at other numbers of seats."""
    bot: BotSpec
    """Without a model."""
    held_out: Sequence[Opponent]
    seed: str
    width: int
    most_positions: int
    most_gate_games: int
    generations: int | None
    minutes: float | None

    def positions(self, generation: int) -> int:
        doublings = min(generation - 1, _DOUBLINGS)
        growth = 2**doublings * _GROWTH ** min(generation - 1 - doublings, _LAST_GROWTH)
        return int(min(_FIRST_POSITIONS * growth, self.most_positions))

    def gate_games(self, self_play_games: int, first: bool) -> int:
        """Return the size of a gate, which is a small part of its generation's work.

        The `first` model to be promoted has more to prove.
        """
        games = self_play_games // _SELF_PLAY_GAMES_A_GATE_GAME
        return min(max(4 * games, _FIRST_GATE_GAMES) if first else games, self.most_gate_games)

    def tasks(self, positions: int, step: int) -> list[tuple[Game, int]]:
        """Return a step's parts, each a game and its positions. Other tables share a quarter."""
        others = self.games[1:]
        count = 4 if others else max(math.ceil(positions / _LONGEST_TASK), 2)
        games = [self.games[0]] * count
        if others:
            games[-1] = others[step % len(others)]
        return [(game, math.ceil(positions / count)) for game in games]

    def continues(self, finished: int, seconds: float, last_seconds: float) -> bool:
        """Return whether to start another generation: if more than half of it fits the time."""
        if self.generations is not None and finished >= self.generations:
            return False
        if self.minutes is None or finished == 0:
            return True
        expected = last_seconds * self.positions(finished + 1) / self.positions(finished)
        return seconds + expected / 2 <= 60 * self.minutes
