"""What a game too large to list gives the sampled solver: its betting, and buckets of cards."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

Tensors = dict[str, NDArray[Any]]

FOLDED, SHOWDOWN = 2, 3  # in place of the player to act
MOST_CELLS = 40_000_000  # decisions times their buckets, at 32 bytes each


@dataclass(frozen=True)
class BettingTree:
    """The public moves, which are the same whatever the cards. A node follows its parent."""

    actors: NDArray[np.int32]
    """Player 0 or 1, or how the game has ended."""
    stages: NDArray[np.int32]
    children: NDArray[np.int32]
    """By node and action; -1 if that is not legal."""
    stakes: NDArray[np.float32]
    """What player 0 wins by a fold, or what the better hand wins at a showdown."""

    @property
    def arrays(self) -> tuple[Any, Any, Any, Any]:
        """The tree as a kernel takes it."""
        return self.actors, self.stages, self.children, self.stakes

    def tensors(self) -> Tensors:
        return {f"tree.{name}": array for name, array in vars(self).items()}

    @classmethod
    def of(cls, tensors: Mapping[str, NDArray[Any]], stages: int, width: int) -> BettingTree:
        """Raise `ValueError` or `KeyError` unless a kernel could walk it safely."""
        *whole, stakes = (tensors[f"tree.{part.name}"] for part in fields(cls))
        tree = cls(*(array.astype(np.int32) for array in whole), stakes.astype(np.float32))  # type: ignore[call-arg, arg-type]
        size, children = len(tree.actors), tree.children
        shaped = tree.actors.shape == tree.stages.shape == stakes.shape == (size,)
        if not size or not shaped or children.shape != (size, width):
            raise ValueError("the tree's arrays do not match")
        later = (children > np.arange(size)[:, None]) & (children < size)
        if not (
            (later | (children == -1)).all()
            and (later.any(axis=1) == (tree.actors < FOLDED)).all()
            and np.array_equal(np.sort(children[later]), np.arange(1, size))
            and np.isin(tree.actors, range(SHOWDOWN + 1)).all()
            and np.isin(tree.stages, range(stages)).all()
        ):
            raise ValueError("it is not a tree")
        return tree

    def layout(self, buckets: list[int]) -> tuple[NDArray[np.int64], NDArray[np.int64], int]:
        """Return each node's cell for bucket 0, each stage's stride to the next, and the total.

        One bucket's cells lie together, since a walk through the tree keeps to one in each stage.
        """
        cells, strides, total = np.zeros(len(self.actors), np.int64), [], 0
        for stage, count in enumerate(buckets):
            nodes = np.flatnonzero((self.stages == stage) & (self.actors < FOLDED))
            cells[nodes] = total + np.arange(len(nodes))
            strides.append(len(nodes))
            total += count * len(nodes)
        return cells, np.array(strides, np.int64), total


class Abstraction(ABC):
    bot: str
    """The roster's bot that plays a strategy over it."""
    tree: BettingTree

    @abstractmethod
    def fit(self) -> Tensors:
        """Make the buckets, and return them as tensors."""

    @abstractmethod
    def adopt(self, tensors: Tensors) -> list[int]:
        """Take the buckets that `fit` returned, and return how many each stage has."""

    @abstractmethod
    def deal(self, first: int, count: int) -> NDArray[np.int32]:
        """Return, by deal and hand, its bucket in each stage and then its strength at showdown.

        Any two hands of one deal make a game. A deal depends on its number alone.
        """
