"""A sealed choice: the rules ask the seats in turn, and at the table they all choose at once."""

from __future__ import annotations

from cardlab.core.state import View
from cardlab.web.game_session import GameSession
from cardlab.web.limits import Refusal


class SealedChoice:
    """The choices are held here until the last has come, so the table's step stays the same."""

    def __init__(self, step: int, views: dict[int, View]) -> None:
        self.step = step
        self.views = views
        """What each seat sees when the rules ask it, in the order that they do."""
        self.answers: dict[int, int] = {}
        self.by_bots: set[int] = set()
        """The seats whose answers are a bot's."""

    @classmethod
    def opening(cls, session: GameSession) -> SealedChoice | None:
        """Return the choice that the state is at, if two seats or more have yet to make it."""
        state = session.state
        choosers = 0 if state.is_over() else int(state._choosers).bit_count()
        if choosers < 2 or session.scripted() is not None:
            return None
        state = state.copy()
        views = {state.to_move(): state.view(state.to_move())}
        for _ in range(choosers - 1):
            state.apply(state.legal_actions()[0])  # any will do, since no other seat hears it
            views[state.to_move()] = state.view(state.to_move())
        return cls(session.step, views)

    @property
    def choosing(self) -> list[int]:
        """The seats that have yet to choose."""
        return [seat for seat in self.views if seat not in self.answers]

    def choices(self, seat: int) -> list[int]:
        return self.views[seat].legal_actions() if seat in self.choosing else []

    def check(self, seat: int, action: int) -> None:
        if seat in self.answers:
            raise Refusal("you have already chosen")
        if seat not in self.views:
            raise Refusal("it is not your turn")
        if action not in self.choices(seat):
            raise Refusal("that is not among your choices")
