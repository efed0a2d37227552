"""A model at work: the value of a view, and the scores of its actions."""

from __future__ import annotations

import importlib
import math
from typing import Any, Final, final

from mypy_extensions import i64

from cardlab.core.errors import UserError
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.nn.encoder import Batch, Encoder

# Seats that always play their best moves may go round in a circle, which chance will break.
_EVENTS_IN_A_LONG_ROUND: Final = 3000
_TEMPERATURE_IN_A_LONG_ROUND: Final = 0.05  # in standard deviations of a result


@final
class Evaluation:
    """A batch, and a network to run on it."""

    def __init__(self, network: Any) -> None:
        self.batch: Final = Batch()
        self._network: Final = network
        self._forward: Final[Any] = network.forward
        self._weights: Final[object] = network.weights
        self._shapes: Final[object] = network.shapes
        # Arrays on the batch's own memory, made again only when that has grown.
        self._indices: object = None
        self._values: object = None
        self._ends: object = None
        self._room: i64 = 0

    def run(self, of_guesses: bool = False) -> list[float]:
        """Return a number for each row of the batch."""
        row, ends = self.batch.row, self.batch.ends
        if ends.size == 0:
            return []
        if self._room != len(row.indices) + len(ends.items):
            self._room = len(row.indices) + len(ends.items)
            self._indices = self._network.array(row.indices, "i8")
            self._values = self._network.array(row.values, "f8")
            self._ends = self._network.array(ends.items, "i8")
        results: list[float] = self._forward(
            self._weights,
            self._shapes,
            self._indices,
            self._values,
            self._ends,
            ends.size,
            of_guesses,
        ).tolist()
        for result in results:
            if math.isnan(result) or math.isinf(result):
                raise UserError(f"the model gave {result} for a position")
        return results


@final
class Inference:
    def __init__(self, game: Any, file: Any, mixes: bool = True) -> None:
        self._recipe: Final = (game, file, mixes)
        encoder = Encoder(game, file.features)
        self.encoder: Final = encoder
        # NumPy and Numba take a second to import, and a bot without a model needs neither.
        loader: Any = importlib.import_module("cardlab.nn.network")
        network = loader.load_network(file, encoder.layout, encoder.hidden_size)
        self.scale: Final[float] = file.scale
        self.guesses: Final[bool] = network.guesses
        self._temperature: Final[float] = file.temperature if mixes else 0.0
        self.of_format_1: Final[bool] = file.format == 1
        self.decision: Final = Evaluation(network)
        self.latest_value = 0.0

    def __reduce__(self) -> tuple[object, ...]:
        return Inference, self._recipe

    def evaluate(self, view: View, actions: list[int]) -> list[float]:
        """Return a view's value, then a score for each of `actions`, which the encoder has listed.

        The difference between two scores is what the seat should gain by the one over the other.
        """
        batch = self.decision.batch
        batch.clear()
        self.encoder.add_view(view, batch)
        for action in actions:
            self.encoder.add_action(view, action, batch)
        scores = self.decision.run()
        self.latest_value = scores[0]
        return scores

    def choose(self, view: View, rng: Rng) -> i64:
        """Return the action that the policy head plays."""
        actions = self.encoder.actions(view)
        if len(actions) == 1:
            return actions[0]
        return actions[draw(self.evaluate(view, actions), self.temperature(view), rng)]

    def policy(self, view: View) -> dict[int, float]:
        """Return the chance with which `choose` returns each action."""
        actions, temperature = self.encoder.actions(view), self.temperature(view)
        if len(actions) == 1 or temperature == 0.0:
            return {self.choose(view, Rng()): 1.0}
        scores = self.evaluate(view, actions)[1:]
        best = max(scores)
        odds = [math.exp((score - best) / temperature) for score in scores]
        total = sum(odds, 0.0)
        return {action: own / total for action, own in zip(actions, odds, strict=True)}

    def temperature(self, view: View) -> float:
        if view.table.events.log.size < _EVENTS_IN_A_LONG_ROUND:
            return self._temperature
        return max(self._temperature, _TEMPERATURE_IN_A_LONG_ROUND * self.scale)

    def can_value(self, view: View) -> bool:
        """Return whether the value head has learnt from such views: those with a choice."""
        return self.of_format_1 or len(self.encoder.actions(view)) > 1


def draw(scores: list[float], temperature: float, rng: Rng) -> i64:
    """Return the position of an action, by the softmax of what `evaluate` has returned."""
    best: i64 = 1
    for index in range(2, len(scores)):
        if scores[index] > scores[best]:
            best = index
    if temperature == 0.0:
        return best - 1
    left = rng.random() * total_odds(scores, scores[best], temperature)
    for index in range(1, len(scores)):
        left -= math.exp((scores[index] - scores[best]) / temperature)
        if left < 0.0:
            return index - 1
    return best - 1


def total_odds(scores: list[float], level: float, temperature: float) -> float:
    """Return the summed odds of all the actions, where one that scores `level` has odds of 1."""
    total = 0.0
    for index in range(1, len(scores)):
        total += math.exp((scores[index] - level) / temperature)
    return total
