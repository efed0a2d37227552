"""What the policy is taught, by proximal policy optimisation (PPO), and what the belief is."""

from __future__ import annotations

import torch
from torch import Tensor

from cardlab.learn.batches import TrainingBatch

_CLIP = 0.25
_MOST_RATIO = 3.0


def log_chances(logits: Tensor, batch: TrainingBatch) -> Tensor:
    """Return the logarithm of each action's softmax, among the actions of its view."""
    owners, nothing = batch.owners, torch.zeros_like(batch.targets)
    best = nothing.scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)
    shifted = logits - best.index_select(0, owners)
    return shifted - nothing.index_add(0, owners, shifted.exp()).log().index_select(0, owners)


def entropy(logs: Tensor, batch: TrainingBatch) -> Tensor:
    return cross_entropy(logs, logs, batch)


def log_barrier(logs: Tensor, batch: TrainingBatch) -> Tensor:
    """Return the mean logarithm of a view's chances, averaged over the views.

    The entropy's pull on a move fades with the move's chance, so a move that was once bad could
    never come back. This pull does not fade.
    """
    counts = torch.bincount(batch.owners).index_select(0, batch.owners)
    return (logs / counts).sum() / len(batch.chosen)


def cross_entropy(logs: Tensor, wanted_logs: Tensor, batch: TrainingBatch) -> Tensor:
    return -(wanted_logs.exp() * logs).sum() / len(batch.chosen)


def policy_gain(logs: Tensor, batch: TrainingBatch, spread: float) -> Tensor:
    """Return PPO's clipped objective. `spread` is the standard deviation of an advantage."""
    ratio = logs.index_select(0, batch.chosen).exp() / batch.chances
    gain = (batch.advantages - batch.advantages.mean()) / spread
    clipped = ratio.clamp(1 - _CLIP, 1 + _CLIP)
    return torch.minimum(ratio.clamp(max=_MOST_RATIO) * gain, clipped * gain).mean()


def belief_loss(guesses: Tensor) -> Tensor:
    """Each guess is the log odds of two cards' true places against the two exchanged."""
    return torch.nn.functional.softplus(-guesses).mean()
