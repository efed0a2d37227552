"""Go Fish, for three to five seats. It shows both ways to declare what a move reveals."""

from collections import Counter

from cardlab import SEAT, Actions, Deck, Display, Game, Option, Rule, State, Zone

FACES = "A23456789"
DECK = Deck.french(FACES)

ACTIONS = Actions()
Ask = ACTIONS.add("ask", says="asks {seat} for {face}", seat=SEAT, face=list(FACES))


class FishRules(State):
    def start_round(self):
        self.table.deal_round(self.zone("stock"), "hand", self.game.settings["hand"])
        self.books = [0] * self.seats
        self.least = [{} for _ in range(self.seats)]  # how many of a face each is known to hold
        for seat in range(self.seats):
            self.lay_books(seat)

    def actions(self):
        others = [seat for seat in range(self.seats) if seat != self.turn]
        return Ask.each(others, self.faces_held(self.turn))

    def play(self, action):
        table, asker, face = self.table, self.turn, action.face
        hand, theirs = self.zone("hand"), self.zone("hand", action.seat)
        caught = [card for card in table.cards(theirs) if DECK.face[card] == face]
        self.least[asker][face] = self.least[asker].get(face, 1) + len(caught)
        self.least[action.seat].pop(face, None)
        for card in caught:
            table.play(card, theirs, hand, face_up=True)
        table.rule_out(theirs, DECK.where(face=face))  # "none of these" takes one line
        if not caught:
            table.deal(self.zone("stock"), hand)
            self.turn = (asker + 1) % self.seats
        self.lay_books(asker)
        if not self.cards("stock") or not all(map(self.faces_held, range(self.seats))):
            self.finish(self.books)

    def is_possible(self):
        """Any other inference goes here: a seat holds a face that it has asked for, but no book."""
        for seat, least in enumerate(self.least):
            held = self.faces_held(seat)
            if not all(least.get(face, 0) <= held[face] < 4 for face in [*least, *held]):
                return False
        return True

    def lay_books(self, seat):
        for face, count in self.faces_held(seat).items():
            if count == 4:
                for card in sorted(DECK.where(face=face)):
                    self.table.play(card, self.zone("hand", seat), self.zone("books", seat))
                self.books[seat] += 1
                self.least[seat].pop(face, None)

    def faces_held(self, seat):
        return Counter(DECK.face[card] for card in self.cards("hand", seat))


class FishDisplay(Display):
    attributes = ()

    def prompt(self, view):
        return "Pick one of your cards, and ask a player for more of its face."


class Fish(Game):
    name = "fish"
    about = "ask for faces and lay down books of four, until the stock or a hand is empty"
    state = FishRules
    actions = ACTIONS
    display = FishDisplay
    rulebook = (
        Rule("Asking", "Ask a player for a face that you hold. If you get any, go again."),
        Rule("Fishing", "If they have none, draw a card from the stock, and your turn is over."),
        Rule(
            "Books", "Four of a face are a book. When the stock or a hand is empty, most books win."
        ),
    )
    options = (Option("players", 3, 3, 5), Option("hand", 5, 5, 7, "the cards dealt to each seat"))

    def cards(self):
        return DECK

    def zones(self):
        return [
            Zone("stock"),
            Zone("books", seen_by="all", each_seat=True),
            Zone("hand", seen_by="owner", ordered=False),
        ]
