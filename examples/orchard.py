"""Orchard, a drafting game whose cards are in a spreadsheet, orchard.csv.

Everyone keeps one card at the same time, and passes the rest to the left. When the hands are empty,
each card scores its points, and its bonus for every other card of the type that it likes.
"""

from cardlab import Actions, Bot, Game, Option, RosterBot, Rule, State, Zone, read_deck

DECK = read_deck("orchard.csv")

ACTIONS = Actions()
Keep = ACTIONS.add("keep", card=DECK)


def score(cards):
    types = [DECK.type[card] for card in cards]
    liked = [types.count(DECK.likes[c]) - (DECK.likes[c] == DECK.type[c]) for c in cards]
    return sum(DECK.points[c] + DECK.bonus[c] * n for c, n in zip(cards, liked, strict=True))


class OrchardRules(State):
    def start_round(self):
        self.table.deal_round(self.zone("deck"), "hand", self.game.settings["hand"])
        self.scores = [0] * self.seats
        self.choose_together()

    def actions(self):
        return Keep.each(self.cards("hand"))

    def play_together(self, choices):
        for seat, keep in choices.items():
            self.table.play(keep.card, self.zone("hand", seat), self.zone("orchard", seat))
            self.scores[seat] = score(self.cards("orchard", seat))
        self.table.rotate_zones(self.zone("hand", seat) for seat in range(self.seats))
        if self.cards("hand"):
            self.choose_together()
        else:
            self.finish(self.scores)


class Greedy(Bot):
    def act(self, view):
        return max(
            view.legal_actions(), key=lambda keep: score([*view.cards("orchard"), keep.card])
        )


class Orchard(Game):
    name = "orchard"
    about = "draft fruit, flowers, insects and tools that score well together"
    state = OrchardRules
    actions = ACTIONS
    rulebook = (
        Rule("Drafting", "Everyone keeps one card at once, and passes the rest to the left."),
        Rule("Score", "A card scores its points, and its bonus for each other card that it likes."),
    )
    options = (Option("players", 3, 2, 5), Option("hand", 7, 3, 8, "the cards dealt to each seat"))
    roster = (RosterBot("greedy", "keeps the card that adds most to its score now", Greedy),)

    def cards(self):
        return DECK

    def zones(self):
        return [
            Zone("deck"),
            Zone("hand", seen_by="owner", ordered=False),
            Zone("orchard", seen_by="all", each_seat=True, ordered=False),
        ]
