"""OpenSpiel's information-set search in C++, as an opponent at our table."""

from __future__ import annotations

from typing import Any

import pyspiel

from cardlab.core.bot import Bot, choice_of
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.games.hearts.rules import Pass, Play

_PASS_LEFT = 1
_EXPLORATION = 13.0  # half the range of a payoff
_UNLIMITED = 10**8


class HeartsRival:
    """Both libraries number the cards alike."""

    name = "OpenSpiel's ISMCTS"

    def __init__(self, game: Game, ms: float) -> None:
        self._game = pyspiel.load_game("hearts")
        self._bot = pyspiel.ISMCTSBot(
            0,
            pyspiel.RandomRolloutEvaluator(1, 0),
            _EXPLORATION,
            _UNLIMITED,
            final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
            max_wall_clock_time=ms / 1000,
        )

    def play(self, state: State, seat: int, bot: Bot) -> bool:
        theirs = self._game.new_initial_state()
        theirs.apply_action(_PASS_LEFT)
        for cards in zip(*(state.cards("hand", each) for each in range(4)), strict=True):
            for card in cards:
                theirs.apply_action_with_legality_check(card)
        # Here every seat picks a card, three times. There each seat picks its three in turn.
        own, passes = iter(_passes(state, seat, bot)), []
        for number in range(12):
            passes.append(next(own) if number // 3 == seat else self._bot.step(theirs))
            theirs.apply_action_with_legality_check(passes[-1])
        for number in range(12):
            state.apply(Pass(passes[3 * (number % 4) + number // 4]))
        while not state.is_over():
            ours = state.to_move() == seat
            card = _card(state, bot) if ours else self._bot.step(theirs)
            theirs.apply_action_with_legality_check(card)
            state.apply(Play(card))
        return True


def _passes(state: State, seat: int, bot: Bot) -> list[int]:
    """A seat sees nothing of the others' picks until it has made its own, so any will do."""
    state = state.copy()
    cards: list[int] = []
    while len(cards) < 3:
        if state.to_move() == seat:
            cards.append(_card(state, bot))
            state.apply(Pass(cards[-1]))
        else:
            state.apply(state.legal_actions()[0])
    return cards


def _card(state: State, bot: Bot) -> int:
    action: Any = state.game.action_by_number[choice_of(bot, state.view(state.to_move()))]
    return int(action.card)
