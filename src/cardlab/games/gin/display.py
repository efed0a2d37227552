"""What the browser's table says in Gin Rummy."""

from typing import Any, ClassVar

from cardlab import Display, View
from cardlab.games.gin.melds import DECK, deadwood
from cardlab.games.gin.rules import Knock


class GinDisplay(Display):
    attributes = ()
    lengths: ClassVar = {
        "1 deal": {"target": 0},
        "To 50": {"target": 50},
        "To 100": {"target": 100},
    }

    def prompt(self, view: View) -> str | None:
        if view.phase == "knock":
            return "Pick a card to discard as you knock."
        if view.phase == "discard":
            may_knock = any(isinstance(action, Knock) for action in view.legal_actions())
            return (
                "Pick a card to discard." + " You may knock with it, and end the deal." * may_knock
            )
        upcard = self.card(view.cards("discards")[-1])
        return {
            "first draw": "You have both passed, so draw from the stock.",
            "draw": f"Draw from the stock, or take {upcard}.",
            "last offer": f"The stock is used up. You may take {upcard} only to knock.",
        }.get(view.phase, f"Take the first upcard, {upcard}, or pass.")

    def facts(self, view: View) -> dict[str, Any]:
        own = deadwood(frozenset(view.cards("hand")))
        return {
            "deadwood": [own if seat == view.seat else None for seat in range(2)],
            "knock with": f"{view.limit} or less" if view.limit else "gin only",
            "playing to": self.game.settings["target"] or None,
        }

    def arrange(self, view: View, cards: list[int]) -> Any:
        melds, rest = DECK.best_melds(cards, DECK.points)
        return [*melds, sorted(rest)]

    def ending(self, view: View) -> str | None:
        return None if any(view.scores) else "Nobody knocked, so nobody scores."
