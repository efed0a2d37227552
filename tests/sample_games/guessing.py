"""A game whose best play is plain: each seat guesses whether its card is the higher."""

from cardlab import Card, Features, Game, Option, State, Zone

LOWER, HIGHER = 0, 1
CARDS = 8


class GuessState(State):
    SECRET = ("guesses",)

    def __init__(self, game):
        super().__init__(game)
        self.guesses = []

    def start_round(self):
        for seat in range(self.seats):
            self.table.deal(0, self.table.zone("hand", seat))

    def actions(self):
        return [LOWER, HIGHER]

    def is_secret(self, action):
        return True

    def imagine_secrets(self, seat, rng):
        self.guesses = [rng.below(2) for _ in range(self.turn)]

    def play(self, action):
        self.guesses.append(action)
        if len(self.guesses) < self.seats:
            self.turn += 1
            return
        cards = [self.table.cards(self.table.zone("hand", seat))[0] for seat in range(self.seats)]
        right = [(cards[s] > cards[s - 1]) == guess for s, guess in enumerate(self.guesses)]
        self.finish([own - right[seat - 1] for seat, own in enumerate(right)])


class Guessing(Game):
    name = "guessing"
    state = GuessState
    objective = "payoff"
    zero_sum = True
    trainee = "search:breadth=1"
    options = (Option("players", 2, 1, 3), Option("wind", 0))

    def cards(self):
        return [Card(str(number), rank=number) for number in range(CARDS)]

    def zones(self):
        return [Zone("deck"), Zone("hand", seen_by="owner")]


class OwnCard(Features):
    """Few enough features that a model for them can be written out in a test."""

    def __init__(self, game):
        super().__init__(game)
        self.defaults = False
        self.card = self.declare("card", CARDS)
        self.guess = self.declare_action("guess", 2)

    def describe(self, view, row):
        row.add(self.card + view.cards("hand")[0])

    def describe_action(self, view, action, row):
        row.add(self.guess + action)


def holding(game, card):
    """Return the first seat's view when it has been dealt `card`."""
    return game.start(decks={0: [card]}).view(0)
