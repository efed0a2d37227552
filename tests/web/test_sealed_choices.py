"""Every seat that is choosing may send its choice at any time."""

import sys

import pytest
from harness import ROOT
from web.clients import Player, Server, actions, room_for_two

from cardlab.web import limits, store
from cardlab.web.catalog import OfferedGame
from cardlab.web.editing.game_versions import GameVersions
from cardlab.web.messages import MoveMessage
from cardlab.web.room import Room

ENDLESS_IF_EQUAL = """
import cardlab

class Rules(cardlab.State):
    def start_round(self): self.choose_together()
    def actions(self): return range(100)
    def play_together(self, choices):
        while choices[0] == choices[1]: pass
        self.finish([choices[0], choices[1]])

class Higher(cardlab.Game):
    name, state, teams = "higher", Rules, ()
    def cards(self): return [cardlab.Card("x")]
    def zones(self): return [cardlab.Zone("deck")]
"""


def test_a_later_seat_chooses_first_and_nobody_learns_what(server):
    ann, bo = room_for_two(server, "orchard", bot="greedy", length=0)
    for seat in ann, bo:
        seat.until(lambda frame: frame["choosing"] == [0, 1])  # the bot has not waited either
        assert seat.frame["turn"] == seat.frame["seat"]
    before, own = ann.frame, actions(bo.frame)[-1]
    assert "not among" in bo.refusal("move", step=0, action=10**30)
    bo.move(own)
    assert bo.frame["moves"] == []
    assert bo.frame["sealed"]["label"]
    assert "already chosen" in bo.refusal("move", step=0, action=own)
    assert ann.until(lambda frame: frame["choosing"] == [0]) | {"choosing": [0, 1]} == before

    ann.move(first := actions(ann.frame)[0])
    assert ann.frame["step"] == 3
    assert [action for action, _ in server.stored(ann.table)[1][:2]] == [first, own]


def test_a_hint_is_one_of_the_sealed_choices(server):
    seat = Player(server).open("orchard", bot="greedy", length=0)
    seat.send("hint")
    assert seat.next("hint")["path"] in [path for _, *path in seat.frame["moves"]]


@pytest.mark.slow
def test_a_sealed_choice_outlives_a_kill_and_a_bot_makes_an_absent_players(tmp_path):
    with Server(tmp_path / "table", ROOT / "examples/orchard.py") as server:
        ann, bo = room_for_two(server, "orchard", seats=2, length=0)
        bo.move(own := actions(bo.frame)[-1])
    with Server(tmp_path / "table", ROOT / "examples/orchard.py", "--away", 0.1) as server:
        bo = Player(server, token=bo.player.token).visit(ann.table)
        assert (bo.frame["choosing"], bo.frame["moves"]) == ([0], [])
        bo.until(lambda frame: frame["step"] > 0)
        assert server.stored(ann.table)[1][1][0] == own


def test_if_the_rules_never_return_from_the_choices_everyone_chooses_again(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "higher.py").write_text(ENDLESS_IF_EQUAL)
    offer = OfferedGame(str(tmp_path / "higher.py"), {})
    people = [store.Person("ann", "Ann"), store.Person("bo", "Bo")]
    record = store.StoredTable("id", "higher", "room", offer.rules, {}, 1, "", "", people, True)
    with store.opened(tmp_path / "table") as kept:
        kept.save(record)
        room = Room(offer, record, kept, GameVersions([offer]))

        def choose(seat, action):
            room.move(seat, MoveMessage(type="move", step=0, action=action))

        choose(1, 7)
        with monkeypatch.context() as patch:
            patch.setattr(limits, "RULES_SECONDS", 0.3)
            with pytest.raises(limits.Refusal, match=r"TimeoutError \(higher.py, line 8\)"):
                choose(0, 7)
        assert room.awaited() == [0, 1]
        choose(1, 8)
        choose(0, 7)
        assert kept.listed("id").result["payoffs"] == [7, 8]
