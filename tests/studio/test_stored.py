import shlex
import shutil

import pytest
from harness import ROOT, call, call_json

import cardlab
from cardlab.report.page import render
from cardlab.runs.runner import Runner
from cardlab.runs.store import read_run

STORED = ROOT / "tests" / "stored"


def test_a_stored_champion_opens_and_plays(here):
    shutil.copytree(STORED / "champion-format-3", "run")
    assert "The champion is the solver's strategy" in call("report", "run").stdout
    assert cardlab.exploit("kuhn", "run/champion.toml").exploitability <= 0.001
    description, stored = read_run(here / "run")
    again = call_json(*shlex.split(description["command"])[1:], "--out", "run")
    assert {key: again[key] for key in stored} == stored


@pytest.mark.slow
def test_a_stored_balance_opens_and_resumes_without_playing_its_pairs_again(
    here, measure, monkeypatch
):
    shutil.copytree(STORED / "balance-format-3", "run")
    description, stored = read_run(here / "run")
    assert stored["summary"] in render(description, stored)
    send = Runner._send

    def send_only_the_pilot(runner, pool, schedule, *task):
        assert schedule.stage == "pilot"  # which is shorter than it was
        return send(runner, pool, schedule, *task)

    monkeypatch.setattr(Runner, "_send", send_only_the_pilot)
    game = cardlab.load_game("gabo", max_rounds=1)
    again = measure(game, "hand=4,3", bots="apex,belief", games=20, out="run")
    for row, old in zip(again.rows, stored["rows"], strict=True):
        assert (row.moves, row.skill) == pytest.approx((old["moves"], old["skill"]))
        assert len(row.cards) == 53
