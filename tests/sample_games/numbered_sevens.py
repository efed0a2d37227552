"""Sevens for two pairs of partners, with a bot of its own on the roster."""

from cardlab import Bot, Game, Option, RosterBot, State, Zone, french_cards

CARDS = french_cards("3456789TJ")  # a card is 4 * rank + suit
SEVEN = 4
KNOCK = len(CARDS)


class SevensRules(State):
    def start_round(self):
        for seat in range(4):
            self.table.deal(self.table.zone("deck"), self.table.zone("hand", seat), len(CARDS) // 4)
        self.playable = [4 * SEVEN + suit for suit in range(4)]

    def actions(self):
        hand = self.table.cards(self.table.zone("hand", self.turn))
        return [card for card in hand if card in self.playable] or [KNOCK]

    def play(self, action):
        table, hand = self.table, self.table.zone("hand", self.turn)
        if action == KNOCK:
            table.rule_out(hand, self.playable)
        else:
            table.play(action, hand, table.zone("layout"))
            self.playable = sorted({*self.playable, *neighbours(action)} - {action})
        if table.count(hand):
            self.turn = (self.turn + 1) % 4
        else:
            # Partners get the same payoff, and so share first place.
            self.finish([1 if seat % 2 == self.turn % 2 else -1 for seat in range(4)])


def neighbours(card):
    """Return the cards that playing this one lets in: the next of its suit, away from the seven."""
    rank = CARDS[card].rank
    steps = [step for step in (-4, 4) if step * (rank - SEVEN) >= 0]
    return [card + step for step in steps if 0 <= card + step < len(CARDS)]


class Blocker(Bot):
    """Opens the way for its own cards, and keeps it shut for the rest."""

    PARAMETERS = (Option("spite", 1.0, -2, 2, "the cost of letting in a card that it lacks"),)

    def act(self, view):
        legal, hand = view.legal_actions(), view.cards("hand")
        return max(legal, key=lambda card: self.worth(card, hand)) if len(legal) > 1 else legal[0]

    def worth(self, card, hand):
        return sum(
            self.worth(beyond, hand) + (3 if beyond in hand else -self.params["spite"])
            for beyond in neighbours(card)
        )


class Sevens(Game):
    name = "sevens"
    about = "build out from the sevens, or knock; the first seat out wins for its pair"
    state = SevensRules
    options = (Option("players", 4, 4, 4),)
    zero_sum = True
    roster = (RosterBot("blocker", "plays toward its own cards", Blocker),)

    def cards(self):
        return CARDS

    def zones(self):
        return [
            Zone("deck"),
            Zone("layout", seen_by="all", ordered=False),
            Zone("hand", seen_by="owner", ordered=False),
        ]

    def action_name(self, action):
        return "knock" if action == KNOCK else self.card_name(action)

    def payoff_range(self):
        return -1, 1
