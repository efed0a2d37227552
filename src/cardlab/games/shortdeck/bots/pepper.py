"""Pepper: Bedrock, until the opponent has shown that something else pays better."""

from __future__ import annotations

import math
from typing import Any

from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.games.shortdeck.bots.bedrock import Bedrock
from cardlab.games.shortdeck.constants import BOARD, CHECK_CALL, FOLD, HAND, mask_of

_LEAST_EVIDENCE = -4.0  # nats; kept near 0, so that a change for the worse is soon noticed
_MOST_A_HAND = 3.0
_KEPT_ON_RETURN = 0.3  # of the hands seen, when the model has stopped foreseeing the opponent
_FITS = 6, 80  # the fewest and most hands between two
_UNUSUAL = 0.01  # the chance that it starts from for an action that Bedrock never takes


class Pepper(Bedrock):
    PARAMETERS = (
        *Bedrock.PARAMETERS,
        Option("boldness", 40.0, 0, 200, "how hard it leans to the best response", off=0.0),
        Option("doubt", 4.0, 0, 30, "the evidence, in nats, at which it starts to depart"),
        Option("conviction", 8.0, 1, 60, "the further evidence at which it has departed in full"),
        Option("memory", 500.0, 20, 5000, "the hands after which one counts for half"),
        Option("openness", 1.0, 0.2, 3, "how far from the strategy it expects an opponent to be"),
    )

    def __init__(self) -> None:
        from cardlab.games.shortdeck.solved.coarse_game import outline_of
        from cardlab.games.shortdeck.solved.opponent_model import OpponentModel
        from cardlab.games.shortdeck.solved.response import Response

        super().__init__()
        self._coarse = outline = outline_of(self.blueprint)
        self._profile = OpponentModel(outline, self.params["memory"], self.params["openness"])
        self._responses = Response(outline, 0), Response(outline, 1)
        self._line: list[int] = []
        self._hands, self._next_fit = 0, _FITS[0]
        self.evidence = 0.0
        """How much better its model has lately foreseen the opponent than the strategy has."""
        self.departure = 0.0
        """The share of its policy that is not Bedrock's."""
        self._profile.fit()  # Numba loads now, not during a move
        self._responses[0].worth(self._profile.policy, 0, 0)

    def act(self, view: View) -> int:
        action = super().act(view)
        self._line = [*self.situation.line, action]
        return action

    def policy(self, view: View) -> dict[int, float]:
        usual, situation = super().policy(view), self.situation
        if not self.departure:
            return usual
        grade = self._coarse.grades[situation.street].item(self.bucket)
        worth = self._responses[not situation.on_button].worth(
            self._profile.policy, self.node, grade
        )
        if worth is None:
            return usual
        best, lean = max(worth), self.params["boldness"] / (situation.pot + situation.to_call)
        leaning = {
            action: (usual.get(action, 0.0) + _UNUSUAL) * math.exp(lean * (chips - best))
            for action, chips in enumerate(worth)
            if chips > -math.inf
        }
        share = self.departure / sum(leaning.values())
        return {a: (1 - self.departure) * usual.get(a, 0.0) + share * w for a, w in leaning.items()}

    def on_end(self, view: View) -> None:
        line, self._line = self._line, []
        moves = self._their_moves(view, line)
        if moves is None:
            return
        levels = [-1] * 4
        known: Any = view.known
        if known.showdown:
            hole, board = mask_of(view.table.cards(HAND + 1 - view.seat)), view.table.cards(BOARD)
            buckets = (self.blueprint.bucket(street, hole, tuple(board)) for street in range(4))
            levels = [own.item(b) for own, b in zip(self._coarse.levels, buckets, strict=True)]
        self._weigh(self._profile.add(levels, moves))
        self._hands += 1
        if self._hands >= self._next_fit:
            self._profile.fit()
            self._next_fit = self._hands + min(max(self._hands // 3, _FITS[0]), _FITS[1])

    def notes(self) -> dict[str, Any]:
        return super().notes() | {"evidence": self.evidence, "departure": self.departure}

    def _their_moves(self, view: View, line: list[int]) -> list[int] | None:
        """Return the opponent's nodes and actions, or None if the result does not fit the line."""
        known: Any = view.known
        blueprint, node, moves = self.blueprint, 0, []
        opponent = int(view.seat == known.button())
        for action in (*line, CHECK_CALL if known.showdown else FOLD):
            if blueprint.actors[node] == opponent:
                moves += [node, action]
            if blueprint.children[node][action] >= 0:
                node = blueprint.children[node][action]
        chips = abs(view.payoffs()[0]) or known.pot / 2
        return moves if abs(blueprint.tree.stakes.item(node)) == chips else None

    def _weigh(self, gain: float) -> None:
        doubt, conviction = self.params["doubt"], self.params["conviction"]
        gain = min(max(gain, -_MOST_A_HAND), _MOST_A_HAND)
        self.evidence = min(max(self.evidence + gain, _LEAST_EVIDENCE), doubt + 3 * conviction)
        departure = min(max((self.evidence - doubt) / conviction, 0.0), 1.0)
        if self.departure > 0.5 >= departure:
            self._profile.forget(_KEPT_ON_RETURN)
            self._next_fit = 0
        self.departure = departure if self.params["boldness"] else 0.0
