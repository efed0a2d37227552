"""Gallery Gambit's sets, scoring and Normal bot, written plainly from their descriptions.

Cards are names, such as "Th" and "Jo". Nothing here shares code with the game.
"""

import re
from functools import cache
from itertools import combinations

RANKS = {name: rank for rank, name in enumerate("23456789TJQKA", 2)}
TYPES = ["same suit", "run", "run in one suit", "same rank"]
POINTS_A_CARD = {"same rank": 2, "run in one suit": 2, "run": 1, "same suit": 1}
BONUS = ROOM = {"A": 2, "B": 3, "C": 4}
NO_SET = (0, 0, 0)


def readings(cards):
    """Yield every (type, top card) as which these cards are a set."""
    ranks = sorted(RANKS[card[0]] for card in cards)
    one_suit = len({card[1] for card in cards}) == 1
    if len(set(ranks)) == 1:
        yield "same rank", ranks[0]
    if one_suit:
        yield "same suit", ranks[-1]
    for order in ranks, sorted(1 if rank == 14 else rank for rank in ranks):
        if order == list(range(order[0], order[0] + len(order))):
            yield ("run in one suit" if one_suit else "run"), order[-1]


@cache
def _judge(cards):
    found = [
        (size, kind, top)
        for size in range(2, len(cards) + 1)
        for subset in combinations(cards, size)
        for kind, top in readings(subset)
    ]
    return (
        max((size * POINTS_A_CARD[kind] for size, kind, _ in found), default=0),
        max(((size, TYPES.index(kind), top) for size, kind, top in found), default=NO_SET),
    )


def judge(cards):
    """Return an Exhibit's points, and its battle set as (size, type, top card)."""
    return _judge(tuple(sorted(card for card in cards if card != "Jo")))


def score(boards):
    """Return each seat's points and battles won, given its Exhibits by name."""
    points = [sum(judge(cards)[0] for cards in board.values()) for board in boards]
    battles = [0] * len(boards)
    for name in "ABC":
        sets = [judge(board[name])[1] for board in boards]
        if max(sets) != NO_SET and sets.count(max(sets)) == 1:
            points[sets.index(max(sets))] += BONUS[name]
            battles[sets.index(max(sets))] += 1
    return points, battles


def names(view, zone, seat=None):
    return [view.game.card_name(card) for card in view.cards(zone, seat)]


def board_of(view, seat):
    return {name: names(view, name, seat) for name in "ABC"}


def without(cards, card):
    rest = list(cards)
    rest.remove(card)
    return rest


class PlainNormal:
    """Normal's score for an action, by making the move and then valuing the whole board."""

    def __init__(self, view, joker=2, battle=0.5, promise=0.5, gambit_cost=2):
        self.view, self.joker, self.battle = view, joker, battle
        self.promise = 0 if view.last_lap else promise
        self.gambit_cost = 0 if view.last_lap else gambit_cost
        self.board, self.hand = board_of(view, view.seat), names(view, "hand")
        others = [board_of(view, seat) for seat in range(view.seats) if seat != view.seat]
        self.rivals = {name: max(judge(other[name])[1] for other in others) for name in "ABC"}

    def worth(self, name, cards):
        points, fights_as = judge(cards)
        lead = (fights_as > self.rivals[name]) - (fights_as < self.rivals[name])
        return points + lead * self.battle * BONUS[name]

    def value(self, board, hand):
        total = 0
        for name, cards in board.items():
            now = self.worth(name, cards)
            total += now + self.joker * cards.count("Jo")
            if len(cards) < ROOM[name] and hand:
                total += self.promise * max(self.worth(name, [*cards, one]) - now for one in hand)
        return total

    def after_play(self, hand, card, name):
        return self.value(self.board | {name: [*self.board[name], card]}, without(hand, card))

    def after_swap(self, card, name, taken):
        cards = [*without(self.board[name], card), taken]
        return self.value(self.board | {name: cards}, self.hand)

    def after_draw(self):
        game, total = self.view.game, 0
        roomy = [name for name, cards in self.board.items() if len(cards) < ROOM[name]]
        for card in range(len(game.layout.cards)):
            if copies := self.view.unseen(card):
                hand = [*self.hand, game.card_name(card)]
                total += copies * max(self.after_play(hand, c, n) for c in hand for n in roomy)
        return total / self.view.unseen_count()

    def score(self, move):
        if found := re.fullmatch(r"draft (..), play (..) to (.)", move):
            return self.after_play([*self.hand, found[1]], found[2], found[3])
        if found := re.fullmatch(r"play (..) to (.)", move):
            return self.after_play(self.hand, *found.groups())
        if found := re.fullmatch(r"gambit (..) in (.) for (..)", move):
            return self.after_swap(*found.groups()) - self.gambit_cost
        if found := re.fullmatch(r"exchange the joker in (.) for (..)", move):
            return self.after_swap("Jo", *found.groups())
        assert move == "draw"
        return self.after_draw()
