"""OpenSpiel's information-set search in C++, as an opponent at our table."""

from __future__ import annotations

import contextlib
from typing import Any

import pyspiel

from cardlab.core.bot import Bot, choice_of
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.games.hearts.rules import Pass, Play

_PASS_LEFT = 1
_EXPLORATION = 13.0  # half the range of a payoff
_UNLIMITED = 10**8
_MORE_TRIES = 10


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
        hands = [state.cards("hand", each) for each in range(4)]
        passes = [
            _passes(state, seat, bot) if each == seat else self._passes(hands[each:] + hands[:each])
            for each in range(4)
        ]
        # Here every seat picks a card, three times. There each seat picks its three in turn.
        theirs = self._dealt(hands)
        for number in range(12):
            theirs.apply_action_with_legality_check(passes[number // 3][number % 3])
            state.apply(Pass(passes[number % 4][number // 4]))
        while not state.is_over():
            card = _card(state, bot) if state.to_move() == seat else self._step(theirs)
            theirs.apply_action_with_legality_check(card)
            state.apply(Play(card))
        return True

    def _dealt(self, hands: list[list[int]]) -> Any:
        theirs = self._game.new_initial_state()
        theirs.apply_action(_PASS_LEFT)
        for cards in zip(*hands, strict=True):
            for card in cards:
                theirs.apply_action_with_legality_check(card)
        return theirs

    def _passes(self, hands: list[list[int]]) -> list[int]:
        """Return the first hand's. OpenSpiel crashes if it searches a later seat's pass."""
        theirs = self._dealt(hands)
        for _ in range(3):
            theirs.apply_action(self._step(theirs))
        cards: list[int] = theirs.history()[-3:]
        return cards

    def _step(self, theirs: Any) -> int:
        """On a busy machine its time may run out before it has tried a move, which is an error."""
        for _ in range(_MORE_TRIES):
            with contextlib.suppress(pyspiel.SpielError):
                return int(self._bot.step(theirs))
        return int(self._bot.step(theirs))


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
