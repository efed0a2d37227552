"""Each seat bids an amount, and then gives two cards to another. It declares no display."""

from itertools import combinations

from cardlab import SEAT, Actions, Card, Deck, Game, Option, State, Zone

DECK = Deck(
    Card(f"{suit} {rank}", rank, suit) for suit in ("cups", "coins") for rank in range(1, 9)
)
AMOUNTS = range(10, 301, 10)

ACTIONS = Actions()
Bid = ACTIONS.add("bid", amount=AMOUNTS)
Give = ACTIONS.add("give", says="gives {cards} to {seat}", cards=DECK.choose(2), seat=SEAT)


class BarterRules(State):
    def start_round(self):
        self.table.deal_round(self.zone("deck"), "hand", 4)
        self.bids, self.made = [0] * self.seats, 0
        self.motto = "<img src=x> {@0} {Kh}"

    def actions(self):
        if self.made < self.seats:
            return Bid.each(AMOUNTS)
        others = [seat for seat in range(self.seats) if seat != self.turn]
        return Give.each(combinations(self.cards("hand"), 2), others)

    def play(self, action):
        match action:
            case Bid(amount):
                self.bids[self.turn] = amount
            case Give(cards, seat):
                for card in cards:
                    self.table.play(card, self.zone("hand"), self.zone("hand", seat))
        self.made += 1
        self.turn = self.made % self.seats
        if self.made == 2 * self.seats:
            self.finish(self.bids)


class Barter(Game):
    name = "barter"
    state = BarterRules
    actions = ACTIONS
    options = (Option("players", 3, 2, 4),)

    def cards(self):
        return DECK

    def zones(self):
        return [Zone("deck"), Zone("hand", seen_by="owner", ordered=False)]
