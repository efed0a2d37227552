"""A model's weights, checked against a game and laid out for the kernel."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from cardlab.formats.model_file import Layout, ModelFile
from cardlab.nn.kernel import Floats, forward

LAYERS = ("reader", "trunk", "value", "context", "action", "head", "policy")
"""In the kernel's order. Each is stored as PyTorch's `Linear` is: `.weight` and `.bias`."""

_LARGEST_WEIGHT = 1e12


def layer_shapes(views: int, actions: int, widths: tuple[int, ...]) -> dict[str, tuple[int, int]]:
    """Return each layer's outputs and inputs, given the widths of the hidden ones."""
    wide, trunk, joint, head = widths
    sizes = (wide, views), (trunk, wide), (1, trunk), (joint, wide), (joint, actions)
    return dict(zip(LAYERS, (*sizes, (head, joint), (1, head)), strict=True))


class Network:
    def __init__(self, file: ModelFile) -> None:
        with file.tensors() as tensors:
            _check_tensors(file, tensors)
        self.scale = file.scale
        pieces = [
            np.vstack([tensors[f"{name}.weight"].T, tensors[f"{name}.bias"]]) for name in LAYERS
        ]
        offsets = itertools.accumulate((piece.size for piece in pieces), initial=0)
        self.shapes = np.array(
            [(at, len(p) - 1, p.shape[1]) for at, p in zip(offsets, pieces, strict=False)], np.int64
        )
        self.weights = _aligned(np.concatenate([piece.ravel() for piece in pieces]))
        self.forward = forward

    @staticmethod
    def array(numbers: Any, kind: str) -> Any:
        """Return a `vec` as an array on the same memory."""
        return np.frombuffer(numbers, kind)


def load_network(file: ModelFile, layout: Layout) -> Network:
    """Return a model's network, or raise `UserError` if it is unsound or reads other features."""
    if file.kind != "model":
        raise file.refuse("this bot takes a model from train")
    for part, groups in layout.items():
        theirs = file.features.get(part)
        stored = list(theirs.items()) if isinstance(theirs, Mapping) else []
        for old, new in itertools.zip_longest(stored, groups.items()):
            if old != new:
                raise file.refuse(
                    f"it has another feature layout ({_group(old)} where the game now has"
                    f" {_group(new)}); train one for these rules and settings"
                )
    return _network(file)


# Bots are made afresh for every block, and share their network.
_network = functools.lru_cache(maxsize=8)(Network)


def _group(group: tuple[str, int] | None) -> str:
    return "nothing" if group is None else f"{group[1]} of {group[0]!r}"


def _check_tensors(file: ModelFile, tensors: dict[str, Floats]) -> None:
    for name in (f"{layer}.{part}" for layer in LAYERS for part in ("weight", "bias")):
        if name not in tensors:
            raise file.refuse(f"it has no tensor {name}")
        if tensors[name].dtype != np.float32:
            raise file.refuse(f"{name} holds {tensors[name].dtype}, not float32")
        if np.isnan(tensors[name]).any():
            raise file.refuse(f"{name} holds NaN")
        if (np.abs(tensors[name]) > _LARGEST_WEIGHT).any():
            raise file.refuse(f"{name} holds an infinite or enormous weight")
    if not 0 < file.scale < math.inf:
        raise file.refuse(f"its scale is {file.scale}")
    widths = tuple(max(tensors[f"{n}.bias"].size, 1) for n in ("reader", "trunk", "action", "head"))
    views, actions = (sum(file.features[part].values()) for part in ("view", "action"))
    for layer, shape in layer_shapes(views, actions, widths).items():
        if (tensors[f"{layer}.weight"].shape, tensors[f"{layer}.bias"].shape) != (shape, shape[:1]):
            raise file.refuse(f"its layer {layer} is not {shape[0]} by {shape[1]}")


def _aligned(numbers: Floats) -> Floats:
    """Return a copy that starts on a cache line, as then do most of its rows."""
    room = np.empty(len(numbers) + 16, np.float32)
    start = -room.ctypes.data % 64 // 4
    room[start : start + len(numbers)] = numbers
    return room[start : start + len(numbers)]
