"""`report` on a run that was stopped, or is still going."""

import json
import shutil
import sqlite3
from pathlib import Path

import pytest
from harness import ROOT, timeless
from shortdeck_helpers import GAME
from typer.testing import CliRunner

import cardlab
from cardlab.api.unfinished import result_so_far
from cardlab.cli.main import app_for
from cardlab.report.layout import Json

KUHN = cardlab.load_game("kuhn")
THREE = "random,random:seed=1,random:seed=2"
BOT = """import cardlab
class Bold(cardlab.Bot):
    PARAMETERS = (cardlab.Option("bet", 0.5, 0, 1), cardlab.Option("care", True))
    def act(self, view):
        return view.legal_actions()[-(self.rng.random() < self.params["bet"])]
"""
FIELD = """format = 1
[[family]]
name = "one"
bots = ["random", "random:seed=1"]
[[family]]
name = "two"
held_out = true
bots = ["bold.py:bet=0"]
"""


class Stop(Exception):  # noqa: N818
    pass


@pytest.fixture(autouse=True)
def _quick(here, monkeypatch):
    """Every block is a task, so that a run can be stopped after any. No chart is drawn."""
    Path("bold.py").write_text(BOT)
    Path("field.toml").write_text(FIELD)
    monkeypatch.setattr("cardlab.workers.executors.task_seconds", lambda _: 1e-9)
    monkeypatch.setattr("cardlab.report.charts.SvgChart.__html__", lambda _: "<svg></svg>")


def stopped(function, *arguments, share=0.6, stage=None, then=lambda: None, **options):
    """Stop a run once a share of a stage is done, and return its result so far."""

    def progress(now, done, total):
        if stage in (None, now) and done >= share * total:
            then()
            raise Stop

    with pytest.raises(Stop):
        function(*arguments, **options, out="run", progress=progress)
    return result_so_far(Path("run"))


def report(*flags):
    done = CliRunner().invoke(app_for(["report"]), ["report", "run", *flags])
    assert done.exit_code == 0, done.exception
    return done.stdout


def figures(result: Json):
    return timeless({key: value for key, value in result.items() if key != "unfinished"})


@pytest.mark.parametrize(
    ("kind", "bots", "options", "lineups"),
    [
        ("match", ["bold.py", "random"], {}, 1),
        ("match", ["bold.py", "random"], {"sprt": True, "elo1": 1}, 1),
        ("ladder", [THREE], {}, 3),
        ("tournament", [THREE], {}, 1),
        ("zoo", ["bold.py"], {"field": "field.toml"}, 3),
        ("gate", ["bold.py:bet=1", "bold.py"], {"field": "field.toml"}, 6),
        ("ablate", ["bold.py"], {"against": "random", "parts": "care,bet=1"}, 3),
    ],
)
def test_a_stopped_run_is_scored_as_a_shorter_one_is(kind, bots, options, lineups):
    function, size = getattr(cardlab, kind), 8 * KUHN.block_deals // (5 if kind[0] == "t" else 1)
    so_far = stopped(function, KUHN, *bots, games=size, workers=1, **options)
    standing = so_far["unfinished"]
    assert standing["games_planned"] == size * lineups
    assert 0.4 * size * lineups < so_far["games"] <= standing["games_played"] < size * lineups
    shorter = function(KUHN, *bots, games=so_far["games"] // lineups, workers=1, **options)
    assert figures(so_far) == timeless(shorter)
    assert "To resume it: cardlab " in report()


def test_a_run_that_is_still_going_says_so_and_ends_as_it_would_have():
    said = []

    def progress(stage, done, total):
        if done == total // 2:
            said.extend([report(), Path("run/report.html").read_text()])

    how = {"games": 8 * KUHN.block_deals, "workers": 1}
    result = cardlab.match(KUHN, "bold.py", "random", **how, out="run", progress=progress)
    line = f"This run is still going. It has played {result.games // 2:,} of {result.games:,} games"
    assert [line in text and "To resume" not in text for text in said] == [True, True]
    assert timeless(result) == timeless(cardlab.match(KUHN, "bold.py", "random", **how))
    assert "still going" not in report() + Path("run/report.html").read_text()


def test_a_bot_may_be_edited_but_edited_rules_leave_only_the_count(monkeypatch):
    shutil.copy(ROOT / "tests/sample_games/guessing.py", "guessing.py")
    before = stopped(cardlab.match, "guessing.py", "bold.py", "random", games=2000, workers=1)
    Path("bold.py").write_text("half written (")
    monkeypatch.chdir("run")
    assert figures(result_so_far(Path())) == figures(before)
    monkeypatch.chdir("..")
    with Path("guessing.py").open("a") as file:
        file.write("# edited\n")
    assert list(json.loads(report("--json"))) == ["unfinished"]
    assert "of 2,000 games" not in report()
    assert "no figures to show: the game's code has changed since" in report()


def test_blocks_beyond_a_gap_are_left_out():
    size = 2 * KUHN.block_deals
    stopped(cardlab.match, KUHN, "random", games=6 * size, share=0.8, workers=1)
    with sqlite3.connect("run/run.sqlite") as store:
        store.execute("DELETE FROM blocks WHERE number = 2")
    store.close()
    so_far = result_so_far(Path("run"))
    assert (so_far["games"], so_far["unfinished"]["games_played"]) == (2 * size, 4 * size)


def test_a_run_with_no_games_yet_has_a_page_too():
    stopped(cardlab.ladder, KUHN, THREE, share=0, workers=1)
    assert "It has played 0 of" in report()
    assert "not gone far enough" in Path("run/report.html").read_text()


def test_a_ladders_pairs_advance_together_so_most_of_its_games_count():
    game = cardlab.load_game("gabo", max_rounds=1)
    so_far = stopped(cardlab.ladder, game, "apex,duel,belief", games=400, share=0.8, workers=1)
    assert so_far["games"] >= 2 / 3 * so_far["unfinished"]["games_played"]


def test_a_ladder_shows_its_tournament_once_that_has_begun():
    how = {"games": 4, "tournament": 400, "tournament_seats": 2, "workers": 1}
    so_far = stopped(cardlab.ladder, KUHN, THREE, stage="tables", share=0.5, **how)
    assert (so_far["games"], so_far["tournament"]["games"]) == (12, 200)


def test_a_cooperative_ladder_has_ratings_before_its_pairs_have_played():
    game = cardlab.load_game("hanabi")
    how = {"games": 4 * game.block_deals, "share": 0.5, "workers": 1}
    so_far = stopped(cardlab.ladder, game, "random,random:seed=1", **how)
    assert (len(so_far["ratings"]), so_far["pairs"]) == (2, [])
    assert "random:seed=1" in report()


def test_a_contest_is_scored_by_its_whole_matches():
    game, bots = GAME.with_settings(hands=20), ("always-pot", "always-fold")
    so_far = stopped(cardlab.match, game, *bots, games=400, workers=1)
    assert figures(so_far) == timeless(cardlab.match(game, *bots, games=240, workers=1))


@pytest.mark.slow
def test_a_stopped_tuning_run_shows_its_best_values():
    how = {"against": "random", "candidates": 40, "games_each": 10, "workers": 1}
    so_far = stopped(cardlab.tune, KUHN, "bold.py", share=0.3, **how)
    (effect,) = so_far["effects"]
    assert cardlab.load_bot(KUHN, so_far["spec"]).params["bet"] == effect["best"] != 0.5
    assert f"{so_far['candidates']} candidates have been tried" in report()


def test_a_stopped_solver_shows_its_convergence(monkeypatch):
    monkeypatch.setattr("cardlab.solver.solve_loop._SECONDS_BETWEEN_SAVES", 0)
    so_far = stopped(cardlab.solve, KUHN, iterations=20, share=0.5)
    shorter = cardlab.solve(KUHN, iterations=so_far["iterations"], out="shorter")
    assert so_far["exploitability"] == shorter.exploitability
    assert f"{shorter.exploitability:.6f}" in report()


@pytest.mark.slow
def test_a_stopped_balance_shows_its_finished_rows():
    shutil.copy(ROOT / "tests/sample_games/aim.py", "aim.py")

    def progress(stage, done, total):
        if "wind=2" in stage:
            raise Stop

    how = {"bots": "wall,archer", "games": 20, "workers": 1}
    with pytest.raises(Stop):
        cardlab.balance("aim.py", "wind=0,1,2", **how, out="run", progress=progress)
    shorter = cardlab.balance("aim.py", "wind=0,1", **how)
    assert result_so_far(Path("run"))["rows"] == shorter["rows"]
    assert "wind=1" in report()
