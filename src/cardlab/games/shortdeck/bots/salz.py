"""SALZ: equity against the best of k hands, with k read from the opponent's betting."""

from __future__ import annotations

import math
import time
from collections.abc import Mapping
from typing import Any, ClassVar, Final, cast, final

from mypy_extensions import mypyc_attr

from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.games.shortdeck.bots.base import HabitTrackingBot, call_if, smoothed
from cardlab.games.shortdeck.bots.pacing import Pacer
from cardlab.games.shortdeck.bots.situation import UNRAISED, Habits, Situation
from cardlab.games.shortdeck.constants import PREFLOP, RAISE_HALF, RAISE_POT
from cardlab.games.shortdeck.rules import ShortDeckState

_MOST_K: Final = 16.0
_CONFIRMED: Final = 20  # chances to bet, before an over-bettor is believed to be one
# How often a usual opponent raises by each size or more: when opening, and over a raise.
_USUAL: Final = [[0.35, 0.14], [0.2, 0.1]]


def _line(
    name: str, default: float, low: float, high: float, about: str, needs: str = ""
) -> Option:
    return Option(name, default, -1.0, 2.0, about, tune=(low, high), needs=needs)


@mypyc_attr(allow_interpreted_subclasses=True)
class Salz(HabitTrackingBot):
    PARAMETERS: ClassVar[tuple[Option, ...]] = (
        Option("samples", 320, 1, 10**7, "opponents' hands dealt for a decision", tune=False),
        _line("bet_half", 0.58, 0.2, 0.8, "the equity at which it bets half the pot"),
        _line("bet_pot", 0.70, 0.3, 0.9, "the equity at which it bets the pot"),
        _line("reraise", 0.84, 0.4, 0.95, "the equity at which it raises a bet"),
        _line("call_margin", 0.0, -0.15, 0.15, "the equity that it wants beyond the pot odds"),
        _line("river_bet", 0.0, -0.15, 0.25, "added to the lines to bet and raise on the river"),
        _line("river_call", 0.0, -0.15, 0.15, "added to the margin on the river"),
        _line("position", 0.0, -0.1, 0.2, "taken off the lines to bet when it is checked to"),
        Option("best_of_k", True, about="take a raise to show the best of k hands"),
        Option(
            "best_on",
            "runout",
            about="whether the best is judged after the run-out, or on the board so far",
            choices=("runout", "board"),
            needs="best_of_k",
        ),
        Option("trust", 1.0, 0, 3, "k is 1 + trust * (1 / frequency - 1)", needs="best_of_k"),
        Option("carry", 0.5, 0, 1, "how much of k outlasts a street", needs="best_of_k"),
        Option("call_k", 0.2, 0, 1.5, "what a call after the flop adds to k", needs="best_of_k"),
        Option("live_k", True, about="measure each size's frequency", needs="best_of_k"),
        Option(
            "prior", 12.0, 2, 60, "the chances that usual frequencies count for", needs="live_k"
        ),
        Option("pin", True, about="hold a confirmed over-bettor at k = 1", needs="live_k"),
        Option("pin_rate", 0.75, 0.5, 1, "the frequency that makes an over-bettor", needs="pin"),
        Option("calibration", True, about="use lines of its own before the flop"),
        _line("open_half", 0.5, 0.3, 0.7, "bet_half, before the flop", "calibration"),
        _line("open_pot", 0.55, 0.3, 0.7, "bet_pot, before the flop", "calibration"),
        _line("three_bet", 0.56, 0.35, 0.75, "reraise, before the flop", "calibration"),
        _line("defend", 0.0, -0.15, 0.2, "call_margin, before the flop", "calibration"),
        Option("preflop_trust", 0.3, 0, 1, "scales trust before the flop", needs="calibration"),
        Option("pacing", True, about="on the clock, deal fewer samples if the bank runs low"),
    )

    def __init__(self) -> None:
        super().__init__(self.params["samples"])
        params = self.params
        self.estimate = self.game.estimator(params["best_on"] == "board")
        self.k = 1.0
        self._most_samples = self.samples
        self._pacer = Pacer(self.game) if params["pacing"] and self.game.settings["clock"] else None
        self._reader = RangeReader(params, self.habits)
        lines = params["bet_half"], params["bet_pot"], params["reraise"], params["call_margin"]
        late = params["river_bet"]
        river = lines[0] + late, lines[1] + late, lines[2] + late, lines[3] + params["river_call"]
        preflop = params["open_half"], params["open_pot"], params["three_bet"], params["defend"]
        self._lines: list[tuple[float, float, float, float]] = [
            preflop if params["calibration"] else lines,
            lines,
            lines,
            river,
        ]
        self._position: float = params["position"]

    def decide(self, situation: Situation) -> int:
        self.k = self._reader.k(situation)
        equity = self.equity(self.k)
        half, pot, again, margin = self._lines[situation.street]
        if situation.raises:
            return RAISE_POT if equity > again else call_if(equity > situation.odds + margin)
        bold = (
            equity + self._position
            if situation.on_button and situation.street != PREFLOP
            else equity
        )
        if bold > min(half, pot):
            return RAISE_POT if bold > pot else RAISE_HALF
        return call_if(equity > situation.odds + margin)

    def act(self, view: View) -> int:
        pacer = self._pacer
        if pacer is None:
            return super().act(view)
        started = time.perf_counter()
        hand_index = cast(ShortDeckState, view.known).hand_index
        self.samples = pacer.samples(self._most_samples, hand_index)
        action = super().act(view)
        pacer.spend(time.perf_counter() - started, self.samples)
        return action

    def notes(self) -> Any:
        return {"equity": self.latest, "k": self.k, "samples": self.samples}


@final
class RangeReader:
    """Turns the opponent's play in a hand into the k of "the best of k hands"."""

    def __init__(self, params: Mapping[str, Any], habits: Habits) -> None:
        self._habits: Final = habits
        self._reads: Final[bool] = params["best_of_k"]
        self._trust: Final[float] = params["trust"]
        self._preflop_trust: Final[float] = (
            params["preflop_trust"] if params["calibration"] else 1.0
        )
        self._carry: Final[float] = params["carry"]
        self._call_k: Final[float] = params["call_k"]
        self._live: Final[bool] = params["live_k"]
        self._prior: Final[float] = params["prior"]
        self._pin_rate: Final[float] = params["pin_rate"] if params["pin"] else math.inf

    def k(self, situation: Situation) -> float:
        k = 1.0
        if not self._reads:
            return k
        for street, facing, action, _ in situation.theirs:
            if action >= RAISE_HALF:
                added = self.shown_by(street == PREFLOP, facing != UNRAISED, action)
            else:
                added = self._call_k if facing != UNRAISED and street != PREFLOP else 0.0
            for _later in range(situation.street - street):
                added *= self._carry
            k += added
        return min(k, _MOST_K)

    def shown_by(self, preflop: bool, over: bool, size: int) -> float:
        """Return what a raise adds to k: the more often it is made, the less."""
        frequency = _USUAL[size - RAISE_HALF][over]
        if self._live:
            made, chances = self._habits.raised(preflop, over, size)
            if chances >= _CONFIRMED and made >= self._pin_rate * chances:
                return 0.0
            frequency = smoothed((made, chances), frequency, self._prior)
        return (self._preflop_trust if preflop else 1.0) * self._trust * (1 / frequency - 1)
