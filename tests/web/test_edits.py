"""A designer edits a game while it is served, and between two runs of the server."""

import sys

import pytest
from edited_game import Project
from web.clients import Player, Server, names, room_for_two

from cardlab.web import limits
from cardlab.web.catalog import OfferedGame
from cardlab.web.editing.game_versions import GameVersions


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return Project(tmp_path)


def solo(player):
    return player.open("duel", bot="high", length=0)


@pytest.mark.slow
def test_new_tables_get_the_new_rules_and_a_game_in_play_keeps_the_old(project):
    with Server(project.folder / "table", project.game) as server:
        player = Player(server)
        old = solo(player)  # its bot has yet to be loaded
        ann, bo = room_for_two(server, "duel", length=0)
        waiting = player.open("duel", "room", bot="high", length=0)
        project.edit("cards.csv", "2\n5", "9\n3")
        assert old.until(lambda frame: frame["old_rules"])  # with no request to prompt it

        new = solo(player)
        waiting.send("start")
        for seat, payoffs in (new, [2, 18]), (waiting, [2, 18]), (old, [2, 10]):
            assert seat.play(min)["result"]["payoffs"] == payoffs
            assert (seat.frame["old_rules"], seat.frame["fallbacks"]) == (seat is old, [])

        ann.send("again")  # in the middle of the game
        sequel = bo.until(lambda frame: frame["sequel"])["sequel"]
        bo.player.rematch(bo.table)
        ann, bo = ann.player.visit(sequel), bo.player.visit(sequel)
        assert names(ann.wait()) == ["Ann", "Bo"]
        assert not ann.frame["old_rules"]

        project.edit("duel.py", "POWER[action]", "POWER[action] +")
        broken = solo(player)
        assert "SyntaxError: invalid syntax (duel.py, line 22)" in broken.frame["broken_edit"]
        assert broken.play(min)["result"]["payoffs"] == [2, 18]
        assert broken.frame["fallbacks"] == []
        project.edit("duel.py", "POWER[action] +", "POWER[action] + 1")
        assert solo(player).play(min)["result"]["payoffs"] == [4, 20]
        assert player.get("menu")["games"][0]["broken_edit"] is None
    assert "(duel.py, line 22)" in server.log
    assert "Traceback" not in server.log


@pytest.mark.slow
def test_after_a_restart_old_tables_keep_their_results_and_the_daily_starts_anew(project):
    with Server(project.folder / "table", project.game) as server:
        player = Player(server)
        daily, finished, unfinished = player.open("duel", "daily"), solo(player), solo(player)
        day, before = daily.play(min)["day"], server.stored(daily.table)[0]
        finished.play(min)
        waiting = player.open("duel", "room", seats=3)
    project.edit("bonus.py", "0", "100")
    project.edit("duel.py", '"players", 2, 2, 3', '"players", 2, 2, 2')
    with server:
        tables = player.tables()
        for seat in daily, finished, unfinished:
            assert (tables[seat.table]["old_rules"], tables[seat.table]["playable"]) == (1, 0)
        assert player.visit(finished.table).greeting["table"]["result"]["scores"] == [2, 10]
        assert Player(server).visit(finished.table).greeting["table"] is None
        assert names(player.visit(waiting.table).frame) == ["Ann", None]
        fresh = player.visit(player.rematch(unfinished.table)["id"])
        assert fresh.play(min)["result"]["payoffs"] == [102, 110]

        again = player.open("duel", "daily")
        assert server.stored(again.table)[0]["seed"] != before["seed"]
        if again.play(min)["day"] == day:  # or midnight has come between
            board = player.get("daily", game="duel", day=day)
            assert [row["score"] for row in board["leaders"]] == [510]
            assert [[row["score"] for row in b["leaders"]] for b in board["earlier"]] == [[10]]


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("duel.py", "import enum", "import enum enum", "(duel.py, line 3)"),
        ("duel.py", "import enum", "import enum; raise SystemExit", "(duel.py, line 3)"),
        ("duel.py", "POWER[action]", "POWRE[action]", "not defined (duel.py, line 22)"),
        ("duel.py", "import enum", "while True: pass", "running after 2 s (duel.py, line 3)"),
        ("duel.py", "return [0, 1, 2]", "while True: pass", "after 2 s (duel.py, line 19)"),
        ("duel.py", 'cardlab.Zone("deck")', "2 / 0", "duel.py: ZeroDivisionError"),
        ("bonus.py", "0", "(", "(bonus.py, line 1)"),
        ("cards.csv", "5", "five", "'five' (duel.py, line 9)"),
    ],
)
def test_a_broken_edit_names_its_line_and_mending_it_is_noticed(
    project, monkeypatch, file, old, new, fault
):
    versions = GameVersions([first := OfferedGame(str(project.game), {})])
    project.edit(file, old, new)
    with monkeypatch.context() as patch:
        patch.setattr(limits, "RULES_SECONDS", 2 if "while" in new else 20)
        assert versions.refresh()
    assert fault in versions.fault(first)
    assert str(project.folder) not in versions.fault(first)
    assert versions.current("duel") is first
    assert not versions.refresh()
    project.edit(file, new, old)
    assert versions.refresh()
    assert (versions.fault(first), versions.current("duel").rules) == (None, first.rules)


def test_mending_a_module_that_the_broken_edit_first_imported_is_noticed(project):
    versions = GameVersions([first := OfferedGame(str(project.game), {})])
    project.edit("duel.py", "from bonus", "from prize")
    for text, fault in (None, "No module named"), ("BONUS = (", "prize.py"), ("BONUS = 1", ""):
        if text:
            (project.folder / "prize.py").write_text(text)
        assert versions.refresh()
        assert fault in (versions.fault(first) or "")
    assert versions.current("duel").rules != first.rules


def test_a_project_that_is_moved_keeps_its_rules(project, tmp_path_factory):
    copy = Project(tmp_path_factory.mktemp("moved"))
    assert OfferedGame(str(copy.game), {}).rules == OfferedGame(str(project.game), {}).rules
