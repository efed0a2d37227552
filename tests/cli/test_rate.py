import csv
import json
import math
from html.parser import HTMLParser
from pathlib import Path

import pytest
from harness import NO_DATA, ROOT, call

import cardlab
from cardlab.bench.commands import measure
from cardlab.bench.result_files import _FORMS, _lines

PUBLISHED = ROOT.parent / "shared" / "data" / "gabo-published.csv"
HOSTILE = [
    "<script>alert(1)</script>",
    "=1+1",
    "@SUM(A1)",
    "[bold]x",
    "\x1b[2J-2",
    "\x9b2J",
    "a;=3",
    "é",
]


def saved(rows):
    with Path("results.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("first", "second", "wins", "losses", "draws"), *rows])
    return "results.csv"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_groups_that_never_met_are_rated_apart(here):
    rows = [("x", "y", 100, 0), ("b", "a", 40, 60), ("b", "c", 50, 50), ("idle", "a", 0, 0)]
    result = cardlab.rate(saved(rows)).to_dict()
    assert result["groups"] == [["a", "b", "c"], ["x", "y"], ["idle"]]
    a, _, c, x, y, idle = result["ratings"]
    assert a["lead"] == pytest.approx(70, abs=1)
    assert (c["lead"], x["group"], idle["ci"]) == (None, 2, [None, None])
    assert (x["elo"] + y["elo"]) / 2 == pytest.approx(1000)
    assert 1000 < x["ci"][0] < x["ci"][1] < math.inf
    assert result["pairs"][0] == {"first": "a", "second": "b", "wins": 60, "losses": 40, "draws": 0}
    assert len(result["pairs"]) == 3


def test_a_ladders_pairs_come_to_the_ladders_ratings(here):
    game = cardlab.load_game("gabo", max_rounds=1)
    ladder = cardlab.ladder(game, "random,belief,apex", games=40, workers=1)
    Path("pairs.jsonl").write_text("\n".join(map(json.dumps, ladder.to_dict()["pairs"])))
    rated = cardlab.rate("pairs.jsonl")
    assert rated.anchor == "random"
    expected = {rating.bot: rating.elo for rating in ladder.ratings}
    assert {rating.bot: rating.elo for rating in rated.ratings} == pytest.approx(expected)


@pytest.mark.skipif(not PUBLISHED.exists(), reason=NO_DATA)
def test_the_published_table_gives_the_published_order_in_any_order_of_rows(here):
    header, *rows = PUBLISHED.read_text().splitlines()
    result = cardlab.rate(PUBLISHED)
    order = list(dict.fromkeys(name for row in rows for name in row.split(",")[:2]))
    assert (result.groups, result.games) == ([order], 66 * 800)
    Path("turned.csv").write_text("\n".join([header, *rows[::-1]]))
    assert cardlab.rate("turned.csv") == result


@pytest.mark.slow
def test_names_stay_text_in_the_terminal_the_report_and_the_csv(here):
    file = saved([(name, "plain", 6, 4) for name in HOSTILE] + [("x", "y", 1, 1)])
    done = call("rate", file, "--out", "out", "--csv", "out/ratings.csv")
    assert "2 groups that never met" in done.stdout
    assert not {"\x1b", "\x9b"} & set(done.stdout)
    assert all(name.lstrip("\x1b\x9b") in done.stdout for name in HOSTILE)

    page = Page("out/report.html")
    assert page.tags.count("script") == 1
    assert {name.lstrip("\x1b") for name in HOSTILE} < set(page.texts)

    with Path("out/ratings.csv").open(encoding="utf-8-sig") as sheet:
        names = {row["bot"] for row in csv.DictReader(sheet)}
    assert {"'=1+1", "'@SUM(A1)", "<script>alert(1)</script>", "a;=3", "é"} < names
    assert not any(name.startswith(("=", "+", "-", "@", "\x1b")) for name in names)


@pytest.mark.slow
def test_the_json_is_the_functions_result_and_notes_stay_out_of_it(here):
    bots = range(150)  # more pairs than are written at once
    file = saved([(a, b, a + 1, b + 1) for a in bots for b in range(a)] + [("# end",)])
    done = call("rate", file, "--json")
    assert json.loads(done.stdout) == cardlab.rate(file).to_dict()
    assert done.stderr.startswith("note: skipped line 11177")


@pytest.mark.slow
def test_a_bad_row_gets_one_line_and_nothing_is_written(here):
    done = call("rate", saved([("# title",), ("a", "b", "many", 1)]), "--out", "out")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("cardlab: results.csv, line 3: wins must be")
    assert done.stderr.count("\n") == 1
    assert not Path("out").exists()


def test_nothing_but_its_own_report_is_written_over(here):
    file = saved([("a", "b", 6, 4)])
    for name in ("run/run.sqlite", "site/report.html"):
        Path(name).parent.mkdir()
        Path(name).write_text("precious")
    for options in ({"out": "run"}, {"out": "site"}, {"out": file}, {"csv": f"./{file}"}):
        with pytest.raises(cardlab.UserError, match=r"choose another|takes a folder"):
            cardlab.rate(file, **options)
    assert cardlab.rate(file, out="mine") == cardlab.rate(file, out="mine")
    assert Path("site/report.html").read_text() == "precious"


@pytest.mark.slow
def test_the_benchmarks_files_hold_the_rows_that_it_claims(here):
    for form in _FORMS:
        Path(form).write_text("".join(_lines(form, 50, 3)))
        games = cardlab.rate(form).games
        assert games >= 50 * 100 if form.startswith("pairs") else games == 50
    assert measure(["rate", form])["megabytes"] > 1


def written(header, rows):
    Path("games.csv").write_text(header + "\n" + "".join(f"{row}\n" * n for row, n in rows.items()))
    return "games.csv"


def test_draws_narrow_the_interval(here):
    low, high = cardlab.rate(saved([("a", "b", 30, 10, 960)])).ratings[0].lead_ci
    # A game's score has a variance of 0.0099, and near 50% a point of it is 6.95 Elo.
    assert (high - low) / 2 == pytest.approx(1.96 * 695 * math.sqrt(0.0099 / 1000), abs=0.06)
    low, high = cardlab.rate(saved([("a", "b", 0, 0, 10)])).ratings[0].lead_ci
    assert low < -90 < 90 < high


@pytest.mark.slow
def test_the_first_seats_edge_is_shown_and_taken_out_of_the_ratings(here):
    rows = {"a,b,1-0": 560, "a,b,0-1": 240, "b,a,1-0": 140, "b,a,0-1": 60}
    file = written("white,black,result", rows)
    result = json.loads(call("rate", file, "--json").stdout)
    assert result["ratings"][0]["lead"] == pytest.approx(0, abs=1)
    assert result["seat_edges"][0]["elo"] == pytest.approx(400 * math.log10(7 / 3), abs=1)
    line = "The first seat (white) is worth +147 Elo"
    assert line in call("rate", file, "--out", "out").stdout
    assert any(line in text for text in Page("out/report.html").texts)


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("first,second,winner", {"a,b,a": 30, "b,a,b": 10}),
        ("first,second,winner", {"b,a,a": 30, "a,b,b": 10}),
        ("p1,p2,p3,winner", {"a,b,c,a": 30, "b,a,c,b": 10}),
        ("first,second,wins,losses", {"a,b,24,2": 1, "b,a,8,6": 1}),
        ("bot,opponent,result", {"a,b,win": 24, "a,b,loss": 2, "b,a,win": 8, "b,a,loss": 6}),
        ("first,second,winner", {"a,b,a": 30, "a,b,b": 10}),
    ],
    ids=["winner first", "winner last", "winner of three", "summary", "opponents", "sorted"],
)
def test_an_order_of_writing_is_not_mistaken_for_seats(here, header, rows):
    result = cardlab.rate(written(header, {row: 10 * n for row, n in rows.items()}))
    assert result.seat_edges == []
    assert result.ratings[0].lead == pytest.approx(400 * math.log10(3), abs=2)


@pytest.mark.slow
def test_a_game_of_three_is_one_game_with_one_win(here):
    rows = {"a,b,c,a": 6, "a,b,c,b": 3, "a,b,c,draw": 3, "x,y,,x": 1}
    file = written("p1,p2,p3,winner", rows)
    result = cardlab.rate(file)
    assert (result.games, result.group_games, result.most_players) == (13, [12, 1], 3)
    assert [r.win_rate for r in result.ratings[:3]] == pytest.approx([7 / 12, 4 / 12, 1 / 12])
    assert "Group 1: 12 games" in call("rate", file).stdout
