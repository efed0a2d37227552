"""A game for cardlab. Change the rules, then test them: cardlab check tricks.py"""

from cardlab import Actions, Deck, Game, Option, Rule, State, Zone

DECK = Deck.french("9TJQKA")  # in play a card is an int, and DECK.suit[card] is its suit

ACTIONS = Actions()
Play = ACTIONS.add("play", card=DECK)


class TricksRules(State):
    def start_round(self):
        # Attributes are public. Hidden cards stay on the table, which knows who has seen each.
        self.table.deal_round(self.zone("deck"), "hand", self.game.settings["tricks"])
        self.table.deal(self.zone("deck"), self.zone("turned up"))
        self.trump = DECK.suit[self.cards("turned up")[0]]
        self.taken = [0] * self.seats

    def suit_led(self):
        trick = self.cards("trick")
        return DECK.where(suit=DECK.suit[trick[0]]) if trick else DECK.all

    def actions(self):  # those of the seat whose turn it is
        return Play.each(self.table.follow(self.zone("hand"), self.suit_led()))

    def play(self, action):
        hand, trick = self.zone("hand"), self.zone("trick")
        self.table.play_following(action.card, hand, trick, self.suit_led())
        self.turn = (self.turn + 1) % self.seats
        if self.table.count(trick) == self.seats:  # and so the turn is back with the leader
            winner = DECK.trick_winner(self.cards("trick"), self.trump)
            self.turn = (self.turn + winner) % self.seats
            self.taken[self.turn] += 1
            self.table.deal(trick, self.zone("played"), self.seats)
            if not self.cards("hand"):
                self.finish(self.taken)  # a payoff for each seat; more is better


class Tricks(Game):
    name = "tricks"
    about = "follow suit, trump if you cannot, and take more tricks than your opponent"
    state = TricksRules
    actions = ACTIONS
    rulebook = (Rule("Tricks", "Follow suit if you can. Trumps beat the suit that was led."),)
    options = (Option("tricks", 5, 1, 11, "the cards dealt to each seat"),)

    def cards(self):
        return DECK

    def zones(self):  # the first is the deck
        return [
            Zone("deck"),
            Zone("turned up", seen_by="all"),
            Zone("trick", seen_by="all"),
            Zone("played", seen_by="all"),
            Zone("hand", seen_by="owner", ordered=False),
        ]
