"""The network in PyTorch. `nn.kernel` is the same network, for play."""

from __future__ import annotations

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from cardlab.learn.sparse import Rows, SparseLinear
from cardlab.nn.network import layer_shapes

_JOINT_WIDTH = 64
_HEAD_WIDTH = 32
_SPARSE = ("reader", "action")


class Net(nn.ModuleDict):
    """One layer reads a view. On it stand the value network, and a head that scores each action."""

    def __init__(self, views: int, actions: int, width: int) -> None:
        shapes = layer_shapes(
            views, actions, (width, max(width // 2, 1), _JOINT_WIDTH, _HEAD_WIDTH)
        )
        super().__init__()
        for name, (units, size) in shapes.items():
            self[name] = (SparseLinear if name in _SPARSE else nn.Linear)(size, units)

    def forward(self, views: Rows, actions: Rows, owners: Tensor) -> tuple[Tensor, Tensor]:
        """Return a value for each view, and a score for each action. `owners` links the two."""
        read = self["reader"](views).relu()
        values = self["value"](self["trunk"](read).relu())
        joint = self["context"](read).index_select(0, owners) + self["action"](actions)
        scores = self["policy"](self["head"](joint.relu()).relu())
        return values[:, 0], scores[:, 0]


def scaled(
    tensors: Mapping[str, Tensor], mean: float, scale: float, score_scale: float
) -> dict[str, Tensor]:
    """Return weights as a model file holds them, with outputs in the game's own units."""
    own = {
        name: tensor.detach().to("cpu", torch.float32).clone() for name, tensor in tensors.items()
    }
    for layer, factor in (("value", scale), ("policy", score_scale)):
        own[f"{layer}.weight"] *= factor
        own[f"{layer}.bias"] *= factor
    own["value.bias"] += mean
    for layer in _SPARSE:
        own[f"{layer}.weight"] = own[f"{layer}.weight"].T.contiguous()
    return own
