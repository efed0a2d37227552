"""SALZ: equity against the best of k hands, with k read from the opponent's betting."""

from __future__ import annotations

import time
from types import SimpleNamespace
from typing import Any

from cardlab.core.options import Option
from cardlab.games.shortdeck.bots.base import Watcher, call_if, smoothed
from cardlab.games.shortdeck.bots.pacing import Pacer
from cardlab.games.shortdeck.bots.spot import UNRAISED, Spot
from cardlab.games.shortdeck.pieces import CHECK_CALL, PREFLOP, RAISE_HALF, RAISE_POT, RIVER

_MOST_K = 16.0
_CONFIRMED = 20  # chances to bet, before an over-bettor is believed to be one
# How often a usual opponent raises by each size or more: when opening, and over a raise.
_USUAL = {RAISE_HALF: (0.35, 0.14), RAISE_POT: (0.2, 0.1)}


def _line(
    name: str, default: float, low: float, high: float, about: str, needs: str = ""
) -> Option:
    return Option(name, default, -1.0, 2.0, about, tune=(low, high), needs=needs)


class Salz(Watcher):
    PARAMETERS = (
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
        super().__init__()
        self.own = own = SimpleNamespace(**self.params)
        self.samples: int = own.samples
        self.k = 1.0
        self.estimate = self.game.estimator(own.best_on == "board")
        self._pacer = Pacer(self.game) if own.pacing and self.game.settings["clock"] else None

    def decide(self, spot: Spot) -> int:
        self.k = self.range_k(spot)
        if self._pacer is None:
            return self.action_at(spot, self.equity(self.k))
        self.samples = self._pacer.samples(self.own.samples, spot.hand_index)
        started = time.perf_counter()
        equity = self.equity(self.k)
        self._pacer.spend(time.perf_counter() - started, self.samples)
        return self.action_at(spot, equity)

    def action_at(self, spot: Spot, equity: float) -> int:
        own = self.own
        if spot.street == PREFLOP and own.calibration:
            half, pot, again, margin = own.open_half, own.open_pot, own.three_bet, own.defend
        else:
            river = spot.street == RIVER
            late = river * own.river_bet
            shift = late - (spot.on_button and spot.street != PREFLOP) * own.position
            half, pot, again = own.bet_half + shift, own.bet_pot + shift, own.reraise + late
            margin = own.call_margin + river * own.river_call
        if equity > (again if spot.raises else pot):
            return RAISE_POT
        if equity > half and not spot.raises:
            return RAISE_HALF
        return call_if(equity > spot.odds + margin)

    def range_k(self, spot: Spot) -> float:
        """Return the k that the opponent's play in this hand has earned."""
        own, k = self.own, 1.0
        if not own.best_of_k:
            return k
        for street, facing, action, _ in spot.theirs:
            if action >= RAISE_HALF:
                added = self._shown_by(street == PREFLOP, facing != UNRAISED, action)
            elif action == CHECK_CALL and facing != UNRAISED and street != PREFLOP:
                added = own.call_k
            else:
                continue
            k += added * own.carry ** (spot.street - street)
        return min(k, _MOST_K)

    def _shown_by(self, preflop: bool, over: bool, size: int) -> float:
        """Return what a raise adds to k: the more often it is made, the less."""
        own, frequency = self.own, _USUAL[size][over]
        if own.live_k:
            made, chances = counts = self.habits.raised(preflop, over, size)
            if own.pin and chances >= _CONFIRMED and made >= own.pin_rate * chances:
                return 0.0
            frequency = smoothed(counts, frequency, own.prior)
        scale = own.preflop_trust if preflop and own.calibration else 1.0
        return float(scale * own.trust * (1 / frequency - 1))

    def notes(self) -> dict[str, Any]:
        return {"equity": self.latest, "k": self.k, "samples": self.samples}
