"""Our bots as servers, and as folders to hand in."""

import copy
import http.client
import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from harness import needs_compiled, run
from hypothesis import given
from hypothesis import strategies as st
from shortdeck_helpers import CALL, GAME, HOLDEM, POT, agent, played

import cardlab
from cardlab.games.shortdeck.competition import request_reader, request_writer
from cardlab.games.shortdeck.competition.agent import Agent
from cardlab.games.shortdeck.competition.packing import pack
from cardlab.loading.bot_specs import parse_spec

SHORT = GAME.with_settings(hands=150)
ACT = {"observation": GAME.observation(played(GAME.start(), POT, CALL).view(1)), "hand_results": []}
TOKEN = {"X-Agent-Token": "secret"}

MINE = """import json, pathlib, cardlab, yaml_free, hypothesis
class Mine(cardlab.Bot):
    PARAMETERS = (cardlab.Option("line", 10),)
    def act(self, view):
        table = json.loads((pathlib.Path(__file__).parent / "table.json").read_text())
        big = view.pot > self.params["line"] + table["more"] + yaml_free.MORE
        return 1 if big else view.legal_actions()[-1]
"""


@pytest.fixture(scope="module")
def url():
    with agent("salz:seed=1", AGENT_TOKEN="secret") as address:
        yield address


def ask(url, method, path, body=None, headers=TOKEN):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=20)
    data = body if isinstance(body, bytes | None) else json.dumps(body)
    connection.request(method, path, data, headers)
    with connection.getresponse() as response:
        return response.status, json.loads(response.read())


def changed(**parts):
    return ACT | {"observation": ACT["observation"] | parts}


@given(st.sampled_from([GAME, HOLDEM]), st.integers(0, 5000))
def test_a_view_holds_exactly_what_the_wire_carries(game, deal):
    """Each view is made again from its body alone, and is the same in every part."""
    state, rng, last = game.start("wire", deal), cardlab.Rng(deal), [None, None]
    while not state.is_over():
        view = state.view(state.to_move())
        last[view.seat] = request_reader.view_of(
            game, json.loads(json.dumps(request_writer.observation(view)))
        )
        assert last[view.seat].to_dict() == view.to_dict()
        state.apply(rng.choice(state.legal_actions()))
    for seat in (0, 1):
        view = state.parting_view(seat)
        assert (
            request_reader.ending_of(game, request_writer.result(view), last[seat]).to_dict()
            == view.to_dict()
        )


@pytest.mark.slow
def test_a_match_over_http_equals_the_match_in_process(url, monkeypatch):
    monkeypatch.setenv("AGENT_TOKEN", "secret")
    remote, local, other = (
        cardlab.match(SHORT, bot, "bluffer", games=600, workers=1)
        for bot in (url, "salz:seed=1", "salz:seed=2")
    )
    assert (remote.errors, remote.contest, remote.winnings) == (
        [0, 0],
        local.contest,
        local.winnings,
    )
    assert other.contest != local.contest


def test_it_says_who_it_is_and_wants_its_token(url):
    assert ask(url, "GET", "/", None, {}) == (
        200,
        {"participant": "cardlab", "agent_name": "salz:seed=1"},
    )
    for headers in ({}, {"X-Agent-Token": "s\xe9cret"}):
        assert ask(url, "POST", "/act", ACT, headers)[0] == 401


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "reason"),
    [
        ("POST", "/act", b"{", 400, "not JSON"),
        ("POST", "/act", b"\xff\xfe\x00", 400, "not JSON"),
        ("POST", "/act", b"[" * 200_000, 400, "not JSON"),
        ("POST", "/act", [], 400, "a JSON object"),
        ("POST", "/act", {}, 400, "observation is missing"),
        ("POST", "/act", b" " * 3_000_000, 413, "over 1,000,000"),
        ("POST", "/act", changed(hole_cards=[1, 1, 2, 3, 4]), 400, "6d is in the hole cards twice"),
        ("POST", "/act", changed(board=[40, 1, 2]), 400, "not a card"),
        ("POST", "/act", changed(board=[]), 400, "board's size is 0"),
        ("POST", "/act", changed(pot=13), 400, "makes it 12"),
        ("POST", "/act", changed(is_button=True), 400, "not this seat's turn"),
        ("POST", "/act", changed(action_history=[{"action": "FOLD"}] * 2), 400, "impossible"),
        ("POST", "/act", ACT | {"hand_results": [7]}, 400, "expected an object"),
        ("POST", "/new-half", {"config": {"big_blind": 4}}, 400, "big_blind must be 2"),
        ("POST", "/new-half", {"config": {"starting_stack": "deep"}}, 400, "whole number"),
        ("POST", "/hand-end", {"results": None}, 400, "must be a list"),
        ("POST", "/other", {}, 404, "nothing at"),
        ("GET", "/act", None, 405, ""),
        ("PUT", "/act", ACT, 405, ""),
    ],
    ids=range(19),
)
def test_a_bad_request_gets_a_4xx_and_the_server_goes_on(url, method, path, body, status, reason):
    found, reply = ask(url, method, path, body)
    assert (found, reason in reply["error"]) == (status, True), reply
    assert ask(url, "POST", "/act", ACT)[1]["action"] in ACT["observation"]["legal_actions"]


@pytest.mark.parametrize(
    "sent",
    [
        b"nonsense\r\n\r\n",
        b"POST /act HTTP/1.1\r\n\r\n",
        b"POST /act HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
    ],
)
def test_what_is_not_http_gets_a_4xx_while_another_client_stalls(url, sent):
    address = "127.0.0.1", urlsplit(url).port
    with socket.create_connection(address) as idle, socket.create_connection(address) as link:
        idle.sendall(b"POST /act HTTP/1.1\r\nContent-Length: 50\r\n\r\n{")
        link.sendall(sent)
        assert link.recv(100).startswith(b"HTTP/1.1 4")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.just("action"), inner),
    max_leaves=6,
)
RESULT = request_writer.result(played(GAME.start(), *[CALL] * 8).parting_view(0))


@given(st.sampled_from([*ACT["observation"], *RESULT]), JSON)
def test_any_value_in_any_place_is_answered_or_refused(key, value):
    body = copy.deepcopy(ACT) | {"hand_results": [dict(RESULT)]}
    (body["observation"] if key in ACT["observation"] else body["hand_results"][0])[key] = value
    try:
        reply = Agent(GAME, parse_spec(GAME, "chart")).act(body)
    except cardlab.UserError as error:
        reply = {"refused": str(error)}
    assert reply.get("refused") or reply["action"] in ACT["observation"]["legal_actions"]


@pytest.mark.slow
def test_a_bots_faults_cost_the_same_over_http_as_in_process(here):
    Path("shaky.py").write_text(
        "import cardlab\nclass Shaky(cardlab.Bot):\n"
        "    def act(self, view): return 1 // (view.hand_index != 3)\n"
        "    def on_end(self, view): assert view.hand_index not in (5, 149)\n"
    )
    with agent("shaky.py") as url:
        remote = cardlab.match(SHORT, url, "always-half", workers=1)
    local = cardlab.match(SHORT, "shaky.py", "always-half", workers=1)
    assert (remote.errors, remote.contest) == ([6, 0], local.contest)
    assert local.errors == [6, 0]


@pytest.mark.slow
@needs_compiled
def test_a_packed_champion_plays_the_same_with_nothing_but_its_folder(here, monkeypatch):
    assert run("pack", "pepper:seed=1", "--out", "entry").returncode == 0
    files = sorted(path for path in Path("entry").rglob("*") if path.is_file())
    assert {path.suffix for path in files} == {".py", ".toml", ".txt", ".safetensors"}
    # A slow machine must not decide this; the start-up time is measured in the docs.
    monkeypatch.setattr("cardlab.games.shortdeck.competition.entries.START_SECONDS", 200.0)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(here / "cache"))
    game = GAME.with_settings(hands=60)
    packed, local = (
        cardlab.match(game, bot, "chart", workers=1) for bot in ("entry", "pepper:seed=1")
    )
    assert (packed.errors, packed.contest) == ([0, 0], local.contest)
    assert sorted(path for path in Path("entry").rglob("*") if path.is_file()) == files


@pytest.mark.slow
def test_a_users_bot_is_packed_with_its_helpers_its_data_and_its_requirements(here):
    Path("src").mkdir()
    for name, text in {
        "mine.py": MINE,
        "yaml_free.py": "MORE = 1",
        "table.json": '{"more": 2}',
    }.items():
        Path("src", name).write_text(text)
    Path("src/private.py").write_text("")
    spec = "fallback:first=src/mine.py:Mine:line=30,then=station"
    local = cardlab.match(SHORT, spec, "always-half", games=40, workers=1)
    pack(GAME, parse_spec(GAME, spec), Path("entry"), "127.0.0.1", "us")
    Path("src").rename("gone")
    packed = cardlab.match(SHORT, "entry", "always-half", games=40, workers=1)
    assert (packed.errors, packed.contest) == ([0, 0], local.contest)
    assert "hypothesis==" in Path("entry/requirements.txt").read_text()
    assert not list(Path("entry").rglob("private.py"))
    probe = "import agent, cardlab; print(cardlab.COMPILED, cardlab.__file__)"
    env = os.environ | {"PYTHONPATH": ""}
    said = subprocess.run([sys.executable, "-Bc", probe], cwd="entry", capture_output=True, env=env)
    assert said.stdout.decode().split() == ["False", str(here / "entry/cardlab/__init__.py")]


@pytest.mark.slow
def test_a_pack_holds_the_files_that_its_bot_reads_and_no_others(here):
    Path("data").mkdir()
    for name in ("data/line", "rare.txt"):
        Path(name).write_text("1")
    Path("mine.py").write_text(
        "import cardlab, os\nclass Mine(cardlab.Bot):\n"
        "    def never(self): return open('rare.txt')\n"
        "    def act(self, view): return int(open(os.path.join('data', 'line')).read())\n"
    )
    arguments = GAME, parse_spec(GAME, "mine.py"), Path("entry"), "127.0.0.1", "us"
    with pytest.warns(UserWarning, match=r"rare\.txt is not packed.*--include rare\.txt"):
        pack(*arguments)
    assert [len(list(Path("entry").rglob(name))) for name in ("line", "rare.txt")] == [1, 0]
    assert list(pack(*arguments, [Path("rare.txt")]).rglob("rare.txt"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("read", "refusal"),
    [
        ("os.popen('cat line').read()", "does not play .*--include"),
        ("open(os.path.dirname(__file__) + '/../line').read()", "reads .*line; move that"),
    ],
)
def test_a_pack_that_would_lack_a_file_is_refused(here, read, refusal):
    Path("bot").mkdir()
    Path("line").write_text("1")
    Path("bot/mine.py").write_text(
        f"import cardlab, os\nLINE = int({read})\n"
        "class Mine(cardlab.Bot):\n    def act(self, view): return LINE\n"
    )
    with pytest.raises(cardlab.UserError, match=refusal):
        pack(GAME, parse_spec(GAME, "bot/mine.py"), Path("entry"), "127.0.0.1", "us")
    assert not Path("entry").exists()
