"""The classics and the examples, played to their ends in Chromium by touch and by keyboard."""

import re

import pytest
from harness import ROOT
from web.browser_player import DESKTOP, PHONE, SIDEWAYS, Visitor
from web.clients import Server

pytestmark = pytest.mark.slow

CLASSICS = ["hearts", "gin", "hanabi", "euchre"]
EXAMPLES = sorted((ROOT / "examples").glob("*.py"))
TEMPLATE = ROOT / "src/cardlab/studio/template/tricks.py"
OTHERS = [
    ROOT / "tests/sample_games/barter.py",
    ROOT / "tests/sample_games/numbered_lanterns.py",
]
GAMES = [*CLASSICS, *(path.stem for path in EXAMPLES)]
SHORTER = {
    "cheat.py": ("MOST_CLAIMS = 18", "MOST_CLAIMS = 3"),
    "embassy.py": ('Option("players", 3', 'Option("players", 2'),
    "fish.py": ('3, 3, 5), Option("hand", 5', '5, 3, 5), Option("hand", 6'),
    "orchard.py": ('Option("hand", 7', 'Option("hand", 3'),
    "sevens.py": ('"3456789TJ"', '"678"'),
    "tricks.py": ('Option("tricks", 5', 'Option("tricks", 3'),
}
VERDICT = r"won the game|share first place|was a draw|Together you scored \d"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    for path in [TEMPLATE, *(ROOT / "examples").glob("*.*")]:
        usual, short = SHORTER.get(path.name, ("", ""))
        assert usual in path.read_text()
        (folder / path.name).write_text(path.read_text().replace(usual, short))
    examples = [folder / path.name for path in [TEMPLATE, *EXAMPLES]]
    with Server(folder / "table", *CLASSICS, *examples, *OTHERS, "--think", 120) as running:
        yield running
        assert "Traceback" not in running.log


@pytest.fixture(scope="module")
def devices(browser, server):
    """A fresh browser for each game would cost more than playing it."""
    return [Visitor(browser, server, device) for device in (DESKTOP, PHONE)]


@pytest.fixture
def visitor(devices):
    def reuse(device=DESKTOP):
        person = devices[device is PHONE]
        person.page.set_viewport_size(device["viewport"])
        return person

    yield reuse
    assert [problem for person in devices for problem in person.problems] == []


def seated(visitor, game, device, *options):
    """Gin's own bot soon knocks. Against any other game's, random play ends no sooner."""
    person = visitor(device)
    length = [] if game in CLASSICS else ["1 game"]
    person.set_up(game, "Melder" if game == "gin" else "Random", *(options or length))
    person.press("Play the bots")
    person.choices()
    return person


def assert_over(person):
    page = person.page
    assert re.search(VERDICT, page.inner_text(".banner"))
    assert page.text_content(".verdict") == page.inner_text(".banner")
    assert person.server.query("SELECT over FROM tables WHERE id = ?", person.table) == [(1,)]
    assert person.fits()


@pytest.mark.parametrize("game", [*GAMES, "lanterns"])
def test_a_game_is_played_to_its_end_by_touch_upright_and_sideways(visitor, game):
    person, presses = seated(visitor, game, PHONE), 0
    while (choices := person.choices()) != "over":
        assert [choice["pick"] for choice in choices if not choice["reachable"]] == []
        buttons = [choice for choice in choices if choice["pick"].startswith("!")]
        assert len(buttons) <= 10
        person.hit(person.random.choice(buttons * len(choices) + choices))
        presses += 1
        if presses in (2, 6):
            person.choices()
            person.turn_to(SIDEWAYS if presses == 2 else PHONE)
            assert person.out_of_view() == []
    assert_over(person)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_played_to_its_end_by_keyboard(visitor, game):
    person = seated(visitor, game, DESKTOP)
    person.page.set_viewport_size({"width": 640, "height": 540})  # less to paint
    keys = person.page.keyboard
    while (choices := person.choices()) != "over":
        if choices[-1]["pick"].startswith("!") and person.page.locator(".chosen").count():
            while not person.page.evaluate(
                "document.activeElement.matches('.actions [data-pick]')"
            ):
                keys.press("ArrowLeft")
        keys.press("Enter")
    assert_over(person)


def test_an_amount_is_set_on_a_slider_and_cards_are_picked_in_any_order(visitor):
    person = seated(visitor, "barter", DESKTOP)
    page = person.page
    assert page.locator(".actions button").count() == 3
    page.get_by_role("slider", name="Amount").press("End")
    person.press("Less")
    person.press("Choose 290")
    hand = page.locator(".own .hand button")
    names = [hand.nth(at).get_attribute("data-card") for at in (0, 3)]
    for at in (3, 1, 1, 0):  # the second card is picked, and then put back
        hand.nth(at).click()
    page.locator(".right .target").click()
    assert person.choices() == "over"
    lines = page.locator(".log li").all_inner_texts()
    assert lines[0] == "You bid 290."
    assert lines[3].endswith("to Random II.")
    assert sorted(re.findall(r"c\w+ \d", lines[3])) == sorted(names)


def test_a_games_own_text_stays_text(visitor):
    page = seated(visitor, "barter", DESKTOP).page
    assert "<img src=x> (@0) (Kh)" in page.inner_text(".notes")
    assert page.locator("img").count() == 0


def test_a_finished_trick_is_on_show_and_the_banner_gives_the_result_of_the_match(visitor):
    person = seated(visitor, "tricks", DESKTOP, "5 games")
    page = person.page
    person.step()
    person.choices()
    assert page.locator(".trick .winning, .notes .last").count() == 1
    person.play_out()
    # Each game has three tricks, so the match has 15 and cannot be drawn.
    rows = [row.split("\t") for row in page.locator(".sheet tbody tr").all_inner_texts()]
    totals = {row[0].strip(): int(row[-1]) for row in rows}
    assert sum(totals.values()) == 15
    assert page.inner_text(".banner")[:-1] == f"{max(totals, key=totals.get)} won the match"


def test_five_hands_of_hanabi_fit_a_phone_either_way(visitor):
    person = seated(visitor, "hanabi", PHONE, "5")
    assert person.page.locator(".rivals .card").count() == 16
    assert person.out_of_view() == []
    person.turn_to(SIDEWAYS)
    assert person.out_of_view() == []


def test_a_clue_is_marked_on_its_card_for_the_giver_and_for_the_holder(visitor):
    ann, bo = visitor(), visitor(PHONE)
    ann.set_up("hanabi", name="Ann")
    ann.press("Invite friends")
    bo.page.goto(ann.page.get_by_label("Send this link").input_value())
    bo.page.get_by_label("Your name").fill("Bo")
    bo.press("Take a seat")
    ann.press("Start")
    card = ann.page.locator(".rivals button.card").first
    colour = card.get_attribute("aria-label").split()[-2]
    card.click()
    ann.page.locator(".actions button", has_text=colour).click()
    bo.page.get_by_label(
        f"Your hand, card 1: face down; known to be {colour}", exact=True
    ).wait_for()
    ann.page.locator(f".rivals .card:first-child .sure.{colour}").wait_for()
    assert bo.page.inner_text(".log li").startswith(f"Ann hints {colour} to you")
