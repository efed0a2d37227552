"""A model at work: the policy head on a view's actions, and the value network on many views."""

from __future__ import annotations

import importlib
import math
from typing import Any, Final, final

from mypy_extensions import i64

from cardlab.core.errors import UserError
from cardlab.core.state import View
from cardlab.nn.encoder import Batch, Encoder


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

    def run(self) -> list[float]:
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
            self._weights, self._shapes, self._indices, self._values, self._ends, ends.size
        ).tolist()
        for result in results:
            if math.isnan(result) or math.isinf(result):
                raise UserError(f"the model gave {result} for a position")
        return results


@final
class Inference:
    def __init__(self, game: Any, file: Any) -> None:
        self._recipe: Final = (game, file)
        self.encoder: Final = Encoder(game)
        # NumPy and Numba take a second to import, and a bot without a model needs neither.
        loader: Any = importlib.import_module("cardlab.nn.network")
        network = loader.load_network(file, self.encoder.layout)
        self.scale: Final[float] = network.scale
        self.decision: Final = Evaluation(network)
        self._waiting: Final = Evaluation(network)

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
        return self.decision.run()

    def choose(self, view: View) -> i64:
        """Return the action that the policy head scores highest."""
        actions = self.encoder.actions(view)
        if len(actions) == 1:
            return actions[0]
        scores = self.evaluate(view, actions)
        best: i64 = 1
        for index in range(2, len(scores)):
            if scores[index] > scores[best]:
                best = index
        return actions[best - 1]

    def queue(self, view: View) -> i64:
        """Add a view to those that await `values`, and return its position among them."""
        batch = self._waiting.batch
        self.encoder.add_view(view, batch)
        return batch.ends.size - 1

    def values(self) -> list[float]:
        """Return what each queued view is worth to its seat, and empty the queue."""
        values = self._waiting.run()
        self.forget()
        return values

    def forget(self) -> None:
        self._waiting.batch.clear()
