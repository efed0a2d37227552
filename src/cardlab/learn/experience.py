"""Self-play as tasks for workers, and its rows as arrays with what each position should learn."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.formats.model_file import ModelFile
from cardlab.kernels.jit import compiled
from cardlab.learn.schedule import LearningSchedule
from cardlab.learn.selfplay import SelfPlay
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.isolation import Isolation, isolated
from cardlab.nn.encoder import Batch
from cardlab.user_code.user_file import explain

Floats = NDArray[np.float32]
Wholes = NDArray[np.int64]

_POSITIONS_AT_ONCE = 100  # whose rows stay in the processor's cache until they are packed
_MOST_FEATURES_A_POSITION = 1500  # on average: a game with more gets fewer positions a task
_WORTH_OF_A_MOVE = 0.002


class Rows(NamedTuple):
    """Sparse rows, end to end."""

    indices: NDArray[np.uint16] | NDArray[np.int32]
    values: Floats
    lengths: Wholes


@dataclass(frozen=True)
class Experience:
    rows: Rows
    """For each position, its view and then each of its actions."""
    guesses: Rows
    # For each position.
    actions: Wholes
    chosen: Wholes
    chances: Floats
    """That with which the chosen action was played."""
    advantages: Floats
    """How much better things then went than the value head expected."""
    targets: Floats
    results: Floats
    """How its stretch of play really ended."""
    stretches: int
    """Counted once for each seat that had a choice in it."""
    games: int
    cpu_seconds: float


def play(
    game: Game,
    bot: BotSpec,
    model: ModelFile,
    schedule: LearningSchedule,
    seed: object,
    positions: int,
) -> Experience:
    """Play `model` against itself, with the guide of `bot`."""
    started = time.process_time()

    def self_play(isolation: Isolation) -> Experience:
        isolation.reset(seed)
        searcher: Any = bot.make(game, seed)
        params = searcher.params | {"model": model}
        games = SelfPlay(game, searcher.make_guide(), params, seed)
        rows, guesses, of_action = [], [], []
        room = positions * _MOST_FEATURES_A_POSITION
        for goal in [*range(_POSITIONS_AT_ONCE, positions, _POSITIONS_AT_ONCE), positions]:
            games.play(goal)
            of_action.append(_array(games.batch.ends.items, "i8")[: games.batch.ends.size] & 1)
            rows.append(_emptied(games.batch, np.uint16))
            guesses.append(_emptied(games.guesses, np.int32))
            if (room := room - len(rows[-1].values)) < 0:
                break
        marks = np.concatenate(of_action)
        actions = np.diff(np.flatnonzero(marks == 0), append=len(marks)) - 1
        return _scored(games, _joined_rows(rows), _joined_rows(guesses), actions, schedule, started)

    try:
        with contextlib.redirect_stdout(sys.stderr):
            return isolated(game, [bot], self_play)
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        raise UserError(f"self-play of {game.name} failed: {explain(error)}") from error


def joined(parts: Sequence[Experience]) -> Experience:
    def join(values: list[Any]) -> Any:
        if isinstance(values[0], Rows):
            return _joined_rows(values)
        return np.concatenate(values) if isinstance(values[0], np.ndarray) else sum(values)

    names = (field.name for field in fields(Experience))
    return Experience(*(join([getattr(part, name) for part in parts]) for name in names))


def _scored(
    games: SelfPlay,
    rows: Rows,
    guesses: Rows,
    actions: Wholes,
    schedule: LearningSchedule,
    started: float,
) -> Experience:
    chosen, later = (_array(log.items, "i8")[: log.size] for log in (games.chosen, games.later))
    values, results = _array(games.values, "f8"), _array(games.results, "f8").copy()
    ends = results[later < 0]
    if len(ends) and ends.min() == ends.max():
        # Nothing can be learnt from equal results. Seats that last longer come to find others.
        results -= _WORTH_OF_A_MOVE * np.minimum(later, 0)
    advantages = _look_back(values, results, later, schedule.advantage_lambda) - values
    targets = _look_back(values, results, later, schedule.value_lambda)
    columns = _array(games.chances, "f8"), advantages, targets, results
    chances, advantages, targets, final = (column.astype(np.float32) for column in columns)
    return Experience(
        *(rows, guesses, actions, chosen.copy(), chances, advantages, targets, final),
        *(len(ends), games.games, time.process_time() - started),
    )


@compiled
def _look_back(values: Any, results: Any, later: Wholes, decay: float) -> Any:
    """Give every position its stretch's result, and return the targets of TD(lambda)."""
    targets = results.copy()
    for position in range(len(later) - 1, -1, -1):
        after = later[position]
        if after >= 0:
            results[position] = results[after]
            targets[position] = decay * targets[after] + (1 - decay) * values[after]
    return targets


def _emptied(batch: Batch, index_type: type[Any]) -> Rows:
    row, ends = batch.row, batch.ends
    rows = Rows(
        _array(row.indices, "i8")[: row.size].astype(index_type),
        _array(row.values, "f8")[: row.size].astype(np.float32),
        np.diff(_array(ends.items, "i8")[: ends.size] >> 1, prepend=0),
    )
    batch.clear()
    return rows


def _joined_rows(parts: list[Rows]) -> Rows:
    return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def _array(numbers: Any, kind: str) -> NDArray[Any]:
    return np.frombuffer(numbers, kind) if len(numbers) else np.zeros(0, kind)
