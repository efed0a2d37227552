"""Rules and a bot that use much of Python, to show that compiled code means what they say."""

import functools
import itertools
import math
import random
from collections import Counter, defaultdict

from cardlab import SEAT, Actions, Bot, Deck, Game, Option, RulesError, State, Zone

DECK = Deck.french("23456")
ACTIONS = Actions()
Play = ACTIONS.add("play", card=DECK)
Point = ACTIONS.add("point", seat=SEAT, loudly=bool)
Wait = ACTIONS.add("wait")

RARE_DEAL = 333
RARE_BRANCHES = (
    "types",
    "corners",
    "error",
    "recursion",
    "key",
    "lambda",
    "attribute",
    "endless",
    "deal",
)
LIMIT = 14
calls = 0
double = lambda number: 2 * number  # noqa: E731


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def depth(n, step=1):
    return 0 if n <= 0 else 1 + depth(n - step, step=step)


def halves(n):
    while n:
        yield n
        n //= 2


def counted():
    global calls
    calls += 1
    return 0


def untranslated(cards):
    import statistics

    return statistics.fmean(cards or [0])


def sums(n, cards):
    """Each value depends on its type staying what Python would make it."""
    either = 1 if n % 2 else 2.5
    flag = n > 3
    flag += 0 if n % 3 else True
    huge = (n + 1) << 70
    first, *rest = sorted({*cards, 1, 2}, reverse=True)
    adders = [lambda x, by=by: x + by for by in range(3)]
    total = 0

    def add(value):
        nonlocal total
        total += value
        return add(value - 1) if value > 0 else total

    for last in range(n % 3):
        total += last
    else:
        total += 1
    for even in (card for card in cards if card % 2 == 0):
        if even > 10:
            break
        total += even
    try:
        ratio = 10 // (n % 2)
    except ZeroDivisionError:
        ratio = None
    finally:
        total -= 1
    seen = []
    seen.extend(card % 3 for card in cards if card % 3 not in seen)
    return [
        *(either, flag, huge % 1000, -n // 3, -n % 3, n / 4, 2 ** (n - 3), first, rest[:2], ratio),
        *(max(n, 2.0), min(True, n), sum([0.1] * n), sum(card > 5 for card in cards), add(n % 4)),
        *(f"{n:03d} {cards!r} {Wait()}", [adder(n) for adder in adders], [*halves(n)], seen),
        *(next((card for card in cards if card > 9), None), any(card == n for card in cards)),
        *(max(cards, key=lambda card: card % 4, default=-1), 1 < n <= 5, n in (1, 2), not cards),
        *(Counter(card % 4 for card in cards).most_common(1), math.gcd(n, 6), double(n)),
        *(fibonacci(n), depth(n), untranslated(cards), counted(), dict.fromkeys(cards[:2], n)),
    ]


def stopping_early(cards):
    yield 1
    yield next(card for card in cards if card < 0)


def corners(state, cards):
    """Python means something by each of these that mypyc, left to itself, does not."""
    found, row, at, seat, rng = {}, [0, 0, 0], [0], "kept", random.Random(1)
    at[0], row[at[0]] = divmod(7, 3)
    match Point(1, False):
        case Point(seat, True) | Point(0, seat):
            pass
    try:
        state.zone("hand", len(cards))
    except RulesError:
        found["zone"] = "refused"
    try:
        found["stop"] = [*stopping_early(cards)]
    except RuntimeError:
        found["stop"] = "refused"
    left = [*cards]
    found["default"] = next((card for card in left if card > 4), left.pop()), left
    found["turns"] = max((n for n in range(9) if rng.random() < 0.7), key=lambda _: rng.random())
    found["keys"] = [max(cards, key=lambda card: (card + k) % 3) for k in range(3)]
    found["sets"] = [*{-1, 8, 16, 0, 24}], [n for n in {8, 16, 0, 24, 32, 7}]  # noqa: C416
    found["class"] = isinstance(state, PlainRules), [state.doubled][0](), state.halved(9)
    found["product"] = math.prod(card + 1 for card in cards)
    return found, row, seat


def recur(how):
    def by_key(item):
        return max([item], key=by_key)

    again = None
    again = lambda item: again(item) + 1  # noqa: E731
    return by_key(1) if how == "key" else again(1)


class PlainRules(State):
    bonus = 0

    def doubled(self):
        return 2 * self.bonus

    @staticmethod
    def halved(number):
        return number // 2

    def start_round(self):
        self.table.deal_round(self.zone("deck"), "hand", 8)
        self.scores, self.moves_made, self.marked = [0, 0], 0, False

    def actions(self):
        points = Point.each(range(self.seats), [False, True])
        return [*Play.each(self.cards("hand")), *points[: int(self.moves_made)], Wait()]

    def play(self, action):
        match action:
            case Play(card) if card in DECK.where(suit="hearts"):
                self.bonus += 1
                self.table.play(card, self.zone("hand"), self.zone("pile"))
            case Play(card=card):
                self.table.play(card, self.zone("hand"), self.zone("pile"))
                self.scores[self.turn] += DECK.rank[card]
            case Point(seat, True):
                self.pointed = action, seat
            case Point() | Wait():
                self.marked = hasattr(self, "pointed")
        self.moves_made += 1
        self.turn = 1 - self.turn


class Rules(PlainRules):
    SECRET = ("luck",)

    def setup(self):
        self.luck = self.deal_number % 3

    def imagine_secrets(self, seat, rng):
        self.luck = rng.below(3)

    def is_possible(self):
        if self.game.settings["rare"] != "deal":
            return True
        for card in self.cards("deck"):
            if card > self.cards("deck")[-1] or not self.actions():
                return False
        return True

    def doubled(self):
        return super().doubled() + 1

    @property
    def lead(self):
        return self.scores[0] - self.scores[1]

    def play(self, action):
        super().play(action)
        self.sums = sums(int(self.moves_made), self.cards("pile"))
        if self.deal_number == RARE_DEAL:
            self.rarely(self.game.settings["rare"])
        if self.moves_made >= LIMIT:
            self.finish([self.lead + self.bonus + self.luck, -self.lead])

    def rarely(self, what):
        if what == "types":
            self.moves_made, self.marked = self.moves_made + 0.0, "yes"
            self.scores[0] = self.scores[0] + 0.5
        elif what == "corners":
            self.corners, self.tally = corners(self, self.cards("hand")), defaultdict(lambda: 3)
        elif what in ("key", "lambda"):
            recur(what)
        elif what == "endless":
            any(number < 0 for number in itertools.repeat(0))
        elif what == "error":
            self.scores[5] += 1
        elif what == "recursion":
            depth(1, 0)
        elif what == "attribute":
            setattr(self, "made_up_" + what, 1)


class EveryConstruct(Game):
    name = "every_construct"
    state = Rules
    actions = ACTIONS
    objective = "payoff"
    options = (Option("rare", "types", choices=RARE_BRANCHES),)

    def cards(self):
        return list(DECK)

    def zones(self):
        return [Zone("deck"), Zone("hand", "owner", ordered=False), Zone("pile", "all")]

    def payoff_range(self):
        return -100, 100


class Highest(Bot):
    SIGN = 1

    def __init__(self):
        self.turns = itertools.count()

    def worth(self, action):
        return self.SIGN * DECK.rank[action.card] if isinstance(action, Play) else -9

    def act(self, view):
        if view.marked == "yes" and self.SIGN < 0:
            raise ValueError("a rare fault")
        rank = lambda action: self.worth(action) + next(self.turns) % 2 / 10  # noqa: E731
        return max(view.legal_actions(), key=rank)


class Lowest(Highest):
    SIGN = -1
