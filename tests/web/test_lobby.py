"""The waiting room, rematches, each player's list of tables, and the address to share."""

import socket
import time
from types import SimpleNamespace

import psutil
import pytest
from web.clients import Player, names, room_for_two

from cardlab.web.lobby import daily
from cardlab.web.lobby.addresses import Addresses
from cardlab.web.store import DailyResult


def join(server, table, name, **where):
    seat = Player(server, name).visit(table)
    seat.send("sit", name=name, **where)
    seat.until(lambda frame: frame["seat"] is not None)
    return seat


def test_friends_choose_their_seats_and_so_their_partners(server):
    ann = Player(server).open("sevens", "room", bot="random", length=0)
    bo, cy = join(server, ann.table, "Bo", seat=2), join(server, ann.table, "Cy")
    assert names(cy.frame) == ["Ann", "Cy", "Bo", None]
    assert cy.frame["teams"] == [[0, 2], [1, 3]]
    assert cy.refusal("sit", name="Cy", seat=2) == "that seat is taken"
    assert cy.refusal("sit", name="Cy", seat=-1) == "there is no such seat"
    cy.send("sit", name="Cy", seat=3)
    ann.until(lambda frame: frame["people"][3])
    ann.send("sit", name="Ann", seat=3)  # the host swaps
    ann.until(lambda frame: frame["seat"] == 3)
    ann.send("start")
    assert names(bo.until(lambda frame: frame["started"])) == ["Cy", None, "Bo", "Ann"]
    assert "already started" in cy.refusal("sit", name="Cy", seat=1)


def test_a_game_ends_well_with_a_bot_in_the_first_seat(server):
    ann = Player(server).open("leduc", "room", bot="random", length=0)
    ann.send("sit", name="Ann", seat=1)
    ann.send("start")
    assert ann.play(min)["result"] == ann.player.tables()[ann.table]["result"]


def test_only_the_host_starts_the_game_or_frees_a_seat(server):
    ann = Player(server).open("sevens", "room")
    bo = join(server, ann.table, "Bo")
    assert bo.refusal("start") == "only the host can start the game"
    assert bo.refusal("free", seat=0) == "only the host can free a seat"
    assert "nobody else" in ann.refusal("free", seat=2)
    ann.send("free", seat=1)
    assert names(bo.until(lambda frame: frame["seat"] is None)) == ["Ann", None, None, None]
    assert bo.player.tables() == {}


def test_the_next_person_is_host_when_the_host_leaves_and_the_last_clears_the_table(server):
    ann = Player(server).open("sevens", "room")
    bo = join(server, ann.table, "Bo")
    assert Player(server).remove(ann.table).status_code == 403
    ann.player.remove(ann.table)
    assert names(bo.until(lambda frame: frame["host"] == 1)) == [None, "Bo", None, None]
    bo.player.remove(ann.table)
    assert bo.next("closed")["reason"] == "everyone has left this table"
    assert server.query("SELECT * FROM tables WHERE id = ?", ann.table) == []


def test_a_ping_is_answered_even_for_someone_with_no_seat(server):
    onlooker = Player(server).visit(Player(server).open("leduc", "room").table)
    onlooker.send("ping")
    assert onlooker.receive() == {"type": "pong"}


def test_no_two_at_a_table_share_a_name(server):
    host = Player(server, "Guest").open("sevens", "room", bot="random")
    second, third = join(server, host.table, "Guest"), join(server, host.table, "guest")
    assert names(third.frame) == ["Guest", "Guest 2", "guest 3", None]
    for seat, wanted, given in (
        (second, "x" * 24, "x" * 24),
        (third, "x" * 24, "x" * 22 + " 2"),
        (third, "Random", "Random 2"),
    ):
        seat.send("rename", name=wanted)
        seat.until(lambda frame, given=given: names(frame)[frame["seat"]] == given)


@pytest.fixture
def finished(server):
    ann, bo = room_for_two(server, "leduc", bot="random", length=0)
    ann.play(min, moves=1)
    while "result" not in ann.frame:
        bo.play(min, moves=1)
        ann.play(min, moves=1)
    return ann, bo


def test_a_rematch_is_dealt_only_when_everyone_has_accepted_and_come(server, finished):
    ann, bo = finished
    again = ann.player.visit(ann.player.rematch(ann.table)["id"])
    assert (again.frame["started"], again.frame["invited"]) == (False, [1])
    assert bo.player.tables()[again.table]["invited"]
    bo.send("again")
    assert not again.until(lambda frame: not frame["invited"])["started"]
    bo.player.visit(again.table)
    assert names(again.until(lambda frame: frame["started"])) == ["Ann", "Bo"]


def test_a_rematch_without_someone_has_a_bot_under_its_own_name(server, finished):
    ann, bo = finished
    again = bo.player.visit(bo.player.rematch(bo.table)["id"])
    again.send("start")
    assert names(again.until(lambda frame: frame["started"])) == [None, "Bo"]
    assert "started without you" in ann.refusal("again")
    assert again.table not in ann.player.tables()


def test_the_home_page_lists_every_live_game_with_its_turn_and_date(server):
    began = time.time()
    ann, bo = room_for_two(server, "leduc")
    ann.move(max(action for action, *_ in ann.frame["moves"]))
    newer = [ann.player.order("leduc").json()["id"] for _ in range(12)]
    tables = ann.player.tables()
    assert list(tables) == [*reversed(newer), ann.table]
    assert (tables[ann.table]["awaited"], tables[newer[0]]["awaited"]) == ([1], [0])
    assert began <= tables[ann.table]["touched"] <= time.time()

    for table in newer[0], ann.table:
        ann.player.remove(table)
    assert list(ann.player.tables()) == newer[:0:-1]
    assert server.query("SELECT * FROM tables WHERE id = ?", newer[0]) == []
    assert ann.table in bo.player.tables()
    ann.player.visit(ann.table)
    assert ann.table in ann.player.tables()


def test_removing_a_daily_table_gives_no_second_try(server):
    player = Player(server)
    first = player.open("leduc", "daily")
    player.remove(first.table)
    assert player.tables() == {}
    second = player.open("leduc", "daily")
    assert second.table == first.table or second.frame["day"] != first.frame["day"]


@pytest.mark.parametrize(
    ("scores", "teams", "payoff", "meaning"),
    [
        ([114, 30], None, -84, "lead"),
        ([114, 30], None, 84, "lead"),
        ([10, 7, 10, 7], [[0, 2], [1, 3]], 3, "lead"),
        ([5, -5], None, 5, "score"),
        ([21, 21], [[0, 1]], 21, "score"),
        ([13, 4, 9, 0], None, -13, "penalty"),
        ([114, 30], None, 1, "payoff"),
    ],
)
def test_the_daily_works_out_what_its_number_is(scores, teams, payoff, meaning):
    row = DailyResult(1, "ann", "Ann", payoff, "", {"scores": scores, "teams": teams})
    assert daily.leaderboard([row], "ann")["meaning"] == meaning


@pytest.fixture
def interfaces(monkeypatch):
    """The addresses of this computer, by interface. One that is called "down" is."""
    found = {"lo": "127.0.0.1"}

    def addresses():
        return {
            name: [SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in found.items()
        }

    monkeypatch.setattr(psutil, "net_if_addrs", addresses)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "down") for n in found}
    )
    return found


def test_a_server_for_the_whole_network_gives_an_address_that_friends_can_open(interfaces):
    interfaces |= {"docker0": "172.17.0.1", "down": "10.0.0.2", "en1": "169.254.1.1"}
    interfaces["wlan0"] = "192.168.1.5"
    assert Addresses.of("0.0.0.0", 8000, []).lines() == [
        "The table is at http://192.168.1.5:8000 and, on this computer, http://127.0.0.1:8000"
        " (Ctrl-C stops it)",
        "It is also at http://172.17.0.1:8000",
    ]
    proxied = Addresses.of("0.0.0.0", 8000, ["https://Cards.example:443/Play"])
    assert proxied.shared == ["https://cards.example/Play/"]
    assert Addresses.of("127.0.0.1", 8000, []).shared == []


def test_a_computer_on_no_network_says_that_friends_cannot_come(interfaces):
    first, warning = Addresses.of("0.0.0.0", 8000, []).lines()
    assert first == "The table is at http://127.0.0.1:8000 (Ctrl-C stops it)"
    assert "friends cannot open the table" in warning
