"""The frame around every game, in Chromium: its presses, its texts and its layout."""

import pytest
from web.browser_player import DESKTOP, PHONE

pytestmark = pytest.mark.slow

# Notes what the page sends. Once a match window has opened the page hears no more, so that the
# window stays open however slowly the test runs.
TAP_THE_SOCKET = """window.sent = [];
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", (event) => {
      if (this.held) event.stopImmediatePropagation();
      this.held ||= JSON.parse(event.data).window?.left_ms > 0;
    });
  }
  send(text) {
    sent.push(JSON.parse(text).type);
    super.send(text);
  }
};"""


def watched(person):
    person.context.add_init_script(TAP_THE_SOCKET)
    return person


def sent(person, kind):
    return person.page.evaluate("sent").count(kind)


def middle(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_tap(person, control, then):
    """Tap twice in one spot. The second tap comes when the page shows `then`."""
    spot = middle(control)
    person.touch(spot)
    person.page.locator(then).first.wait_for()
    person.hurry()
    person.touch(spot)


def start(person, game, *options):
    person.set_up(game, *options)
    person.press("Play the bots")


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["touch", "mouse"])
def test_a_double_tap_makes_no_claim_but_a_quick_tap_on_another_card_does(visitor, device):
    person = watched(visitor(device))
    start(person, "gabo", "1 round", "Random")
    person.press("Ready")
    person.press("Draw")
    cards = person.page.locator(".own button.card")
    double_tap(person, cards.first, then=".racing")
    assert sent(person, "move") == 2
    person.hurry(50)
    person.touch(middle(cards.nth(1)))
    assert sent(person, "move") == 3


def test_the_card_just_kept_can_be_claimed_sooner_than_any_bot_claims(visitor):
    person = watched(visitor())
    start(person, "gabo", "1 round", "Random")
    person.press("Ready")
    person.press("Draw")
    person.page.locator(".own button.card").first.wait_for()
    person.page.keyboard.press("1")
    person.page.locator(".racing").wait_for()
    person.hurry(200)
    person.page.keyboard.press("1")
    assert sent(person, "move") == 2
    person.hurry(250)
    person.page.keyboard.press("1")
    assert sent(person, "move") == 3


def test_a_double_tap_or_a_held_key_skips_no_confirmation_and_no_hand(visitor):
    person = watched(visitor(PHONE))
    page = person.page
    start(person, "gabo", "1 round", "Random")
    person.press("Ready")
    double_tap(person, page.get_by_role("button", name="Call Gabo"), then="text=Yes, call Gabo")
    assert page.get_by_text("Yes, call Gabo").is_visible()
    assert sent(person, "move") == 0

    start(person, "shortdeck", "Station")
    person.press("Fold")
    double_tap(person, page.get_by_role("button", name="Next hand"), then=".actions [data-pick]")
    assert sent(person, "move") == 1
    for _ in range(3):  # every one but the first is the key repeating
        page.keyboard.down("Enter")
        person.choices()
    assert sent(person, "move") == 2


def test_play_the_bots_opens_one_table_however_slow_the_server_is(visitor):
    person = visitor(PHONE)
    person.set_up("leduc")
    held = []
    person.page.route("**/api/tables", lambda route: held.append(route))
    person.press("Play the bots")
    person.press("Play the bots")
    person.page.evaluate("fetch('health')")
    assert len(held) == 1
    held[0].continue_()
    assert person.choices()
