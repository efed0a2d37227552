"""Two pairs, which the game does not declare. The pair whose picks and dice sum higher wins."""

from cardlab import Bot, Card, Game, Option, RosterBot, State, Zone


class Rules(State):
    def start_round(self):
        self.lead = 0

    def actions(self):
        return [0, 1, 2]

    def play(self, action):
        self.lead += (action + self.chance.below(6)) * (-1 if self.turn % 2 else 1)
        if self.turn == 3:
            self.finish([1, -1, 1, -1] if self.lead >= 0 else [-1, 1, -1, 1])
        else:
            self.turn += 1


class High(Bot):
    def act(self, view):
        return 2


class Pairs(Game):
    name = "pairs"
    state = Rules
    options = (Option("players", 4, 4, 4),)
    zero_sum = True
    roster = (RosterBot("high", "always picks 2", High),)

    def cards(self):
        return [Card("x")]

    def zones(self):
        return [Zone("deck")]
