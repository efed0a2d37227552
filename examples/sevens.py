"""Sevens for two pairs of partners, with a bot of its own on the roster."""

from cardlab import Actions, Bot, Deck, Display, Game, Option, RosterBot, Rule, State, Zone

DECK = Deck.french("3456789TJ")
SEVENS = DECK.where(face="7")

ACTIONS = Actions()
Play = ACTIONS.add("play", card=DECK)
Knock = ACTIONS.add("knock")


class SevensRules(State):
    def start_round(self):
        self.table.deal_round(self.zone("deck"), "hand", len(DECK) // 4)
        self.playable = sorted(SEVENS)

    def actions(self):
        return Play.each(card for card in self.cards("hand") if card in self.playable) or [Knock()]

    def play(self, action):
        match action:
            case Play(card):
                self.table.play(card, self.zone("hand"), self.zone("layout"))
                self.playable = sorted({*self.playable, *neighbours(card)} - {card})
            case Knock():
                self.table.rule_out(self.zone("hand"), self.playable)
        if self.cards("hand"):
            self.turn = (self.turn + 1) % 4
        else:
            self.finish([1 if seat % 2 == self.turn % 2 else -1 for seat in range(4)])


def neighbours(card):
    """Return the cards that playing this one lets in: the next of its suit, away from the seven."""
    rank, seven = DECK.rank[card], DECK.rank[min(SEVENS)]
    ranks = [rank + step for step in (-1, 1) if step * (rank - seven) >= 0]
    return DECK.where(suit=DECK.suit[card], rank=ranks)


class Blocker(Bot):
    """Opens the way for its own cards, and keeps it shut for the rest."""

    PARAMETERS = (Option("spite", 1.0, -2, 2, "the cost of letting in a card that it lacks"),)

    def act(self, view):
        legal, hand = view.legal_actions(), view.cards("hand")
        if len(legal) == 1:
            return legal[0]
        return max(legal, key=lambda play: self.worth(play.card, hand))

    def worth(self, card, hand):
        return sum(
            self.worth(beyond, hand) + (3 if beyond in hand else -self.params["spite"])
            for beyond in neighbours(card)
        )


class SevensDisplay(Display):
    attributes = ()

    def prompt(self, view):
        if Knock() in view.legal_actions():
            return "None of your cards fits, so knock."
        return "Play a seven, or the next card at either end of its suit."


class Sevens(Game):
    name = "sevens"
    about = "build out from the sevens, or knock; the first seat out wins for its pair"
    state = SevensRules
    actions = ACTIONS
    display = SevensDisplay
    rulebook = (
        Rule(
            "Play", "Play a seven, or the next card at either end of its suit. If you can't, knock."
        ),
        Rule("Winning", "The first to play every card wins, and so does their partner."),
    )
    options = (Option("players", 4, 4, 4),)
    seat_names = ("North", "East", "South", "West")
    teams = ((0, 2), (1, 3))
    zero_sum = True
    roster = (RosterBot("blocker", "plays toward its own cards", Blocker),)

    def cards(self):
        return DECK

    def zones(self):
        return [
            Zone("deck"),
            Zone("layout", seen_by="all", ordered=False),
            Zone("hand", seen_by="owner", ordered=False),
        ]

    def payoff_range(self):
        return -1, 1
