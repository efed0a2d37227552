"""Record a block's decisions. With the seed, they are enough to replay its games."""

from __future__ import annotations

import json
import math
import numbers
import time
from collections.abc import Mapping
from typing import Any

from cardlab.arena.game_loop import GameLoop
from cardlab.core.bot import Bot
from cardlab.core.state import State, View
from cardlab.user_code.user_file import explain

_MOST_NOTES = 64
_LONGEST_NOTE = 1000

Decision = list[Any]
"""An action; then, if a bot was asked for it, the seconds taken, whether it gave it, and notes."""


class DecisionLog:
    def __init__(self) -> None:
        self._games: list[list[Decision]] = []
        self._bot_calls: dict[int, tuple[float, int | None, dict[str, Any]]] = {}
        self._loop: GameLoop | None = None

    def wrap(self, player: Bot, bot: Bot) -> Bot:
        return _LoggedBot(player, bot, self)

    def attach(self, loop: GameLoop) -> None:
        self._loop = loop

    def add(self, seconds: float, action: int | None, notes: dict[str, Any]) -> None:
        assert self._loop is not None
        self._bot_calls[self._loop.moves_made()] = round(seconds, 7), action, notes

    def to_bytes(self) -> bytes:
        return json.dumps(self._games, separators=(",", ":")).encode()

    def end_game(self, ended: State) -> None:
        decisions = []
        for move, (action, _) in enumerate(ended.moves()):
            call = self._bot_calls.get(move)
            decisions.append([action, call[0], call[1] == action, call[2]] if call else [action])
        self._games.append(decisions)
        self._bot_calls.clear()


class _LoggedBot(Bot):
    """Times `player`, and records the notes of `bot`, which `player` may wrap."""

    def __init__(self, player: Bot, bot: Bot, log: DecisionLog) -> None:
        self._player, self._bot, self._log = player, bot, log

    def act(self, view: View) -> int:
        started = time.perf_counter()
        try:
            action = self._player.act(view)
        except BaseException:
            self._log.add(time.perf_counter() - started, None, {})
            raise
        self._log.add(time.perf_counter() - started, action, self._notes())
        return action

    def on_end(self, view: View) -> None:
        self._player.on_end(view)

    def _notes(self) -> dict[str, Any]:
        """Recording changes no result, so a fault here is itself only a note."""
        try:
            notes = type(self._bot).notes(self._bot)
            if not isinstance(notes, Mapping) or len(notes) > _MOST_NOTES:
                raise TypeError(f"notes must return a dict of at most {_MOST_NOTES} entries")
            return {str(name): _scalar(value) for name, value in notes.items()}
        except Exception as error:
            return {"notes_error": explain(error)}


def _scalar(value: Any) -> Any:
    if type(value) is float:
        return value if math.isfinite(value) else None
    if value is None or type(value) in (int, bool):
        return value
    if getattr(value, "shape", None) == ():  # a scalar of NumPy's or PyTorch's
        return _scalar(value.item())
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else _scalar(float(value))
    return str(value)[:_LONGEST_NOTE]
