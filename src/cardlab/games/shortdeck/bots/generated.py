"""Equity bots in every common style, each drawn from a number."""

from __future__ import annotations

from dataclasses import dataclass

from cardlab.core.options import Option
from cardlab.core.rng import Rng
from cardlab.games.shortdeck.bots.base import EquityBot, call_if
from cardlab.games.shortdeck.bots.spot import Spot
from cardlab.games.shortdeck.pieces import CHECK_CALL, PREFLOP, RAISE_HALF, RAISE_POT

_SHOVERS = 0.15


@dataclass(frozen=True)
class Style:
    looseness: float
    """About the share of hands that it plays before the flop."""
    aggression: float
    """The chance that it raises a hand that is over its value line."""
    value_line: float
    bluffs: float
    call_margin: float
    """The equity that it wants beyond the pot odds."""
    shoves: bool
    """Whether it raises the pot at every chance with a hand over its value line."""

    @classmethod
    def drawn(cls, number: int) -> Style:
        rng = Rng(("style", number))
        ranges = (0.15, 0.9), (0.1, 0.95), (0.55, 0.8), (0.0, 0.35), (-0.1, 0.15)
        a, b, c, d, e = (low + (high - low) * rng.random() for low, high in ranges)
        return cls(a, b, c, d, e, rng.random() < _SHOVERS)


class Generated(EquityBot):
    PARAMETERS = (
        Option("style", 1, 0, 10**9, "the number that its style is drawn from", tune=False),
    )
    samples = 64

    def __init__(self) -> None:
        super().__init__()
        self.style = Style.drawn(self.params["style"])

    def decide(self, spot: Spot) -> int:
        style, equity = self.style, self.equity()
        line = style.value_line
        if spot.street == PREFLOP:  # where nearly every hand lies between 0.38 and 0.62
            if spot.to_call and equity < 0.6 - 0.24 * style.looseness - 0.2 * (0.5 - spot.odds):
                return call_if(False)
            line = 0.5 + 0.4 * (line - 0.5)
        if style.shoves and equity > line:
            return RAISE_POT
        line += (1 - line) * 0.4 * min(spot.raises, 2)
        if equity > line and self.rng.random() < style.aggression:
            return RAISE_POT if equity > (1 + line) / 2 else RAISE_HALF
        if not spot.to_call:
            return RAISE_HALF if self.rng.random() < style.bluffs else CHECK_CALL
        return call_if(spot.street == PREFLOP or equity > spot.odds + style.call_margin)
