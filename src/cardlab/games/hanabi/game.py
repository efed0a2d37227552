"""Hanabi's cards, zones, settings and bots."""

from cardlab import Card, Game, Option, RosterBot, Zone
from cardlab.games.hanabi.bots import Conventional
from cardlab.games.hanabi.display import HanabiDisplay
from cardlab.games.hanabi.rulebook import RULEBOOK
from cardlab.games.hanabi.rules import ACTIONS, DECK, NEWS, HanabiRules


class Hanabi(Game):
    name = "hanabi"
    about = "build five fireworks together, seeing every hand but your own"
    state = HanabiRules
    actions = ACTIONS
    announcements = NEWS
    rulebook = RULEBOOK
    display = HanabiDisplay
    objective = "payoff"
    options = (
        Option("players", 2, 2, 5),
        Option("colours", 5, 3, 6, "the number of colours, each of ten cards"),
        Option("hints", 8, 1, 20, "the hint tokens at the start, and the most that there can be"),
        Option("lives", 3, 1, 10, "the number of misplays that loses the game"),
        Option("keep_score", False, about="whether a lost game keeps its score, or scores 0"),
    )
    roster = (RosterBot("conventional", "hints which card to play or to keep", Conventional),)
    fallbacks = ("conventional", "random")

    @property
    def teams(self) -> list[range]:  # type: ignore[override]
        return [range(self.seats)]

    def cards(self) -> list[Card]:
        return list(DECK)[: 5 * self.settings["colours"]]

    def zones(self) -> list[Zone]:
        return [
            Zone("deck"),
            Zone("hand", seen_by="others", places=5),
            Zone("played", seen_by="all", ordered=False),
            Zone("discards", seen_by="all", ordered=False),
        ]

    def payoff_range(self) -> tuple[float, float]:
        return 0, 5 * self.settings["colours"]
