"""The rules of Euchre."""

from typing import Any, ClassVar, NamedTuple

from cardlab import SEAT, Actions, Announcements, Deck, State

DECK = Deck.french("9TJQKA")
SAME_COLOUR = {"clubs": "spades", "diamonds": "hearts", "hearts": "diamonds", "spades": "clubs"}
MOST_DEALS = 100

ACTIONS = Actions()
Play = ACTIONS.add("play", card=DECK)
Discard = ACTIONS.add("discard", card=DECK)
Pass = ACTIONS.add("pass")
OrderUp = ACTIONS.add("order up", says="orders up the upcard")
Call = ACTIONS.add("call", suit=list(SAME_COLOUR))
GoAlone = ACTIONS.add("go alone")
KeepPartner = ACTIONS.add("keep partner", says="plays with their partner")

NEWS = Announcements()
TakesTrick = NEWS.add("trick", says="{seat} takes the trick", seat=SEAT)
Scores = NEWS.add("score", says="{seat} and partner score {points}", seat=SEAT, points=[1, 2, 4])


class CardOrder(NamedTuple):
    suit: list[str]
    rank: list[int]


def card_order(trump: str) -> CardOrder:
    """Return each card's suit and rank, where the top trumps are the two jacks called bowers."""
    right, left = DECK.card("J" + trump[0]), DECK.card("J" + SAME_COLOUR[trump][0])
    suit, rank = list(DECK.suit), list(DECK.rank)
    suit[left], rank[left], rank[right] = trump, 6, 7  # an ace's rank is 5
    return CardOrder(suit, rank)


CARD_ORDERS = {trump: card_order(trump) for trump in SAME_COLOUR}
# For each trump and card, the cards that follow its suit.
SUIT_MATES = {
    trump: [frozenset(card for card in DECK.all if suit[card] == own) for own in suit]
    for trump, (suit, _) in CARD_ORDERS.items()
}


class EuchreRules(State):
    TYPES: ClassVar = {
        "dealer": SEAT,
        "maker": SEAT,
        "sitting_out": SEAT,
        "upcard": DECK,
        "lead": DECK,
    }

    def setup(self) -> None:
        self.scores = [0, 0]  # a seat's team is seat % 2

    def start_round(self) -> None:
        self.turn, self.dealer = self.round % 4, (self.round + 3) % 4
        self.table.deal_round(self.zone("deck"), "hand", 5, first=self.turn)
        self.table.deal(self.zone("deck"), self.zone("turned up"))
        self.upcard = self.cards("turned up")[0]
        self.phase, self.passes, self.trump = "bid", 0, ""
        self.maker: Any = None
        self.lead: int | None = None
        self.sitting_out: list[int] = []
        self.tricks = [0, 0]

    def actions(self) -> Any:
        match self.phase:
            case "play":
                return Play.each(self.table.follow(self.zone("hand"), self.suit_led()))
            case "bid" if self.passes < 4:
                return [Pass(), OrderUp()]
            case "bid":
                calls = Call.each(suit for suit in SAME_COLOUR if suit != DECK.suit[self.upcard])
                stuck = self.passes == 7 and self.game.settings["stick_the_dealer"]
                return calls if stuck else [Pass(), *calls]
            case "discard":
                return Discard.each(self.cards("hand"))
        return [KeepPartner(), GoAlone()]

    def play(self, action: Any) -> None:
        match action:
            case Play(card):
                trick = self.zone("trick")
                self.table.play_following(card, self.zone("hand"), trick, self.suit_led())
                self.lead = card if self.lead is None else self.lead
                self.turn = (self.turn + 1) % 4
                while self.turn in self.sitting_out:
                    self.turn = (self.turn + 1) % 4
                if self.table.count(trick) == 4 - len(self.sitting_out):
                    self.take_trick()
            case Pass():
                self.passes, self.turn = self.passes + 1, (self.turn + 1) % 4
                if self.passes == 4:
                    self.table.deal(self.zone("turned up"), self.zone("buried"))
                elif self.passes == 8:
                    self.end_deal()
            case OrderUp():
                self.maker, self.trump, self.phase = self.turn, DECK.suit[self.upcard], "discard"
                self.choose_together([self.dealer], shown=False)
            case Call(suit):
                self.maker, self.trump, self.phase = self.turn, suit, "partners"
            case GoAlone() | KeepPartner():
                self.settle_partners(alone=action == GoAlone())

    def play_together(self, choices: dict[int, Any]) -> None:
        self.table.play(choices[self.dealer].card, self.zone("hand"), self.zone("buried"))
        self.table.deal(self.zone("turned up"), self.zone("hand"))
        self.turn, self.phase = self.maker, "partners"

    def settle_partners(self, alone: bool) -> None:
        """The maker is asked first, and then the defenders if they too may play alone."""
        if alone:
            self.sitting_out.append((self.turn + 2) % 4)
        defenders = [seat for seat in self.players_after(self.dealer) if (seat - self.maker) % 2]
        asked = [self.maker, *defenders] if self.game.settings["lone_defender"] else [self.maker]
        waiting = asked[asked.index(self.turn) + 1 :]
        self.turn = (waiting or self.players_after(self.dealer))[0]
        self.phase = "partners" if waiting else "play"

    def players_after(self, seat: int) -> list[int]:
        """Return the seats that take part in the deal, clockwise from the left of `seat`."""
        return [s % 4 for s in range(seat + 1, seat + 5) if s % 4 not in self.sitting_out]

    def suit_led(self) -> frozenset[int]:
        return DECK.all if self.lead is None else SUIT_MATES[self.trump][self.lead]

    def take_trick(self) -> None:
        trick, (suit, rank) = self.cards("trick"), CARD_ORDERS[self.trump]
        winner = DECK.trick_winner(trick, self.trump, suit=suit, rank=rank)
        self.turn = self.players_after(self.turn - 1)[winner]  # the turn was back with the leader
        self.announce(TakesTrick(self.turn))
        self.table.deal(self.zone("trick"), self.zone("played"), len(trick))
        self.tricks[self.turn % 2] += 1
        self.lead = None
        if not self.table.count(self.zone("hand")):
            self.score_deal()

    def score_deal(self) -> None:
        made = self.tricks[self.maker % 2]
        team = self.maker % 2 if made >= 3 else 1 - self.maker % 2
        alone = any(seat % 2 == team for seat in self.sitting_out)
        points = 1 if made in (3, 4) else 4 if alone else 2
        self.announce(Scores(team, points))
        self.count_event("makers euchred", made < 3)
        self.count_event("makers took every trick", made == 5)
        self.scores[team] += points
        self.end_deal()

    def end_deal(self) -> None:
        if max(self.scores) >= self.game.settings["target"] or self.round + 1 == MOST_DEALS:
            lead = self.scores[0] - self.scores[1]
            self.finish([lead, -lead, lead, -lead])
        else:
            self.next_round()
