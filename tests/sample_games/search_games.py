"""Tiny games whose best moves are plain, each of which one mistake in a search would miss."""

from cardlab import Card, Game, Guide, Option, State, Zone

SETTLE, VENTURE = 0, 1


class Puzzle(Game):
    """Seat 0 may settle for `sure`, or venture. One card lies face down in each of two boxes."""

    objective = "payoff"
    options = (Option("sure", 0.5), Option("players", 2, 1, 3))

    def cards(self):
        return [Card(name) for name in "ABCD"]

    def zones(self):
        return [Zone("deck"), Zone("left"), Zone("right")]


class PuzzleState(State):
    def start_round(self):
        self.line = []
        self.table.deal(0, self.table.zone("left"))
        self.table.deal(0, self.table.zone("right"))

    def actions(self):
        return range(4) if self.line else (SETTLE, VENTURE)

    def play(self, action):
        self.line.append(action)
        if self.line == [SETTLE]:
            self.pay(self.game.settings["sure"])
        else:
            self.venture(self.line[1:])

    def pay(self, amount):
        self.finish([amount] + [-amount] * (self.seats - 1))

    def boxed(self, name):
        return self.table.cards(self.table.zone(name))[0]


class LockState(PuzzleState):
    def venture(self, moves):
        if len(moves) == 2:
            self.pay(moves == [2, 1])


class Lock(Puzzle):
    """Two right moves in a row pay 1, which random play finds once in 16."""

    name = "lock"
    state = LockState


class TrapState(PuzzleState):
    def venture(self, moves):
        self.turn = 1
        if moves:
            self.pay(-1 if moves == [2] else 2)


class Trap(Puzzle):
    """A venture pays 2, unless seat 1 finds the one reply that wins."""

    name = "trap"
    state = TrapState


class GuessState(PuzzleState):
    def venture(self, moves):
        if moves:
            self.pay(moves == [self.boxed("left")])


class Guess(Puzzle):
    """Naming the card in the left box pays 1, and nobody has seen it."""

    name = "guess"
    state = GuessState


class LotteryState(PuzzleState):
    def play(self, action):
        luck = 1000 * self.boxed("left") + 1000 * self.chance.random()
        self.pay(luck + (action == VENTURE))


class Lottery(Puzzle):
    """A venture pays 1 more than settling does, amid luck that is a thousand times as large."""

    name = "lottery"
    state = LotteryState


class LongShotState(PuzzleState):
    def play(self, action):
        self.pay(1 if action == SETTLE else 100 if self.boxed("left") == 0 else -1)


class LongShot(Puzzle):
    """Settling always wins. A venture loses three times in four, and pays far more."""

    name = "longshot"
    state = LongShotState


def guided(kind, **methods):
    """Return a game with a guide that has these methods."""
    guide = type("Hints", (Guide,), methods)
    return type(kind.__name__, (kind,), {"guide": guide})()
