"""Self-play as tasks for workers, and its rows as arrays."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.formats.model_file import ModelFile
from cardlab.learn.selfplay import SelfPlay
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.isolation import Isolation, isolated
from cardlab.user_code.user_file import explain

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Experience:
    """Sparse rows, each of a view or of an action open to the last view before it."""

    indices: NDArray[np.uint16]
    values: Floats
    lengths: NDArray[np.int64]
    of_action: NDArray[np.bool_]
    targets: Floats
    results: Floats
    """For a view, how its stretch of play really ended."""
    weights: Floats
    cpu_seconds: float


_ARRAYS = ("indices", "values", "lengths", "of_action", "targets", "results", "weights")


def play(
    game: Game, bot: BotSpec, model: ModelFile | None, seed: object, positions: int
) -> Experience:
    """Play `model` against itself; before there is one, the playout bot of `bot`."""
    started = time.process_time()

    def self_play(isolation: Isolation) -> SelfPlay:
        isolation.reset(seed)
        searcher: Any = bot.make(game, seed)
        games = SelfPlay(game, searcher.make_guide(), searcher.params | {"model": model}, seed)
        games.play(positions)
        return games

    try:
        with contextlib.redirect_stdout(sys.stderr):
            games = isolated(game, [bot], self_play)
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        raise UserError(f"self-play of {game.name} failed: {explain(error)}") from error
    row, ends = games.batch.row, games.batch.ends
    marks = _array(ends.items, "i8")[: ends.size]
    return Experience(
        _array(row.indices, "i8")[: row.size].astype(np.uint16),
        _array(row.values, "f8")[: row.size].astype(np.float32),
        np.diff(marks >> 1, prepend=0),
        marks & 1 == 1,
        _array(games.targets, "f8").astype(np.float32),
        _array(games.results, "f8").astype(np.float32),
        _array(games.weights, "f8").astype(np.float32),
        time.process_time() - started,
    )


def joined(parts: Sequence[Experience]) -> Experience:
    arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}
    return Experience(**arrays, cpu_seconds=sum(part.cpu_seconds for part in parts))


def _array(numbers: Any, kind: str) -> NDArray[Any]:
    return np.frombuffer(numbers, kind) if len(numbers) else np.zeros(0, kind)
