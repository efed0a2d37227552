import shutil

import pytest
from harness import ROOT, run

import cardlab
from cardlab.runs.store import read_run

STORED = ROOT / "tests" / "stored"


def test_a_stored_champion_opens_and_plays(here):
    shutil.copytree(STORED / "champion-format-3", "run")
    assert "The champion is the solver's strategy" in run("report", "run").stdout
    assert cardlab.exploit("kuhn", "run/champion.toml").exploitability <= 0.001


@pytest.mark.slow
def test_a_stored_balance_resumes_without_playing(here, monkeypatch):
    shutil.copytree(STORED / "balance-format-3", "run")
    stored = read_run(here / "run")[1]
    monkeypatch.setattr(
        "cardlab.runs.runner.Runner.pool", lambda _: type("Idle", (), {"most_in_flight": 1})
    )
    monkeypatch.setattr("cardlab.runs.runner.Runner._send", pytest.fail)
    game = cardlab.load_game("gabo", max_rounds=1)
    again = cardlab.balance(game, "hand=4,3", bots="apex,belief", games=20, workers=1, out="run")
    for row, old in zip(again.rows, stored["rows"], strict=True):
        assert (row.moves, row.skill) == pytest.approx((old["moves"], old["skill"]))
