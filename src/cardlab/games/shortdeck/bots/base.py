"""What Short Deck's bots share."""

from __future__ import annotations

from typing import Any

from cardlab.core.bot import Bot
from cardlab.core.view import View
from cardlab.games.shortdeck.bots.spot import Habits, Spot
from cardlab.games.shortdeck.pieces import CHECK_CALL, FOLD


class PokerBot(Bot):
    """A subclass defines `decide`, which need not mind what is legal."""

    def __init__(self) -> None:
        self.spot = Spot(self.game)
        self.action = FOLD

    def decide(self, spot: Spot) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define decide")

    def act(self, view: View) -> int:
        spot = self.spot
        spot.read(view)
        self.action = spot.lawful(self.decide(spot))
        return self.action


class EquityBot(PokerBot):
    """A bot that samples its equity."""

    samples = 100

    def __init__(self) -> None:
        super().__init__()
        self.estimate = self.game.estimator()
        self.latest = 0.0

    def equity(self, k: float = 1.0) -> float:
        spot, seed = self.spot, self.rng.word()
        self.latest = self.estimate(spot.hole, spot.board, k, self.samples, seed)
        return self.latest

    def notes(self) -> dict[str, Any]:
        return {"equity": self.latest, "samples": self.samples}


class Watcher(EquityBot):
    """A bot that also counts its opponent's habits through the half."""

    def __init__(self) -> None:
        super().__init__()
        self.habits = Habits()

    def on_end(self, view: View) -> None:
        self.habits.learn(self.spot, self.action, view)


def call_if(sound: bool) -> int:
    return CHECK_CALL if sound else FOLD


def smoothed(counts: tuple[int, int], usual: float, weight: float) -> float:
    """Return a rate from (times, chances), as if `weight` more chances had gone the usual way."""
    return (counts[0] + usual * weight) / (counts[1] + weight)
