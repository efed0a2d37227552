"""Games whose `is_possible` few deals fit."""

from cardlab import Card, Game, Option, State, Zone


class RareRules(State):
    """Seat 1 names its lowest cards, and two that it lacks. Seat 0 then guesses a parity."""

    def start_round(self):
        self.table.deal(0, self.table.zone("hand", 1), self.game.settings["hand"])
        self.told = self.held()[: self.game.settings["told"]]
        self.barred = sorted(self.table.cards(0))[:2]
        self.table.rule_out(self.table.zone("hand", 1), self.barred)
        for card in self.told + self.barred:
            self.announce(card)

    def held(self):
        return self.table.cards(self.table.zone("hand", 1))

    def is_possible(self):
        held = self.held()
        return all(card in held for card in self.told)

    def actions(self):
        return [0, 1]

    def play(self, parity):
        assert self.is_possible()
        right = sum(self.held()) % 2 == parity
        self.finish([right, not right])


class Rare(Game):
    name = "rare"
    state = RareRules
    options = (Option("cards", 48, 4, 60), Option("hand", 12, 1, 20), Option("told", 1, 0, 20))

    def cards(self):
        return [Card(f"c{number}") for number in range(self.settings["cards"])]

    def zones(self):
        return [Zone("deck"), Zone("hand", seen_by="owner", ordered=False)]


class RefusingRules(RareRules):
    def is_possible(self):
        return False

    def play(self, parity):
        self.finish([parity, 0])


class Refusing(Rare):
    state = RefusingRules
