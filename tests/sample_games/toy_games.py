"""Small games in plain Python, written as a user would write them, for testing the core."""

import random
from collections import Counter
from itertools import permutations, product

from cardlab import Card, Game, Option, State, Zone


class Idle(State):
    def start_round(self):
        pass

    def actions(self):
        return []

    def play(self, action):
        pass


class Sandbox(Game):
    """A table with every kind of zone and no rules. `pack` has a letter for each card."""

    name = "sandbox"
    state = Idle
    options = (Option("players", 3, 1, 4), Option("pack", "ABCDEF"))

    def cards(self):
        copies = Counter(self.settings["pack"])
        return [
            Card(name, value=at * at - 2, copies=copies[name]) for at, name in enumerate(copies)
        ]

    def zones(self):
        return [
            Zone("deck"),
            Zone("hand", seen_by="owner", ordered=False),
            Zone("rack", seen_by="owner"),
            Zone("slots", each_seat=True, holes=True),
            Zone("pile", seen_by="all"),
            Zone("market", seen_by="all", ordered=False),
            Zone("bag", ordered=False),
        ]


class Scene:
    """A sandbox whose deck starts as `top`, driven by the names of zones and cards."""

    def __init__(self, top="", seed=0, **settings):
        self.game = Sandbox(**settings)
        self.state = self.game.start(seed, decks={0: [self.game.card(name) for name in top]})
        self.table = self.state.table

    def zone(self, name):
        return self.game.layout.names.index(name)

    def place(self, card, zone):
        return self.table.find(self.zone(zone), self.game.card(card))

    def deal(self, zone, count=1, source="deck"):
        self.table.deal(self.zone(source), self.zone(zone), count)

    def move(self, card, source, target, face_up=False):
        self.table.move(self.place(card, source), self.zone(target), face_up)

    def rule_out(self, zone, cards):
        self.table.rule_out(self.zone(zone), [self.game.card(name) for name in cards])

    def sees(self, seat, zone):
        """Return a zone as `seat` sees it, with "?" for a hidden card and "-" for a hole."""
        places = self.state.view(seat).to_dict()["zones"][zone]
        return "".join("-" if place is None else place["card"] or "?" for place in places)

    def watchers(self, seat, zone):
        return [place["seen_by"] for place in self.state.view(seat).to_dict()["zones"][zone]]


def meddle(state, public, private):
    """Do something at a sandbox's table. `private` picks any card of an unordered zone."""
    table, layout = state.table, state.game.layout
    zones = range(layout.zones)
    hands = [table.zone("hand", seat) for seat in range(state.seats)]

    def occupied(zone):
        places = [table.place(zone, at) for at in range(table.size(zone))]
        return [place for place in places if table.card(place) >= 0]

    def pick(zone):
        return (public if layout.ordered[zone] else private).choice(occupied(zone))

    source = public.choice([zone for zone in zones for _ in range(table.count(zone))])
    target = public.choice([*zones, *hands * 4])
    seat = public.randrange(state.seats)
    ordered = [place for zone in zones if layout.ordered[zone] for place in occupied(zone)]
    kind = public.choice(
        ["move"] * 7
        + ["play"] * 2
        + ["show"] * 3
        + ["shuffle", "show_all", "show_zone", "rule_out", "exchange", "swap", "fill", "tag"]
    )
    if kind in ("move", "play") and table.size(target) < len(layout.pack):
        table.move(pick(source), target, kind == "play")
    elif kind == "show":
        table.show(pick(source), seat)
    elif kind == "show_all":
        table.show_all(pick(source))
    elif kind == "show_zone":
        table.show_zone(source, public.choice([seat, seat, -1]))
    elif kind == "shuffle" and layout.ordered[source] and not layout.holes[source]:
        table.shuffle(source)
    elif kind == "rule_out":
        barred = public.sample(range(len(layout.cards)), public.randrange(3))
        void = not set(barred) & set(table.cards(source))
        state.announce(int(void))
        if void:
            table.rule_out(source, barred)
    elif kind == "exchange" and len(ordered) > 1:
        table.exchange(*public.sample(ordered, 2))
    elif kind == "swap":
        name = public.choice(["hand", "hand", "rack", "slots"])
        table.exchange_zones(table.zone(name, seat), table.zone(name, (seat + 1) % state.seats))
    elif kind == "fill":
        slots = table.zone("slots", seat)
        holes = [table.place(slots, at) for at, card in enumerate(table.cards(slots)) if card < 0]
        if holes:
            table.fill(pick(source), holes[0])
    elif kind == "tag" and ordered:
        table.set_tag(public.choice(ordered), public.randrange(8))


def meddled(game, script, world, steps):
    """Yield a sandbox after each step of a script. Worlds differ in the deal and private picks."""
    public, private = random.Random(script), random.Random(f"{script} {world}")
    state = game.start(world)
    for seat in range(game.seats):
        state.table.deal(0, state.table.zone("hand", seat), public.choice([1, 1, 2]) - seat // 3)
    for _ in range(steps):
        meddle(state, public, private)
        yield state


def deal_of(state):
    """Return the names of the cards in each zone of a full state."""
    names = state.game.layout.names
    return {
        name: [state.game.card_name(card) for card in state.table.cards(zone)]
        for zone, name in enumerate(names)
    }


def allows(view, deal):
    """Return whether a deal fits a view, judging by `to_dict` and by brute force alone."""
    described = view.to_dict()
    layout = view.game.layout
    covers, arrangements = [], []
    for zone, (name, places) in enumerate(described["zones"].items()):
        faces = ["--" if place is None else place["card"] for place in places]
        orders = [deal[name]] if layout.ordered[zone] else set(permutations(deal[name]))
        covers += [place.get("notes", []) for place in places if place and place["card"] is None]
        arrangements.append(
            [
                [card for face, card in zip(faces, order, strict=True) if face is None]
                for order in orders
                if all(face in (None, card) for face, card in zip(faces, order, strict=True))
            ]
        )
    notes = described["notes"]
    wanted = [(n, card) for n, note in enumerate(notes) for card in note.get("among", [])]
    for arrangement in product(*arrangements):
        hidden = list(zip([card for part in arrangement for card in part], covers, strict=True))
        if any(card in notes[n].get("none_of", []) for card, cover in hidden for n in cover):
            continue
        spots = [
            [at for at, (card, cover) in enumerate(hidden) if card == name and n in cover]
            for n, name in wanted
        ]
        if any(len(set(chosen)) == len(chosen) for chosen in product(*spots)):
            return True
    return False


class AuctionState(State):
    """Each round, every seat in turn secretly bids 0 to 2 for a face-up card."""

    SECRET = ("bids",)

    def setup(self):
        self.scores = [0] * self.seats
        self.won = {}

    def start_round(self):
        self.bids = []
        self.turn = 0
        for seat in range(self.seats):
            self.table.deal(0, self.table.zone("hand", seat), 2)
        self.table.deal(0, self.table.zone("prize"))

    def actions(self):
        return (0, 1, 2)

    def is_secret(self, action):
        return True

    def play(self, action):
        self.bids.append(action)
        if self.turn + 1 < self.seats:
            self.turn += 1
            return
        winner = self.bids.index(max(self.bids))
        self.announce(winner)
        prize = self.table.cards(self.table.zone("prize"))[0]
        self.scores[winner] += prize - max(self.bids)
        self.won.setdefault(winner, set()).add(prize)
        if self.round + 1 < self.game.settings["rounds"]:
            self.next_round()
        else:
            self.finish(self.scores)

    def imagine_secrets(self, seat, rng):
        self.bids = [rng.below(3) for _ in range(self.turn)]
        if seat < self.turn:
            events = self.view(seat).events()
            self.bids[seat] = next(event.value for event in events if event.kind == "acted")


class Auction(Game):
    name = "auction"
    state = AuctionState
    options = (Option("players", 3, 2, 4), Option("rounds", 3, 1, 9))

    def cards(self):
        return [Card(name, value=value) for value, name in enumerate("ABCDEFGHIJKL")]

    def zones(self):
        return [Zone("deck"), Zone("prize", "all"), Zone("hand", "owner", ordered=False)]
