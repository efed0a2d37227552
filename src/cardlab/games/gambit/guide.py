"""What a search should know of Gallery Gambit: the moves to try, and where to stop."""

from __future__ import annotations

from typing import Any, Final, cast

from mypy_extensions import i64, mypyc_attr

from cardlab.core.guide import Guide
from cardlab.core.state import State, View
from cardlab.games.gambit import actions as a
from cardlab.games.gambit import constants as c
from cardlab.games.gambit.rules import GambitState
from cardlab.games.gambit.scorer import ActionScorer
from cardlab.games.margins import leads

# A playout costs more the earlier it starts, so the list grows as the round runs out.
_TURNS_PLAYED_OUT: Final = 44
_FEWEST: Final[i64] = 4
_MOST: Final[i64] = 12
_MOST_AFTER_A_DRAW: Final[i64] = 5
_MOST_ALIKE: Final = 2  # drafts that play the same card to the same Exhibit
# Playouts settle the battles and the worth of a Gambit, so Normal's guesses at them count for less.
_RANKING: Final = {"battle": 0.15, "gambit_cost": 0.0}


@mypyc_attr(allow_interpreted_subclasses=True)
class GambitGuide(Guide):
    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._scorer: Final = ActionScorer(game, _RANKING)

    def shortlist(self, view: View) -> list[int]:
        """Return the moves that Normal's scoring puts first, but not many that are alike."""
        scorer = self._scorer
        wanted = _length(cast(GambitState, view.known))
        scorer.score_all(view)
        listed: list[int] = []
        for index in range(scorer.sort_best_first(3 * wanted)):
            action = scorer.actions[index]
            if len(listed) < wanted and _drafts_like(action, listed) < _MOST_ALIKE:
                listed.append(action)
        return listed

    def stop(self, state: State, view: View) -> list[float] | None:
        """At the round's end, a seat's value is its points for it, less the others' mean."""
        points = round_points(state, view)
        return None if points is None else leads(points)


def _length(state: GambitState) -> i64:
    turns: i64 = 1
    if not state.last_lap:
        for exhibit in range(c.EXHIBITS):
            turns += state.room(state.turn, exhibit)
    most = _MOST_AFTER_A_DRAW if state.phase == c.DRAWN else _MOST
    return min(max(_TURNS_PLAYED_OUT // turns, _FEWEST), most)


def _drafts_like(action: i64, others: list[int]) -> i64:
    if a.kind_of(action) != a.DRAFT:
        return 0
    count: i64 = 0
    for other in others:
        if other == a.draft(a.market_card_of(other), a.card_of(action), a.exhibit_of(action)):
            count += 1
    return count


def round_points(state: State, view: View) -> list[int] | None:
    """Return each seat's points for the view's round, or None if `state` is still in it."""
    if state.round == view.known.round and not state._over:
        return None
    now, before = cast(GambitState, state).scores, cast(GambitState, view.known).scores
    return [now[seat] - before[seat] for seat in range(state.seats)]
