"""The table in Firefox and in WebKit, on the real clock. `make test-browsers` runs this file.

Its name keeps it out of the other runs. It leaves screenshots in `build/browsers`.
"""

import base64
import json
import random
import time

import pytest
from harness import ROOT
from web.browser_player import CHOICES, OUT_OF_VIEW, SIDEWAYS
from web.clients import Server
from web.webdrivers import Firefox, WebKit, eventually

PICTURES = ROOT / "build" / "browsers"
ENTER = "\ue007"
DOUBLE_CLICK_MS = 380
TOO_BUSY = "the machine is too busy for the driver to make a double click"
PAUSE = 0.55
"""The seconds between presses that are not meant as a double tap."""

WATCH = """(() => {
  window.moves = 0;
  window.problems = [];
  window.presses = [];
  addEventListener("pointerdown", (event) => presses.push(event.timeStamp), true);
  addEventListener("error", (event) => problems.push(event.message));
  addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    moves += JSON.parse(text).type === "move";
    send.call(this, text);
  };
})()"""

MIDDLE = """((selector, text) => {
  const node = [...document.querySelectorAll(selector)].find((n) => n.textContent.includes(text));
  node?.scrollIntoView({ block: "center" });
  const box = node?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2];
})"""


class Person:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server

    def find(self, text="", selector="button"):
        """Wait for a control, and return its middle."""
        call = f"{MIDDLE}({json.dumps(selector)}, {json.dumps(text)})"
        return eventually(lambda: self.browser.evaluate(call))

    def click(self, spot, times=1):
        time.sleep(PAUSE)
        steps = [{"type": "pointerMove", "x": round(spot[0]), "y": round(spot[1])}]
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        steps += press + [{"type": "pause", "duration": 100}, *press] * (times - 1)
        self.browser.act({"type": "pointer", "id": "mouse", "actions": steps})

    def double_click(self, spot):
        """Return whether it was one: on a busy machine, the driver's second click comes late."""
        self.click(spot, times=2)
        gap = self.browser.evaluate("presses.at(-1) - presses.at(-2)")
        print(f" (clicks {gap:.0f} ms apart)", end="")
        return gap < DOUBLE_CLICK_MS

    def start(self, game, *options):
        self.browser.go("about:blank")
        self.browser.go(f"{self.server.address}/#/play/{game}")
        self.browser.evaluate(WATCH)
        for option in options:
            self.click(self.find(option, "label"))
        self.click(self.find("Play the bots"))
        self.choices()

    def choices(self):
        return eventually(lambda: self.browser.evaluate(f"({CHOICES})()"))

    def moves(self):
        time.sleep(PAUSE)
        return self.browser.evaluate("moves")


@pytest.fixture(scope="module")
def table_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browsers") / "table"
    with Server(folder, "gabo", "gambit", "shortdeck", "euchre", "--think", 60) as running:
        yield running


@pytest.fixture(scope="module", params=[Firefox, WebKit], ids=["firefox", "webkit"])
def other_browser(request, tmp_path_factory):
    with request.param.started(tmp_path_factory.mktemp("profile")) as browser:
        print(f"\n{request.param.__name__} {browser.version}")
        size = list(SIDEWAYS["viewport"].values())
        browser.resize(*size)
        eventually(lambda: browser.evaluate("[innerWidth, innerHeight]") == size)
        yield browser


@pytest.fixture
def person(other_browser, table_server):
    yield Person(other_browser, table_server)
    assert other_browser.evaluate("problems") == []


@pytest.mark.parametrize(
    ("game", "options"), [("shortdeck", ["2 hands", "Station"]), ("euchre", ["1 ", "Random"])]
)
def test_a_short_game_is_played_to_its_end(person, game, options):
    person.start(game, *options)
    rng = random.Random(0)
    while (choices := person.choices()) != "over":
        choice = rng.choice(choices)
        assert choice["reachable"], f"{choice['pick']} is hidden, or off the screen"
        person.click(choice["spot"])
    assert person.find(selector=".verdict")
    assert person.moves() > 0


def test_a_double_click_skips_no_confirmation(person):
    def attempt():
        person.start("gabo", "Heuristic")
        person.click(person.find("Ready"))
        return person.double_click(person.find("Call Gabo"))

    eventually(attempt, TOO_BUSY)
    assert person.moves() == 0
    assert "Yes, call Gabo" in person.browser.evaluate("document.body.textContent")


def test_a_double_click_on_a_card_keeps_it_and_makes_no_claim(person):
    def attempt():
        person.start("gabo", "Heuristic")
        person.click(person.find("Ready"))
        person.click(person.find("Draw", ".actions button"))
        return person.double_click(person.find(selector=".own button.card"))

    eventually(attempt, TOO_BUSY)
    assert person.moves() == 2


def test_a_held_key_makes_one_move(person):
    if isinstance(person.browser, WebKit):
        pytest.skip("this passes even with no guard, as WebKit's driver repeats no key")
    person.start("shortdeck", "10 hands", "Station")
    for stroke in "keyDown", "keyDown", "keyDown", "keyUp":
        steps = [{"type": stroke, "value": ENTER}]
        person.browser.act({"type": "key", "id": "keyboard", "actions": steps})
        time.sleep(PAUSE)
        person.choices()
    assert person.moves() == 1


@pytest.mark.parametrize("game", ["gabo", "gambit", "shortdeck", "euchre"])
def test_cards_prompt_and_buttons_are_in_view_sideways(person, game):
    person.start(game)
    browser = person.browser
    eventually(lambda: not browser.evaluate("document.querySelectorAll('.ghost').length"))
    PICTURES.mkdir(parents=True, exist_ok=True)
    picture = PICTURES / f"{type(browser).__name__.lower()}-{game}.png"
    picture.write_bytes(base64.b64decode(browser.screenshot()))
    assert browser.evaluate(f"({OUT_OF_VIEW})()") == []
    style = "getComputedStyle(document.querySelector('.board'))"
    assert browser.evaluate(f"{style}.userSelect ?? {style}.webkitUserSelect") == "none"
