"""Exam bots that sample their equity against a random hand, and each do something else with it."""

from __future__ import annotations

from cardlab.core.state import View
from cardlab.games.shortdeck.bots.base import EquityBot, HabitTrackingBot, call_if, smoothed
from cardlab.games.shortdeck.bots.situation import Situation
from cardlab.games.shortdeck.constants import CHECK_CALL, PREFLOP, RAISE_HALF, RAISE_POT, RIVER


class PlainEquity(EquityBot):
    """The usual entry: fixed lines, and any bet is taken to come from a random hand."""

    def __init__(self) -> None:
        super().__init__(samples=120)

    def decide(self, situation: Situation) -> int:
        equity = self.equity()
        if situation.raises:
            return RAISE_POT if equity > 0.84 else call_if(equity > situation.odds)
        if equity > 0.58:
            return RAISE_POT if equity > 0.70 else RAISE_HALF
        return call_if(equity > situation.odds)


class PotOdds(EquityBot):
    """Never raises, and calls whenever the price is right."""

    def decide(self, situation: Situation) -> int:
        return call_if(not situation.to_call or self.equity() > situation.odds)


class Trapper(EquityBot):
    """Checks its best hands in order to raise, and bets them itself only when time runs out."""

    def decide(self, situation: Situation) -> int:
        equity = self.equity()
        if situation.street == PREFLOP:
            return RAISE_POT if situation.raises == 1 and equity > 0.62 else call_if(equity > 0.37)
        if situation.to_call:
            if equity > 0.88 - 0.05 * (situation.raises == 1):
                return RAISE_POT if situation.street > 1 else CHECK_CALL
            return call_if(equity > situation.odds + 0.08 * situation.raises)
        if situation.street == RIVER:
            return (
                RAISE_POT if equity > 0.74 and (situation.on_button or equity < 0.9) else CHECK_CALL
            )
        return RAISE_HALF if situation.on_button and equity > 0.62 else CHECK_CALL


class Bluffer(EquityBot):
    """Bets its best hands and its worst alike, and fires again once it has begun."""

    def decide(self, situation: Situation) -> int:
        equity, luck = self.equity(), self.rng.random()
        if situation.street == PREFLOP:
            if equity > 0.47 + 0.09 * situation.raises or (situation.raises < 2 and luck < 0.12):
                return RAISE_POT
            return call_if(equity > situation.odds + 0.03)
        if situation.to_call:
            if equity > 0.85 or (situation.raises == 1 and equity < 0.3 and luck < 0.12):
                return RAISE_POT
            return call_if(equity > situation.odds + 0.1)
        nerve = 0.3 + 0.15 * situation.on_button + 0.25 * (situation.led == situation.street - 1)
        return RAISE_POT if equity > 0.68 or (equity < 0.35 and luck < nerve) else CHECK_CALL


class Counter(HabitTrackingBot):
    """Counts how often the opponent bets and folds, and moves its lines to suit."""

    def decide(self, situation: Situation) -> int:
        equity, preflop = self.equity(), situation.street == PREFLOP
        bets = smoothed(self.habits.raised(preflop, situation.raises > 1, RAISE_HALF), 0.4, 12)
        if preflop:
            if equity > 0.53 + 0.1 * situation.raises * (1 - bets):
                return RAISE_POT
            return call_if(equity > situation.odds + 0.1 * situation.raises * (1 - bets))
        if situation.to_call:
            respect = 0.35 * (1 - bets)
            return (
                RAISE_POT
                if equity > 0.68 + 0.8 * respect
                else call_if(equity > situation.odds + respect)
            )
        folds = smoothed(self.habits.folds(situation.street, RAISE_HALF), 0.3, 12)
        if equity > 0.7:
            return RAISE_POT
        return RAISE_HALF if equity > 0.58 or (folds > 0.4 and equity < 0.4) else CHECK_CALL


class Switcher(EquityBot):
    """Plays a rock, a bully or a caller, and changes when a stretch of hands has lost chips."""

    # The lines to bet and to raise again, the equity wanted beyond the odds, and the bluffs.
    _STYLES = ((0.7, 0.9, 0.2, 0.0), (0.52, 0.8, 0.1, 0.3), (0.64, 0.87, 0.02, 0.08))
    _STRETCH = 50

    def __init__(self) -> None:
        super().__init__()
        self._style = self.rng.below(len(self._STYLES))
        self._hands, self._won = 0, 0.0

    def decide(self, situation: Situation) -> int:
        bet, again, margin, bluffs = self._STYLES[self._style]
        equity = self.equity()
        if situation.street == PREFLOP:
            bet, again, margin = 0.5 + (bet - 0.55) / 2, 0.5 + (again - 0.55) / 2, margin / 2
        if equity > (again if situation.raises else bet):
            return RAISE_POT
        if not situation.to_call and self.rng.random() < bluffs:
            return RAISE_HALF
        return call_if(equity > situation.odds + margin)

    def on_end(self, view: View) -> None:
        self._hands += 1
        self._won += view.payoffs()[view.seat]
        if self._hands % self._STRETCH == 0:
            if self._won < 0:
                self._style = (self._style + 1 + self.rng.below(2)) % len(self._STYLES)
            self._won = 0.0
