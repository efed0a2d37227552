"""A cooperative game in plain numbers: each seat holds three cards that only the other sees."""

from cardlab import Card, Game, State, Zone

CARDS = [Card(f"{colour}{number}", copies=2) for colour in "RGB" for number in (1, 2, 3)]
PLACES = ["place0", "place1", "place2"]
TELLS = "RGB123"


class LanternRules(State):
    def start_round(self):
        self.lit, self.slips, self.turns = [0, 0, 0], 0, 0
        for seat in range(2):
            for name in PLACES:
                self.draw(name, seat)

    def draw(self, name, seat):
        place = self.table.move(self.table.top(0), self.table.zone(name, seat))
        self.table.show(place, 1 - seat)

    def actions(self):
        return list(range(3 + len(TELLS)))

    def play(self, action):
        table = self.table
        if action < 3:
            place = table.top(table.zone(PLACES[action], self.turn))
            colour, rank = divmod(table.card(place), 3)
            fits = self.lit[colour] == rank
            table.move(place, table.zone("lanterns" if fits else "waste"))
            self.lit[colour] += fits
            self.slips += not fits
            self.draw(PLACES[action], self.turn)
        else:
            told = {card for card, kind in enumerate(CARDS) if TELLS[action - 3] in kind.name}
            zones = [table.zone(name, 1 - self.turn) for name in PLACES]
            hits = [table.cards(zone)[0] in told for zone in zones]
            for zone, hit in zip(zones, hits, strict=True):
                table.rule_out(zone, {*range(9)} - told if hit else told)
            self.announce(sum(hit << at for at, hit in enumerate(hits)))
        self.turn, self.turns = 1 - self.turn, self.turns + 1
        if self.slips == 2 or self.turns == 12:
            self.finish([int(sum(self.lit) == 9)] * 2)


class Lanterns(Game):
    name = "lanterns"
    state = LanternRules

    def cards(self):
        return CARDS

    def zones(self):
        places = [Zone(name, each_seat=True, places=1) for name in PLACES]
        shared = [Zone(name, seen_by="all", ordered=False) for name in ("lanterns", "waste")]
        return [Zone("deck"), *places, *shared]

    def action_name(self, action):
        return f"play place {action}" if action < 3 else f"hint 1 to the left: {TELLS[action - 3]}"
