"""The network in PyTorch. `nn.kernel` is the same network, for play."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn

from cardlab.learn.batches import TrainingBatch
from cardlab.learn.sparse import SparseLinear

SPARSE = {"reader": 0.05, "action": 0.1, "hidden": 0.02}
"""The layers that read features, with the spread of their first weights."""

Shapes = Mapping[str, tuple[int, int]]


class Outputs(NamedTuple):
    values: Tensor
    logits: Tensor
    """One for each action."""
    guesses: Tensor | None
    """The log odds of each guess at hidden cards."""


def usual_widths(width: int) -> tuple[int, ...]:
    return width, max(width // 2, 1), 64, 32, 32


class Net(nn.ModuleDict):
    """One layer reads a view. On it stand the value head, the policy head and the belief."""

    def __init__(self, shapes: Shapes, device: str) -> None:
        super().__init__()
        self._device = device
        for name, (units, size) in shapes.items():
            if name in SPARSE:
                self[name] = SparseLinear(size, units, SPARSE[name])
            else:
                self[name] = nn.Linear(size, units).to(device)
        if "hidden" in self:  # its rows are differences, in which a bias would cancel
            self["hidden"].get_parameter("bias").requires_grad_(False)
        with torch.no_grad():
            self["policy"].get_parameter("weight").mul_(0.1)  # so that the first games are random

    def forward(self, batch: TrainingBatch) -> Outputs:
        read = self["reader"](batch.views).to(self._device).relu_()
        values = self["value"](self["trunk"](read).relu_())
        joint = self["action"](batch.actions).to(self._device)
        joint += self["context"](read).index_select(0, batch.owners)
        logits = self["policy"](self["head"](joint.relu_()).relu_())
        guesses = None
        if batch.guesses is not None and "belief" in self:
            belief = self["belief"](read)[:, None]
            hidden = self["hidden"](batch.guesses).to(self._device)
            guesses = (hidden.view(len(read), -1, belief.shape[2]) * belief).sum(2).ravel()
        return Outputs(values[:, 0], logits[:, 0], guesses)


def scaled(
    tensors: Mapping[str, Tensor], mean: float, scale: float, score_scale: float
) -> dict[str, Tensor]:
    """Return weights as a model file holds them, with outputs in the game's own units."""
    own = {name: tensor.detach().cpu() for name, tensor in tensors.items()}
    for layer, factor in (("value", scale), ("policy", score_scale)):
        for name in (f"{layer}.weight", f"{layer}.bias"):
            own[name] = own[name] * factor
    own["value.bias"] += mean
    for name in own.keys() & {f"{layer}.weight" for layer in SPARSE}:
        own[name] = own[name].half().T.contiguous()
    return {name: tensor.clone() for name, tensor in own.items()}
