"""A rule-based bot for Hearts."""

from typing import Any

from cardlab import HIDDEN, Bot, Option, View
from cardlab.games.hearts.rules import DECK, JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Pass

SPADES = DECK.where(suit="spades")
TOP_SPADES = DECK.where(suit="spades", face=["Q", "K", "A"])


class Cautious(Bot):
    """Weighs the points that a card may take now against the danger of keeping it for later."""

    PARAMETERS = (
        Option("high_card", 2.0, 0, 8, "the danger of keeping the highest card of a suit"),
        Option("high_heart", 1.5, 0, 8, "the further danger if that suit is hearts"),
        Option("queen", 9.0, 0, 20, "the danger of keeping the queen of spades"),
        Option("top_spade", 5.0, 0, 20, "the danger of the ace or king while the queen is out"),
        Option("guard", 0.75, 0.3, 1, "the share of a card's danger left by each low card with it"),
        Option("short_suit", 1.0, 0, 5, "the worth of having no cards left in a suit"),
        Option("lead", 0.3, 0, 5, "the cost of having to lead to the next trick"),
        Option("moon_alarm", 18, 1, 26, "the points at which it tries to stop a moon", off=26),
    )

    def act(self, view: View) -> int:
        legal = view.legal_actions()
        if len(legal) == 1:
            return legal[0]
        holders = possible_holders(view)

        def worth(action: Any) -> float:
            card = action.card
            cost = 0 if isinstance(action, Pass) else self.cost(view, card, holders)
            return self.danger(view, card, holders) - cost

        return max(legal, key=worth)

    def danger(self, view: View, card: int, holders: dict[int, list[int]]) -> float:
        """Return roughly how many points it costs to keep a card."""
        params, suit = self.params, DECK.where(suit=DECK.suit[card])
        own, out = suit.intersection(view.cards("hand")), suit.intersection(holders)
        guarded = params["guard"] ** sum(other < card for other in own - TOP_SPADES)
        height = sum(other < card for other in out) / len(out) if out else 0
        danger = params["high_card"] + params["high_heart"] * (DECK.suit[card] == "hearts")
        danger = danger * height * guarded + params["short_suit"] / len(own)
        queen_is_live = QUEEN_OF_SPADES in holders or QUEEN_OF_SPADES in own
        if card == QUEEN_OF_SPADES:
            danger += params["queen"] * guarded
        elif card in TOP_SPADES and QUEEN_OF_SPADES in holders:
            danger += params["top_spade"] * guarded
        elif card in SPADES and (QUEEN_OF_SPADES in own or (queen_is_live and not view.tricks)):
            danger -= params["high_card"]  # low spades keep the queen from being forced out
        return float(danger)

    def cost(self, view: View, card: int, holders: dict[int, list[int]]) -> float:
        """Return the points that it expects to take by playing a card to this trick."""
        trick = [*view.cards("trick"), card]
        points: float = sum(DECK.points[each] for each in trick)
        winner = (view.seat + DECK.trick_winner(trick) + 1 - len(trick)) % 4
        shooter = self.moon_threat(view)
        if winner != view.seat:
            return DECK.points[card] + self.danger(view, card, holders) if winner == shooter else 0
        out = DECK.where(suit=DECK.suit[card]).intersection(holders)
        lower = [other for other in out if other < card]
        wins = 1.0
        for seat in ((view.seat + step) % 4 for step in range(1, 5 - len(trick))):
            void = chance_of_none(list(out), seat, holders)
            wins *= 1 - chance_of_none(lower, seat, holders) + void  # it ducks if it can
            queen = 1 - chance_of_none([QUEEN_OF_SPADES], seat, holders)
            if view.tricks:
                points += void * (1 + 12 * queen)
            points += (1 - void) * DECK.points[card] * (card != QUEEN_OF_SPADES)
            points += 13 * queen * (QUEEN_OF_SPADES in lower)
        if shooter is not None and points < 13:
            points = -points
        if self.game.settings["jack_bonus"] and JACK_OF_DIAMONDS in trick:
            points -= 10
        return float(wins * (points + self.params["lead"]))

    def moon_threat(self, view: View) -> int | None:
        """Return the other seat that has taken all the points so far, if they are many."""
        most = max(view.points)
        alarming = most == sum(view.points) >= self.params["moon_alarm"]
        return view.points.index(most) if alarming and not view.points[view.seat] else None


def possible_holders(view: View) -> dict[int, list[int]]:
    """Return, for each card in the others' hands, the seats that may hold it."""
    holders: dict[int, list[int]] = {}
    for seat in range(4):
        if seat != view.seat:
            hand = view.cards("hand", seat)
            unseen = view.could_be("hand", hand.index(HIDDEN), seat) if HIDDEN in hand else ()
            for card in {*hand, *unseen} - {HIDDEN}:
                holders.setdefault(card, []).append(seat)
    return holders


def chance_of_none(cards: list[int], seat: int, holders: dict[int, list[int]]) -> float:
    """Return the chance that a seat holds none of some cards."""
    chance = 1.0
    for card in cards:
        if seat in holders.get(card, ()):
            chance *= 1 - 1 / len(holders[card])
    return chance
