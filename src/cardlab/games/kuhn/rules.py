"""The rules of Kuhn poker."""

from __future__ import annotations

from typing import Any, ClassVar, Final, cast, final

from mypy_extensions import i64

from cardlab.core.state import State

PASS: Final = 0
BET: Final = 1

DECK: Final = 0
HAND: Final = 1  # + seat


@final
class KuhnState(State):
    _COMPILED: ClassVar[bool] = True

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.bet = False

    def start_round(self) -> None:
        self.bet = False
        self.table.deal(DECK, HAND)
        self.table.deal(DECK, HAND + 1)

    def actions(self) -> list[int]:
        return [PASS, BET]

    def refusal(self, action: i64) -> str | None:
        return None if action <= BET else "there is no such action"

    def play(self, action: i64) -> None:
        if self.bet and action == PASS:
            self._pay(1 - self.turn, 1.0)
        elif self.bet or (action == PASS and self.turn == 1):
            self._show_down(2.0 if self.bet else 1.0)
        else:
            self.bet = action == BET
            self.turn = 1 - self.turn

    def _show_down(self, stake: float) -> None:
        table = self.table
        table.show_zone(HAND)
        table.show_zone(HAND + 1)
        self._pay(0 if table.card(table.top(HAND)) > table.card(table.top(HAND + 1)) else 1, stake)

    def _pay(self, winner: i64, stake: float) -> None:
        self.finish([stake, -stake] if winner == 0 else [-stake, stake])

    def copy_public(self, source: State) -> None:
        self.bet = cast(KuhnState, source).bet

    def copy_secrets(self, source: State) -> None:
        pass

    def hash_public(self) -> i64:
        return 0
