"""Bad input gets its reason, and changes nothing."""

import json

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from web.clients import Player, Server, actions, room_for_two
from websockets.exceptions import ConnectionClosed, InvalidStatus

from cardlab.games.gambit import actions as gambit
from cardlab.web import limits


@pytest.fixture
def pair(server):
    """Two people at Gallery Gambit. It is the first's turn."""
    ann, bo = room_for_two(server, "gambit")
    yield ann, bo
    ann.close()
    bo.close()


@pytest.mark.slow
def test_a_move_out_of_turn_illegal_or_repeated_is_refused_with_its_reason(server, pair):
    ann, bo = pair
    assert bo.frame["moves"] == []
    assert bo.refusal("move", step=0, action=gambit.DRAW) == "it is not your turn"
    assert "must be drafted or drawn first" in ann.refusal("move", step=0, action=gambit.play(0, 0))
    assert "no action" in ann.refusal("move", step=0, action=-1)
    assert "no action" in ann.refusal("move", step=0, action=10**30)
    assert server.stored(ann.table)[1] == []
    ann.move(gambit.DRAW)
    assert "moved on" in ann.refusal("move", step=0, action=gambit.DRAW)
    assert "a draw must be completed" in ann.refusal("move", step=1, action=gambit.DRAW)
    assert "already started" in ann.refusal("start")
    assert "finished game" in ann.refusal("again")
    assert "against people" in ann.refusal("hint")
    assert "already have a seat" in ann.refusal("sit", name="Ann")
    assert server.stored(ann.table)[1] == [(gambit.DRAW, None)]


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers(min_value=1) | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=4,
)
MOVES = st.fixed_dictionaries(
    {"type": st.just("move")}, optional={"step": VALUES, "action": VALUES, "ms": VALUES}
)


@pytest.mark.slow
def test_any_malformed_message_is_refused_in_one_line(server, pair):
    ann, _ = pair

    @settings(max_examples=120)
    @given(st.text() | st.binary() | (VALUES | MOVES).map(json.dumps))
    def refused(message):
        ann.socket.send(message)
        reason = ann.next("refused")["reason"]
        assert 0 < len(reason) < 400
        assert "\n" not in reason

    refused()
    assert "action" in ann.refusal("move", step=0, action=False)
    ann.socket.send("[" * 1000)
    assert "malformed" in ann.next("refused")["reason"]
    assert server.stored(ann.table)[1] == []
    ann.move(actions(ann.frame)[0])
    assert ann.frame["step"] == 1


def test_a_long_message_is_refused_and_a_huge_one_ends_the_connection(pair):
    ann, _ = pair
    assert "1,024 bytes" in ann.refusal("sit", name="x" * 1024)
    ann.socket.send("x" * (limits.FRAME_BYTES + 1))
    with pytest.raises(ConnectionClosed) as closed:
        ann.next("refused")
    assert closed.value.rcvd.code == 1009
    assert ann.player.visit(ann.table).frame["seat"] == 0
    assert ann.player.order("gabo", name="x" * 100_000).status_code == 413


def test_a_flood_ends_the_connection_but_not_the_seat(pair):
    ann, _ = pair
    try:
        for _ in range(20 * limits.MESSAGE_RATE[1]):
            ann.send("back")
    except ConnectionClosed:
        pass
    assert "too many messages" in ann.next("closed")["reason"]
    assert ann.player.visit(ann.table).frame["moves"]


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"game": "examples/fish.py"}, "no game called"),
        ({"bot": "mybot.py:Bot"}, "no bot called"),
        ({"bot": "ismcts:simulations=1000000"}, "no bot called"),
        ({"bot": "fallback"}, "no bot called"),
        ({"seats": 7}, "not offered for 7 seats"),
        ({"length": -1}, "not on offer"),
        ({"seed": "1"}, "'seed'"),
        ({"name": " "}, "1 to 24 characters"),
        ({"name": "x" * 25}, "1 to 24 characters"),
        ({"name": "a\u202eb"}, "control characters"),
        ({"game": "leduc", "mode": "lesson"}, "no lesson"),
    ],
)
def test_a_table_is_made_only_from_what_is_on_offer(server, terms, reason):
    player = Player(server)
    answer = player.order(**{"game": "gabo"} | terms)
    assert answer.is_client_error
    assert reason in answer.json()["reason"]
    assert player.get("menu")["tables"] == []


def test_a_seat_is_held_by_its_token_alone(server, pair):
    ann, _ = pair
    stranger = Player(server)
    assert "no seat" in stranger.visit(ann.table).greeting["reason"]
    assert stranger.http.get(f"/api/tables/{ann.table}/replay").status_code == 403
    assert "when the game is over" in ann.player.get(f"tables/{ann.table}/replay")["reason"]
    stranger.token = server.stored(ann.table)[0]["people"][0]["player"]
    assert "cookie" in stranger.visit(ann.table).greeting["reason"]
    assert ann.player.token not in str(server.query("SELECT * FROM tables"))
    cookie = ann.player.http.get("/api/menu").headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=strict" in cookie


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1"])
def test_other_origins_are_refused(server, pair, origin):
    ann, _ = pair
    with pytest.raises(InvalidStatus, match="403"):
        ann.player.visit(ann.table, origin=origin)
    ann.player.http.headers["Origin"] = origin
    assert ann.player.order("gabo").status_code == 403
    assert ann.player.http.get("/api/menu").status_code == 403


@pytest.fixture
def behind_a_name(tmp_path):
    with Server(tmp_path / "table", "kuhn", "--origin", "https://cards.example") as running:
        yield running


@pytest.mark.slow
def test_the_servers_own_origin_and_the_operators_are_let_in(behind_a_name):
    server = behind_a_name
    ann = Player(server).open("kuhn")
    for origin in server.address, "https://cards.example":
        assert ann.player.visit(ann.table, origin=origin).frame["seat"] == 0
    with httpx.Client(base_url=server.address, trust_env=False) as http:
        for host, status in ("cards.example", 200), ("localhost:1", 200), ("other.example", 403):
            assert http.get("/health", headers={"Host": host}).status_code == status
        proxied = http.get("/api/menu", headers={"X-Forwarded-Proto": "https"})
        assert "secure" in proxied.headers["set-cookie"].lower()


def test_only_a_games_script_and_styles_are_served(server):
    http = Player(server).http
    assert "default-src 'self'" in http.get("/").headers["content-security-policy"]
    assert http.get("/games/gabo/table.js").is_success
    for path in "games/gabo/table.py", "games/leduc/table.js", "%2e%2e/store.py", "table.sqlite":
        assert http.get(f"/{path}").status_code == 404


@pytest.mark.slow
def test_one_address_cannot_open_tables_without_end(server):
    player = Player(server)
    player.http.headers["X-Forwarded-For"] = "192.0.2.1"  # as a proxy on this machine would say
    answers = (player.order("nothing").status_code for _ in range(10 * limits.REQUEST_RATE[1]))
    assert 429 in answers
    assert Player(server).order("leduc").is_success


def test_onlookers_cannot_crowd_a_player_out(server):
    ann, stranger = Player(server).open("leduc", "room"), Player(server)
    crowd = [stranger.visit(ann.table) for _ in range(limits.CONNECTIONS_PER_SEAT + 1)]
    assert "too many" in crowd[-1].greeting["reason"]
    assert crowd[0].refusal("start") == "take a seat first"
    assert ann.player.visit(ann.table).frame["seat"] == 0
    for seat in crowd:
        seat.close()
