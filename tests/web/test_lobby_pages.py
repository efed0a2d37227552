"""The pages around a game in Chromium: invitations, seats, rematches, notices and lists."""

import re

import pytest
from edited_game import Project
from processes import wait_until
from web.browser_player import PHONE, SIDEWAYS, Visitor
from web.clients import Player, Server, names, room_for_two
from web.proxy import Proxy

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def phone(browser, server):
    person = Visitor(browser, server, PHONE)
    yield person
    person.context.close()
    assert person.problems == []


def as_player(person, player):
    """Give a browser the cookie of a player who talks to the server directly."""
    cookie = {"name": "cardlab_player", "value": player.token, "url": player.server.address}
    person.context.add_cookies([cookie])
    return person


def shows(person, text):
    person.page.get_by_text(text).first.wait_for()


def test_an_invitation_opens_through_a_reverse_proxy_and_a_silent_drop_is_noticed(
    visitor, tmp_path
):
    with (
        Proxy() as proxy,
        Server(tmp_path / "table", "leduc", "--origin", proxy.address) as server,
    ):
        proxy.upstream = server.port
        assert server.announcement.startswith(f"The table is at {proxy.address}/ ")
        ann, bo = visitor(at=server), visitor(PHONE, proxy)
        ann.set_up("leduc", "1 game")
        ann.press("Invite friends")
        link = ann.page.get_by_label("Send this link").input_value()
        assert link == f"{proxy.address}/#/table/{ann.table}"
        bo.page.clock.install()
        bo.page.goto(link)
        bo.press("Take a seat")
        shows(ann, "Guest 2")
        ann.press("Start")
        bo.page.locator(".screen").wait_for()
        ann.hit(ann.choices()[-1])

        choices = bo.choices()
        proxy.sockets[-1].set()
        bo.hit(choices[0])
        bo.page.clock.run_for(7000)
        bo.choices()
        assert any("The connection is lost" in text for text in bo.announced())
        assert len(server.stored(ann.table)[1]) == 1
        bo.hit(bo.choices()[0])
        wait_until(lambda: len(server.stored(ann.table)[1]) == 2)


def test_a_guest_picks_a_partner_renames_is_freed_and_leaves(phone, server):
    ann = Player(server).open("sevens", "room", bot="random")
    bo = as_player(phone, Player(server))
    bo.go(f"table/{ann.table}")
    bo.press("Sit here: South")
    bo.page.get_by_role("list", name="Your team").get_by_text("Ann").wait_for()
    assert bo.page.get_by_role("button", name=re.compile("start|Free|Swap", re.I)).count() == 0
    assert bo.fits()
    bo.page.get_by_label("Your name").fill("Bo")
    bo.press("Rename")
    ann.until(lambda frame: names(frame) == ["Ann", None, "Bo", None])
    ann.send("free", seat=2)
    shows(bo, "The host has freed your seat.")
    bo.press("Take a seat")
    ann.until(lambda frame: names(frame) == ["Ann", "Bo", None, None])
    bo.press("Leave")
    shows(bo, "Play the bots, or your friends.")
    ann.until(lambda frame: names(frame) == ["Ann", None, None, None])


def test_the_home_page_keeps_an_old_live_game_until_it_is_removed(phone, server):
    ann, _ = room_for_two(server, "leduc")
    ann.play(max, moves=1)
    for _ in range(6):
        ann.player.order("gambit")
    person = as_player(phone, ann.player)
    person.go("home")
    rows = person.page.get_by_role("region", name="Still in play").get_by_role("listitem")
    assert re.search(r"Leduc with Bo\s+Bo\Ws turn · \w+ \d+, \d+:\d\d", rows.nth(6).inner_text())
    assert "Your turn" in rows.first.inner_text()
    assert person.fits()
    person.press("Remove", within=rows.last)
    person.press("Remove it")
    rows.nth(6).wait_for(state="detached")
    assert ann.table not in ann.player.tables()


def test_the_daily_says_that_gabos_number_is_a_lead(visitor, tmp_path):
    with Server(tmp_path / "table", "gabo", "--set", "max_rounds=1") as server:
        seat = Player(server).open("gabo", "daily")
        own, rival = seat.play(min)["scores"]
        bot = seat.frame["bot"].capitalize()
        person = as_player(visitor(PHONE, server), seat.player)
        person.go(f"daily/gabo/{seat.frame['day']}")
        shows(person, f"You {own} · {bot} {rival}".replace("-", "\N{MINUS SIGN}"))
        if own and rival and own != rival and own != -rival:  # or it is something simpler too
            lead = f"{abs(own - rival)} points {'behind' if own > rival else 'ahead of'} {bot}"
            assert person.page.inner_text(".big") == lead
            assert lead in person.page.inner_text(".copy")


def test_the_page_tells_of_a_stand_in_a_fallback_and_each_kind_of_edit(visitor, tmp_path):
    project = Project(tmp_path)
    with Server(tmp_path / "table", project.game, "--away", 0.3) as server:
        ann, bo = room_for_two(server, "duel", bot="faulty", seats=3, length=0)
        person = as_player(visitor(SIDEWAYS, server), bo.player)
        person.go(f"table/{bo.table}")
        person.page.locator(".screen").wait_for()
        ann.close()
        person.page.get_by_text("A bot standing in for Ann ").first.wait_for(state="attached")
        person.play_out()
        shows(person, "Faulty failed, so a weaker bot, High, has moved in its place.")

        project.edit("bonus.py", "0", "1 +")
        shows(person, "(bonus.py, line 1)")
        project.edit("bonus.py", "1 +", "1")
        shows(person, "This table has the old rules")
        assert person.fits()
        person.press("Play again")
        shows(person, "has not accepted")
        assert server.stored(person.table)[1] == []
    with Server(server.folder, project.game, "--away", 600) as person.server:
        person.go(f"table/{bo.table}")
        shows(person, "The rules have changed since this game was dealt")
        assert person.page.get_by_role("list", name="Scores").get_by_role("listitem").count() == 3
        person.press("Join the new game")
        shows(person, "has not accepted")
        ann = Player(person.server, token=ann.player.token).visit(person.table)
        ann.send("sit", name="Ann")
        ann.until(lambda frame: frame["started"])
        ann.close()
        person.page.get_by_text(re.compile(r"A bot will play for Ann in \d+ s")).wait_for()
