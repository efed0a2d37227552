"""The cards, zones, settings and bots of Hearts."""

from cardlab import Card, Game, Option, RosterBot, Zone
from cardlab.games.hearts.bots import Cautious
from cardlab.games.hearts.display import HeartsDisplay
from cardlab.games.hearts.rulebook import RULEBOOK
from cardlab.games.hearts.rules import ACTIONS, DECK, NEWS, SEATS_AWAY, HeartsRules


class Hearts(Game):
    name = "hearts"
    about = "take no hearts and not the queen of spades, or else take them all"
    state = HeartsRules
    actions = ACTIONS
    announcements = NEWS
    rulebook = RULEBOOK
    display = HeartsDisplay
    seat_names = ("North", "East", "South", "West")
    objective = "payoff"
    teams = ()
    options = (
        Option("players", 4, 4, 4),
        Option("target", 0, 0, 500, "the score that ends the game, usually 100; 0 plays one deal"),
        Option("passing", "rotating", about="where cards go", choices=("rotating", *SEATS_AWAY)),
        Option("break_hearts", True, about="whether hearts must be broken before one is led"),
        Option("queen_breaks", True, about="whether the queen of spades also breaks hearts"),
        Option("safe_first_trick", True, about="whether points are barred from the first trick"),
        Option("jack_bonus", False, about="whether the jack of diamonds takes 10 off a score"),
    )
    roster = (RosterBot("cautious", "counts the cards, and keeps clear of points", Cautious),)
    fallbacks = ("cautious", "random")

    def cards(self) -> list[Card]:
        return list(DECK)

    def zones(self) -> list[Zone]:
        return [
            Zone("deck"),
            Zone("hand", seen_by="owner", ordered=False, places=13),
            Zone("passed", seen_by="owner", ordered=False, places=3),
            Zone("trick", seen_by="all", places=4),
            Zone("won", seen_by="all", each_seat=True),
        ]

    def payoff_range(self) -> tuple[float, float]:
        target = self.settings["target"]
        # A seat can keep taking the jack only until another seat reaches the target.
        best = 10 + 2 * target if self.settings["jack_bonus"] else 0
        return -25 - max(target, 1), best
