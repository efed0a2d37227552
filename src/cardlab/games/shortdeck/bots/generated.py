"""Equity bots in every common style, each drawn from a number."""

from __future__ import annotations

from typing import ClassVar, Final, final

from mypy_extensions import mypyc_attr

from cardlab.core.options import Option
from cardlab.core.rng import Rng
from cardlab.games.shortdeck.bots.base import EquityBot, call_if
from cardlab.games.shortdeck.bots.situation import Situation
from cardlab.games.shortdeck.constants import CHECK_CALL, PREFLOP, RAISE_HALF, RAISE_POT

_SHOVERS: Final = 0.15


@final
class Style:
    def __init__(self, number: int) -> None:
        rng = Rng(("style", number))
        self.looseness = _between(rng, 0.15, 0.9)
        """About the share of hands that it plays before the flop."""
        self.aggression = _between(rng, 0.1, 0.95)
        """The chance that it raises a hand that is over its value line."""
        self.value_line = _between(rng, 0.55, 0.8)
        self.bluffs = _between(rng, 0.0, 0.35)
        self.call_margin = _between(rng, -0.1, 0.15)
        """The equity that it wants beyond the pot odds."""
        self.shoves = rng.random() < _SHOVERS
        """Whether it raises the pot at every chance with a hand over its value line."""


def _between(rng: Rng, low: float, high: float) -> float:
    return low + (high - low) * rng.random()


@mypyc_attr(allow_interpreted_subclasses=True)
class Generated(EquityBot):
    PARAMETERS: ClassVar[tuple[Option, ...]] = (
        Option("style", 1, 0, 10**9, "the number that its style is drawn from", tune=False),
    )

    def __init__(self) -> None:
        super().__init__(64)
        self.style = Style(self.params["style"])

    def decide(self, situation: Situation) -> int:
        style, equity = self.style, self.equity()
        rng: Rng = self.rng
        line = style.value_line
        if situation.street == PREFLOP:  # where nearly every hand lies between 0.38 and 0.62
            if situation.to_call and equity < 0.6 - 0.24 * style.looseness - 0.2 * (
                0.5 - situation.odds
            ):
                return call_if(False)
            line = 0.5 + 0.4 * (line - 0.5)
        if style.shoves and equity > line:
            return RAISE_POT
        line += (1 - line) * 0.4 * min(situation.raises, 2)
        if equity > line and rng.random() < style.aggression:
            return RAISE_POT if equity > (1 + line) / 2 else RAISE_HALF
        if not situation.to_call:
            return RAISE_HALF if rng.random() < style.bluffs else CHECK_CALL
        return call_if(situation.street == PREFLOP or equity > situation.odds + style.call_margin)
