"""Starting, stopping, dying and coming back."""

import random
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from harness import ROOT, environment, run
from processes import running, wait_until
from web.clients import Player, Server, actions, room_for_two

from cardlab.bench import web_load
from cardlab.games.gabo import constants
from cardlab.web import limits
from cardlab.web.lobby import daily

STORED = ROOT / "tests/stored/table-format-1"
STORED_TOKEN = "a" * 43


def picture(frame):
    return {
        key: frame[key] for key in ("step", "deal", "round", "zones", "facts", "scores", "moves")
    }


@pytest.mark.slow
def test_after_a_kill_every_game_goes_on_and_the_leaderboard_is_whole(tmp_path):
    rng = random.Random(0)
    with Server(tmp_path / "table") as server:
        finished = (
            Player(server).open("gambit", "lesson"),
            Player(server, "Bo").open("kuhn", "daily"),
        )
        finished[1].play(max)
        board = finished[1].player.get("daily", game="kuhn", day=finished[1].frame["day"])
        seats = [
            finished[0],
            *(Player(server).open(game, bot="random") for game in ("gambit", "leduc")),
        ]
        for seat in seats:
            seat.play(rng.choice, moves=3)
            seat.wait()

        learner = Player(server).open("gabo", "lesson")
        learner.play(min, moves=2)  # into a match window, which in a lesson stays open
        hasty = Player(server).open("gambit", bot="random")
        hasty.move(last := actions(hasty.frame)[-1])
        workers = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(signal.SIGKILL)
    assert workers
    wait_until(lambda: not running(workers))

    with server:
        assert (
            finished[1].player.get("daily", game="kuhn", day=board["day"])["leaders"]
            == board["leaders"]
        )
        assert len(board["leaders"]) == 1
        assert server.stored(hasty.table)[1][0] == (last, None)
        for seat in (*seats, learner):
            again = seat.player.visit(seat.table)
            assert picture(again.wait()) == picture(seat.frame)
            assert again.greeting["log"]
        for seat in (*seats, hasty):
            assert "result" in seat.player.visit(seat.table).play(rng.choice)


@pytest.mark.slow
def test_a_claim_that_was_acknowledged_outlives_a_kill(tmp_path):
    with Server(tmp_path / "table", "gabo") as server:
        ann, bo = room_for_two(server, "gabo")
        bo.ready()
        ann.wait()
        ann.move(constants.TAKE)
        ann.move(constants.CLAIM + 3)
    with server:
        ann.player.visit(ann.table).until(lambda frame: frame["step"] > 1)
        assert server.stored(ann.table)[1][1][0] == constants.CLAIM + 3


@pytest.mark.slow
def test_a_stored_file_of_format_1_goes_on_and_its_idle_tables_expire(tmp_path):
    server = Server(shutil.copytree(STORED, tmp_path / "table"), "gabo", "leduc")
    server.query(
        "UPDATE tables SET touched = ? WHERE NOT over", time.time() - limits.IDLE_SECONDS / 2
    )
    server.query("UPDATE tables SET touched = ? WHERE over", time.time() - limits.IDLE_SECONDS - 1)
    [(idle,)] = server.query("SELECT id FROM tables WHERE over")
    [(day,)] = server.query("SELECT day FROM daily")
    with server:
        ann = Player(server, token=STORED_TOKEN)
        wait_until(lambda: len(ann.get("menu")["tables"]) == 1)
        assert "cleared away" in ann.visit(idle).greeting["reason"]
        assert server.query("SELECT * FROM moves WHERE id = ?", idle) == []
        assert ann.get("daily", game="leduc", day=day)["own"]["name"] == "Ann"

        seat = ann.visit(ann.get("menu")["tables"][0]["id"])
        assert seat.frame["zones"]["slots[0]"] == ["Kh", "2h", "??", "Ac"]
        assert "result" in seat.play(random.Random(0).choice)

        server.query("UPDATE tables SET record = json_set(record, '$.rules', '0')")
        server.query("INSERT INTO tables SELECT 'old', record, 0, touched, NULL, NULL FROM tables")
        assert "rules have changed" in ann.visit("old").greeting["reason"]

        numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < ?)"
        server.query(
            f"{numbers} INSERT INTO tables SELECT i, '', 0, 1e12, NULL, NULL FROM n", limits.TABLES
        )
        assert "full" in ann.order("gabo").json()["reason"]


@pytest.mark.slow
def test_a_file_of_format_1_gains_its_results_and_keeps_its_days_deal(tmp_path):
    server = Server(shutil.copytree(STORED, tmp_path / "table"), "leduc")
    today = daily.today()
    server.query("UPDATE tables SET touched = ?", time.time())
    server.query("UPDATE daily SET day = ?", today)
    server.query("INSERT INTO daily VALUES ('2020-01-01', 'leduc', 'p', 'expired', 'Cy', 4, '', 0)")
    [(table,)] = server.query("SELECT id FROM tables WHERE over")
    with server:
        wait_until(lambda: server.query("SELECT 1 FROM tables WHERE result IS NOT NULL"))
        ann, bo = Player(server, token=STORED_TOKEN), Player(server, "Bo")
        assert ann.tables()[table]["result"]["payoffs"] == [-39, 39]
        assert bo.get("daily", game="leduc", day="2020-01-01")["leaders"][0]["name"] == "Cy"
        record, _ = server.stored(bo.order("leduc", "daily").json()["id"])
        assert record["seed"] == server.stored(table)[0]["seed"] or record["day"] != today


@pytest.mark.slow
def test_a_move_that_cannot_be_stored_has_not_happened(server):
    seat = Player(server).open("gambit", bot="random")
    failing = f"BEFORE INSERT ON moves WHEN new.id = '{seat.table}'"
    server.query(f"CREATE TRIGGER full {failing} BEGIN SELECT raise(FAIL, 'disk full'); END")
    assert "could not store" in seat.refusal("move", step=0, action=actions(seat.frame)[0])
    server.query("DROP TRIGGER full")
    assert picture(seat.player.visit(seat.table).frame) == picture(seat.frame)
    assert "result" in seat.play(min)


@pytest.mark.slow
def test_ctrl_c_stops_the_server_and_its_bots_quietly(tmp_path):
    with Server(tmp_path / "table", "gabo", "--set", "max_rounds=2,players=3") as server:
        [game] = Player(server).get("menu")["games"]
        assert (game["sizes"], len(game["lengths"])) == ([3], 1)
        Player(server).open("gabo").play(min, moves=4)
        workers = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 130
    assert server.log == ""
    wait_until(lambda: not running(workers))


@pytest.mark.slow
def test_a_mistake_at_the_command_line_gets_one_line(server, here):
    for name, version in ("foreign", None), ("newer", 99):
        odd = Server(shutil.copytree(STORED, here / name))
        odd.query(f"PRAGMA user_version = {version}" if version else "PRAGMA application_id = 1")
    (here / "junk").mkdir()
    (here / "junk/table.sqlite").write_text("not a database" * 20)
    for words, cause in (
        (["gabbo"], "did you mean 'gabo'"),
        (["--set", "players=3"], "for one game"),
        (["kuhn", "--bots", "serch"], "did you mean 'search'"),
        (["kuhn", "--origin", "cards.example"], "--origin takes"),
        (["kuhn", "--origin", "http://0.0.0.0:8000"], "that friends can open"),
        (["kuhn", "--port", server.port], "already in use"),
        (["kuhn", "--out", server.folder], "another command is using"),
        (["kuhn", "--out", "foreign"], "not a cardlab table"),
        (["kuhn", "--out", "newer"], "a newer cardlab"),
        (["kuhn", "--out", "junk"], "not a database"),
    ):
        done = run("serve", "--port", 0, *words)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
        assert cause in done.stderr
    assert not (here / "runs").exists()


def test_the_help_does_not_load_the_server():
    code = (
        "import sys, cardlab.cli.main; print({'fastapi', 'uvicorn', 'pydantic'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=environment()
    )
    assert done.stdout == "set()\n"


@pytest.mark.slow
def test_the_load_benchmark_plays_at_every_table():
    result = web_load.measure(tables=4, seconds=1, pause=0.05, games=["gabo", "gambit"])
    assert 1 <= result["live_tables"] <= 4
    assert result["moves"] >= result["acknowledged"] >= result["live_tables"]
    assert 0 < result["median_ms"] <= result["p99_ms"] <= result["max_ms"]
    assert result["memory_mb"] > 10
