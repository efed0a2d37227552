"""Whether a game can be solved exactly, found without building its tree."""

from __future__ import annotations

import math

from cardlab.core.errors import UserError, no_legal_action
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State

MOST_POSITIONS = 2_000_000

_PROBES = 60
_LONGEST_PROBE = 2000


class TooLarge(UserError):  # noqa: N818
    """A game's tree cannot be listed. The message lacks the alternative, which a caller adds."""


def require_two_seats(game: Game) -> None:
    if game.seats != 2:
        raise UserError(f"this needs a game of two seats, and {game.name} has {game.seats} here")


def cards_drawn(state: State, deck: list[int]) -> int:
    """Return how far down `deck`, the order that it began in, cards have been moved or seen."""
    table = state.table
    untouched = 0
    for card in table.cards(0):
        if card != deck[-1 - untouched] or table.seen_by(untouched):
            break
        untouched += 1
    return len(deck) - untouched


def refuse_if_large(game: Game, most: int = MOST_POSITIONS) -> None:
    """Estimate the tree by Knuth's method: multiply up the choices along some random games."""
    rng, logs = Rng("size"), []
    for deal in range(_PROBES):
        state, deck = game.start("size", deal), game.deck("size", deal)
        ways, dealt = 0.0, 0
        for _ in range(_LONGEST_PROBE):
            if state.round == 0:
                while dealt < cards_drawn(state, deck):
                    ways += math.log10(len(set(deck[dealt:])))
                    dealt += 1
            if state.is_over():
                break
            actions = state.legal_actions()
            if not actions:
                raise no_legal_action(state.to_move())
            ways += math.log10(len(actions))
            state.apply(rng.choice(actions))
        logs.append(ways)
        if ways > 100:
            break
    size = max(logs) + math.log10(sum(10 ** (log - max(logs)) for log in logs) / len(logs))
    if size > math.log10(most):
        about = (
            f"about {round(10**size, 1 - int(size)):,.0f}" if size < 9 else f"some 10^{size:.0f}"
        )
        raise TooLarge(
            f"{game.name} has {about} ways to be played, and at most {most:,} can be listed"
        )
