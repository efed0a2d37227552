"""What a training run is to do. Every size is a count, so that a run repeats."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cardlab.core.game import Game
from cardlab.loading.bot_specs import BotSpec
from cardlab.tuning.field import Opponent

# Early gains are large and come quickly, so the first generations are short and lightly tested.
_FIRST_POSITIONS = 20_000
_FIRST_GATE_GAMES = 200
_GROWTH = 2
_GATE_GROWTH = 1.5
_LAST_GROWTH = 64  # generations

_FEWEST_STEPS = 4
_LONGEST_STEP = 100_000  # positions, all of which are in memory together
_TASKS = 20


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
        grown = _FIRST_POSITIONS * _GROWTH ** min(generation - 1, _LAST_GROWTH)
        return int(min(grown, self.most_positions))

    def gate_games(self, generation: int) -> int:
        grown = _FIRST_GATE_GAMES * _GATE_GROWTH ** min(generation - 1, _LAST_GROWTH)
        return int(min(grown, self.most_gate_games))

    def steps(self, generation: int) -> int:
        return max(math.ceil(self.positions(generation) / _LONGEST_STEP), _FEWEST_STEPS)

    def tasks(self, generation: int) -> list[tuple[Game, int]]:
        """Return a step's parts, each a game and its positions. Other tables share a quarter."""
        others = self.games[1:] or self.games
        quarter = [*others] * math.ceil(_TASKS / 4 / len(others))
        games = [*quarter, *[self.games[0]] * (3 * len(quarter))]
        each = math.ceil(self.positions(generation) / self.steps(generation) / len(games))
        return [(game, each) for game in games]

    def continues(self, finished: int, seconds: float, last_seconds: float) -> bool:
        """Return whether to start another generation: if more than half of it fits the time."""
        if self.generations is not None and finished >= self.generations:
            return False
        if self.minutes is None or finished == 0:
            return True
        expected = last_seconds * self.positions(finished + 1) / self.positions(finished)
        return seconds + expected / 2 <= 60 * self.minutes
