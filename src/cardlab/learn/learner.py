"""Fit a network to one step of self-play after another, and keep all that a resumed run needs."""

from __future__ import annotations

import contextlib
import copy
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from cardlab.core.errors import UserError
from cardlab.core.rng import seed_words
from cardlab.learn.batches import TrainingBatch, TrainingBatches
from cardlab.learn.experience import Experience
from cardlab.learn.net import Net, scaled

_EPOCHS = 2
_UPDATES_AN_EPOCH = 200
_BATCHES = 64, 512
_FIRST_RATE = 1.5e-3
_RATE_HALVED_AT = 12_000  # updates
_LONGEST_AVERAGE = 1500  # updates
_SCORE_SCALE = 0.25  # moves differ by far less than results do
_POLICY_WEIGHT = 0.15
_MOST_MEASURED = 20_000
_MOMENTS = ("exp_avg", "exp_avg_sq")


@dataclass
class LearnerStats:
    """How far a learner has come. `mean` and `scale` are those of the first step's results."""

    updates: int = 0
    mean: float = 0.0
    scale: float = 1.0


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


@contextlib.contextmanager
def gpu_faults_explained() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "CUDA" not in str(error):
            raise
        raise UserError(
            f"the GPU failed: {str(error).splitlines()[0]}; the same command goes on from here,"
            " and uses the CPU if CUDA_VISIBLE_DEVICES is set to nothing"
        ) from error


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Sums then round alike however many cores there are, and the others are left to self-play."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class Learner:
    """What plays is a running average of the weights, which is far steadier than the last ones."""

    def __init__(self, views: int, actions: int, width: int, seed: str, device: str) -> None:
        self._sizes, self._seed, self._device = (views, actions), seed, device
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed_words(seed)[0])
            self._net = Net(views, actions, width).to(device)
        self._average = copy.deepcopy(self._net).requires_grad_(False)
        self._optimiser = torch.optim.AdamW(self._net.parameters(), weight_decay=0.01, fused=True)
        self.stats = LearnerStats()

    def fit(self, played: Experience) -> tuple[float, float]:
        """Learn from new experience. Return the value and policy losses on it, from beforehand.

        Each is the share of the variance that the network leaves unexplained.
        """
        batches = TrainingBatches(played, *self._sizes, self._device)
        if not len(batches):
            raise UserError("self-play met no position to learn from: no seat has a choice")
        if self.stats.updates == 0:
            results = played.results[~played.of_action & (played.weights > 0)].astype(np.float64)
            if len(results):
                self.stats.mean, self.stats.scale = (
                    float(results.mean()),
                    float(results.std()) or 1.0,
                )
        order = np.random.default_rng([*seed_words(self._seed), self.stats.updates])
        losses = self._measure(batches, order.permutation(len(batches))[:_MOST_MEASURED])
        size = min(max(len(batches) // _UPDATES_AN_EPOCH, _BATCHES[0]), _BATCHES[1])
        for _ in range(_EPOCHS):
            for chosen in np.array_split(order.permutation(len(batches)), -(-len(batches) // size)):
                self._update(batches.take(chosen))
        if not all(bool(weights.isfinite().all()) for weights in self._net.parameters()):
            raise UserError(
                "training has diverged; are some features or results far beyond the rest?"
            )
        return losses

    def weights(self) -> dict[str, Tensor]:
        """Return the tensors of a model file."""
        mean, scale = self.stats.mean, self.stats.scale
        return scaled(self._average.state_dict(), mean, scale, scale * _SCORE_SCALE)

    def state(self) -> dict[str, Tensor]:
        tensors = {f"average.{name}": value for name, value in self._average.state_dict().items()}
        for name, weights in self._net.named_parameters():
            tensors[f"last.{name}"] = weights
            tensors |= {f"{key}.{name}": self._optimiser.state[weights][key] for key in _MOMENTS}
        return {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}

    def restore(self, tensors: Mapping[str, Tensor], stats: LearnerStats) -> None:
        self.stats = stats
        names = [name for name, _ in self._net.named_parameters()]
        self._net.load_state_dict({name: tensors[f"last.{name}"] for name in names})
        self._average.load_state_dict({name: tensors[f"average.{name}"] for name in names})
        moments = {
            index: {key: tensors[f"{key}.{name}"] for key in _MOMENTS}
            | {"step": torch.tensor(float(stats.updates))}
            for index, name in enumerate(names)
        }
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})

    def _update(self, batch: TrainingBatch) -> None:
        self.stats.updates += 1
        updates = self.stats.updates
        rate = _FIRST_RATE / math.sqrt(1 + 3 * updates / _RATE_HALVED_AT)
        self._optimiser.param_groups[0]["lr"] = rate
        values, scores = self._net(batch.views, batch.actions, batch.owners)
        value_loss = self._value_error(batch, values, batch.values)
        loss = (value_loss + _POLICY_WEIGHT * self._score_error(batch, scores)) / len(values)
        self._optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self._optimiser.step()
        share = 1 / min(1 + updates / 10, _LONGEST_AVERAGE)
        with torch.no_grad():
            for mean, last in zip(self._average.parameters(), self._net.parameters(), strict=True):
                mean.lerp_(last, share)

    def _value_error(self, batch: TrainingBatch, values: Tensor, wanted: Tensor) -> Tensor:
        errors = values - (wanted - self.stats.mean) / self.stats.scale
        return (batch.value_weights * errors.square()).sum()

    def _score_error(self, batch: TrainingBatch, scores: Tensor) -> Tensor:
        """Only differences between a view's scores matter, so its mean error costs nothing."""
        errors = scores - batch.scores / (self.stats.scale * _SCORE_SCALE)
        weights, owners = batch.score_weights, batch.owners
        nothing = torch.zeros_like(batch.values)
        totals, counts = (
            nothing.index_add(0, owners, part) for part in (weights * errors, weights)
        )
        centred = errors - (totals / counts.clamp(min=1e-9)).index_select(0, owners)
        return (weights * centred.square()).sum()

    def _measure(self, batches: TrainingBatches, chosen: np.ndarray) -> tuple[float, float]:
        sums = np.zeros(4)
        for part in np.array_split(chosen, -(-len(chosen) // _BATCHES[1])):
            batch = batches.take(part)
            values, scores = self._average(batch.views, batch.actions, batch.owners)
            sums += [
                *(float(self._value_error(batch, v, batch.results)) for v in (values, 0 * values)),
                *(float(self._score_error(batch, s)) for s in (scores, 0 * scores)),
            ]
        return float(sums[0] / (sums[1] or 1)), float(sums[2] / (sums[3] or 1))
