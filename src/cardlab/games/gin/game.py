"""Gin Rummy's cards, zones, settings and bots."""

from cardlab import Card, Game, Option, RosterBot, Zone
from cardlab.games.gin.bots import Melder
from cardlab.games.gin.display import GinDisplay
from cardlab.games.gin.melds import DECK
from cardlab.games.gin.rulebook import RULEBOOK
from cardlab.games.gin.rules import ACTIONS, NEWS, GinRules

MOST_DEADWOOD = 98  # two each of the kings, queens, jacks, tens and nines, with no run


class Gin(Game):
    name = "gin"
    about = "Gin Rummy: draw and discard to make sets and runs, then knock"
    state = GinRules
    actions = ACTIONS
    announcements = NEWS
    rulebook = RULEBOOK
    display = GinDisplay
    objective = "payoff"
    zero_sum = True
    options = (
        Option("knock_limit", 10, 0, 10, "the most deadwood for a knock; 0 allows only gin"),
        Option("oklahoma", False, about="whether the first upcard sets the limit for a knock"),
        Option("gin_bonus", 25, 0, 100, "the bonus for going gin"),
        Option("undercut_bonus", 25, 0, 100, "the bonus for an undercut"),
        Option("target", 0, 0, 500, "the score that ends a game of several deals; 0 plays one"),
    )
    roster = (RosterBot("melder", "keeps the cards that are likeliest to meld", Melder),)
    fallbacks = ("melder", "random")

    def cards(self) -> list[Card]:
        return list(DECK)

    def zones(self) -> list[Zone]:
        return [
            Zone("stock"),
            Zone("hand", seen_by="owner", ordered=False, places=11),
            Zone("discards", seen_by="all"),
        ]

    def payoff_range(self) -> tuple[float, float]:
        settings = self.settings
        one_deal = max(MOST_DEADWOOD + settings["gin_bonus"], 10 + settings["undercut_bonus"])
        most = max(settings["target"] - 1, 0) + one_deal
        return -most, most
