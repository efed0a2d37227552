"""The rules of Hearts."""

from typing import Any, ClassVar

from cardlab import SEAT, Actions, Announcements, Deck, State

DECK = Deck.french(points=lambda card: 13 if card.name == "Qs" else int(card.suit == "hearts"))
TWO_OF_CLUBS, JACK_OF_DIAMONDS, QUEEN_OF_SPADES = map(DECK.card, ["2c", "Jd", "Qs"])
# A seat's duties: the cards from which it must play, if it holds any.
FIRST_LEAD = (frozenset([TWO_OF_CLUBS]),)
FOLLOW = [(DECK.where(suit=suit),) for suit in DECK.suit]  # by the card led
NO_HEARTS = (DECK.all - DECK.where(suit="hearts"),)
NO_POINTS = (DECK.where(points=0),)
SEATS_AWAY = {"left": 1, "right": 3, "across": 2, "none": 0}  # in the order in which they rotate

ACTIONS = Actions()
Play = ACTIONS.add("play", card=DECK)
Pass = ACTIONS.add("pass", card=DECK)

NEWS = Announcements()
TakesTrick = NEWS.add("trick", says="{seat} takes the trick", seat=SEAT)
ShootsMoon = NEWS.add("moon", says="{seat} shoots the moon", seat=SEAT)


class HeartsRules(State):
    TYPES: ClassVar = {"lead": DECK}

    def setup(self) -> None:
        self.scores = [0] * 4

    def start_round(self) -> None:
        self.table.deal_round(self.zone("deck"), "hand", 13)
        self.points = [0] * 4  # those taken in this deal
        self.tricks = 0
        self.lead: int | None = None
        self.hearts_broken = not self.game.settings["break_hearts"]
        passing = self.game.settings["passing"]
        self.passing = list(SEATS_AWAY)[self.round % 4] if passing == "rotating" else passing
        self.continue_passing()

    def actions(self) -> Any:
        if self.passing != "none":
            return Pass.each(self.cards("hand"))
        return Play.each(self.table.follow(self.zone("hand"), *self.duties()))

    def duties(self) -> tuple[frozenset[int], ...]:
        """Return some sets of cards. A seat must play from the first of which it holds any."""
        if self.lead is None:
            return FIRST_LEAD if self.tricks == 0 else () if self.hearts_broken else NO_HEARTS
        if self.tricks == 0 and self.game.settings["safe_first_trick"]:
            return FOLLOW[self.lead] + NO_POINTS
        return FOLLOW[self.lead]

    def play_together(self, choices: dict[int, Any]) -> None:
        for seat, choice in choices.items():
            self.table.play(choice.card, self.zone("hand", seat), self.zone("passed", seat))
        if len(self.cards("passed")) == 3:
            for seat in range(4):
                receiver = (seat + SEATS_AWAY[self.passing]) % 4
                self.table.deal(self.zone("passed", seat), self.zone("hand", receiver), 3)
            self.passing = "none"
        self.continue_passing()

    def continue_passing(self) -> None:
        """Have every seat pick another card to pass or, if there is none to pass, start play."""
        if self.passing != "none":
            self.choose_together(shown=False)
        else:
            self.turn = next(seat for seat in range(4) if TWO_OF_CLUBS in self.cards("hand", seat))
            self.table.show_all(self.table.find(self.zone("hand"), TWO_OF_CLUBS))

    def play(self, action: Any) -> None:
        card, table, trick = action.card, self.table, self.zone("trick")
        table.play_following(card, self.zone("hand"), trick, *self.duties())
        if self.lead is None:
            self.lead = card
        if DECK.points[card] and (card != QUEEN_OF_SPADES or self.game.settings["queen_breaks"]):
            self.hearts_broken = True
        self.turn = (self.turn + 1) % 4
        if table.count(trick) == 4:  # and so the turn is back with the leader
            self.take_trick(trick)

    def take_trick(self, trick: int) -> None:
        cards = self.table.cards(trick)
        self.turn = winner = (self.turn + DECK.trick_winner(cards)) % 4
        self.announce(TakesTrick(winner))
        self.table.deal(trick, self.zone("won"), 4)
        for card in cards:
            self.points[winner] += DECK.points[card]
        self.tricks, self.lead = self.tricks + 1, None
        if self.tricks == 13:
            self.score_deal()

    def score_deal(self) -> None:
        points, settings = self.points, self.game.settings
        if 26 in points:
            self.announce(ShootsMoon(points.index(26)))
            self.count_event("shot the moon")
            points = [26 - taken for taken in points]
        for seat in range(4):
            bonus = settings["jack_bonus"] and JACK_OF_DIAMONDS in self.cards("won", seat)
            self.scores[seat] += points[seat] - (10 if bonus else 0)
        if max(self.scores) >= settings["target"]:
            self.finish([-score for score in self.scores])
        else:
            self.next_round()
