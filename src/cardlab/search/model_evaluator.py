"""A model's two parts in a search: its policy head lists the moves, and its value ends playouts."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardlab.core.events import NONE, Log
from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.nn.inference import Inference
from cardlab.search.move_stats import MoveStats
from cardlab.search.playout import Playout

MODEL_PARAMETERS: Final[tuple[Option, ...]] = (
    Option(
        "model", "", about="a model from `train`, to list moves and judge playouts", role="model"
    ),
    Option(
        "breadth",
        8,
        1,
        100_000,
        "the most moves that it tries of a model's; with 1 it does not search, model or none",
        tune=False,
    ),
    Option(
        "reach",
        0.5,
        0,
        100,
        "how far behind the model's best a move is still tried, in standard deviations of a result",
        tune=(0.02, 0.6),
        needs="model",
    ),
    Option(
        "depth",
        1,
        0,
        1000,
        "the turn of its own at which the model judges a playout; with 0, it never does",
        tune=False,
        needs="model",
    ),
    Option(
        "prior",
        0,
        0,
        1000,
        "the deals that the policy head's opinion counts for",
        tune=False,
        needs="model",
    ),
    Option("policy", True, about="whether the model plays the playouts", needs="model"),
    Option("mirror", True, about="whether it then plays the other seats too", needs="policy"),
)


@final
class ModelEvaluator:
    """Playouts are finished one by one, and their last positions are judged in batches."""

    def __init__(self, game: Any, params: dict[str, Any]) -> None:
        inference = Inference(game, params["model"])
        self.inference: Final = inference
        self._breadth: Final[i64] = params["breadth"]
        self._reach: Final[float] = params["reach"] * inference.scale
        self._depth: Final[i64] = params["depth"]
        self._prior: Final[i64] = params["prior"]
        self._rows: Final = Log()  # for each playout, its place in the queue; `NONE` if it ended
        self._results = vec[float]()

    def stats(self, view: View) -> MoveStats:
        """Return the moves worth trying, best first."""
        self._rows.size = 0  # a search may have failed half-way
        self.inference.forget()
        actions = self.inference.encoder.actions(view)
        if len(actions) == 1:
            return MoveStats(actions)
        scores = self.inference.evaluate(view, actions)[1:]
        order = best_first(scores, self._breadth)
        while scores[order[-1]] < scores[order[0]] - self._reach:
            order.pop()
        stats = MoveStats([actions[index] for index in order])
        for _ in range(self._prior):
            for at in range(len(order)):
                stats.record(stats.candidates[at], scores[order[at]])
        return stats

    def finish(self, playout: Playout) -> None:
        """Play on as far as the model is to judge."""
        view = playout.play_to_depth(self.inference.encoder, self._depth)
        if self._rows.size == len(self._results):
            self._results = append(self._results, 0.0)
        self._results[self._rows.size] = playout.values[playout.seat]
        self._rows.add(NONE if view is None else self.inference.queue(view))

    def results(self) -> list[float]:
        """Return what the playouts finished since the last call were worth, in order."""
        values, rows = self.inference.values(), self._rows.items
        count = self._rows.size
        self._rows.size = 0
        return [self._results[n] if rows[n] == NONE else values[rows[n]] for n in range(count)]

    def record(self, stats: MoveStats) -> None:
        """Credit the playouts to the candidates, which must have taken them in turn."""
        candidates = stats.candidates
        for number, result in enumerate(self.results()):
            stats.record(candidates[number % len(candidates)], result)


def best_first(scores: list[float], most: i64) -> list[int]:
    """Return the positions of the highest scores. Of equal ones, the earlier comes first."""
    order: list[int] = []
    for index in range(len(scores)):
        at = len(order)
        while at > 0 and scores[order[at - 1]] < scores[index]:
            at -= 1
        if at < most:
            order.insert(at, index)
            if len(order) > most:
                order.pop()
    return order
