"""Experience, cut into the batches that PyTorch trains on."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

from cardlab.learn.experience import Experience
from cardlab.learn.sparse import Rows


class TrainingBatch(NamedTuple):
    views: Rows
    actions: Rows
    owners: Tensor
    """For each action, the position of its view."""
    values: Tensor
    results: Tensor
    value_weights: Tensor
    scores: Tensor
    score_weights: Tensor


class TrainingBatches:
    def __init__(self, played: Experience, view_size: int, action_size: int, device: str) -> None:
        self._played, self._device = played, device
        starts = np.concatenate([[0], np.cumsum(played.lengths)]).astype(np.int32)
        shape = len(played.lengths), max(view_size, action_size)
        self._rows: Rows = csr_array(
            (played.values, played.indices.astype(np.int32), starts), shape
        )
        self._sizes = view_size, action_size
        self._views = np.flatnonzero(~played.of_action)
        self._actions_each = np.diff(self._views, append=shape[0]) - 1

    def __len__(self) -> int:
        return len(self._views)

    def take(self, chosen: NDArray[np.int64]) -> TrainingBatch:
        """Return the views at these positions, with their actions."""
        played, views, counts = self._played, self._views[chosen], self._actions_each[chosen]
        owners = np.repeat(np.arange(len(chosen)), counts)
        firsts = np.cumsum(counts) - counts
        actions = views[owners] + 1 + np.arange(len(owners)) - firsts[owners]
        return TrainingBatch(
            self._select(views, self._sizes[0]),
            self._select(actions, self._sizes[1]),
            *(
                torch.from_numpy(part).to(self._device)
                for part in (
                    owners,
                    *(column[views] for column in (played.targets, played.results, played.weights)),
                    *(column[actions] for column in (played.targets, played.weights)),
                )
            ),
        )

    def _select(self, rows: NDArray[np.int64], size: int) -> Rows:
        part = self._rows[rows]
        return csr_array((part.data, part.indices, part.indptr), (len(rows), size))
