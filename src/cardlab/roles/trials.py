"""A few games of random play, seen from above, move by move."""

from __future__ import annotations

import contextlib
import io
from typing import NamedTuple

from cardlab.core.events import Event
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.formats.view_text import EventReader
from cardlab.loading.isolation import without_side_effects

_MOST_GAMES, _MOST_MOVES, _MOST_MOVES_A_GAME = 40, 500, 160


class TrialMove(NamedTuple):
    """Nothing in its views or its events is masked."""

    seat: int
    action: int
    before: View
    after: View
    events: list[Event]

    @property
    def moved(self) -> list[tuple[int, int, int]]:
        """Each card that moved, with the places that it left and reached."""
        return [
            (event.card, event.source, event.target)
            for event in self.events
            if event.kind == "moved"
            and event.card is not None
            and event.source is not None
            and event.target is not None
        ]

    @property
    def secret(self) -> bool:
        return any(event.kind == "acted_in_secret" for event in self.events)

    @property
    def ends_round(self) -> bool:
        return self.after.is_over() or self.after.round != self.before.round


def trial_moves(game: Game) -> list[TrialMove]:
    """Return the same moves every time. A fault in the rules only ends a trial early."""
    moves: list[TrialMove] = []
    rng = Rng("roles")
    with contextlib.redirect_stdout(io.StringIO()), without_side_effects(game, []):
        for deal in range(_MOST_GAMES):
            with contextlib.suppress(Exception):
                state = game.start("roles", deal)
                reader = EventReader(state, None)
                before, _ = reader.look()
                for _ in range(_MOST_MOVES_A_GAME):
                    if state.is_over():
                        break
                    seat, action = state.to_move(), rng.choice(state.legal_actions())
                    state.apply(action)
                    after, events = reader.look()
                    moves.append(TrialMove(seat, action, before, after, events))
                    before = after
            if len(moves) >= _MOST_MOVES:
                break
    return moves
