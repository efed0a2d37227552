"""What the browser's table says in Hearts."""

from typing import Any, ClassVar

from cardlab import Display, View
from cardlab.games.hearts.rules import DECK, SEATS_AWAY

WAYS = {"left": "on your left", "right": "on your right", "across": "across the table"}


class HeartsDisplay(Display):
    attributes = ()
    lengths: ClassVar = {
        "1 deal": {"target": 0},
        "To 50": {"target": 50},
        "To 100": {"target": 100},
    }
    lowest_wins = True

    def prompt(self, view: View) -> str | None:
        if view.passing != "none":
            wanted = ("3 cards", "2 more cards", "1 more card")[len(view.cards("passed"))]
            receiver = self.player((view.seat + SEATS_AWAY[view.passing]) % 4)
            return f"Pick {wanted} to pass to {receiver}, {WAYS[view.passing]}."
        if view.cards("trick"):
            led = DECK.suit[view.cards("trick")[0]]
            void = DECK.where(suit=led).isdisjoint(view.cards("hand"))
            return f"You have no {led}, so play another suit." if void else None
        if view.tricks == 0:
            return f"You hold {self.card(DECK.card('2c'))}, so lead it."
        return None

    def scores(self, view: View) -> Any:
        return view.scores if self.game.settings["target"] or view.is_over() else view.points

    def facts(self, view: View) -> dict[str, Any]:
        playing = view.passing == "none" and self.game.settings["break_hearts"]
        return {
            "passing": view.passing != "none" and view.passing,
            "hearts": playing and ("broken" if view.hearts_broken else "not broken"),
            "this deal": self.game.settings["target"] > 0 and [p or None for p in view.points],
            "playing to": self.game.settings["target"] or None,
        }
