"""One stored game, step by step, as a seat saw it or with every card face up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cardlab.core.errors import UserError
from cardlab.core.events import Event
from cardlab.core.game import Game
from cardlab.core.state import View
from cardlab.core.view_json import describe_event
from cardlab.exports.stored_games import StoredGame
from cardlab.formats.view_text import EventReader
from cardlab.user_code.user_file import explain


@dataclass(frozen=True)
class ReplayStep:
    """A move and what followed from it. Step 0 is the deal."""

    number: int
    mover: int | None
    action: str | None
    """None for another seat's, which may be secret: what this seat heard of it is in `events`."""
    notes: dict[str, Any]
    events: list[Event]
    view: View

    def to_dict(self) -> dict[str, Any]:
        game, described = self.view.known.game, self.view.to_dict()
        return {
            "move": self.number,
            "seat": self.mover,
            "action": self.action,
            "events": [describe_event(game.layout, event) for event in self.events],
            "round": described["round"],
            "public": described["public"],
            "zones": {
                name: [game.card_name(card) for card in self.view.table.cards(zone)]
                for zone, name in enumerate(game.layout.names)
            },
        }


@dataclass(frozen=True)
class Replay:
    game: Game
    seed: str
    stored: StoredGame

    @property
    def moves(self) -> int:
        return len(self.stored.decisions)

    def steps(self, seat: int | None, first: int = 0) -> Iterator[ReplayStep]:
        """Yield the steps from `first` on. With no seat, nothing is hidden."""
        decisions, skipped = self.stored.decisions, max(first - 1, 0)
        try:
            state = self.game.start(self.seed, self.stored.deal)
            for action, *_ in decisions[:skipped]:
                state.apply(action)
            reader = EventReader(state, seat)
            view, events = reader.look()
            if first == 0:
                yield ReplayStep(0, None, None, {}, events, view)
            for number, (action, *asked) in enumerate(decisions[skipped:], skipped + 1):
                mover = state.to_move()
                state.apply(action)
                view, events = reader.look()
                told = seat in (None, mover)
                name = self.game.action_name(action) if told else None
                yield ReplayStep(
                    number, mover, name, asked[2] if told and asked else {}, events, view
                )
        except Exception as error:
            raise UserError(f"the stored moves cannot be played again: {explain(error)}") from error

    def to_dict(self, seat: int | None, first: int = 0) -> dict[str, Any]:
        stored = self.stored
        return {
            "game": self.game.name,
            "number": stored.number,
            "seed": self.seed,
            "deal": stored.deal,
            "players": stored.players,
            "seat": seat,
            "steps": [step.to_dict() for step in self.steps(seat, first)],
            "payoffs": stored.payoffs,
            "ranks": [int(rank) for rank in stored.ranks],
        }
