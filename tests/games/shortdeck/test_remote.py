"""Other people's servers as bots."""

import os
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from harness import COMMAND, environment, run_json
from shortdeck_helpers import GAME, mock_entry

import cardlab
from cardlab.games.shortdeck.competition import entries

SHORT = GAME.with_settings(hands=20)
CALLS = {"action": "CHECK_CALL"}

ENTRY = """import json, os, subprocess, sys
from http.server import BaseHTTPRequestHandler, HTTPServer
class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        sound = self.headers["X-Agent-Token"] == os.environ["AGENT_TOKEN"]
        self.send_response(200 if sound else 401)
        self.end_headers()
        self.wfile.write(json.dumps({"action": 1}).encode())
helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(200)"])
print(os.getpid(), helper.pid, file=open("pids", "a"), flush=True)
HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""


def entry(name, code=ENTRY):
    Path(name).mkdir(parents=True)
    Path(name, "agent.py").write_text(code)


def all_stop(name):
    pids = ",".join(Path(name, "pids").read_text().split())
    for _ in range(200):
        listed = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True)
        if not listed.stdout.replace("Z", "").strip(" \n+s<lN"):
            return True
        time.sleep(0.05)
    return False


def acting(reply):
    return lambda path, body, handler: reply(handler) if path == "/act" else {"ok": True}


def drip(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n")
    for _ in range(1000):
        handler.wfile.write(b" ")
        time.sleep(0.05)


@pytest.mark.slow
@pytest.mark.parametrize("action", ["CHECK_CALL", 1])
def test_a_server_that_always_calls_plays_as_station_does(action):
    with mock_entry(acting(lambda _: {"action": action})) as url:
        remote = cardlab.match(SHORT, url.upper() + "/", "always-half", games=80, workers=2)
    local = cardlab.match(SHORT, "station", "always-half", games=80, workers=1)
    assert (remote.bots[0], remote.errors, remote.contest) == (url, [0, 0], local.contest)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"action": True}, "True is no action"),
        ({"action": 1.0}, "1.0 is no action"),
        ({"action": 4}, "4 is no action"),
        ({"action": "check_call"}, "is no action"),
        ({"action": ["FOLD"]}, "is no action"),
        ({}, "no action"),
        (["CHECK_CALL"], "not a JSON object"),
        ((200, "<html>"), "not a JSON object"),
        ((200, "[" * 100_000), "not a JSON object"),
        ((500, '{"action": 1}'), "status 500"),
        ((302, ""), "status 302"),
        (CALLS | {"padding": "x" * 1_000_000}, "over 1,000,000 bytes"),
        (None, "connection was lost"),
        (CALLS | {"hand_end_errors": ["oops"]}, "it reports: 'oops'"),
    ],
    ids=range(14),
)
def test_five_bad_replies_forfeit_the_match_and_end_the_requests(reply, cause):
    asked = []
    with mock_entry(acting(lambda _: asked.append(1) or reply)) as url:
        result = cardlab.match(SHORT, url, "always-fold", workers=1)
    assert (result.errors, len(asked), result.verdict) == ([5, 0], 5, "weaker")
    assert result.contest.forfeited == [1, 0]
    assert cause in result.forfeits[0]["error"]


@pytest.mark.slow
@pytest.mark.parametrize("stall", [lambda _: time.sleep(30), drip], ids=["silent", "dripping"])
def test_a_server_that_hangs_costs_one_error_for_each_second(stall):
    replies = iter([stall])
    with mock_entry(acting(lambda handler: next(replies, lambda _: CALLS)(handler))) as url:
        result = cardlab.match(SHORT, url, "station", workers=1)
    assert (result.errors, result.contest.forfeited) == ([1, 0], [0, 0])
    assert "no answer within 1 s" in result.forfeits[0]["error"]


@pytest.mark.slow
def test_a_server_that_empties_its_bank_makes_no_error_and_is_asked_no_more():
    asked = []
    with mock_entry(acting(lambda _: asked.append(time.sleep(30)))) as url:
        game = SHORT.with_settings(clock=True, time_bank=0.4)
        result = cardlab.match(game, url, "always-pot", workers=1)
    assert (result.errors, result.contest.bank_left[0]) == ([0, 0], 0)
    assert result.contest.first_matches[0].halves == [-30, -30]  # it folds each blind


def test_one_failed_new_half_forfeits():
    with mock_entry(lambda *_: (503, "")) as url:
        result = cardlab.match(SHORT, "always-fold", url, workers=1)
    assert (result.errors, result.contest.points) == ([0, 1], 1)


def test_a_wrong_address_is_a_mistake_and_not_a_forfeit(here):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))  # and never listening
        Path("empty").mkdir()
        for spec, message in [
            (f"127.0.0.1:{bound.getsockname()[1]}", "nothing answers at http://127.0.0.1:"),
            ("http://", "a bot's URL looks like"),
            ("./nowhere", "there is no folder"),
            ("empty", "has no agent.py"),
        ]:
            with pytest.raises(cardlab.UserError, match=message):
                cardlab.match(SHORT, spec, "station", workers=1)
    with mock_entry(lambda *_: CALLS) as url, pytest.raises(cardlab.UserError, match="itself"):
        cardlab.match(SHORT, url, url)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_a_folder_joins_a_ladder_and_is_stopped_afterwards(here, workers):
    entry("my entry")
    words = "ladder", "shortdeck", "--set", "hands=10", "--games", 60, "--workers", workers
    result = run_json(*words, "--bots", "my entry/,station,always-pot")
    payoffs = {row["bot"]: row["mean_payoff"] for row in result["ratings"]}
    assert (result["errors"], payoffs["my entry"]) == ([0, 0, 0], payoffs["station"])
    assert len(Path("my entry/pids").read_text().splitlines()) <= 2 * workers - 1
    assert all_stop("my entry")


@pytest.mark.slow
def test_a_folder_may_play_itself_and_stand_in_a_field(here):
    entry("field/salz")
    Path("field/f.toml").write_text('[[family]]\nname = "old"\nbots = ["./salz", "salz"]')
    result = cardlab.zoo(SHORT, "./field/salz", field="field/f.toml", games=40, workers=1)
    assert [met.bot for met in result.families[0].opponents] == ["field/salz", "salz"]
    assert not any(result.errors)
    assert all_stop("field/salz")


@pytest.mark.slow
def test_a_folder_that_asks_for_every_address_listens_on_loopback(here):
    # The hook refuses any other address, so that the test cannot listen there even if it fails.
    guard = (
        "import sys\ndef guard(event, given):\n"
        "    assert event != 'socket.bind' or given[1][0] == '127.0.0.1', given\n"
        "sys.addaudithook(guard)\n"
    )
    entry("kit", guard + ENTRY.replace("127.0.0.1", "0.0.0.0"))
    assert cardlab.match(SHORT, "kit", "station", workers=1).errors == [0, 0]


@pytest.mark.slow
def test_a_process_that_leaves_its_servers_group_is_stopped_too(here):
    entry("mine", ENTRY.replace('sleep(200)"]', 'sleep(200)"], start_new_session=True'))
    cardlab.match(SHORT, "mine", "station", workers=1)
    assert all_stop("mine")


@pytest.mark.slow
def test_a_server_does_not_outlive_a_killed_run(here):
    entry("mine")
    command = [*COMMAND, "match", "shortdeck", "mine", "station", "--games", "10000000"]
    with subprocess.Popen([*command, "--workers", "1"], env=environment()) as process:
        while not (Path("mine/pids").exists() and Path("mine/pids").read_text()):
            assert process.poll() is None
            time.sleep(0.05)
        os.kill(process.pid, signal.SIGKILL)
    assert all_stop("mine")


@pytest.mark.parametrize(
    ("code", "cause"),
    [("import nothing_there", "No module named"), ("import time; time.sleep(99)", "not listen")],
)
def test_a_folder_that_does_not_start_is_a_mistake_that_says_why(here, monkeypatch, code, cause):
    monkeypatch.setattr(entries, "START_SECONDS", 15.0 if "nothing" in code else 0.3)
    entry("mine", code)
    with pytest.raises(cardlab.UserError, match=f"cannot start mine: .*{cause}"):
        cardlab.match(SHORT, "mine/agent.py", "station", workers=1, out="run")
    assert not Path("run").exists()


@pytest.mark.slow
def test_a_folder_that_crashes_forfeits_that_match_and_is_started_again(here):
    crash = (
        "if not os.path.exists('crashed'): open('crashed', 'w'); os._exit(1)\n        self.rfile"
    )
    entry("mine", ENTRY.replace("self.rfile", crash))
    result = cardlab.match(SHORT, "mine", "station", games=120, workers=1)
    assert [match.verdict for match in result.contest.first_matches] == ["loss", "chop", "chop"]
    assert all_stop("mine")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["agent.py", "weights.json"])
def test_an_edited_entry_is_not_mixed_with_its_old_games(here, name):
    def match(**options):
        return cardlab.match(SHORT, "mine", "station", games=4, workers=1, out="run", **options)

    entry("mine")
    assert match() == match()
    with pytest.raises(cardlab.UserError, match="it was not recorded"):
        match(record=True)
    Path("mine", name).write_text(ENTRY + "# better\n")
    with pytest.raises(cardlab.UserError, match=r"mine\S* has changed since"):
        match()


@pytest.mark.slow
def test_any_file_that_an_entry_reads_is_part_of_the_run(here):
    entry("one", ENTRY.replace('{"action": 1}', '{"action": int(open("table.csv").read())}'))
    Path("one/table.csv").write_text("1")
    for games in (40, 80):  # the file in which it lists its processes grows, and does not matter
        cardlab.match(SHORT, "one", "station", games=games, workers=1, out="run")
    Path("one/table.csv").write_text("0")
    with pytest.raises(cardlab.UserError, match=r"table\.csv has changed since"):
        cardlab.match(SHORT, "one", "station", games=80, workers=1, out="run")
