"""A model's two parts in a search: its policy head lists the moves, and its value ends playouts."""

from __future__ import annotations

import math
from typing import Any, Final, final

from mypy_extensions import i64

from cardlab.core.options import Option
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.nn.inference import Inference, draw
from cardlab.search.move_stats import MoveStats
from cardlab.search.playout import Playout
from cardlab.search.playout_bots import PlayoutBots

_LEAST_SHARE: Final = 0.06  # of a playout's worth, for which it goes on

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
        "blend",
        0.75,
        0,
        0.99,
        "the share of each such judgement that is left to its later turns",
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
    Option("mix", True, about="whether it varies its moves, if the model does", needs="model"),
    Option("policy", True, about="whether the model plays the playouts", needs="model"),
    Option("mirror", True, about="whether it then plays the other seats too", needs="policy"),
)


@final
class ModelEvaluator:
    def __init__(self, game: Any, params: dict[str, Any]) -> None:
        inference = Inference(game, params["model"], params["mix"])
        self.inference: Final = inference
        self._breadth: Final[i64] = params["breadth"]
        self._reach: Final[float] = params["reach"] * inference.scale
        self._depth: Final[i64] = params["depth"]
        self._prior: Final[i64] = params["prior"]
        self._blend: Final[float] = 0.0 if inference.of_format_1 else params["blend"]

    def stats(self, view: View, rng: Rng) -> MoveStats:
        """Return the moves worth trying: the one that the model plays, and then the best."""
        actions = self.inference.encoder.actions(view)
        if len(actions) == 1:
            return MoveStats(actions)
        scores = self.inference.evaluate(view, actions)
        own: int = draw(scores, self.inference.temperature(view), rng)
        scores = scores[1:]
        order = best_first(scores, self._breadth)
        while scores[order[-1]] < scores[order[0]] - self._reach:
            order.pop()
        if own != order[0]:
            scores[own] = scores[order[0]]  # or the prior would undo the draw
            order = [own, *[index for index in order if index != own]][: self._breadth]
        stats = MoveStats([actions[index] for index in order])
        for _ in range(self._prior):
            for at in range(len(order)):
                stats.record(stats.candidates[at], scores[order[at]])
        return stats

    def finish(self, playout: Playout, players: PlayoutBots) -> float:
        """Play on, and return a blend of the seat's values at its turns and the result: TD(lambda).

        An early value is steady, and a late one is right more often.
        """
        inference, blend = self.inference, self._blend
        worth, share = 0.0, 1.0
        view = playout.play_to_depth(inference, self._depth)
        while view is not None:
            if share * blend < _LEAST_SHARE:
                return worth + share * inference.evaluate(view, [])[0]
            inference.latest_value = math.nan
            action = players.act(view)
            if math.isnan(inference.latest_value):  # the policy head was not asked
                inference.evaluate(view, [])
            worth += share * (1.0 - blend) * inference.latest_value
            share *= blend
            playout.play_chosen(view, action)
            view = playout.play_to_depth(inference, 1)
        return worth + share * playout.values[playout.seat]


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
