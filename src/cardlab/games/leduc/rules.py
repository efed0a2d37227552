"""The rules of Leduc poker."""

from __future__ import annotations

from typing import Any, ClassVar, Final, cast, final

from mypy_extensions import i64

from cardlab.core.state import State

FOLD: Final = 0
CALL: Final = 1
RAISE: Final = 2

DECK: Final = 0
BOARD: Final = 1
HAND: Final = 2  # + seat

MOST_RAISES: Final = 2
_UNRAISED: Final = [CALL, RAISE]
_RAISED: Final = [FOLD, CALL, RAISE]
_CAPPED: Final = [FOLD, CALL]
_PAIR: Final[i64] = 3  # above every rank


@final
class LeducState(State):
    """`stake` is what both seats have put in; the seat to move is `owed` short of the other."""

    _COMPILED: ClassVar[bool] = True

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.stake: i64 = 0
        self.owed: i64 = 0
        self.raises: i64 = 0

    def start_round(self) -> None:
        self.stake = 1
        self.table.deal(DECK, HAND)
        self.table.deal(DECK, HAND + 1)
        self._open_betting()

    def actions(self) -> list[int]:
        if self.raises == 0:
            return _UNRAISED.copy()
        return _RAISED.copy() if self.raises < MOST_RAISES else _CAPPED.copy()

    def refusal(self, action: i64) -> str | None:
        if action == FOLD and self.owed == 0:
            return "nothing is owed"
        if action == RAISE and self.raises == MOST_RAISES:
            return "a round has at most two raises"
        return None if action <= RAISE else "there is no such action"

    def play(self, action: i64) -> None:
        if action == FOLD:
            self._pay_first_seat(self.stake if self.turn == 1 else -self.stake)
            return
        self.stake += self.owed
        self.owed = 0
        if action == RAISE:
            self.owed = 4 if self.table.count(BOARD) else 2
            self.raises += 1
            self.turn = 1 - self.turn
        elif self.turn == 0 and self.raises == 0:
            self.turn = 1
        elif self.table.count(BOARD) == 0:
            self.table.deal(DECK, BOARD)
            self._open_betting()
        else:
            self._show_down()

    def _open_betting(self) -> None:
        self.turn = 0
        self.owed = 0
        self.raises = 0

    def _show_down(self) -> None:
        self.table.show_zone(HAND)
        self.table.show_zone(HAND + 1)
        lead = self._strength(0) - self._strength(1)
        if lead == 0:
            self._pay_first_seat(0)
        else:
            self._pay_first_seat(self.stake if lead > 0 else -self.stake)

    def _strength(self, seat: i64) -> i64:
        table = self.table
        rank = table.card(table.top(HAND + seat)) // 2
        return _PAIR if rank == table.card(table.top(BOARD)) // 2 else rank

    def _pay_first_seat(self, chips: i64) -> None:
        self.finish([float(chips), float(-chips)])

    def copy_public(self, source: State) -> None:
        other = cast(LeducState, source)
        self.stake = other.stake
        self.owed = other.owed
        self.raises = other.raises

    def copy_secrets(self, source: State) -> None:
        pass

    def hash_public(self) -> i64:
        return 0
