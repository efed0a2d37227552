"""A linear layer on sparse rows. A view has a twentieth of its features or fewer."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cardlab.kernels.jit import compiled

Floats = NDArray[np.float32]
Wholes = NDArray[np.int64]


class ChosenRows(NamedTuple):
    """Some rows of a sparse matrix, which stay where they are."""

    indices: NDArray[Any]
    values: Floats
    starts: Wholes
    ends: Wholes


class SparseLinear(nn.Module):
    """`weight` has a row for each input: the transpose of `Linear`'s.

    It stays on the CPU, where its kernels are far quicker than PyTorch's own.
    """

    def __init__(self, inputs: int, outputs: int, spread: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(inputs, outputs).normal_(0, spread))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, rows: ChosenRows) -> Tensor:
        product: Tensor = _Product.apply(self.weight, self.bias, rows)  # type: ignore[no-untyped-call]
        return product


class _Product(torch.autograd.Function):
    """The weights' gradient is added in place, to spare a new matrix for every batch."""

    @staticmethod
    def forward(context: Any, weight: Tensor, bias: Tensor, rows: ChosenRows) -> Tensor:
        context.rows, context.weight = rows, weight
        product = weight.new_empty(len(rows.starts), len(bias))
        _multiply(*rows, weight.detach().numpy(), bias.detach().numpy(), product.numpy())
        return product

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor, None]:
        weight, gradient = context.weight, gradients[0].contiguous()
        rows: ChosenRows = context.rows
        if weight.grad is None:
            weight.grad = torch.zeros_like(weight)
        _add_transposed(*rows, gradient.numpy(), weight.grad.numpy())
        return None, gradient.sum(0), None


@compiled
def _multiply(
    indices: Any,
    values: Floats,
    starts: Wholes,
    ends: Wholes,
    weight: Floats,
    bias: Floats,
    out: Floats,
) -> None:
    width = np.uint64(len(bias))
    for row in range(len(starts)):
        total, end = out[row], ends[row]
        for unit in range(width):
            total[unit] = bias[unit]
        for k in range(starts[row], end - 3, 4):
            a, b = weight[indices[k]], weight[indices[k + 1]]
            c, d = weight[indices[k + 2]], weight[indices[k + 3]]
            p, q, r, s = values[k], values[k + 1], values[k + 2], values[k + 3]
            for unit in range(width):
                total[unit] += (p * a[unit] + q * b[unit]) + (r * c[unit] + s * d[unit])
        for k in range(end - (end - starts[row]) % 4, end):
            a, p = weight[indices[k]], values[k]
            for unit in range(width):
                total[unit] += p * a[unit]


@compiled
def _add_transposed(
    indices: Any, values: Floats, starts: Wholes, ends: Wholes, gradient: Floats, out: Floats
) -> None:
    width = np.uint64(gradient.shape[1])
    for row in range(len(starts)):
        own = gradient[row]
        for k in range(starts[row], ends[row]):
            total, value = out[indices[k]], values[k]
            for unit in range(width):
                total[unit] += value * own[unit]
