"""Catch rules that depend on something outside their state: global randomness, or shared data."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from cardlab.check.trace import CheckFailed, Trace, first_difference, state_data
from cardlab.core.errors import IllegalAction
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State

_MOVES_FOLLOWED = 60
_INTERRUPTIONS = 4
_DATA = (int, float, str, list, dict, set, tuple, bytearray, np.ndarray, random.Random)


def check_global_random(game: Game, seed: str, deal: int) -> None:
    """Play a little at random: nothing may draw on `random`'s stream, or on NumPy's."""
    before = _global_streams()

    def play() -> None:
        _play_randomly(game.start(seed, deal), Rng(seed))

    play()
    if _global_streams() != before:
        raise CheckFailed(
            "replay",
            f"the rules draw on global randomness{_line_that_draws(game, play)}, so a seed cannot"
            " repeat; use self.chance, as in self.chance.choice(items), or table.shuffle",
        )


def check_isolation(trace: Trace, ended: State, rng: Rng) -> None:
    """A game goes the same way though copies of it, and other games, are played between moves."""
    last = min(len(trace.moves), _MOVES_FOLLOWED)
    interruptions = {rng.below(last + 1) for _ in range(_INTERRUPTIONS)}
    state = trace.start()
    cause = "playing on a copy changed the original"
    try:
        for move in range(len(trace.moves)):
            if move in interruptions:
                _play_randomly(state.copy(), rng)
                _play_randomly(trace.game.start(rng.word()), rng)
            trace.step(state)
    except IllegalAction as error:
        raise CheckFailed("copy", f"{cause} ({error})") from None
    if state_data(state) != state_data(ended):
        raise CheckFailed(
            "copy", f"{cause}: {first_difference(state_data(ended), state_data(state))}"
        )


class SharedDataCheck:
    """The data that a game's classes and file hold, which every state of it shares."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._before = self._read()

    def hint(self) -> str:
        """Return words to add to a failure, if any of that data has changed in play."""
        for name, text in self._read().items():
            if self._before.get(name) != text:
                return (
                    f"; {name} changes in play, but every game and copy shares it:"
                    " set it on self, in setup or start_round"
                )
        return ""

    def _read(self) -> dict[str, str]:
        game = self._game
        own = [kind for kind in game.state.__mro__ if _is_users(kind)]
        spaces = {f"{kind.__name__}.": vars(kind) for kind in own}
        if own:
            module = sys.modules.get(own[0].__module__)
            spaces |= {"": vars(module) if module else {}, "game.": vars(game)}  # type: ignore[dict-item]
        return {
            owner + name: repr(value.getstate() if isinstance(value, random.Random) else value)
            for owner, space in spaces.items()
            for name, value in space.items()
            if isinstance(value, _DATA) and not name.startswith("__") and not hasattr(Game, name)
        }


def _is_users(kind: type) -> bool:
    return kind.__module__.partition(".")[0] not in ("cardlab", "builtins")


def _play_randomly(state: State, rng: Rng) -> None:
    for _ in range(_MOVES_FOLLOWED):
        if legal := state.legal_actions():
            state.apply(rng.choice(legal))


def _global_streams() -> object:
    numpys: Any = np.random.get_state()
    return random.getstate(), numpys[1].tobytes(), numpys[2]


def _line_that_draws(game: Game, play: Callable[[], None]) -> str:
    file = getattr(sys.modules.get(game.state.__module__), "__file__", None)
    before, lines = _global_streams(), [""]

    def follow(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != file or _global_streams() != before:
            return None
        lines.append(f" ({Path(frame.f_code.co_filename).name}, line {frame.f_lineno})")
        return follow

    other = sys.gettrace()
    sys.settrace(follow)
    try:
        play()
    finally:
        sys.settrace(other)
    return lines[-1]
