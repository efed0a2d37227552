"""Fit a network to one step of self-play after another, and keep all that a resumed run needs."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from cardlab.core.errors import UserError
from cardlab.core.rng import seed_words
from cardlab.learn import losses
from cardlab.learn.batches import TrainingBatch, TrainingBatches
from cardlab.learn.experience import Experience
from cardlab.learn.net import Net, Shapes, scaled
from cardlab.learn.optimiser import Optimiser
from cardlab.learn.schedule import LearningSchedule

_WARM_UP = 20  # updates
_BELIEF_WEIGHT = 0.2
_FOLLOWING = 0.1  # the share of a running figure that each step replaces
# A policy that had settled would make this 1. Playouts of Hearts and Gin Rummy gave about 3.
_UNSETTLED = 3.0
_MOST_MEASURED = 512
_SCORE_UNIT_OF_FORMAT_1 = 0.25  # in standard deviations of a result


@dataclass
class LearnerStats:
    """How far a learner has come, with running figures about its games."""

    updates: int = 0
    mean: float = 0.0
    scale: float = 1.0
    """The standard deviation of a result."""
    positions: int = 0
    length: float = 10.0
    """The choices that a seat makes in a stretch of play."""
    spread: float = 1.0
    """The standard deviation of an advantage."""

    @property
    def schedule(self) -> LearningSchedule:
        return LearningSchedule(self.positions, self.length)

    @property
    def temperature(self) -> float:
        """What a unit of a logit is worth, in the game's own units."""
        return _UNSETTLED * self.schedule.entropy * self.spread


class Learner:
    """Self-play uses the latest weights. Their running average plays better, and is the model."""

    def __init__(self, shapes: Shapes, seed: str, device: str) -> None:
        self._seed, self._device = seed, device
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed_words(seed)[0])
            self._net = Net(shapes, device)
        self._average = copy.deepcopy(self._net).requires_grad_(False)
        self._optimiser = Optimiser(self._net)
        self.stats = LearnerStats()

    def fit(self, played: Experience) -> tuple[float, float]:
        """Learn from new experience. Return the value and policy losses on it, from beforehand."""
        batches, stats = TrainingBatches(played, self._device), self.stats
        if not len(batches):
            raise UserError("self-play met no position to learn from: no seat has a choice")
        self._follow(played)
        schedule = stats.schedule
        order = np.random.default_rng([*seed_words(self._seed), stats.updates])
        measured = self._measure(batches.take(order.permutation(len(batches))[:_MOST_MEASURED]))
        parts = max(round(len(batches) / schedule.batch), min(len(batches) // 64, 8), 1)
        for positions in np.array_split(order.permutation(len(batches)), parts):
            self._update(batches.take(positions), schedule)
        stats.positions += len(batches)
        share = min(len(batches) / stats.schedule.averaged, 1.0)
        with torch.no_grad():
            if not all(bool(weights.sum().isfinite()) for weights in self._net.parameters()):
                raise UserError(
                    "training has diverged; are some features or results far beyond the rest?"
                )
            for mean, last in zip(self._average.parameters(), self._net.parameters(), strict=True):
                mean.lerp_(last, share)
        return measured

    def latest_weights(self) -> dict[str, Tensor]:
        """Return the tensors of the model that is to play the next step."""
        stats = self.stats
        return scaled(self._net.state_dict(), stats.mean, stats.scale, stats.temperature)

    def weights(self) -> dict[str, Tensor]:
        """Return the tensors of a model file. A feature that has never come up has no weights."""
        stats, tensors = self.stats, self._average.state_dict()
        for name in ("reader.weight", "action.weight"):
            tensors[name] = tensors[name].masked_fill(self._optimiser.unused_rows(name)[:, None], 0)
        return scaled(tensors, stats.mean, stats.scale, stats.temperature)

    def state(self) -> dict[str, Tensor]:
        tensors = self._optimiser.state()
        for prefix, net in (("last", self._net), ("average", self._average)):
            tensors |= {f"{prefix}.{name}": value for name, value in net.state_dict().items()}
        return {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}

    def restore(self, tensors: Mapping[str, Tensor], stats: LearnerStats) -> None:
        self.stats = stats
        for prefix, net in (("last", self._net), ("average", self._average)):
            net.load_state_dict({name: tensors[f"{prefix}.{name}"] for name in net.state_dict()})
        self._optimiser.restore(tensors, stats.updates)

    def migrate_from_format_1(self, positions: int) -> None:
        """Its policy head gave the worth of each move. Make logits of that."""
        stats = self.stats
        stats.positions, stats.spread = positions, stats.scale
        factor = _SCORE_UNIT_OF_FORMAT_1 * stats.scale / stats.temperature
        with torch.no_grad():
            for net in (self._net, self._average):
                for weights in net["policy"].parameters():
                    weights.mul_(factor)

    def _follow(self, played: Experience) -> None:
        """Bring the running figures up to date. The value head's opinions stay as they were."""
        stats, results = self.stats, played.results.astype(np.float64)
        share = _FOLLOWING if stats.updates else 1.0
        mean = stats.mean + share * (float(results.mean()) - stats.mean)
        scale = stats.scale + share * ((float(results.std()) or stats.scale) - stats.scale)
        with torch.no_grad():
            for net in (self._net, self._average) if stats.updates else ():
                weight, bias = net["value"].parameters()
                weight.mul_(stats.scale / scale)
                bias.mul_(stats.scale / scale).add_((stats.mean - mean) / scale)
        stats.mean, stats.scale = mean, scale
        stats.length += share * (len(results) / played.stretches - stats.length)
        stats.spread = float(played.advantages.astype(np.float64).std()) or scale

    def _update(self, batch: TrainingBatch, schedule: LearningSchedule) -> None:
        stats = self.stats
        stats.updates += 1
        values, logits, guesses = self._net(batch)
        logs = losses.log_chances(logits, batch)
        loss = self._value_error(values, batch.targets)
        loss = loss - losses.policy_gain(logs, batch, stats.spread)
        loss = loss - schedule.entropy * losses.entropy(logs, batch)
        loss = loss - schedule.barrier * losses.log_barrier(logs, batch)
        if schedule.anchor:
            usual = losses.log_chances(self._average(batch._replace(guesses=None)).logits, batch)
            loss = loss + schedule.anchor * losses.cross_entropy(logs, usual, batch)
        if guesses is not None:
            loss = loss + _BELIEF_WEIGHT * losses.belief_loss(guesses)
        self._net.zero_grad(set_to_none=False)
        loss.backward()  # type: ignore[no-untyped-call]
        self._optimiser.step(schedule.learning_rate * min(stats.updates / _WARM_UP, 1))

    def _value_error(self, values: Tensor, wanted: Tensor) -> Tensor:
        return (values - (wanted - self.stats.mean) / self.stats.scale).square().mean()

    def _measure(self, batch: TrainingBatch) -> tuple[float, float]:
        """Return the shares that are left of the results' variance, and of a move's entropy."""
        values, logits, _ = self._average(batch)
        error, variance = (float(self._value_error(v, batch.results)) for v in (values, 0 * values))
        own, most = (
            float(losses.entropy(losses.log_chances(each, batch), batch))
            for each in (logits, 0 * logits)
        )
        return error / (variance or 1), own / most
