"""A one-move game whose every win rate can be worked out, for testing the tuner and the gate.

Each seat names a power and a sign, blind. The higher of power plus card wins, and a sign that beats
the other's adds 4. So power is real skill, and a sign only suits some opponents.
"""

import itertools

from cardlab import Bot, Card, Family, Game, Option, RosterBot, State, Zone

SIGNS = ("rock", "paper", "scissors")
CARDS = 20


def margin(own, other):
    """Return what one action is worth against another, before the cards."""
    return own // 3 - other // 3 + 4 * (0, 1, -1)[(own - other) % 3]


def action(power, sign="rock"):
    return 3 * power + SIGNS.index(sign)


def true_win_rate(own, others):
    pairs = list(itertools.product(itertools.permutations(range(CARDS), 2), others))
    leads = [a - b + margin(own, other) for (a, b), other in pairs]
    return sum((lead > 0) + (lead == 0) / 2 for lead in leads) / len(pairs)


def power_of(params):
    miss = abs(params["x"] - 7) + abs(params["y"] - 3)
    return max(0, round(16 - 1.5 * miss) - 3 * (not params["steady"]) + params["boost"])


class Archer(Bot):
    PARAMETERS = (
        Option("x", 2.0, 0, 10),
        Option("y", 6.0, 0, 10),
        Option("idle", 0.5, 0, 1),
        Option("boost", 1, 0, 4, tune=False, off=0),
        Option("wobble", 0, 0, 8, tune=False, off=0),
        Option("luck", 0, tune=False),
        Option("steady", True),
        Option("sign", "rock", choices=SIGNS),
    )

    def act(self, view):
        wobble = [self.rng.random() for _ in range(self.params["luck"] + 1)][-1]
        power = power_of(self.params) + int(wobble * (self.params["wobble"] + 1))
        return action(power, self.params["sign"])


class Wall(Bot):
    PARAMETERS = (Option("power", 10, 0, 28), Option("sign", "rock", choices=SIGNS))

    def act(self, view):
        return action(self.params["power"], self.params["sign"])


class AimState(State):
    def setup(self):
        self.totals = [0] * self.seats

    def start_round(self):
        for seat in range(self.seats):
            self.table.deal(self.table.zone("deck"), self.table.zone("hand", seat), 1)
        self.turn = 0

    def actions(self):
        return list(range(3 * 29))

    def play(self, move):
        self.totals[self.turn] = move
        if self.turn == 0:
            self.turn = 1
            return
        first, second = (self.table.cards(self.table.zone("hand", seat))[0] for seat in (0, 1))
        lead = first - second + margin(*self.totals)
        self.finish([lead, -lead])


class Aim(Game):
    name = "aim"
    state = AimState
    zero_sum = True
    options = (Option("wind", 0, 0, 5),)
    roster = (RosterBot("archer", "aims by x and y", Archer), RosterBot("wall", "fixed", Wall))
    field = (
        Family("rocks", ("wall", "wall:power=14"), weight=3),
        Family("shears", ("wall:sign=scissors",), held_out=True),
    )

    def cards(self):
        return [Card(str(number), value=number) for number in range(CARDS)]

    def zones(self):
        return [Zone("deck"), Zone("hand", seen_by="owner")]


TRAINING = [action(10), action(14)]
HELD_OUT = [action(10, "scissors")]
