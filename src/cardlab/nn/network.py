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
BELIEF_LAYERS = ("belief", "hidden")
"""They follow the others, in a model that guesses at hidden cards."""

_LARGEST_WEIGHT = 1e12


def layer_shapes(
    views: int, actions: int, widths: tuple[int, ...], guesses: int = 0
) -> dict[str, tuple[int, int]]:
    """Return each layer's outputs and inputs, given the features and the inner layers' widths."""
    wide, trunk, joint, head = widths[:4]
    sizes = (wide, views), (trunk, wide), (1, trunk), (joint, wide), (joint, actions)
    shapes = dict(zip(LAYERS, (*sizes, (head, joint), (1, head)), strict=True))
    return shapes | (
        {"belief": (widths[4], wide), "hidden": (widths[4], guesses)} if guesses else {}
    )


def widths_of(tensors: Mapping[str, Any], prefix: str = "") -> tuple[int, ...]:
    """Return the widths for which `layer_shapes` gives the shapes of some tensors."""
    names = (f"{prefix}{layer}.bias" for layer in ("reader", "trunk", "action", "head", "belief"))
    return tuple(max(math.prod(tensors[name].shape), 1) for name in names if name in tensors)


class Network:
    def __init__(self, file: ModelFile, guesses: int) -> None:
        with file.tensors() as stored:
            self.guesses = bool(guesses) and "belief.bias" in stored
            layers = LAYERS + BELIEF_LAYERS * self.guesses
            tensors = _checked_tensors(file, stored, layers, guesses * self.guesses)
        pieces = [
            np.vstack([tensors[f"{name}.weight"].T, tensors[f"{name}.bias"]]) for name in layers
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


def load_network(file: ModelFile, layout: Layout, guesses: int = 0) -> Network:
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
    return _network(file, guesses)


# Bots are made afresh for every block, and share their network.
_network = functools.lru_cache(maxsize=8)(Network)


def _group(group: tuple[str, int] | None) -> str:
    return "nothing" if group is None else f"{group[1]} of {group[0]!r}"


def _checked_tensors(
    file: ModelFile, stored: dict[str, Floats], layers: tuple[str, ...], guesses: int
) -> dict[str, Floats]:
    tensors = {}
    for name in (f"{layer}.{part}" for layer in layers for part in ("weight", "bias")):
        if name not in stored:
            raise file.refuse(f"it has no tensor {name}")
        if stored[name].dtype not in (np.float32, np.float16):
            raise file.refuse(f"{name} holds {stored[name].dtype}, not float32 or float16")
        tensors[name] = stored[name].astype(np.float32, copy=False)
        largest = np.abs(tensors[name]).max(initial=0)
        if np.isnan(largest):
            raise file.refuse(f"{name} holds NaN")
        if largest > _LARGEST_WEIGHT:
            raise file.refuse(f"{name} holds an infinite or enormous weight")
    if not 0 < file.scale < math.inf:
        raise file.refuse(f"its scale is {file.scale}")
    if not 0 <= file.temperature < math.inf:
        raise file.refuse(f"its temperature is {file.temperature}")
    views, actions = (sum(file.features[part].values()) for part in ("view", "action"))
    for layer, shape in layer_shapes(views, actions, widths_of(tensors), guesses).items():
        if (tensors[f"{layer}.weight"].shape, tensors[f"{layer}.bias"].shape) != (shape, shape[:1]):
            raise file.refuse(f"its layer {layer} is not {shape[0]} by {shape[1]}")
    return tensors


def _aligned(numbers: Floats) -> Floats:
    """Return a copy that starts on a cache line, as then do most of its rows."""
    room = np.empty(len(numbers) + 16, np.float32)
    start = -room.ctypes.data % 64 // 4
    room[start : start + len(numbers)] = numbers
    return room[start : start + len(numbers)]
