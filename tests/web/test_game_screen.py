"""The frame around every game, in Chromium: its presses, its texts and its layout."""

import pytest
from web.browser_player import PHONE, SIDEWAYS
from web.clients import Player, Server, actions

from cardlab.games.gabo import constants

pytestmark = pytest.mark.slow

# Notes what the page sends. Once a match window has opened the page hears no more, so that the
# window stays open however slowly the test runs.
TAP_THE_SOCKET = """window.sent = [];
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    window.socket = this;
    this.addEventListener("message", (event) => {
      if (this.held) event.stopImmediatePropagation();
      const frame = JSON.parse(event.data);
      this.held ||= frame.window?.left_ms > 0;
      this.table = frame.type === "table" ? frame : this.table;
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


def start(person, game, bot):
    take_over(person, Player(person.server).open(game, bot=bot))


def test_a_double_tap_makes_no_claim_but_a_real_claim_is_not_held_up(visitor):
    person = watched(visitor(PHONE))
    page, cards = person.page, person.page.locator(".own button.card")

    def draw_a_card():
        start(person, "gabo", "random")
        person.press("Ready")
        person.press("Draw")
        cards.first.wait_for()
        page.evaluate("sent.length = 0")

    for person.touches in True, False:
        draw_a_card()
        double_tap(person, cards.first, then=".racing")
        assert sent(person, "move") == 1
        person.hurry(50)
        person.touch(middle(cards.nth(1)))
        assert sent(person, "move") == 2

    draw_a_card()
    page.keyboard.press("1")
    page.locator(".racing").wait_for()
    for ms, moves in (200, 1), (250, 2):  # the same card again, sooner than any bot claims
        person.hurry(ms)
        page.keyboard.press("1")
        assert sent(person, "move") == moves


def test_a_double_tap_or_a_held_key_skips_no_confirmation_and_no_hand(visitor):
    person = watched(visitor(PHONE))
    page = person.page
    start(person, "gabo", "random")
    person.press("Ready")
    double_tap(person, page.get_by_role("button", name="Call Gabo"), then="text=Yes, call Gabo")
    assert page.get_by_text("Yes, call Gabo").is_visible()
    assert sent(person, "move") == 0

    start(person, "shortdeck", "station")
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


def faces(person):
    cards = person.page.locator(".own .card")
    return cards.evaluate_all("nodes => nodes.map(node => node.dataset.card)")


def take_over(person, seat):
    """Open in the browser a table that has so far been played without one, which is quicker."""
    cookie = {"name": "cardlab_player", "value": seat.player.token, "url": person.server.address}
    person.context.add_cookies([cookie])
    person.page.evaluate("document.querySelector('.screen')?.remove()")
    person.go(f"table/{seat.table}")
    person.page.locator(".screen").wait_for()
    seat.close()


def lesson_until(server, game, reached):
    seat = Player(server).open(game, "lesson")
    seat.wait()
    while not reached(seat.until(lambda frame: frame["moves"] or frame["summary"])):
        seat.move(actions(seat.frame)[0])
    return seat


def test_a_look_outlasts_a_reload_a_hidden_page_and_anothers_look_at_that_card(visitor, server):
    person = watched(visitor())
    person.context.add_init_script(
        "window.away = true; Object.defineProperty(document, 'hidden', { get: () => away });"
    )
    take_over(person, lesson_until(server, "gabo", lambda frame: "worth 12" in frame["coach"]))
    assert faces(person) == ["??", "??", "Qs", "??"]

    def hear(**news):
        person.page.evaluate(
            """async (news) => {
              const data = JSON.stringify({ ...socket.table, log: undefined, looks: [], ...news });
              socket.dispatchEvent(new MessageEvent("message", { data }));
              await new Promise((done) => setTimeout(done));
            }""",
            news,
        )

    hear(looks=[["slots[0].2", "??"]])
    assert faces(person) == ["??", "??", "Qs", "??"]
    hear(flights=[["slots[0].2", "slots[0].0", None], ["slots[0].0", "slots[0].2", None]])
    assert faces(person)[2] == "??" != faces(person)[0]
    person.page.evaluate("away = false; document.dispatchEvent(new Event('visibilitychange'))")
    person.page.get_by_role("img", name="Your card 1: face down").wait_for()


def test_a_round_that_starts_without_a_player_still_shows_them_their_cards(visitor, tmp_path):
    with Server(tmp_path / "table", "gabo", "--set", "max_turns=1", "--away", 2) as server:
        bo = Player(server, "Bo").open("gabo", "room")
        ann = Player(server).visit(bo.table)
        ann.send("sit", name="Ann")
        bo.until(lambda frame: all(frame["people"]))
        bo.send("start")
        for seat in ann, bo:
            seat.until(lambda frame: frame["started"])
            seat.ready()
        bo.wait()
        bo.move(constants.CALL)
        person = visitor(PHONE, server)
        take_over(person, bo)
        while not ann.until(lambda frame: frame["moves"] or frame["summary"])["summary"]:
            ann.move(actions(ann.frame)[0])
        ann.ready()
        ann.until(lambda frame: not frame["unready"])

        ready = person.page.get_by_role("button", name="Ready")
        ready.wait_for()
        assert [face != "??" for face in faces(person)] == [True, True, False, False]
        person.press("Ready")
        person.page.reload()
        person.page.locator(".own .card").first.wait_for()
        assert faces(person) == ["??"] * 4
        person.context.close()


def test_a_hint_leaves_the_warning_and_a_lost_connection_in_view(visitor):
    person = watched(visitor(PHONE))
    page = person.page
    start(person, "shortdeck", "station")
    person.choices()
    hint = {"type": "hint", "step": 0, "label": "Fold", "path": ["!Fold"]}
    page.evaluate(
        "hint => socket.dispatchEvent(new MessageEvent('message', { data: JSON.stringify(hint) }))",
        hint,
    )
    page.get_by_text("suggests").wait_for()
    assert page.get_by_text("1 to call").is_visible()
    page.evaluate("const { socket } = window; window.WebSocket = class {}; socket.close()")
    page.get_by_text("The connection is lost").wait_for()
    assert page.get_by_text("suggests").is_visible()
    page.evaluate("WebSocket.prototype.close = () => {}")


def rules(person):
    person.press("Rules")
    text = person.page.inner_text("dialog")
    person.press("Close")
    return text


def test_rules_describes_the_table_that_is_chosen_and_then_the_one_in_play(visitor):
    person = visitor()
    person.set_up("gabo", "10 rounds")
    person.page.get_by_role("radio", name="4", exact=True).check()
    chosen = rules(person)
    assert all(words in chosen for words in ("here, 4", "or with round 10."))
    person.press("Play the bots")
    person.choices()
    assert rules(person) == chosen

    start(person, "shortdeck", "station")
    person.choices()
    text = rules(person)
    assert "You play 10 hands" in text
    assert not any(words in text for words in ("halves", "clock", "1000", "plo5"))


def test_arrows_leave_a_replay_alone_while_a_dialog_is_open(visitor, server):
    seat = Player(server).open("leduc", bot="random", length=0)
    seat.play(max)
    person = visitor()
    take_over(person, seat)
    person.press("Replay", "link")
    position = person.page.get_by_role("slider")
    person.press("Forward")
    person.hurry()
    person.press("Forward")  # which, unlike a move, may be pressed as fast as one likes
    person.press("Rules")
    person.page.locator("dialog").wait_for()
    person.page.keyboard.press("ArrowLeft")
    person.press("Close")
    assert position.input_value() == "2"
    person.page.keyboard.press("ArrowLeft")
    assert position.input_value() == "1"


def test_a_lesson_says_that_it_has_ended_beside_the_rounds_result(visitor, server):
    person = visitor(SIDEWAYS)
    for game in "gabo", "gambit", "shortdeck":
        take_over(person, lesson_until(server, game, lambda frame: frame["summary"]))
        assert person.page.inner_text(".coach").startswith("That ends the lesson."), game
        assert "began" not in person.page.text_content(".log li:last-child"), game
        assert person.out_of_view() == [], game


def test_cards_names_prompt_and_buttons_are_in_view_either_way_up(visitor, server):
    person, devices = visitor(SIDEWAYS), [SIDEWAYS, PHONE]
    for game, seats in ("gabo", 2), ("gabo", 6), ("gambit", 2), ("gambit", 4), ("shortdeck", 2):
        bot = "categories" if game == "shortdeck" else "random"
        seat = Player(server).open(game, bot=bot, seats=seats)
        if game != "gabo":
            seat.wait()
        take_over(person, seat)
        for device in devices:
            person.turn_to(device)
            assert person.out_of_view() == [], (game, seats, device)
            width = person.page.locator(".own .card").last.bounding_box()["width"]
            assert width >= 32, (game, seats, device)
        devices.reverse()
