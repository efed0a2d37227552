"""Muon for the inner layers' weights, which learn far sooner by it, and AdamW for all the rest."""

from __future__ import annotations

import math
from collections.abc import Mapping

import torch
from torch import Tensor, nn

_INNER = ("trunk.weight", "context.weight", "head.weight")
_MOMENTS = ("exp_avg", "exp_avg_sq")
_MOMENTUM = 0.95
_DECAY = 0.01


class Optimiser:
    """PyTorch's own Muon works in bfloat16, which most CPUs can only emulate, and slowly."""

    def __init__(self, net: nn.Module) -> None:
        named = {name: own for name, own in net.named_parameters() if own.requires_grad}
        self._inner = {name: named.pop(name) for name in _INNER}
        self._momenta = {name: torch.zeros_like(own) for name, own in self._inner.items()}
        self._others = named
        self._adam = torch.optim.AdamW(
            named.values(), betas=(0.9, 0.995), weight_decay=_DECAY, fused=True
        )

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for name, weights in self._inner.items():
            assert weights.grad is not None
            momentum = self._momenta[name].lerp_(weights.grad, 1 - _MOMENTUM)
            direction = _orthogonal(weights.grad.lerp(momentum, _MOMENTUM))
            size = 0.2 * math.sqrt(max(weights.shape))  # that of a usual step of Adam's
            weights.mul_(1 - rate * _DECAY).add_(direction, alpha=-rate * size)

    def unused_rows(self, name: str) -> Tensor:
        """Return which rows of a layer's weights have had no gradient."""
        unused: Tensor = self._adam.state[self._others[name]]["exp_avg_sq"].amax(1) == 0
        return unused

    def state(self) -> dict[str, Tensor]:
        tensors = {f"exp_avg.{name}": momentum for name, momentum in self._momenta.items()}
        for name, weights in self._others.items():
            tensors |= {f"{key}.{name}": self._adam.state[weights][key] for key in _MOMENTS}
        return tensors

    def restore(self, tensors: Mapping[str, Tensor], updates: int) -> None:
        for name, momentum in self._momenta.items():
            momentum.copy_(tensors[f"exp_avg.{name}"])
        moments = {
            index: {key: tensors[f"{key}.{name}"] for key in _MOMENTS}
            | {"step": torch.tensor(float(updates))}
            for index, name in enumerate(self._others)
        }
        self._adam.load_state_dict(self._adam.state_dict() | {"state": moments})


def _orthogonal(matrix: Tensor) -> Tensor:
    """Bring a matrix's singular values near 1, by Newton-Schulz iteration."""
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        square = matrix @ matrix.T
        terms = torch.addmm(square, square, square, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, terms, matrix, beta=3.4445)
    return matrix
