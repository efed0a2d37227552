"""What the browser's table says in Euchre."""

from typing import Any, ClassVar

from cardlab import Display, View
from cardlab.games.euchre.rules import CARD_ORDERS, DECK, Pass


class EuchreDisplay(Display):
    zones: ClassVar = {"deck": "hidden", "buried": "hidden"}
    attributes = ("trump", "dealer", "maker", "sitting_out")
    lengths: ClassVar = {"1 deal": {"target": 0}, "To 5": {"target": 5}, "To 10": {"target": 10}}

    def prompt(self, view: View) -> str | None:
        upcard, suit = self.card(view.upcard), DECK.suit[view.upcard]
        if view.phase == "bid" and view.passes < 4:
            dealer = self.player(view.dealer)
            return f"Order up to make {suit} trumps and give {upcard} to {dealer}, or pass."
        if view.phase == "bid":
            may_pass = Pass() in view.legal_actions()
            return "Call a suit as trumps" + (", or pass." if may_pass else ": the dealer must.")
        if view.phase == "discard":
            return f"You are taking {upcard}. Pick a card to discard for it."
        if view.phase == "partners":
            return "Keep your partner, or go alone for a chance of 4 points?"
        if trick := view.cards("trick"):
            suits = CARD_ORDERS[view.trump].suit
            if any(suits[card] == suits[trick[0]] for card in view.cards("hand")):
                return f"Follow suit with {suits[trick[0]]}. Pick a card to play."
            return f"You have no {suits[trick[0]]}, so play any card."
        return None

    def facts(self, view: View) -> dict[str, Any]:
        return {
            "tricks": view.phase == "play" and view.tricks,
            "playing to": self.game.settings["target"] or None,
        }

    def arrange(self, view: View, cards: list[int]) -> Any:
        """The trumps, with both bowers, are held apart on the right."""
        if not view.trump:
            return None
        order = CARD_ORDERS[view.trump]
        trumps = [card for card in cards if order.suit[card] == view.trump]
        return [c for c in cards if c not in trumps], sorted(trumps, key=order.rank.__getitem__)
