"""The rules of Gin Rummy."""

from typing import Any, ClassVar

from cardlab import SEAT, Actions, Announcements, State
from cardlab.games.gin.melds import (
    DECK,
    MELDS,
    defenders_melds,
    knockers_melds,
    knocks,
    lay_offs,
    points,
)

MOST_TAKES = 50
MOST_DEALS = 100

ACTIONS = Actions()
Draw = ACTIONS.add("draw", says="draws from the stock")
Take = ACTIONS.add("take", says="takes the upcard")
Pass = ACTIONS.add("pass")
Discard = ACTIONS.add("discard", card=DECK)
Knock = ACTIONS.add("knock", says="knocks, discarding {card}", card=DECK)

NEWS = Announcements()
Melds = NEWS.add("meld", says="{seat} melds {cards}", seat=SEAT, cards=DECK.one_group_of(MELDS))
LaysOff = NEWS.add("lay off", says="{seat} lays off {card}", seat=SEAT, card=DECK)
WAYS = ["knocking", "going gin", "undercutting"]
Wins = NEWS.add("win", says="{seat} scores {score} by {how}", seat=SEAT, score=range(200), how=WAYS)


class GinRules(State):
    TYPES: ClassVar = {"taken": DECK}

    def setup(self) -> None:
        self.scores = [0, 0]

    def start_round(self) -> None:
        stock, settings = self.zone("stock"), self.game.settings
        self.turn = self.round % 2
        self.table.deal_round(stock, "hand", 10, first=self.turn)
        self.table.deal(stock, self.zone("discards"))
        upcard = DECK.points[self.cards("discards")[0]]
        self.limit = (
            (upcard if upcard > 1 else 0) if settings["oklahoma"] else settings["knock_limit"]
        )
        self.phase = "first offer"
        self.taken: int | None = None  # the upcard that was taken in this turn
        self.takes = 0

    def actions(self) -> list[Any]:
        match self.phase:
            case "first offer" | "second offer":
                return [Take(), Pass()]
            case "first draw":
                return [Draw()]
            case "draw":
                return [Draw(), Take()]
            case "last offer":
                upcard = self.cards("discards")[-1]
                can_knock = knocks([*self.cards("hand"), upcard], upcard, self.limit)
                return [Take(), Pass()] if can_knock else [Pass()]
        hand = self.cards("hand")
        spare = [card for card in hand if card != self.taken] if self.phase == "discard" else []
        return [*Discard.each(spare), *Knock.each(knocks(hand, self.taken, self.limit))]

    def play(self, action: Any) -> None:
        stock, hand, discards = self.zone("stock"), self.zone("hand"), self.zone("discards")
        match action:
            case Pass() if self.phase == "last offer":
                self.end_deal()
            case Pass():
                self.phase = "second offer" if self.phase == "first offer" else "first draw"
                self.turn = 1 - self.turn
            case Draw():
                self.table.deal(stock, hand)
                self.phase = "discard"
            case Take():
                self.taken = self.cards("discards")[-1]
                self.table.deal(discards, hand)
                self.takes += self.phase == "draw"
                self.phase = "knock" if self.phase == "last offer" else "discard"
                if self.takes == MOST_TAKES:
                    self.end_deal()
            case Discard(card):
                self.table.play(card, hand, discards)
                self.phase = "draw" if self.table.count(stock) > 2 else "last offer"
                self.taken, self.turn = None, 1 - self.turn
            case Knock(card):
                self.table.play(card, hand, discards)
                self.score_knock(self.turn, 1 - self.turn)
                self.end_deal()

    def score_knock(self, knocker: int, defender: int) -> None:
        melds, rest = knockers_melds(frozenset(self.cards("hand", knocker)))
        open_melds = melds if rest else []  # nothing is laid off on gin
        their_melds, left = defenders_melds(frozenset(self.cards("hand", defender)), open_melds)
        laid_off = lay_offs(left, open_melds)
        for seat, shown in (knocker, melds), (defender, their_melds):
            self.table.show_zone(self.zone("hand", seat))
            for meld in shown:
                self.announce(Melds(seat, meld))
        for card in sorted(laid_off):
            self.announce(LaysOff(defender, card))
        lead = points(left - laid_off) - points(rest)
        if not rest:
            win = Wins(knocker, lead + self.game.settings["gin_bonus"], "going gin")
        elif lead > 0:
            win = Wins(knocker, lead, "knocking")
        else:
            win = Wins(defender, self.game.settings["undercut_bonus"] - lead, "undercutting")
        self.announce(win)
        self.count_event(f"won by {win.how}")
        self.scores[win.seat] += win.score

    def end_deal(self) -> None:
        if max(self.scores) < self.game.settings["target"] and self.round + 1 < MOST_DEALS:
            self.next_round()
        else:
            lead = self.scores[0] - self.scores[1]
            self.finish([lead, -lead])
