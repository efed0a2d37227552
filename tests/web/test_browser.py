"""The table in Chromium, played by mouse, by touch and by keyboard."""

import itertools
import re

import pytest
from web.browser_player import DESKTOP, PHONE
from web.clients import Player, Server

MARKUP = "<img src=x> {@0} {Kh}"


@pytest.fixture(scope="module")
def short_gambit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("short") / "table"
    with Server(folder, "gambit", "--set", "round_ends_on=any") as running:
        yield running


def faces(page, selector):
    return page.locator(selector).evaluate_all("nodes => nodes.map(node => node.dataset.card)")


def start_lesson(person, title):
    person.go()
    person.press("Learn", within=person.page.get_by_role("region", name=title))


GAMES = {
    "gabo": ["1 round"],
    "gambit": [],
    "shortdeck": ["2 hands"],
    "sevens": ["1 game", "Random"],
}
DEVICES = {"desktop": DESKTOP, "phone": PHONE}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "device"),
    [*itertools.product(["gabo", "gambit", "shortdeck"], DEVICES), ("sevens", "phone")],
)
def test_each_game_is_played_to_its_end_by_clicking(request, visitor, game, device):
    server = request.getfixturevalue("short_gambit" if game == "gambit" else "server")
    person = visitor(DEVICES[device], server)
    person.set_up(game, *GAMES[game])
    assert person.fits()
    rated = person.page.locator(".rating").count() > 0
    assert rated == (game != "sevens")
    assert rated != person.page.get_by_text("have no rating").is_visible()
    person.press("Play the bots")
    person.play_out()
    assert person.fits()
    assert re.search("won the game|share first place", person.page.inner_text(".verdict"))
    assert server.query("SELECT over FROM tables WHERE id = ?", person.table) == [(1,)]
    assert person.page.locator(".log li").count() > 1


COOPERATIVE = """
import cardlab

class Rules(cardlab.State):
    def start_round(self): pass
    def actions(self): return [0, 1]
    def play(self, action):
        self.turn = 1 - self.turn
        if self.turn == 0: self.finish([3 + self.chance.below(2)] * 2)

class Together(cardlab.Game):
    name, state = "together", Rules
    def cards(self): return [cardlab.Card("x")]
    def zones(self): return [cardlab.Zone("deck")]
"""


@pytest.mark.slow
def test_a_cooperative_game_ends_with_the_teams_score(visitor, tmp_path):
    (tmp_path / "together.py").write_text(COOPERATIVE)
    with Server(tmp_path / "table", tmp_path / "together.py") as server:
        person = visitor(DESKTOP, server)
        person.set_up("together", "1 game", "Random")
        person.press("Play the bots")
        person.play_out()
        assert re.match("Together you scored [34]", person.page.inner_text(".verdict"))
        assert "first place" not in person.page.inner_text("body")
        person.context.close()


@pytest.mark.slow
def test_two_browsers_share_a_room_and_one_reloads_in_mid_game(visitor):
    ann, bo = visitor(), visitor(PHONE)
    ann.set_up("shortdeck", "2 hands", name=MARKUP)
    ann.press("Invite friends")
    bo.page.goto(ann.page.get_by_label("Send this link").input_value())
    bo.page.get_by_label("Your name").fill("Bo")
    bo.press("Take a seat")
    ann.press("Start")
    ann.press("Call 1")
    bo.page.get_by_role("button", name="Check").wait_for()
    hand, log = faces(bo.page, ".own .card"), bo.page.inner_text(".log ol")
    assert log == f"{MARKUP} called 1."
    assert faces(ann.page, ".seat:not(.own) .card") == ["??"] * 5

    bo.page.reload()
    bo.page.get_by_role("button", name="Check").wait_for()
    assert (faces(bo.page, ".own .card"), bo.page.inner_text(".log ol")) == (hand, log)
    while ann.step(wait=False) | bo.step(wait=False):
        pass
    scores = [person.page.locator(".plate .score").all_inner_texts() for person in (ann, bo)]
    assert scores[0] == scores[1][::-1]
    assert bo.page.locator("img").count() == 0

    ann.press("Play again")
    bo.press("Join the rematch")
    bo.page.get_by_text("Hand 1 of 2").wait_for()
    assert ann.table == bo.table


def test_gabos_cards_turn_back_over_unless_the_memory_aid_is_on(visitor):
    person = visitor(reduced_motion="no-preference")
    page = person.page
    start_lesson(person, "Gabo")
    page.get_by_role("img", name="Your card 1: 9 of clubs").wait_for()
    person.press("Ready")
    person.press("Draw")
    page.locator(".ghost").wait_for(state="attached")
    assert faces(page, ".own .card") == ["??"] * 4
    person.press("Memory aid")
    assert faces(page, ".own .card") == ["9c", "2h", "??", "??"]
    assert faces(page, ".rivals .card") == ["??"] * 4


@pytest.mark.slow
def test_gabos_lesson_is_played_by_keyboard_alone(visitor):
    person = visitor()
    page = person.page
    person.go()
    page.get_by_role("button", name="Learn").first.wait_for()
    while page.evaluate("document.activeElement.textContent") != "Learn":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    peeked = False
    while choices := person.choices():
        if page.get_by_text("Your call succeeded").is_visible():
            break
        unnamed = "nodes => nodes.filter(node => !node.ariaLabel && !node.textContent).length"
        assert page.locator("button, a, [role=img]").evaluate_all(unnamed) == 0
        if "A queen, worth 12" in page.inner_text(".coach"):
            assert "queen of spades" in "".join(person.announced())
            page.get_by_role("img", name="Your card 3: face down").wait_for()
            peeked = True
        page.keyboard.press("3" if choices[0]["pick"] == "slots[0].2" else "Enter")
    assert peeked
    assert "\N{MINUS SIGN}10" in page.inner_text(".board")


@pytest.mark.slow
def test_a_hint_lights_the_champions_move_and_the_replay_marks_costly_ones(visitor, server):
    person = visitor(PHONE)
    page = person.page
    person.set_up("shortdeck", "Station", "10 hands")
    person.press("Play the bots")
    person.press("Hint")
    page.locator(".advised").wait_for()
    assert page.inner_text(".advised span") in page.inner_text(".coach")
    player = Player(server, token=person.context.cookies()[0]["value"])
    table = player.order("shortdeck", bot="station", length=0).json()["id"]
    server.query("UPDATE tables SET record = json_set(record, '$.seed', '1') WHERE id = ?", table)
    player.visit(table).play(max)  # betting the pot with any hand, which no champion does
    person.go(f"table/{table}")
    person.press("Replay", "link")
    person.press("Next costly move")
    marked = r"You: .*\nPepper would (check|call|bet|raise).*, which is better by about \S+ chips"
    assert re.match(marked, page.inner_text(".coach"))
    assert person.fits()


@pytest.mark.slow
def test_a_daily_result_is_shared_and_names_stay_text_on_the_leaderboard(visitor, server):
    Player(server, MARKUP).open("leduc", "daily").play(min)
    person = visitor(permissions=["clipboard-read", "clipboard-write"])
    person.go("daily/leduc")
    person.press("Take your one try")
    person.play_out()
    person.press("Leaderboard", "link")
    person.press("Share")
    person.page.get_by_text("Copied").wait_for()
    shared = person.page.evaluate("navigator.clipboard.readText()")
    assert re.fullmatch(
        r"Leduc daily, [\d-]+: \S+ points against \w+ [▲▼●]{5}\n\S+/daily/leduc", shared
    )
    assert MARKUP in person.page.locator(".leaders bdi").all_inner_texts()
    assert person.page.get_by_text("Take your one try").count() == 0


@pytest.mark.slow
def test_the_app_can_be_installed_and_rides_out_a_restart(visitor, tmp_path):
    with Server(tmp_path / "table", "leduc") as server:
        person = visitor(PHONE, server, service_workers="allow")
        page = person.page
        person.go()
        page.evaluate("navigator.serviceWorker.ready")
        errors = person.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
        assert {error["errorId"] for error in errors["installabilityErrors"]} <= {"in-incognito"}
        page.reload()
        person.set_up("leduc", "Random")
        person.press("Play the bots")
        person.step()
    page.get_by_text("The connection is lost").wait_for()
    offline = person.context.new_page()
    offline.goto(server.address)
    offline.get_by_text("The server cannot be reached").wait_for()
    offline.close()
    with server:
        person.play_out()
        assert server.query("SELECT over FROM tables") == [(1,)]
