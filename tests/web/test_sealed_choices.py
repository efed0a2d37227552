"""Every seat that is choosing may send its choice at any time."""

import pytest
from harness import ROOT
from web.clients import Player, Server, actions, room_for_two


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
