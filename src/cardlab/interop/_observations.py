"""What both adapters show an agent. Each function here is given a view, and never the state."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cardlab.core.errors import RulesError
from cardlab.core.features import FeatureRow, Features
from cardlab.core.game import Game
from cardlab.core.layout import EMPTY, HIDDEN
from cardlab.core.state import View
from cardlab.formats.view_text import event_lines, table_lines
from cardlab.nn.encoder import Batch, Encoder
from cardlab.nn.format1_features import Format1Features

_MOST_PLACES = 24  # of a zone


class Observations:
    """A view as a vector: the default features, the cards by place, and the game's own features."""

    def __init__(self, game: Game) -> None:
        self.actions = game.action_count()
        layout, common = game.layout, Features(game)
        self._defaults = Format1Features(common)
        self._to_move = common.declare("to move", game.seats)
        # The default features pool a zone's cards, which is not enough where moves name places.
        self._faces = len(layout.cards) + 1
        self._placed = [
            zone
            for zone in range(1, layout.zones)
            if layout.ordered[zone]
            and (layout.holes[zone] or layout.audience[zone] != layout.everyone)
        ]
        self._sizes = [
            min(layout.start[z + 1] - layout.start[z], _MOST_PLACES) for z in self._placed
        ]
        self._first_place = sum(common._of_views.values())
        self._first_own = self._first_place + self._faces * sum(self._sizes)
        self._own = None if game.features is Features else Encoder(game)
        groups = self._own.layout["view"] if self._own else {}
        own = sum(size for name, size in groups.items() if not name.startswith("default "))
        self.size = self._first_own + own
        self._batch = Batch()

    def vector(self, view: View) -> NDArray[np.float32]:
        vector, batch = np.zeros(self.size, np.float32), self._batch
        batch.clear()
        self._defaults.describe(view, batch.row)
        if not view.is_over():
            batch.row.add(self._to_move + view.to_move())
        _add(vector, batch.row)
        first = self._first_place
        for zone, room in zip(self._placed, self._sizes, strict=True):
            for at, card in enumerate(view.table.cards(zone)[:room]):
                vector[first + at * self._faces + max(card - HIDDEN, 0)] = card != EMPTY
            first += room * self._faces
        if self._own is not None and view.to_move() == view.seat:  # they are defined only then
            batch.clear()
            self._own.add_view(view, batch)
            _add(vector[self._first_own :], batch.row)
        return vector

    def legal(self, view: View) -> list[int]:
        actions = sorted(set(view.legal_actions()))
        if actions and actions[-1] >= self.actions:
            raise RulesError(
                f"action {actions[-1]} is legal, but {view.game.name} counts {self.actions};"
                " define action_count to return a number above them all"
            )
        return actions


def text_of(view: View) -> str:
    """Return this round's events, and the table."""
    turn = "the game is over" if view.is_over() else f"seat {view.to_move()} is to move"
    lines = [*event_lines(view, view.events()), *table_lines(view)]
    return "\n".join([f"seat {view.seat}'s view; {turn}", *lines])


def _add(vector: NDArray[np.float32], row: FeatureRow) -> None:
    """Add the features that fit. An encoder's default ones come last, and are there already."""
    indices = np.array([row.indices[at] for at in range(row.size)], dtype=np.intp)
    values = np.array([row.values[at] for at in range(row.size)])
    fitting = indices < len(vector)
    np.add.at(vector, indices[fitting], values[fitting])
