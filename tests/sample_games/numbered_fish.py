"""Go Fish, for three to five seats. It shows both ways to declare what a move reveals."""

from cardlab import Game, Option, State, Zone, french_cards

RANKS = "A23456789"


def of_rank(rank):
    return range(4 * rank, 4 * rank + 4)


class FishRules(State):
    def start_round(self):
        for seat in range(self.seats):
            self.table.deal(self.table.zone("stock"), self.hand(seat), self.game.settings["hand"])
        self.books = [0] * self.seats
        self.least = [{} for _ in range(self.seats)]  # how many of a rank each is known to hold
        for seat in range(self.seats):
            self.lay_books(seat)

    def actions(self):
        """An action is a seat to ask, counted from the asker's left, and a rank that is in hand."""
        ranks = sorted(set(self.ranks_held(self.turn)))
        return [left * len(RANKS) + rank for left in range(self.seats - 1) for rank in ranks]

    def play(self, action):
        table, asker = self.table, self.turn
        left, rank = divmod(action, len(RANKS))
        other = (asker + left + 1) % self.seats
        caught = [card for card in table.cards(self.hand(other)) if card in of_rank(rank)]
        self.least[asker][rank] = self.least[asker].get(rank, 1) + len(caught)
        self.least[other].pop(rank, None)
        for card in caught:
            table.play(card, self.hand(other), self.hand(asker), face_up=True)
        table.rule_out(self.hand(other), of_rank(rank))  # "none of these" takes one line
        if not caught:
            table.deal(table.zone("stock"), self.hand(asker))
            self.turn = (asker + 1) % self.seats
        self.lay_books(asker)
        if not all(map(table.count, [table.zone("stock"), *map(self.hand, range(self.seats))])):
            self.finish(self.books)

    def is_possible(self):
        """Any other inference goes here: a seat holds a rank that it has asked for, but no book."""
        for seat, least in enumerate(self.least):
            held = self.ranks_held(seat)
            if not all(least.get(rank, 0) <= held.count(rank) < 4 for rank in {*least, *held}):
                return False
        return True

    def lay_books(self, seat):
        held = self.ranks_held(seat)
        for rank in sorted({rank for rank in held if held.count(rank) == 4}):
            for card in of_rank(rank):
                self.table.play(card, self.hand(seat), self.table.zone("books", seat))
            self.books[seat] += 1
            self.least[seat].pop(rank, None)

    def hand(self, seat):
        return self.table.zone("hand", seat)

    def ranks_held(self, seat):
        return [card // 4 for card in self.table.cards(self.hand(seat))]


class Fish(Game):
    name = "fish"
    about = "ask for ranks and lay down books of four, until the stock or a hand is empty"
    state = FishRules
    options = (Option("players", 3, 3, 5), Option("hand", 5, 5, 7, "the cards dealt to each seat"))

    def cards(self):
        return french_cards(RANKS)

    def zones(self):
        return [
            Zone("stock"),
            Zone("books", seen_by="all", each_seat=True),
            Zone("hand", seen_by="owner", ordered=False),
        ]

    def action_name(self, action):
        left, rank = divmod(action, len(RANKS))
        return f"ask {left + 1} to the left for {RANKS[rank]}"

    def action_count(self):
        return (self.seats - 1) * len(RANKS)
