"""Experience, cut into the batches that PyTorch trains on."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cardlab.learn.experience import Experience, Rows, Wholes
from cardlab.learn.selfplay import GUESSES
from cardlab.learn.sparse import ChosenRows


class TrainingBatch(NamedTuple):
    views: ChosenRows
    actions: ChosenRows
    guesses: ChosenRows | None
    """`GUESSES` for each view, one after another."""
    owners: Tensor
    """For each action, the position of its view."""
    chosen: Tensor
    """For each view, the position of its chosen action among all the actions."""
    chances: Tensor
    advantages: Tensor
    targets: Tensor
    results: Tensor


class TrainingBatches:
    def __init__(self, played: Experience, device: str) -> None:
        self._played, self._device = played, device
        self._views = np.cumsum(played.actions + 1) - played.actions - 1
        self._ends, self._guess_ends = (
            np.cumsum(played.rows.lengths),
            np.cumsum(played.guesses.lengths),
        )

    def __len__(self) -> int:
        return len(self._views)

    def take(self, positions: Wholes) -> TrainingBatch:
        played, views = self._played, self._views[positions]
        counts, chosen = played.actions[positions], played.chosen[positions]
        owners = np.repeat(np.arange(len(positions)), counts)
        firsts = np.cumsum(counts) - counts
        actions = np.repeat(views + 1 - firsts, counts) + np.arange(len(owners))
        guesses = (GUESSES * positions[:, None] + np.arange(GUESSES)).ravel()
        columns = played.chances, played.advantages, played.targets, played.results
        parts = owners, firsts + chosen, *(c[positions] for c in columns)
        return TrainingBatch(
            _chosen(played.rows, self._ends, views),
            _chosen(played.rows, self._ends, actions),
            _chosen(played.guesses, self._guess_ends, guesses) if len(self._guess_ends) else None,
            *(torch.from_numpy(part).to(self._device) for part in parts),
        )


def _chosen(rows: Rows, ends: Wholes, numbers: Wholes) -> ChosenRows:
    return ChosenRows(
        rows.indices, rows.values, ends[numbers] - rows.lengths[numbers], ends[numbers]
    )
