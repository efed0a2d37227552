"""Small games in the named vocabulary: one of sealed bids, and one of clues."""

from cardlab import SEAT, Actions, Announcements, Deck, Game, Option, State, Zone

DECK = Deck.french("2345", ("red", "blue"))

BIDS = Actions()
Bid = BIDS.add("bid", cards=DECK.choose(1, 2), chips=range(3))


class BidRules(State):
    TYPES = {"winner": SEAT}  # noqa: RUF012

    def start_round(self):
        self.table.deal_round(self.zone("deck"), "hand", 2)
        self.winner = None
        self.choose_together(shown=self.game.settings["shown"])

    def actions(self):
        hand = self.cards("hand")
        return Bid.each([*([card] for card in hand), hand], range(3))

    def play_together(self, choices):
        for seat, bid in choices.items():
            for card in bid.cards:
                self.table.play(card, self.zone("hand", seat), self.zone("bids"))
        worth = [sum(bid.cards) + bid.chips for bid in choices.values()]
        self.winner = worth.index(max(worth))
        self.announce(Won(self.winner))
        self.finish([(seat == self.winner) * 9 - bid.chips for seat, bid in choices.items()])


NEWS = Announcements()
Won = NEWS.add("won", says="{seat} wins the lot", seat=SEAT)


class Bids(Game):
    name = "bids"
    state = BidRules
    actions, announcements = BIDS, NEWS
    seat_names = ("North", "East", "South")
    options = (Option("players", 3, 2, 3), Option("shown", True))

    def cards(self):
        return DECK

    def zones(self):
        return [Zone("deck"), Zone("bids", seen_by="all"), Zone("hand", "owner", ordered=False)]


CLUES = Actions()
Hint = CLUES.add("hint", says="hints {suit}", suit=["red", "blue"])
Drop = CLUES.add("drop", place=range(3))
Mix = CLUES.add("mix")


class ClueRules(State):
    def start_round(self):
        self.table.deal_round(self.zone("deck"), "hand", 3)
        self.left = 6

    def actions(self):
        return [*Hint.each(["red", "blue"]), *Drop.each(range(len(self.cards("hand")))), Mix()]

    def play(self, action):
        table, hand = self.table, self.zone("hand")
        match action:
            case Hint(suit):
                table.clue(self.zone("hand", 1 - self.turn), DECK.where(suit=suit))
            case Drop(place):
                table.move(table.place(hand, place), self.zone("dropped"))
                table.deal(self.zone("deck"), hand, min(len(self.cards("deck")), 1))
            case Mix():
                table.shuffle(hand)
        self.turn, self.left = 1 - self.turn, self.left - 1
        if not self.left:
            self.finish([sum(self.cards("dropped"))] * 2)


class Clues(Game):
    name = "clues"
    state = ClueRules
    actions = CLUES
    seat_names = ("West", "East")

    def cards(self):
        return DECK

    def zones(self):
        return [Zone("deck"), Zone("dropped", seen_by="all"), Zone("hand", seen_by="others")]
