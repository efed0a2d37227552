import pytest

import cardlab
from cardlab.report.charts import heat

SHORT = cardlab.load_game("gabo", max_rounds=2)
HOSTILE = "duel:seed=</svg><img src=x onerror=alert(1)>$\\frac$"


@pytest.fixture(scope="module")
def visit(browser):
    def open_report(folder):
        page = browser.new_context(offline=True).new_page()
        requests, problems = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: problems.append(error))
        address = (folder / "report.html").as_uri()
        page.goto(address)
        assert (requests, problems) == ([address], [])
        return page

    return open_report


@pytest.mark.slow
def test_a_ladders_report_shows_the_result_and_how_it_was_made(visit, tmp_path):
    bots = "random,beginner,duel,apex"
    result = cardlab.ladder(SHORT, bots, games=40, tournament=16, seed=7, workers=1, out=tmp_path)
    page = visit(tmp_path)
    order = [rating.bot for rating in result.ratings]
    assert page.locator("#ladder tbody th").all_inner_texts() == order
    assert set(order) < set(page.locator("#ladder svg text").all_text_contents())
    assert f"{result.ratings[0].elo:.0f}" in page.locator("#ladder tbody tr").first.inner_text()
    assert page.locator("#tournament tbody tr").count() == 4
    method = page.locator("#method").inner_text()
    assert f"cardlab ladder gabo --bots {bots} --set max_rounds=2 --games 40" in method
    assert "--seed 7" in method
    assert "A successful caller" in method

    best_against_worst = result.pairs[2]
    cell = page.locator(".heatmap tbody tr").first.locator("td").last
    assert cell.inner_text() == f"{100 * best_against_worst.win_rate:.0f}"
    cell.click()
    assert f"{best_against_worst.wins} won" in page.locator("#pair").inner_text()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["match", "ladder", "tournament"])
def test_a_bots_name_stays_text(visit, tmp_path, kind):
    bots = [HOSTILE, "random"]
    arguments = bots if kind == "match" else [bots]
    getattr(cardlab, kind)(SHORT, *arguments, games=4, seed="<b>", workers=1, out=tmp_path)
    page = visit(tmp_path)
    assert page.locator("img, b").count() == 0
    assert HOSTILE in page.locator(f"#{kind}").inner_text()


@pytest.mark.slow
def test_a_tuning_report_plots_its_progress_and_each_parameter(visit, tmp_path):
    result = cardlab.tune(SHORT, "duel", against="forge", games=5000, workers=1, out=tmp_path)
    page = visit(tmp_path)
    assert "Games played" in page.locator("#progress svg text").all_text_contents()
    names = [effect.name for effect in result.effects]
    assert page.locator("#effects svg").count() == len(names) == 6
    assert set(names) < set(page.locator("#effects svg text").all_text_contents())
    assert f"{result.check.new:.1%}" in page.locator("#check").inner_text()
    assert result.command in page.locator("#method").inner_text()


@pytest.mark.slow
def test_a_training_report_plots_strength_and_loss_by_generation(visit, tmp_path):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    sizes = {"width": 8, "positions": 500, "gate_games": 100, "generations": 3}
    bot = "search:breadth=1,seed=<img src=x>"
    result = cardlab.train("leduc", bot, **sizes, workers=1, out=tmp_path)
    page = visit(tmp_path)
    assert "Generation" in page.locator("#strength svg text").all_text_contents()
    assert {"Value loss", "Policy loss"} < set(page.locator("#loss svg text").all_text_contents())
    rows = page.locator("#generations tbody tr").all_inner_texts()
    for row, generation in zip(rows, result.generations, strict=True):
        assert generation.verdict in row
        assert f"{generation.value_loss:.3f}" in row
    assert page.locator("img").count() == 0


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["tune", "zoo", "gate", "ablate"])
def test_names_in_a_field_or_a_sweep_stay_text(visit, tmp_path, kind):
    field = tmp_path / "field.toml"
    field.write_text(
        f"[[family]]\nname = '<b>a'\nbots = ['{HOSTILE}']\n"
        "[[family]]\nname = 'b'\nbots = ['apex']\nheld_out = true"
    )
    bots = [HOSTILE, "forge"] if kind == "gate" else [HOSTILE]
    more = {"sweep": "seed=<b>,<img src=x>"} if kind == "tune" else {}
    getattr(cardlab, kind)(SHORT, *bots, field=field, games=4, workers=1, out=tmp_path, **more)
    page = visit(tmp_path)
    assert page.locator("img, b").count() == 0
    assert HOSTILE in page.locator("#summary").inner_text()
    assert page.locator("svg").count() == 1


def test_a_report_names_the_bots_that_forfeited(tmp_path):
    class Crasher(cardlab.Bot):
        def act(self, view):
            raise KeyError("<gone>")

    cardlab.match("kuhn", Crasher, "random", games=4, workers=1, out=tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "Crasher forfeited 4 games" in page
    assert "&lt;gone&gt;" in page


def channels(colour):
    return [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]


def luminance(colour):
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels(colour)]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_wins_and_losses_differ_in_blue_against_yellow_and_not_in_red_against_green():
    for percent in range(60, 101):
        for rate, sign in ((percent / 100, 1), (1 - percent / 100, -1)):
            red, green, blue = channels(heat(rate)[0])
            assert sign * (blue - (red + green) / 2) > 0.05


def test_every_heatmap_figure_stands_out_from_its_cell():
    for percent in range(101):
        dark, light = sorted(map(luminance, heat(percent / 100)))
        assert (light + 0.05) / (dark + 0.05) >= 4


@pytest.mark.slow
def test_poker_reports_show_winnings_by_street_position_and_opponent(visit, tmp_path):
    game = cardlab.load_game("shortdeck", hands=20)
    result = cardlab.match(game, "chart", "crasher", games=200, workers=1, out=tmp_path / "match")
    page = visit(tmp_path / "match")
    assert page.locator("#match tbody th").all_inner_texts() == ["win by forfeit"] * 5
    streets = page.locator("#winnings-by-street tbody tr")
    assert f"{result.winnings[0].payoff:+.3f}" in streets.first.inner_text()
    assert page.locator("#winnings-by-position svg").count() == 1

    cardlab.ladder(game, "always-pot,station,always-fold", workers=1, out=tmp_path / "ladder")
    rows = visit(tmp_path / "ladder").locator("#winnings-by-opponent tbody tr")
    assert rows.first.inner_text().split()[0] == "always-pot"
    assert rows.first.locator("td").last.inner_text() == "+1.50 ±0.00"
