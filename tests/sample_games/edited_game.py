"""A designer's game in three files, for tests that edit them while it is being served."""

RULES = """
import csv
import enum
from pathlib import Path

import cardlab
from bonus import BONUS

POWER = [int(row["power"]) for row in csv.DictReader((Path(__file__).parent / "cards.csv").open())]

class Mood(enum.Enum):
    CALM = 1

class Rules(cardlab.State):
    def start_round(self):
        self.got, self.plays, self.mood = [BONUS] * self.seats, 0, Mood.CALM

    def actions(self):
        return [0, 1, 2]

    def play(self, action):
        self.got[self.turn] += POWER[action]
        self.turn, self.plays = (self.turn + 1) % self.seats, self.plays + 1
        if self.plays == 2 * self.seats:
            self.finish(self.got)

class High(cardlab.Bot):
    def act(self, view):
        assert view.mood is Mood.CALM
        return POWER.index(max(POWER))

class Faulty(cardlab.Bot):
    def act(self, view):
        return 1 / 0

class Duel(cardlab.Game):
    name, state = "duel", Rules
    options = (cardlab.Option("players", 2, 2, 3),)
    roster = (cardlab.RosterBot("high", "", High), cardlab.RosterBot("faulty", "", Faulty))
    fallbacks = ("high", "random")

    def cards(self):
        return [cardlab.Card("unused")]

    def zones(self):
        return [cardlab.Zone("deck")]
"""


class Project:
    """The first card is worth 1, and the last, which the bot `high` plays, 5."""

    def __init__(self, folder):
        self.folder, self.game = folder, folder / "duel.py"
        self.game.write_text(RULES)
        (folder / "cards.csv").write_text("power\n1\n2\n5\n")
        (folder / "bonus.py").write_text("BONUS = 0\n")

    def edit(self, name, old, new):
        """Save a file whole, as an editor does."""
        text = (self.folder / name).read_text()
        assert text.count(old) == 1
        (self.folder / ".saving").write_text(text.replace(old, new))
        (self.folder / ".saving").replace(self.folder / name)
