"""The rules of Short Deck."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Final, cast, final

from mypy_extensions import i64

from cardlab.core.events import NONE
from cardlab.core.state import State, View
from cardlab.games.shortdeck.constants import (
    BET,
    BIG_BLIND,
    BOARD,
    BOARD_CARDS,
    CHECK_CALL,
    DECK,
    FOLD,
    HAND,
    PREFLOP,
    RAISE_HALF,
    RAISE_POT,
    RIVER,
    SMALL_BLIND,
    STREET_OPENED,
    zone_mask,
)
from cardlab.games.shortdeck.showdown import evaluator

_ALL: Final = [0, 1, 2, 3]
_NO_FOLD: Final = [1, 2, 3]
_NO_RAISE: Final = [0, 1]


@final
class ShortDeckSettings:
    """The rule settings, typed for the compiler."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        omaha: bool = settings["variant"] == "plo5"
        self.hole_cards: Final[i64] = 5 if omaha else 2
        self.stack: Final[i64] = settings["stack"]
        self.raise_cap: Final[i64] = settings["raise_cap"]
        self.hands: Final[i64] = settings["hands"]
        self.evaluator: Final = evaluator(omaha, settings["straight_beats_trips"])


@final
class ShortDeckState(State):
    """The seat to move has `bet` in on this street, and is `to_call` short of the other.

    `pot` includes both. The stacks start equal, so a call can always be paid in full.
    """

    _COMPILED: ClassVar[bool] = True
    _CONSTANTS: ClassVar[tuple[str, ...]] = ("rules",)
    UNKEYED: ClassVar[tuple[str, ...]] = ("hand_index",)

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.rules: Final[ShortDeckSettings] = game.typed_settings
        self.table.narrates_shows = True
        self.hand_index: i64 = 0
        self.street: i64 = 0
        self.pot: i64 = 0
        self.bet: i64 = 0
        self.to_call: i64 = 0
        self.raises: i64 = 0
        self.last_raise: i64 = 0
        self.showdown = False

    def start_round(self) -> None:
        self.hand_index = self.deal_number % self.rules.hands
        self.table.deal(DECK, HAND, self.rules.hole_cards)
        self.table.deal(DECK, HAND + 1, self.rules.hole_cards)
        self.street = PREFLOP
        self.pot = SMALL_BLIND + BIG_BLIND
        self.bet = SMALL_BLIND
        self.to_call = BIG_BLIND - SMALL_BLIND
        self.raises = 0
        self.last_raise = 0
        self.showdown = False
        self.turn = self.button()

    def button(self) -> i64:
        return self.hand_index & 1

    def stack(self) -> i64:
        """Return the chips that the seat to move has left."""
        return self.rules.stack - ((self.pot - self.to_call) >> 1)

    def may_raise(self) -> bool:
        return self.raises < self.rules.raise_cap and self.stack() > self.to_call

    def least_raise_to(self) -> i64:
        return self.bet + self.to_call + max(self.last_raise, BIG_BLIND)

    def raise_to(self, action: i64) -> i64:
        """Return the street total that a raise comes to."""
        high, called = self.bet + self.to_call, self.pot + self.to_call
        target = high + (called if action == RAISE_POT else called >> 1)
        return min(min(max(target, self.least_raise_to()), high + called), self.bet + self.stack())

    def actions(self) -> list[int]:
        if not self.may_raise():
            return _NO_RAISE.copy()
        return _ALL.copy() if self.to_call else _NO_FOLD.copy()

    def refusal(self, action: i64) -> str | None:
        if action > RAISE_POT:
            return "there is no such action"
        if action == FOLD and self.to_call == 0:
            return "nothing is owed"
        if action >= RAISE_HALF and not self.may_raise():
            capped = self.raises == self.rules.raise_cap
            return "the street has had its last raise" if capped else "the opponent is all in"
        return None

    def play(self, action: i64) -> None:
        seat, high = self.turn, self.bet + self.to_call
        if action == FOLD:
            self.table.events.tell_value(BET + FOLD, seat, self.bet)
            self._pay(1 - seat, (self.pot - self.to_call) >> 1)
            return
        total = high if action == CHECK_CALL else self.raise_to(action)
        self.table.events.tell_value(BET + action, seat, total)
        self.pot += total - self.bet
        self.bet = high
        self.to_call = total - high
        self.turn = 1 - seat
        if action != CHECK_CALL:
            self.raises += 1
            self.last_raise = self.to_call
        elif self.raises or (seat == self.button()) != (self.street == PREFLOP):
            self._close_street()

    def _close_street(self) -> None:
        table = self.table
        self.bet = 0
        self.raises = 0
        self.last_raise = 0
        if self.street == RIVER or self.stack() == 0:
            table.deal(DECK, BOARD, BOARD_CARDS - table.count(BOARD))
            self._show_down()
            return
        self.street += 1
        table.events.tell_value(STREET_OPENED, NONE, self.street)
        table.deal(DECK, BOARD, self.street + 2 - table.count(BOARD))
        self.turn = 1 - self.button()

    def _show_down(self) -> None:
        table, hands = self.table, self.rules.evaluator
        self.showdown = True
        table.show_zone(HAND)
        table.show_zone(HAND + 1)
        board = zone_mask(table, BOARD)
        first = hands.strength(zone_mask(table, HAND), board)
        second = hands.strength(zone_mask(table, HAND + 1), board)
        if first == second:
            self._pay(0, 0)
        else:
            self._pay(i64(first < second), self.pot >> 1)

    def _pay(self, winner: i64, chips: i64) -> None:
        first = -chips if winner else chips
        self.finish([float(first), float(-first)])

    def outcome_class(self, seat: i64) -> i64:
        """The street on which betting ended, how it did, and the seat's position."""
        ending: i64 = 2
        if not self.showdown:
            ending = i64(seat != self.turn)
        return (self.street * 3 + ending) * 2 + i64(seat != self.button())

    def parting_view(self, seat: i64) -> View:
        table = self.table
        # A big blind whose opponent folds at once is never sent its cards.
        asked = self._history.size > 1 or seat == self.button()
        return hand_result(
            self.game,
            self.hand_index,
            seat,
            i64(self._final_payoffs[seat]),
            self.pot,
            table.cards(BOARD),
            table.cards(HAND + seat) if asked else [],
            table.cards(HAND + 1 - seat) if self.showdown else [],
        )

    def copy_public(self, source: State) -> None:
        other = cast(ShortDeckState, source)
        self.hand_index = other.hand_index
        self.street = other.street
        self.pot = other.pot
        self.bet = other.bet
        self.to_call = other.to_call
        self.raises = other.raises
        self.last_raise = other.last_raise
        self.showdown = other.showdown

    def copy_secrets(self, source: State) -> None:
        pass

    def hash_public(self) -> i64:
        return self.button()


def hand_result(
    game: Any,
    hand_index: i64,
    seat: i64,
    net: i64,
    pot: i64,
    board: list[int],
    own: list[int],
    shown: list[int],
) -> View:
    """Return a finished hand's view that is made from these facts alone, and so holds no more."""
    state = ShortDeckState(game)
    table = state.table
    table.narrates_shows = False
    table.gather()
    table.stack(board + own + shown)
    table.deal(DECK, BOARD, len(board))
    table.deal(DECK, HAND + seat, len(own))
    table.deal(DECK, HAND + 1 - seat, state.rules.hole_cards)
    if shown:
        table.show_zone(HAND)
        table.show_zone(HAND + 1)
    state.hand_index = hand_index
    state.street = max(len(board) - 2, 0)
    state.pot = pot
    state.showdown = bool(shown)
    state._pay(seat, net)
    return state.view(seat)
