"""Results in a notebook: as HTML, as rows, and with a progress bar."""

import inspect
import sys
import types
from dataclasses import dataclass

import pytest

import cardlab
from cardlab.cli.output import progress_bar
from cardlab.formats.displayable import Displayable
from cardlab.report.kinds import LAYOUTS
from cardlab.results.tally import JsonRecord

MARKUP = "random:seed=<img src=x>"


@pytest.fixture(scope="module")
def ladder():
    return cardlab.ladder("kuhn", ["random", MARKUP, "search:simulations=8"], games=20, workers=1)


def result_types():
    for name in cardlab.__all__:
        if inspect.isfunction(found := inspect.unwrap(getattr(cardlab, name))):
            returned = found.__annotations__["return"]
            if returned.endswith("Result"):
                yield name, vars(inspect.getmodule(found))[returned]


def test_every_result_can_be_shown_and_every_runs_is_named_for_its_layout():
    found = dict(result_types())
    assert all(issubclass(kind, Displayable) for kind in found.values())
    assert [found[name].__name__ for name in LAYOUTS] == [f"{n.title()}Result" for n in LAYOUTS]
    for kind in found.values():
        assert kind.MAIN_TABLE.partition(".")[0] in ("", *kind.__dataclass_fields__)


def test_a_result_shows_its_tables_and_charts_and_names_stay_text(ladder):
    html = ladder._repr_html_()
    assert (html.count("<svg"), html.count("<table")) == (1, 2)
    assert ("<img" in html, "<script" in html, "&lt;img src=x&gt;" in html) == (False, False, True)


def test_results_that_are_not_of_runs_are_shown_too(here, ladder):
    (here / "games.csv").write_text("a,b,winner\n" + "ash,elm,ash\n" * 9 + "ash,elm,elm\n")
    assert "90.0%" in cardlab.rate("games.csv")._repr_html_()
    assert "kuhn passes, over 2 games" in cardlab.check_game("kuhn", games=2)._repr_html_()
    assert "0.458333" in cardlab.exploit("kuhn", "random")._repr_html_()  # 11/24
    assert "win_rate_ci_low" in ladder.ratings[0]._repr_html_()


def test_the_main_table_has_a_row_for_each_bot_and_a_column_for_each_end_of_an_interval(ladder):
    assert [(r["bot"], r["elo"], (r["ci_low"], r["ci_high"])) for r in ladder.to_rows()] == [
        (rating.bot, rating.elo, rating.ci) for rating in ladder.ratings
    ]
    assert ladder.to_rows()[-1]["lead_ci_low"] is None
    assert [row["wins"] + row["losses"] for row in ladder.to_rows("pairs")] == [20] * 3
    with pytest.raises(cardlab.UserError, match="no table called 'seed'; it has ratings, pairs"):
        ladder.to_rows("seed")


def test_a_row_of_an_inner_table_names_the_row_that_holds_it():
    @dataclass(frozen=True)
    class Nested(JsonRecord):
        check: dict
        rows: list

    cards = [{"card": "7", "effect_ci": (1, 2)}, {"card": "8", "effect_ci": None}]
    rows = [{"name": "a", "cards": cards}, {"name": "b", "cards": []}]
    result = Nested({"gain": 3, "seat_ci": [(0, 1), (2, 3)]}, rows)
    assert result.to_rows() == [{"check.gain": 3, "check.seat_ci": [[0, 1], [2, 3]]}]
    assert result.to_rows("rows.cards") == [
        {"rows.name": "a", "card": "7", "effect_ci_low": 1, "effect_ci_high": 2},
        {"rows.name": "a", "card": "8", "effect_ci_low": None, "effect_ci_high": None},
    ]


def test_a_data_frame_is_made_of_the_rows_or_says_what_to_install(ladder, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", types.SimpleNamespace(DataFrame=tuple))
    assert ladder.to_frame("pairs") == tuple(ladder.to_rows("pairs"))
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(cardlab.UserError, match="pip install pandas"):
        ladder.to_frame()


def test_a_notebook_gets_one_bar_that_is_cleared_unless_progress_is_given(monkeypatch):
    outputs, shell = [], types.SimpleNamespace()

    def display(bundle, raw, display_id):
        outputs.append(shown := [bundle["text/plain"]])
        return types.SimpleNamespace(update=lambda new, raw: shown.append(new["text/plain"]))

    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", types.SimpleNamespace(display=display))
    monkeypatch.setattr("cardlab.notebook_progress._SECONDS_BETWEEN_UPDATES", 0)
    cardlab.match("kuhn", "random", games=40, workers=1)  # IPython in a terminal
    shell.kernel = object()
    cardlab.match("kuhn", "random", games=40, workers=1, progress=lambda *_: None)
    assert outputs == []
    cardlab.match("kuhn", "random", games=40, workers=1)
    ((first, *_, last, cleared),) = outputs
    assert (first, last, cleared) == ("match: 0/40", "match: 40/40, 0:00:00 left", "")


def test_a_command_in_a_notebook_rewrites_one_line_with_no_terminal_codes(monkeypatch, capsys):
    monkeypatch.setenv("JPY_PARENT_PID", "1")
    monkeypatch.setattr(cardlab, "COMPILED", True)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress_bar() as progress:
        progress("pairs", 0, 100)
        progress("match", 0, 5)
    written = capsys.readouterr().err
    assert written == "\rround robin: 0/100\r\rmatch: 0/5        \r\r          \r"
