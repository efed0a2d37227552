"""A replay marks moves by what they cost, and agrees with the hints."""

import pytest
from web.clients import Player, Server

pytestmark = pytest.mark.slow

RULES = """
import cardlab

class Picks(cardlab.State):
    '''Saying 0 costs three points, and the other numbers are as good as each other.'''

    def start_round(self):
        self.said = []

    def actions(self):
        return [0, 1, 2, 3]

    def play(self, action):
        self.said.append(action)
        self.turn = 1 - self.turn
        if len(self.said) == 12:
            self.finish([-3 * self.said[seat::2].count(0) for seat in (0, 1)])

class Whimsical(cardlab.Bot):
    def act(self, view):
        return self.rng.choice([1, 2, 3])

class Careless(cardlab.Bot):
    def act(self, view):
        return 0

class Picking(cardlab.Game):
    name, state, objective, teams = "picking", Picks, "payoff", ()
    roster = (cardlab.RosterBot("whim", "", Whimsical), cardlab.RosterBot("careless", "", Careless))
    fallbacks = ("whim", "random")

    def cards(self):
        return [cardlab.Card("unused")]

    def zones(self):
        return [cardlab.Zone("deck")]
"""


def marks(player, table):
    replay = player.get(f"tables/{table}/replay")
    assert replay["judged"]
    return [scene["mark"] for scene in replay["scenes"] if "mark" in scene]


def hint(seat):
    seat.send("hint")
    path = seat.next("hint")["path"]
    return next(action for action, *way in seat.frame["moves"] if way == path)


def test_only_costly_moves_are_marked_and_a_restart_changes_nothing(tmp_path):
    """The champion picks at random, and in the second game it gives bad advice too."""
    (tmp_path / "picking.py").write_text(RULES)
    wild = RULES.replace('"picking"', '"wild"').replace("[1, 2, 3])", "[0, 0, 1])")
    (tmp_path / "wild.py").write_text(wild)
    server = Server(
        tmp_path / "table", tmp_path / "picking.py", tmp_path / "wild.py", "--think", 60
    )
    with server:
        ann = Player(server)
        seat = ann.open("picking", bot="careless", length=0)
        for action in 1, 0, 2, 3, 0, 1:
            seat.wait()
            seat.move(action)
        seat.wait()
        obedient = ann.open("wild", bot="careless", length=1)
        while "result" not in obedient.wait():
            advised = hint(obedient)
            assert hint(obedient) == advised
            obedient.move(advised)
        before = marks(ann, seat.table)
        assert marks(ann, obedient.table) == []
    assert [(mark["played"].lower(), mark["cost"], mark["cost_text"]) for mark in before] == [
        ("action 0", 3, "3 points")
    ] * 2
    assert before[0]["would"] == f"choose {before[0]['better'].lower()}"
    with server:
        ann = Player(server, token=ann.token)
        assert (marks(ann, seat.table), marks(ann, obedient.table)) == (before, [])
