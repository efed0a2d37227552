"""The cards, zones, settings and bots of Euchre."""

from cardlab import Card, Game, Option, RosterBot, Zone
from cardlab.games.euchre.bots import Steady
from cardlab.games.euchre.display import EuchreDisplay
from cardlab.games.euchre.rulebook import RULEBOOK
from cardlab.games.euchre.rules import ACTIONS, DECK, NEWS, EuchreRules


class Euchre(Game):
    name = "euchre"
    about = "name trumps with your partner, and take three tricks of five"
    state = EuchreRules
    actions = ACTIONS
    announcements = NEWS
    rulebook = RULEBOOK
    display = EuchreDisplay
    seat_names = ("North", "East", "South", "West")
    teams = ((0, 2), (1, 3))
    objective = "payoff"
    zero_sum = True
    options = (
        Option("players", 4, 4, 4),
        Option("target", 0, 0, 21, "the score that wins the game, usually 10; 0 plays one deal"),
        Option("stick_the_dealer", True, about="whether the dealer must bid if nobody else does"),
        Option("lone_defender", False, about="whether a defender may also play alone"),
    )
    roster = (RosterBot("steady", "bids on its trumps and aces, and wins tricks cheaply", Steady),)
    fallbacks = ("steady", "random")

    def cards(self) -> list[Card]:
        return list(DECK)

    def zones(self) -> list[Zone]:
        return [
            Zone("deck"),
            Zone("hand", seen_by="owner", ordered=False, places=5),
            Zone("turned up", seen_by="all", places=1),
            Zone("buried", places=1),
            Zone("trick", seen_by="all", places=4),
            Zone("played", seen_by="all"),
        ]

    def payoff_range(self) -> tuple[float, float]:
        most = max(self.settings["target"], 1) + 3
        return -most, most
