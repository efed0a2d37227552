"""A strategy file, loaded: the policy for any cards at any point of the betting."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.formats.model_file import ModelFile
from cardlab.games.shortdeck.constants import ACTION_NAMES, CHECK_CALL, mask_of
from cardlab.games.shortdeck.odds.tables import tables
from cardlab.games.shortdeck.rulebook import SHAPING
from cardlab.games.shortdeck.solved.buckets import HANDS, bucket_of, buckets_in
from cardlab.solver.abstraction import FOLDED, SHOWDOWN, BettingTree
from cardlab.solver.sampled import GRAIN, unpack_policy
from cardlab.solver.strategy import strategy_for


def blueprint_of(game: Any, file: ModelFile | str) -> Blueprint:
    checked = strategy_for(game, file, "bedrock", SHAPING)
    return _loaded(checked, game.typed_settings.hole_cards, game.settings["straight_beats_trips"])


class Blueprint:
    def __init__(self, file: ModelFile, hole_cards: int, straight_beats_trips: bool) -> None:
        with file.tensors() as tensors:
            self.tree = BettingTree.of(tensors, 4, len(ACTION_NAMES))
            self.buckets, self.counts = buckets_in(
                tensors, tables(hole_cards, straight_beats_trips)
            )
            self.bases, self.strides, cells = self.tree.layout(self.counts)
            self.parts = unpack_policy(tensors["policy"], cells)
            """By cell and action, its chance in parts of `GRAIN`."""
            self.sample = tensors["sample"].astype(np.int64).reshape(-1, HANDS, 5)
            """Random deals, as the solver is given them."""
            if self.sample.min() < 0 or (self.sample[:, :, :4] >= self.counts).any():
                raise ValueError("its sample does not match its buckets")
        self._tidy()
        self.children: list[list[int]] = self.tree.children.tolist()
        self.actors: list[int] = self.tree.actors.tolist()
        self.called = self._called()
        """By node, each seat's stake if both only check or call from there. After a fold, 0."""
        self._bases, self._strides = self.bases.tolist(), self.strides.tolist()
        self.bucket = functools.lru_cache(maxsize=4096)(self._bucket)
        self.bucket(1, (1 << hole_cards) - 1, (1, 2, 3))  # Numba loads now, not during a move

    def node(self, line: Sequence[int]) -> int:
        node = 0
        for action in line:
            node = self.children[node][action]
        return node

    def chances(self, node: int, street: int, bucket: int) -> list[int]:
        parts: list[int] = self.parts[self._bases[node] + bucket * self._strides[street]].tolist()
        return parts

    def street_cells(self, street: int) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
        """Return a street's decisions, and their part of `parts` by bucket, decision and action."""
        nodes = np.flatnonzero((self.tree.stages == street) & (self.tree.actors < FOLDED))
        first, count = self.bases[nodes[0]] if len(nodes) else 0, self.counts[street]
        return nodes, self.parts[first : first + count * len(nodes)].reshape(count, len(nodes), 4)

    def _called(self) -> NDArray[np.float32]:
        tree, last = self.tree, np.arange(len(self.tree.actors))
        while (going := tree.children[last, CHECK_CALL] >= 0).any():
            last[going] = tree.children[last[going], CHECK_CALL]
        called: NDArray[np.float32] = tree.stakes[last] * (tree.actors[last] == SHOWDOWN)
        return called

    def _bucket(self, street: int, hole: int, board: tuple[int, ...]) -> int:
        """`board` is in the order dealt, and may run past the street."""
        now = list(board[: street + 2]) if street else []
        return bucket_of(self.buckets, street, hole, mask_of(now), mask_of(now[:-1]))

    def _tidy(self) -> None:
        """Leave no chance on an illegal action, and check or call where the solver never came."""
        for street in range(len(self.counts)):
            nodes, cells = self.street_cells(street)
            cells *= self.tree.children[nodes] >= 0
        totals = self.parts[:, 0] + self.parts[:, 1] + self.parts[:, 2] + self.parts[:, 3]
        self.parts[totals != GRAIN] = np.arange(len(ACTION_NAMES)) == CHECK_CALL
        self.parts[totals != GRAIN] *= GRAIN


_loaded = functools.lru_cache(maxsize=2)(Blueprint)
