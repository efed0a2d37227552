"""Small games with partners, in which each seat picks a number from 0 to 2."""

import cardlab

PAIRS = ((0, 2), (1, 3))
ONE_AGAINST_TWO = ((0,), (1, 2))
THREE_PAIRS = ((0, 3), (1, 4), (2, 5))


class Fixed(cardlab.Bot):
    PARAMETERS = (cardlab.Option("pick", 1, 0, 2),)

    def act(self, view):
        return self.params["pick"]


class Crash(cardlab.Bot):
    def act(self, view):
        raise ValueError("broken")


def game_of(score, seats, turns=1, **declared):
    """Return a game whose payoffs are `score(picks, chance)`, after some `turns` of each seat."""

    class Rules(cardlab.State):
        def start_round(self):
            self.picks = []

        def actions(self):
            return [0, 1, 2]

        def play(self, action):
            self.picks.append(action)
            self.turn = len(self.picks) % self.seats
            if len(self.picks) == turns * self.seats:
                self.finish(score(self.picks, self.chance))

    members = {
        "name": "picks",
        "state": Rules,
        "options": (cardlab.Option("players", seats, seats, seats), cardlab.Option("idle", False)),
        "roster": (
            cardlab.RosterBot("low", "picks 0", Fixed, {"pick": 0}),
            cardlab.RosterBot("high", "picks 2", Fixed, {"pick": 2}),
        ),
        "cards": lambda self: [cardlab.Card("x")],
        "zones": lambda self: [cardlab.Zone("deck")],
    }
    return type("Picks", (cardlab.Game,), members | declared)()


def lottery(teams, *, declare=True, **declared):
    """A team holds one ticket, and as many more as its lowest pick. One ticket wins.

    So `high` beats `low` three times in four. The winners share what the losers pay.
    """
    seats = sum(map(len, teams))

    def score(picks, chance):
        tickets = [team for team in teams for _ in range(1 + min(picks[seat] for seat in team))]
        winners = chance.choice(tickets)
        return [(seats - len(winners)) / len(winners) if s in winners else -1 for s in range(seats)]

    return game_of(score, seats, zero_sum=True, teams=teams if declare else None, **declared)


def together(seats=2, *, declare=True, **declared):
    """Every seat scores the mean of the picks, and one more if a coin falls well."""

    def score(picks, chance):
        return [sum(picks) / seats + chance.below(2)] * seats

    return game_of(score, seats, teams=(range(seats),) if declare else None, **declared)
