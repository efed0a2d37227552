"""A game of tricks whose actions are plain numbers."""

from cardlab import Game, Option, State, Zone, french_cards

CARDS = french_cards("9TJQKA")  # in play a card is its index here, so a higher card is larger
SUIT = [card.suit for card in CARDS]
SUITS = [[card for card, suit in enumerate(SUIT) if suit == wanted] for wanted in range(4)]


class TricksRules(State):
    def start_round(self):
        # Attributes are public. Hidden cards stay on the table, which knows who has seen each.
        table, deck = self.table, self.table.zone("deck")
        for seat in range(self.seats):
            table.deal(deck, table.zone("hand", seat), self.game.settings["tricks"])
        self.trump = SUIT[table.card(table.move(table.top(deck), table.zone("trump")))]
        self.lead = None
        self.taken = [0, 0]

    def actions(self):  # those of seat `turn`; here, an action is the card to play
        table = self.table
        hand = table.cards(table.zone("hand", self.turn))
        if self.lead is None:
            return hand
        return [card for card in hand if SUIT[card] == SUIT[self.lead]] or hand

    def play(self, card):
        table, lead, seat = self.table, self.lead, self.turn
        hand = table.zone("hand", seat)
        table.play(card, hand, table.zone("played"))
        if lead is None:
            self.lead, self.turn = card, 1 - seat
            return
        follows = SUIT[card] == SUIT[lead]
        if not follows:
            table.rule_out(hand, SUITS[SUIT[lead]])  # what everyone can now infer
        if not (card > lead if follows else SUIT[card] == self.trump):
            seat = 1 - seat  # the leader wins the trick
        self.taken[seat] += 1
        self.lead, self.turn = None, seat
        if not table.count(hand):
            self.finish(self.taken)  # a payoff for each seat; more is better


class Tricks(Game):
    name = "tricks"
    about = "follow suit, trump if you cannot, and take more tricks than your opponent"
    state = TricksRules
    options = (Option("tricks", 5, 1, 11, "the cards dealt to each seat"),)

    def cards(self):
        return CARDS

    def zones(self):  # the first is the deck
        hand = Zone("hand", seen_by="owner", ordered=False)
        return [Zone("deck"), Zone("trump", seen_by="all"), Zone("played", seen_by="all"), hand]

    def action_name(self, action):
        return self.card_name(action)
