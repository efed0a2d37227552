"""A rule-based bot for Euchre."""

from typing import Any

from cardlab import Bot, Option, View
from cardlab.games.euchre.rules import (
    CARD_ORDERS,
    DECK,
    SUIT_MATES,
    Call,
    Discard,
    GoAlone,
    KeepPartner,
    OrderUp,
    Pass,
    Play,
)


class Steady(Bot):
    """Bids by the tricks that it expects of its hand, and leaves its partner's tricks alone."""

    PARAMETERS = (
        Option("order_up", 2.1, 0, 5, "the tricks that it must expect, to order up"),
        Option("call", 2.0, 0, 5, "the tricks that it must expect, to call a suit"),
        Option("alone", 3.0, 0, 6, "the tricks that it must expect, to go alone", off=6),
        Option("bower", 0.9, 0, 1.5, "the tricks that it expects of the right bower"),
        Option("low_trump", 0.45, 0, 1, "the tricks that it expects of the nine of trumps"),
        Option("ace", 0.5, 0, 1, "the tricks that it expects of an ace that is not a trump"),
        Option("void", 0.15, 0, 1, "the tricks that it expects of a suit that it can trump"),
        Option("upcard", 0.5, 0, 1.5, "how much the upcard counts in another seat's hand"),
    )

    def act(self, view: View) -> Any:
        hand, legal = view.cards("hand"), view.legal_actions()
        match view.phase:
            case "bid" if OrderUp() in legal:
                return OrderUp() if self.with_upcard(view) >= self.params["order_up"] else Pass()
            case "bid":
                calls: list[Any] = [action for action in legal if action != Pass()]
                suit = max((call.suit for call in calls), key=lambda s: self.strength(hand, s))
                good = self.strength(hand, suit) >= self.params["call"]
                return Call(suit) if good or Pass() not in legal else Pass()
            case "discard":
                return Discard(self.best_discard(view)[1])
            case "partners":
                strong = self.strength(hand, view.trump) >= self.params["alone"]
                return GoAlone() if strong else KeepPartner()
        return Play(self.follow(view, legal) if view.cards("trick") else self.lead(view))

    def worth(self, card: int, trump: str) -> float:
        """Return the tricks that it expects of a card."""
        order, params = CARD_ORDERS[trump], self.params
        if order.suit[card] != trump:
            return float(params["ace"] * (order.rank[card] / 5) ** 6)
        height = (order.rank[card] / 7) ** 2
        return float(params["low_trump"] * (1 - height) + params["bower"] * height)

    def strength(self, hand: list[int], trump: str) -> float:
        """Return the tricks that it expects of a hand."""
        suits = [CARD_ORDERS[trump].suit[card] for card in hand]
        ruffs = min(4 - len({*suits, trump}), suits.count(trump))
        return float(sum(self.worth(card, trump) for card in hand) + ruffs * self.params["void"])

    def best_discard(self, view: View) -> tuple[float, int]:
        """Return the strength of the dealer's best hand with the upcard, and the card left out."""
        hand, trump = view.cards("hand"), DECK.suit[view.upcard]
        return max(
            (self.strength([view.upcard if c == card else c for c in hand], trump), card)
            for card in hand
        )

    def with_upcard(self, view: View) -> float:
        """Return the strength of its hand if the dealer takes the upcard."""
        if view.seat == view.dealer:
            return self.best_discard(view)[0]
        trump = DECK.suit[view.upcard]
        gift: float = self.params["upcard"] * self.worth(view.upcard, trump)
        partners = view.seat % 2 == view.dealer % 2
        return self.strength(view.cards("hand"), trump) + (gift if partners else -gift)

    def lead(self, view: View) -> int:
        """Draw trumps for the makers, then cash sure winners, and otherwise lead low."""
        hand = sorted(view.cards("hand"), key=lambda card: self.worth(card, view.trump))
        trumps = [card for card in hand if CARD_ORDERS[view.trump].suit[card] == view.trump]
        making = view.seat % 2 == view.maker % 2
        if making and trumps and (is_highest_left(view, trumps[-1]) or len(trumps) > 2):
            return trumps[-1]
        winners = [card for card in hand if card not in trumps and is_highest_left(view, card)]
        return winners[-1] if winners else hand[0]

    def follow(self, view: View, legal: list[Any]) -> int:
        """Win the trick as cheaply as is safe, unless its partner has it in hand."""
        trick, order = view.cards("trick"), CARD_ORDERS[view.trump]
        cards: list[int] = [action.card for action in legal]
        cards.sort(key=lambda card: self.worth(card, view.trump))

        def winner(played: list[int]) -> int:
            return DECK.trick_winner(played, view.trump, suit=order.suit, rank=order.rank)

        def holds(card: int) -> bool:
            last = len(trick) == 3 - len(view.sitting_out)
            return last or order.suit[card] != order.suit[trick[0]] or is_highest_left(view, card)

        before = [(view.seat - step) % 4 for step in (3, 2, 1)]
        played_by = [seat for seat in before if seat not in view.sitting_out][-len(trick) :]
        if played_by[winner(trick)] % 2 == view.seat % 2 and holds(trick[winner(trick)]):
            return cards[0]
        winning = [card for card in cards if winner([*trick, card]) == len(trick)]
        return (list(filter(holds, winning)) or winning or cards)[0]


def is_highest_left(view: View, card: int) -> bool:
    """Return whether no card that another seat may still hold is higher in its suit."""
    order = CARD_ORDERS[view.trump]
    gone = {card for zone in ("hand", "trick", "played", "buried") for card in view.cards(zone)}
    return all(order.rank[c] <= order.rank[card] for c in SUIT_MATES[view.trump][card] - gone)
