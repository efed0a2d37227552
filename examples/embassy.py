"""Embassy, a deduction game: hold one card, draw one, play one, and be the last or highest left.

It shows actions with several parts, private looks, swapped hands, elimination and rounds.
"""

from cardlab import (
    SEAT,
    Actions,
    Announcements,
    Display,
    Game,
    Option,
    Rule,
    State,
    Zone,
    read_deck,
)

DECK = read_deck("embassy.csv")
AMBASSADOR = DECK.card("Ambassador")
ACCUSERS = DECK.where(effect="accuse")
TARGETED = DECK.where(effect=["peek", "duel", "dismiss", "swap"])

ACTIONS = Actions()
Discard = ACTIONS.add("discard", card=DECK)
Use = ACTIONS.add("use", says="uses {card} on {target}", card=DECK, target=SEAT)
Accuse = ACTIONS.add(
    "send", says="sends {card} to search {target} for {guess}", card=DECK, target=SEAT, guess=DECK
)

NEWS = Announcements()
Out = NEWS.add("out", says="{seat} is out", seat=SEAT)
Won = NEWS.add("won", says="{seat} wins the round", seat=SEAT)


class EmbassyRules(State):
    TYPES = {"alive": SEAT, "shielded": SEAT, "leader": SEAT}  # noqa: RUF012

    def setup(self):
        self.wins = [0] * self.seats
        self.leader = 0

    def start_round(self):
        self.alive = list(range(self.seats))
        self.shielded = set()
        self.table.deal(self.zone("deck"), self.zone("aside"))
        self.table.deal_round(self.zone("deck"), "hand", 1)
        self.begin_turn(self.leader)

    def begin_turn(self, seat):
        self.turn = seat
        self.shielded.discard(seat)
        self.table.deal(self.zone("deck"), self.zone("hand"))

    def actions(self):
        hand = set(self.cards("hand"))
        targets = [seat for seat in self.alive if seat != self.turn and seat not in self.shielded]
        if not targets:
            return Discard.each(hand)
        return (
            Discard.each(hand - TARGETED - ACCUSERS)
            + Use.each(hand & TARGETED, targets)
            + Accuse.each(hand & ACCUSERS, targets, DECK.all - ACCUSERS)
        )

    def play(self, action):
        self.table.play(action.card, self.zone("hand"), self.zone("discards"))
        match action:
            case Accuse(_, target, guess) if self.held(target) == guess:
                self.knock_out(target)
            case Accuse(_, target, guess):
                self.table.rule_out(self.zone("hand", target), [guess])  # the miss is public
            case Use(card, target):
                self.use(DECK.effect[card], target)
            case Discard(card) if DECK.effect[card] == "shield":
                self.shielded.add(self.turn)
            case Discard(card) if card == AMBASSADOR:
                self.knock_out(self.turn)
        if len(self.alive) > 1 and self.cards("deck"):
            self.begin_turn(next((seat for seat in self.alive if seat > self.turn), self.alive[0]))
        else:
            self.end_round()

    def use(self, effect, target):
        table, theirs = self.table, self.zone("hand", target)
        if effect == "peek":
            table.show_zone(theirs, self.turn)
        elif effect == "swap":
            table.exchange_zones(self.zone("hand"), theirs)
        elif effect == "duel":
            self.duel(self.turn, target)
        elif self.held(target) == AMBASSADOR:
            self.knock_out(target)
        else:
            table.deal(theirs, self.zone("discards", target))
            table.deal(self.zone("deck" if self.cards("deck") else "aside"), theirs)

    def duel(self, attacker, defender):
        self.table.show_zone(self.zone("hand", attacker), defender)
        self.table.show_zone(self.zone("hand", defender), attacker)
        attack, defence = DECK.rank[self.held(attacker)], DECK.rank[self.held(defender)]
        # The loser's card turns face up, so every seat learns what the winner cannot hold.
        if attack > defence:
            self.knock_out(defender)
            self.table.rule_out(self.zone("hand", attacker), DECK.where(rank=range(defence + 1)))
        else:
            self.knock_out(attacker)
            self.table.rule_out(self.zone("hand", defender), DECK.where(rank=range(attack)))

    def held(self, seat):
        return self.cards("hand", seat)[0]

    def knock_out(self, seat):
        self.alive.remove(seat)
        self.table.deal(self.zone("hand", seat), self.zone("discards", seat))
        self.announce(Out(seat))

    def end_round(self):
        for seat in self.alive:
            self.table.show_zone(self.zone("hand", seat))
        # Of equal cards, the one nearest to the round's leader wins.
        in_order = sorted(self.alive, key=lambda seat: (seat - self.leader) % self.seats)
        self.leader = max(in_order, key=lambda seat: DECK.rank[self.held(seat)])
        self.wins[self.leader] += 1
        self.announce(Won(self.leader))
        if self.wins[self.leader] == self.game.settings["wins"]:
            self.finish(self.wins)
        else:
            self.next_round()


class EmbassyDisplay(Display):
    attributes = ("shielded",)
    columns = ("rank", "text")

    def prompt(self, view):
        return "Pick a card to play."

    def facts(self, view):
        return {"out": [self.player(seat) for seat in range(view.seats) if seat not in view.alive]}


class Embassy(Game):
    name = "embassy"
    about = "work out the one card that each rival holds, and knock them out of the round"
    state = EmbassyRules
    actions = ACTIONS
    announcements = NEWS
    display = EmbassyDisplay
    rulebook = (
        Rule("Your turn", "Draw a card, and play one of your two for its effect."),
        Rule("Winning", "The last one in, or else the highest card, wins a round. Win {wins}."),
        *(
            Rule(f"{card.name} (rank {card.rank}, {card.copies} in all)", card.text)
            for card in DECK
        ),
    )
    teams = ()
    options = (Option("players", 3, 2, 4), Option("wins", 2, 1, 7, "the rounds that win the game"))

    def cards(self):
        return DECK

    def zones(self):
        return [
            Zone("deck"),
            Zone("aside"),
            Zone("hand", seen_by="owner", ordered=False),
            Zone("discards", seen_by="all", each_seat=True),
        ]
