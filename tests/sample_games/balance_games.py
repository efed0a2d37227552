"""A small game whose cards' effects can be worked out by hand, and bots for it."""

from cardlab import Bot, Card, Game, Option, RosterBot, State, Zone

NAMES = ["Ant", "Bat", "Cat", "Dog", "Elk", "Fox", "Gnu", "Hen"]
ANT, HEN = 0, 7


class PointsRules(State):
    """Each seat has three cards, and plays two. They score their points, and a die is added."""

    def start_round(self):
        self.table.deal_round(self.zone("deck"), "hand", 3)
        self.scores = [0] * self.seats

    def actions(self):
        return self.cards("hand")

    def play(self, card):
        self.score(self.turn, card)
        self.turn = (self.turn + 1) % self.seats
        self.finish_if_played()

    def score(self, seat, card):
        self.table.play(card, self.zone("hand", seat), self.zone("played"))
        self.scores[seat] += self.game.points[card]
        self.count_event("Ant was played", card == ANT)

    def finish_if_played(self):
        if self.table.count(self.zone("played")) < 2 * self.seats:
            return False
        settings = self.game.settings
        scores = [score + self.chance.below(settings["die"]) for score in self.scores]
        scores[0] += settings["head_start"]
        self.finish([sum(scores)] * self.seats if settings["together"] else scores)
        return True


class Best(Bot):
    def act(self, view):
        return max(view.legal_actions(), key=self.game.points.__getitem__)


class Points(Game):
    """By default every card scores 2, and so the game is fair."""

    name = "points"
    state = PointsRules
    objective = "payoff"
    options = (
        Option("ant", 2),
        Option("hen", 2),
        Option("die", 3),
        Option("head_start", 0),
        Option("together", False),
    )
    roster = (RosterBot("best", "", Best),)

    def validate(self):
        self.points = [self.settings["ant"], *[2] * 6, self.settings["hen"]]
        self.teams = ((0, 1),) if self.settings["together"] else ()

    def cards(self):
        return [Card(name) for name in NAMES]

    def zones(self):
        return [Zone("deck"), Zone("hand", "owner"), Zone("played", "all")]
