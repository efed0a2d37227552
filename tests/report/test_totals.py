import shutil
from pathlib import Path

import pytest
from harness import ROOT, call, call_json

import cardlab
from cardlab.report.totals import totals_of
from cardlab.runs.store import read_run, stored_run

pytestmark = pytest.mark.usefixtures("unrendered_charts")


@pytest.mark.slow
def test_a_folder_of_runs_is_totalled_by_kind_at_any_depth(here):
    stored = {"a": "run-format-3", "a/inner": "contest-format-3", "b/c/d": "tune-format-1"}
    stored |= {"e": "solve-format-1", "f": "train-format-1", "parent": "contest-format-3"}
    for place, name in stored.items():
        shutil.copytree(ROOT / "tests/stored" / name, Path("runs", place))
    with stored_run(Path("runs/parent")) as store:  # its result stands for the runs below it
        store.write(description=store.read("description") | {"kind": "champion"})
        store.discard(["match"])
    Path("runs/link").symlink_to("a")
    Path("runs/broken").mkdir()
    Path("runs/broken/run.sqlite").write_text("not a database " * 50)
    results = {place: read_run(Path("runs", place))[1] for place in stored}

    totals = call_json("report", "runs")
    assert {
        row["kind"]: (row["runs"], row["matches"], row["games"]) for row in totals["kinds"]
    } == {
        "champion": (1, 0, 0),
        "ladder": (1, 0, 250),
        "match": (1, 2, 80),
        "solve": (1, 0, 0),
        "train": (1, 0, results["f"]["games"]),
        "tune": (1, 0, results["b/c/d"]["games"]),
    }
    counted = [results[place] for place in stored if place != "parent"]
    assert totals["cpu_seconds"] == pytest.approx(sum(part["cpu_seconds"] for part in counted))
    assert ["broken" in reason for reason in totals["skipped"]] == [True]
    assert call("report", "runs").stdout.splitlines()[-2].split()[:4] == ["all", "6", "0", "2"]


@pytest.mark.parametrize("name", ["run-format-3", "contest-format-3", "tune-format-1"])
def test_an_unfinished_run_counts_for_what_it_has_stored(here, name):
    shutil.copytree(ROOT / "tests/stored" / name, "runs/one")
    finished = totals_of(Path("runs"))
    with stored_run(Path("runs/one")) as store:
        store.write(result=None)
    (unfinished,) = totals_of(Path("runs"))["kinds"]
    assert unfinished == pytest.approx(finished["kinds"][0] | {"unfinished": 1})


def test_a_folder_with_no_runs_is_refused(here):
    with pytest.raises(cardlab.UserError, match="is not a run's folder"):
        totals_of(here)
