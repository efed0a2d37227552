"""An action packed under its score as one number, so that the greatest is the best move.

Equal scores go to a Draw, then to the Exhibit with the most room, then to the larger Exhibit, then
to high cards. No choice depends on the order in which moves are tried.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from cardlab.games.gambit import actions as a

SCORE_STEP: Final = 1 << (a.BITS + 3)
"""What a scored action gains when its score gains 1."""
NO_ACTION: Final[i64] = -(1 << 62)
_MORE_THAN_ANY_ROOM: Final = 7


def scored_action(score: i64, room: i64, action: i64) -> i64:
    return score * SCORE_STEP + (room << a.BITS | action ^ a.CARD_BITS)


def scored_draw(score: i64) -> i64:
    return scored_action(score, _MORE_THAN_ANY_ROOM, a.DRAW)


def after_drafting(scored_play: i64, taken: i64) -> i64:
    """Return a scored play as the draft of `taken`, followed by that play."""
    return (
        scored_play + scored_action(0, 0, a.draft(taken, 0, 0)) - scored_action(0, 0, a.play(0, 0))
    )


def score_of(packed: i64) -> i64:
    return packed >> (a.BITS + 3)


def action_of(packed: i64) -> i64:
    return packed & ((1 << a.BITS) - 1) ^ a.CARD_BITS
