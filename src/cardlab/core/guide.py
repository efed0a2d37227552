"""What a game may tell a search that its rules do not."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

from mypy_extensions import mypyc_attr

from cardlab.core.state import State, View


@mypyc_attr(allow_interpreted_subclasses=True)
class Guide:
    """Define any of the three methods, and name the class in the game's `guide`.

    Every `state` here is imagined, from the `view` that the search was given.
    """

    def __init__(self, game: Any) -> None:
        self.game: Any = game

    def shortlist(self, view: View) -> Iterable[SupportsIndex]:
        """Return the legal actions worth trying. If none, the playout bot decides."""
        return view.legal_actions()

    def stop(self, state: State, view: View) -> Sequence[float] | None:
        """Return what `state` is worth to each seat to end a playout there, or None to go on."""
        return None

    def weight(self, state: State, view: View) -> float:
        """Return how well the cards of `state` explain the play so far, on any scale from 0."""
        return 1.0
