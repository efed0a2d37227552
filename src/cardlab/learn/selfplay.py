"""Games of a model against itself, recorded as rows with what each should have scored.

A stretch of play runs to where the game's guide stops, or to the game's end. A settled view is
taught a blend of the stretch's result and the values of the seat's later views: TD(lambda). At some
decisions several moves are each played on from the true cards and valued, and the policy head is
taught how they differ. It sees only the view, so it learns the mean over the hidden cards.
"""

from __future__ import annotations

import math
from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardlab.core.events import Log
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.nn.encoder import Batch, Encoder
from cardlab.search.checked_guide import CheckedGuide
from cardlab.search.model_evaluator import ModelEvaluator, best_first
from cardlab.search.playout import Playout
from cardlab.search.playout_bots import PlayoutBots

_LAMBDA: Final = 0.6
_COMPARED_SHARE: Final = 0.2
_BEST_COMPARED: Final = 4
_MOST_COMPARED: Final = 6  # the rest are drawn at random, or no poor score would ever be corrected
_RANDOM_SHARE: Final = 0.02

# These are in standard deviations of a result.
_TEMPERATURE: Final = 0.012
_CLOSE: Final = 0.15  # a move that trails the best by this counts half as much in the loss
_LEAST_WEIGHT: Final = 0.1


@final
class SelfPlay:
    """`params` are a searching bot's. Without a model, its playout bot plays."""

    def __init__(self, game: Any, guide: Any, params: dict[str, Any], seed: object) -> None:
        rng = Rng(seed)
        evaluator = ModelEvaluator(game, params | {"depth": 1}) if params["model"] else None
        inference = None if evaluator is None else evaluator.inference
        checked, root = CheckedGuide(guide, params), game.start().view(0)
        self._rng: Final = rng
        self._evaluator: Final = evaluator
        self._encoder: Final = Encoder(game) if inference is None else inference.encoder
        self._seen: Final = Batch() if inference is None else inference.decision.batch
        self._scale: Final = 1.0 if inference is None else inference.scale
        players = PlayoutBots(game, params["playout"], inference)
        self._players: Final = players
        self._playout: Final = Playout(root, checked, players, rng, False)
        self._branch: Final = Playout(
            root, checked, PlayoutBots(game, params["playout"], inference), rng, False
        )

        self.batch: Final = Batch()
        # For each row. Until its stretch ends, a settled view holds the network's value as its
        # result, and as its target what the seat has since given up to explore.
        self.targets = vec[float]()
        self.results = vec[float]()
        self.weights = vec[float]()
        self.positions: i64 = 0
        self.games: i64 = 0
        self._settled: Final = [Log() for _ in range(game.seats)]

    def play(self, positions: i64) -> None:
        """Play whole stretches until so many views have been recorded."""
        playout = self._playout
        while self.positions < positions and self.games < positions:
            if self.games == 0 or not playout.resume():
                playout.start_game(self.games)
                self.games += 1
            while not playout.ended:
                playout.play_checked(self._decide(playout.view()))
            for seat in range(len(self._settled)):
                self._set_targets(self._settled[seat], playout.values[seat])

    def _decide(self, view: View) -> i64:
        actions = self._encoder.actions(view)
        settled = self._encoder.settled(view)
        choice = len(actions) > 1
        compared = choice and self._rng.random() < _COMPARED_SHARE
        if not (settled or choice):
            return actions[0]
        if self._evaluator is None:
            scores = self._imitate(view, actions)
        else:
            scores = self._evaluator.inference.evaluate(view, actions if choice else [])
        value = scores.pop(0)
        if settled or compared:
            if settled:
                self._settled[view.seat].add(self.batch.ends.size)
            self._keep_row(0, value, 1.0 if settled else 0.0)
            self.positions += 1
        if compared:
            self._compare(actions, scores)
        return actions[self._explore(scores, self._settled[view.seat]) if choice else 0]

    def _imitate(self, view: View, actions: list[int]) -> list[float]:
        """Stand in for the first model: no value, and the playout bot's move just ahead."""
        self._seen.clear()
        self._encoder.add_view(view, self._seen)
        for action in actions:
            self._encoder.add_action(view, action, self._seen)
        own = self._players.act(view)
        scores = [_CLOSE if action == own else self._rng.random() * 1e-3 for action in actions]
        return [0.0, *scores]

    def _explore(self, scores: list[float], settled: Log) -> i64:
        """Return the position of the move to play: mostly the best, or one nearly as good."""
        rng = self._rng
        chosen: i64 = 0
        best = highest = -math.inf
        for index in range(len(scores)):
            best = max(best, scores[index])
            gumbel = -math.log(-math.log(0.999999 * rng.random() + 5e-7))
            noisy = scores[index] + _TEMPERATURE * self._scale * gumbel
            if noisy > highest:
                chosen, highest = index, noisy
        if rng.random() < _RANDOM_SHARE:
            chosen = rng.below(len(scores))
        if settled.size and self._evaluator is not None:
            self.targets[settled.items[settled.size - 1]] += best - scores[chosen]
        return chosen

    def _compare(self, actions: list[int], scores: list[float]) -> None:
        order = best_first(scores, _BEST_COMPARED)
        while len(order) < min(len(actions), _MOST_COMPARED):
            other = self._rng.below(len(actions))
            if other not in order:
                order.append(other)
        first = self.batch.ends.size
        for index in order:
            gap = (scores[order[0]] - scores[index]) / (_CLOSE * self._scale)
            self._keep_row(index + 1, 0.0, max(1.0 / (1.0 + gap * gap), _LEAST_WEIGHT))
        branch, evaluator = self._branch, self._evaluator
        results: list[float] = []
        for index in order:
            branch.branch_from(self._playout, self.positions)
            branch.play(actions[index])
            if evaluator is None:
                branch.play_out()
                results.append(branch.values[branch.seat])
            else:
                evaluator.finish(branch)
        for result in results if evaluator is None else evaluator.results():
            self.targets[first] = self.results[first] = result
            first += 1

    def _keep_row(self, number: i64, value: float, weight: float) -> None:
        self.batch.add_row_of(self._seen, number)
        self.targets = append(self.targets, 0.0)
        self.results = append(self.results, value)
        self.weights = append(self.weights, weight)

    def _set_targets(self, settled: Log, result: float) -> None:
        """Give one seat's views of a finished stretch their targets, last first."""
        later = result
        while settled.size:
            settled.size -= 1
            row = settled.items[settled.size]
            self.targets[row] += later
            if self._evaluator is not None:
                later = _LAMBDA * self.targets[row] + (1.0 - _LAMBDA) * self.results[row]
            self.results[row] = result
