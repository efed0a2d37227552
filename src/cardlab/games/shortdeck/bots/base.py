"""What Short Deck's bots share."""

from __future__ import annotations

from typing import Any

from mypy_extensions import mypyc_attr

from cardlab.core.bot import Bot
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.games.shortdeck.bots.situation import Habits, Situation
from cardlab.games.shortdeck.constants import CHECK_CALL, FOLD


@mypyc_attr(allow_interpreted_subclasses=True)
class PokerBot(Bot):
    """A subclass defines `decide`, which need not mind what is legal, and must remember nothing."""

    def __init__(self) -> None:
        self.situation = Situation(self.game)
        self.action = 0
        self._spares: tuple[Situation, Rng] | None = None

    def decide(self, situation: Situation) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define decide")

    def act(self, view: View) -> int:
        situation = self.situation
        situation.read(view)
        self.action = situation.nearest_legal(self.decide(situation))
        return self.action

    def policy(self, view: View) -> Any:
        """Decide once, on a stream of its own. That is an estimate, but one without bias."""
        if self._spares is None:
            self._spares = Situation(self.game), Rng(("policy", self.rng.__getstate__()))
        kept = self.situation, self.rng
        self.situation, self.rng = self._spares
        try:
            self.situation.read(view)
            return {self.situation.nearest_legal(self.decide(self.situation)): 1.0}
        finally:
            self.situation, self.rng = kept


@mypyc_attr(allow_interpreted_subclasses=True)
class EquityBot(PokerBot):
    """A bot that samples its equity."""

    def __init__(self, samples: int = 100) -> None:
        super().__init__()
        self.estimate: Any = self.game.estimator()
        self.samples = samples
        self.latest = 0.0

    def equity(self, k: float = 1.0) -> float:
        situation = self.situation
        rng: Rng = self.rng
        equity: float = self.estimate(situation.hole, situation.board, k, self.samples, rng.word())
        self.latest = equity
        return equity

    def notes(self) -> Any:
        return {"equity": self.latest, "samples": self.samples}


@mypyc_attr(allow_interpreted_subclasses=True)
class HabitTrackingBot(EquityBot):
    """A bot that also counts its opponent's habits through the half."""

    def __init__(self, samples: int = 100) -> None:
        super().__init__(samples)
        self.habits = Habits()

    def on_end(self, view: View) -> None:
        self.habits.learn(self.situation, self.action, view)


def call_if(sound: bool) -> int:
    return CHECK_CALL if sound else FOLD


def smoothed(counts: tuple[int, int], usual: float, weight: float) -> float:
    """Return a rate from (times, chances), as if `weight` more chances had gone the usual way."""
    return (counts[0] + usual * weight) / (counts[1] + weight)
