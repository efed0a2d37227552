"""Cheat: lay cards face down, claim that they are of the face that is due, and hope to be believed.

It shows an action that holds several cards and stays secret, and answers out of turn.
"""

from itertools import combinations

from cardlab import SEAT, Actions, Announcements, Deck, Display, Game, Option, Rule, State, Zone

FACES = "9TJQKA"
DECK = Deck.french(FACES)
COUNTS = range(1, 4)
MOST_CLAIMS = 18  # or players who challenge everything might never finish

ACTIONS = Actions()
Lay = ACTIONS.add("lay", cards=DECK.choose(1, 3))
Challenge = ACTIONS.add("challenge")
Believe = ACTIONS.add("believe")

NEWS = Announcements()
Claim = NEWS.add("claim", says="{seat} claims {n} x {face}", seat=SEAT, n=COUNTS, face=list(FACES))
Takes = NEWS.add("takes", says="{seat} takes the pile", seat=SEAT)


class CheatRules(State):
    TYPES = {"claimant": SEAT}  # noqa: RUF012

    def start_round(self):
        self.table.deal_round(self.zone("deck"), "hand", 5)
        self.due = FACES[0]
        self.claimant = None
        self.claims = 0

    def actions(self):
        if self.claimant is not None:
            return [Challenge(), Believe()]
        return Lay.each(cards for n in COUNTS for cards in combinations(self.cards("hand"), n))

    def is_secret(self, action):
        return isinstance(action, Lay)

    def play(self, action):
        following = (self.turn + 1) % self.seats
        match action:
            case Lay(cards):
                for card in cards:
                    self.table.play(card, self.zone("hand"), self.zone("laid"))
                self.announce(Claim(self.turn, len(cards), self.due))
                self.claimant, self.turn = self.turn, following
            case Believe() if following != self.claimant:
                self.turn = following
            case Believe():
                self.move_all("laid", self.zone("pile"))
                self.end_claim()
            case Challenge():
                self.table.show_zone(self.zone("laid"))
                honest = all(DECK.face[card] == self.due for card in self.cards("laid"))
                loser = self.turn if honest else self.claimant
                self.announce(Takes(loser))
                self.move_all("laid", self.zone("hand", loser))
                self.move_all("pile", self.zone("hand", loser))
                self.end_claim()

    def move_all(self, name, target):
        self.table.deal(self.zone(name), target, len(self.cards(name)))

    def end_claim(self):
        self.claims += 1
        if not self.cards("hand", self.claimant) or self.claims == MOST_CLAIMS:
            self.finish([-len(self.cards("hand", seat)) for seat in range(self.seats)])
        else:
            self.due = FACES[self.claims % len(FACES)]
            self.turn, self.claimant = (self.claimant + 1) % self.seats, None


class CheatDisplay(Display):
    zones = {"deck": "hidden"}  # noqa: RUF012
    attributes = ("due",)
    lowest_wins = True

    def prompt(self, view):
        due = view.due.replace("T", "10")
        if view.claimant is None:
            return f"Lay one to three cards face down, and claim that their face is {due}."
        laid = f"{len(view.cards('laid'))} x {due}"
        return f"{self.player(view.claimant)} claims to have laid {laid}. Do you believe it?"

    def scores(self, view):
        return [len(view.cards("hand", seat)) for seat in range(view.seats)]


class Cheat(Game):
    name = "cheat"
    about = "shed your cards face down, and lie about them if you must; the fewest cards win"
    state = CheatRules
    actions = ACTIONS
    announcements = NEWS
    display = CheatDisplay
    rulebook = (
        Rule("Aim", "Get rid of your five cards. After 18 claims, the fewest cards win."),
        Rule("Claims", "Lay one to three cards face down, as cards of the face that is due."),
        Rule(
            "Challenges", "A challenged liar takes the pile. If it was true, the challenger does."
        ),
    )
    teams = ()
    options = (Option("players", 3, 2, 4),)

    def cards(self):
        return DECK

    def zones(self):
        hand = Zone("hand", seen_by="owner", ordered=False)
        return [Zone("deck"), hand, Zone("laid"), Zone("pile")]
