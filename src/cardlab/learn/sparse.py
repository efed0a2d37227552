"""A linear layer on sparse rows. A view has a tenth of its features or fewer."""

from __future__ import annotations

import math
from typing import Any

import torch
from torch import Tensor, nn

Rows = Any
"""A SciPy array in compressed sparse rows."""


class SparseLinear(nn.Module):
    """`weight` has a row for each input: the transpose of `Linear`'s."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = 1 / math.sqrt(inputs)
        self.weight = nn.Parameter(torch.empty(inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, rows: Rows) -> Tensor:
        product: Tensor = _Product.apply(self.weight, rows)  # type: ignore[no-untyped-call]
        return product + self.bias


class _Product(torch.autograd.Function):
    """The gradient is the same product with the rows transposed, far quicker than PyTorch's own."""

    @staticmethod
    def forward(context: Any, weight: Tensor, rows: Rows) -> Tensor:
        context.rows = rows
        return _times(rows, weight)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _times(context.rows.T.tocsr(), gradients[0].contiguous()), None


def _times(rows: Rows, dense: Tensor) -> Tensor:
    if rows.nnz == 0:
        return dense.new_zeros(rows.shape[0], dense.shape[1])
    indices, starts, values = (
        torch.from_numpy(part).to(dense.device) for part in (rows.indices, rows.indptr, rows.data)
    )
    return nn.functional.embedding_bag(
        indices,
        dense.detach(),
        starts,
        mode="sum",
        per_sample_weights=values,
        include_last_offset=True,
    )
