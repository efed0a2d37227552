"""Local best response: one decision deep, against a known policy, with real cards."""

from __future__ import annotations

from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.extensions.move_values import Responder
from cardlab.games.shortdeck.bots.ranges import Guess, Range
from cardlab.games.shortdeck.bots.situation import Situation
from cardlab.games.shortdeck.constants import BOARD, FOLD, HAND, RAISE_HALF, RIVER

_RUNOUTS = 60  # for each hand of the range
# The weight left to a hand that would not have played so; a policy may be an estimate.
_DOUBT = 0.01


class LocalBestResponse(Responder):
    """It takes the action that would win most if the rest of the hand were checked down."""

    PARAMETERS = (
        Option("range", 64, 2, 10_000, "the opponent's hands that it follows", tune=False),
    )

    def __init__(self) -> None:
        from cardlab.games.shortdeck.odds.kernels import sample_against
        from cardlab.games.shortdeck.odds.tables import tables

        self._situation = situation = Situation(self.game)
        self._table = tables(situation.rules.hole_cards, self.game.settings["straight_beats_trips"])
        self._against = sample_against
        self._range: Range | None = None
        self._equities: dict[int, float] = {}
        self._drawn_for: object = None

    def act(self, view: View) -> int:
        situation = self._situation
        situation.read(view)
        cards = situation.hand_index, situation.hole, situation.board
        if self._range is None or self._drawn_for != cards:
            self._drawn_for, self._equities = cards, {}
            known = view.table.cards(HAND + view.seat), view.table.cards(BOARD)
            size = self.params["range"]
            self._range = Range(
                self.game, situation.hand_index, 1 - view.seat, known, size, self.rng
            )
        self._range.follow(situation.line, self._policy, _DOUBT)
        likeliest = max(guess.weight for guess in self._range.guesses)
        live = [guess for guess in self._range.guesses if guess.weight > 2 * _DOUBT * likeliest]
        worth = {action: self._worth(action, live) for action in view.legal_actions()}
        return max(worth, key=worth.__getitem__)

    def _worth(self, action: int, live: list[Guess]) -> float:
        """Return the chips to be had beside a fold's, times the range's weight."""
        situation, total = self._situation, 0.0
        for guess in live if action != FOLD else ():
            more, folds = 0, 0.0
            if action >= RAISE_HALF:
                raised = guess.state.copy()
                raised.apply(action)
                more, folds = raised.to_call, self._policy(raised.view(raised.turn)).get(FOLD, 0.0)
            pot = situation.pot + situation.to_call + 2 * more
            called = self._equity(guess.hole) * pot - situation.to_call - more
            total += guess.weight * (folds * situation.pot + (1 - folds) * called)
        return total

    def _equity(self, hole: int) -> float:
        if hole not in self._equities:
            situation, seed = self._situation, self.rng.word()
            runouts = 1 if situation.street == RIVER else _RUNOUTS
            won, _ = self._against(
                self._table, situation.hole, hole, situation.board, runouts, seed
            )
            self._equities[hole] = won / runouts
        return self._equities[hole]

    def _policy(self, view: View) -> dict[int, float]:
        policy = self.opponent and self.opponent(view)
        if policy is None:
            raise RuntimeError("the opponent does not tell its policy")
        return policy
