"""A view read into the terms that poker bots think in, and a tally of an opponent's habits."""

from __future__ import annotations

from typing import Any, Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.events import kind_of, seat_of, value_of
from cardlab.core.state import View
from cardlab.games.shortdeck.constants import (
    BET,
    BIG_BLIND,
    BOARD,
    CHECK_CALL,
    FOLD,
    HAND,
    PREFLOP,
    RAISE_HALF,
    RAISE_POT,
    STREET_OPENED,
    zone_mask,
)
from cardlab.games.shortdeck.rules import ShortDeckSettings, ShortDeckState

UNRAISED: Final[i64] = 1
"""What a move faces, if not `RAISE_HALF` or `RAISE_POT`."""


@final
class Situation:
    """The latest decision. `hole` and `board` are masks of cards."""

    def __init__(self, game: Any) -> None:
        self.rules: Final[ShortDeckSettings] = game.typed_settings
        self.hand_index = -1
        self.street = 0
        self.pot = 0
        self.to_call = 0
        self.stack = 0
        self.raises = 0
        self.odds = 0.0
        """The equity at which a call breaks even."""
        self.on_button = False
        self.may_raise = False
        self.hole = 0
        self.board = 0
        self.line: list[int] = []
        """Both seats' actions so far."""
        self.led = -1
        """The last street on which this seat raised."""
        self.theirs: list[tuple[int, int, int, bool]] = []
        """The opponent's moves: the street, what it faced, its action, and if it could raise."""

    def read(self, view: View) -> None:
        known = cast(ShortDeckState, view.known)
        self.hand_index = known.hand_index
        self.street = known.street
        self.pot = known.pot
        self.to_call = known.to_call
        self.stack = known.stack()
        self.raises = known.raises
        self.odds = float(known.to_call) / float(known.pot + known.to_call)
        self.on_button = view.seat == known.button()
        self.may_raise = known.may_raise()
        self.hole = zone_mask(view.table, HAND + view.seat)
        self.board = zone_mask(view.table, BOARD)
        self._read_betting(view)

    def _read_betting(self, view: View) -> None:
        log = view.table.events.log
        street, facing, high = PREFLOP, UNRAISED, BIG_BLIND
        raises: i64 = 0
        behind = self.rules.stack
        self.theirs = []
        self.line = []
        self.led = -1
        for index in range(view.table.events.round_start, log.size):
            event = log.items[index]
            action = kind_of(event) - BET
            if kind_of(event) == STREET_OPENED:
                street, facing, raises = value_of(event), UNRAISED, 0
                behind -= high
                high = 0
            elif action >= 0:
                self.line.append(action)
                if seat_of(event) != view.seat:
                    free = raises < self.rules.raise_cap and high < behind
                    self.theirs.append((street, facing, action, free))
                elif action >= RAISE_HALF:
                    self.led = street
                high = value_of(event)
                if action >= RAISE_HALF:
                    facing = action
                    raises += 1

    def nearest_legal(self, action: i64) -> i64:
        """Return a legal action: a raise that is not allowed calls, and a free fold checks."""
        if action >= RAISE_HALF:
            return action if self.may_raise else CHECK_CALL
        return action if self.to_call else CHECK_CALL

    def strength(self) -> i64:
        """Return the strength of the hand as it stands, after the flop."""
        return self.rules.evaluator.strength(self.hole, self.board)


@final
class Habits:
    """Counts an opponent's actions, by street and by what it faced."""

    def __init__(self) -> None:
        self._counts: Final = vec[i64]([0] * 64)
        self._free: Final = vec[i64]([0] * 16)  # of those, the times that it could have raised

    def learn(self, situation: Situation, action: i64, result: View) -> None:
        """Count a hand, given this seat's last decision in it. A result tells the one move left."""
        known = cast(ShortDeckState, result.known)
        if result.table.count(HAND + result.seat) == 0 or situation.hand_index != known.hand_index:
            if not known.showdown and known._final_payoffs[result.seat] > 0:
                self._add(PREFLOP, UNRAISED, FOLD, True)
            return
        for street, facing, made, free in situation.theirs:
            self._add(street, facing, made, free)
        if action >= RAISE_HALF:
            free = situation.raises + 1 < situation.rules.raise_cap
            called = known.pot if known.showdown else 2 * (known.pot - _losers_stake(known))
            reply = CHECK_CALL if known.showdown else FOLD
            self._add(situation.street, action, reply, free and called < 2 * situation.rules.stack)
        elif action == CHECK_CALL and situation.to_call == 0 and not situation.on_button:
            self._add(situation.street, UNRAISED, CHECK_CALL, True)

    def _add(self, street: i64, facing: i64, action: i64, free: bool) -> None:
        self._counts[(street * 4 + facing) * 4 + action] += 1
        self._free[street * 4 + facing] += i64(free)

    def count(self, street: i64, facing: i64, action: i64) -> i64:
        return self._counts[(street * 4 + facing) * 4 + action]

    def folds(self, street: i64, size: i64) -> tuple[int, int]:
        """Return how often it folded to a raise of one size, and how often it faced one."""
        faced: i64 = 0
        for action in range(RAISE_POT + 1):
            faced += self.count(street, size, action)
        return self.count(street, size, FOLD), faced

    def raised(self, preflop: bool, over: bool, size: i64) -> tuple[int, int]:
        """Return how often it raised by `size` or more, and how often it could have.

        The streets after the flop count as one. `over` is for raising a raise, not for opening.
        """
        made: i64 = 0
        chances: i64 = 0
        for street in range(4):
            for facing in range(UNRAISED, RAISE_POT + 1):
                if (street == PREFLOP) == preflop and (facing != UNRAISED) == over:
                    chances += self._free[street * 4 + facing]
                    for action in range(size, RAISE_POT + 1):
                        made += self.count(street, facing, action)
        return made, chances


def _losers_stake(known: ShortDeckState) -> i64:
    """Return what the loser of a finished hand put in."""
    return i64(abs(known._final_payoffs[0]))
