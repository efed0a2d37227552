"""What a search should know of Gallery Gambit: the moves to try, and where to stop."""

from __future__ import annotations

from typing import Any, Final, cast

from mypy_extensions import mypyc_attr

from cardlab.core.guide import Guide
from cardlab.core.state import State
from cardlab.core.view import View
from cardlab.games.gambit.rules import GambitState
from cardlab.games.gambit.scorer import Scorer
from cardlab.games.margins import leads

SHORTLIST: Final = 8


@mypyc_attr(allow_interpreted_subclasses=True)
class GambitGuide(Guide):
    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._scorer: Final = Scorer(game)

    def shortlist(self, view: View) -> list[int]:
        """Return Normal's best moves, the best first."""
        scorer = self._scorer
        scorer.score_all(view)
        return [scorer.actions[index] for index in range(scorer.bring_forward(SHORTLIST))]

    def stop(self, state: State, view: View) -> list[float] | None:
        """At the round's end, a seat's value is its points for it, less the others' mean."""
        points = round_points(state, view)
        return None if points is None else leads(points)


def round_points(state: State, view: View) -> list[int] | None:
    """Return each seat's points for the view's round, or None if `state` is still in it."""
    if state.round == view.known.round and not state._over:
        return None
    now, before = cast(GambitState, state).scores, cast(GambitState, view.known).scores
    return [now[seat] - before[seat] for seat in range(state.seats)]
