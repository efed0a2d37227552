"""Rooms, the match window, bots, hints, replays and the daily challenge, over real sockets."""

import textwrap
import time

import pytest
from web.clients import Player, Server, actions, room_for_two

import cardlab
from cardlab.games.gabo import constants
from cardlab.web.lobby import daily
from cardlab.web.store import Challenge

CARDS = """
    import os
    import cardlab

    class Count(cardlab.State):
        def start_round(self):
            self.said = []

        def actions(self):
            return [0, 1, 2]

        def play(self, action):
            self.said.append(action)
            if self.said[-2:] == [2, 2]:
                raise KeyError("a hidden card")
            self.turn = (self.turn + 1) % self.seats
            if len(self.said) == 3 * self.seats:
                self.finish([self.said[seat :: self.seats].count(1) for seat in range(self.seats)])

    class Wise(cardlab.Bot):
        def act(self, view):
            return 1

    class Counting(cardlab.Game):
        name, state = "counting", Count
        options = (cardlab.Option("players", 2, 2, 3),)
        roster = (cardlab.RosterBot("wise", "says 1", Wise), cardlab.RosterBot("search", "", Wise))
        fallbacks = ("wise", "random")

        def cards(self):
            return [cardlab.Card("unused")]

        def zones(self):
            return [cardlab.Zone("deck")]

    class Stalls(cardlab.Bot):
        def act(self, view):
            while True:
                os.read(os.pipe()[0], 1)

    class Exits(cardlab.Bot):
        def act(self, view):
            os._exit(3)

    class Cheats(cardlab.Bot):
        def act(self, view):
            return 7

    class Remembers(cardlab.Bot):
        games = 0

        def act(self, view):
            return min(self.games, 1)

        def on_end(self, view):
            self.games += 1

    class Doubles(cardlab.Bot):
        def act(self, view):
            return 2
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A user's game in which saying 1 is right, with bots that fail in every way."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "counting.py").write_text(textwrap.dedent(CARDS))
    kinds = "Stalls", "Exits", "Cheats", "Remembers", "Doubles"
    bots = ",".join(f"{folder}/counting.py:{kind}" for kind in kinds)
    options = "--bots", bots, "--think", 3, "--away", 0.2
    with Server(folder / "table", folder / "counting.py", *options) as running:
        yield running


def said(server, seat):
    return [action for action, _ in server.stored(seat.table)[1]]


@pytest.mark.slow
def test_a_users_bots_are_offered_unrated_and_without_their_folder(own):
    [game] = Player(own).get("menu")["games"]
    assert "counting.py:Stalls" in [bot["name"] for bot in game["bots"]]
    assert [bot for bot in game["bots"] if bot["rating"]] == game["ladders"] == []
    assert game["sizes"] == [2, 3]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "reason"),
    [("Stalls", "it took over 3 s"), ("Exits", ""), ("Cheats", "it chose action 7")],
)
def test_a_bot_that_fails_falls_to_the_next_of_its_chain(own, kind, reason):
    seat = Player(own).open("counting", bot=f"counting.py:{kind}", length=0)
    seat.play(min)
    assert said(own, seat) == [0, 1] * 3
    assert f"{kind} falls to wise: {reason}" in own.log
    assert seat.frame["fallbacks"] == [[f"counting.py:{kind}", "wise"]]


@pytest.mark.slow
def test_a_table_plays_on_while_another_tables_bot_is_stuck(tmp_path):
    (tmp_path / "counting.py").write_text(textwrap.dedent(CARDS))
    options = "--bots", tmp_path / "counting.py:Stalls", "--think", 600
    with Server(tmp_path / "table", tmp_path / "counting.py", *options) as server:
        stuck = Player(server).open("counting", bot="counting.py:Stalls")
        stuck.move(0)
        assert "result" in Player(server).open("counting", bot="wise").play(min)
        assert said(server, stuck) == [0]


def test_a_bot_remembers_the_games_of_its_own_table_alone(own):
    for _ in range(2):
        seat = Player(own).open("counting", bot="counting.py:Remembers")
        assert seat.play(min)["scores"] == [0, 12]
        assert seat.frame["fallbacks"] == []


def test_a_fault_in_the_rules_loses_nothing_and_tells_the_players_no_secret(own):
    seat = Player(own).open("counting", bot="counting.py:Doubles", length=0)
    seat.move(0)
    seat.wait()
    assert "failed with KeyError (counting.py, line 15)" in seat.refusal("move", step=2, action=2)
    assert "KeyError: 'a hidden card' (counting.py, line" in own.log
    seat.move(1)
    assert (seat.wait()["step"], said(own, seat)) == (4, [0, 2, 1, 2])

    stopped = Player(own).open("counting", bot="counting.py:Doubles")
    stopped.move(2)
    assert "rules have failed" in stopped.until(lambda frame: frame["fault"])["fault"]
    assert said(own, stopped) == [2]
    assert "hidden" not in "".join(seat.traffic + stopped.traffic)


def test_the_champion_gives_hints_and_marks_the_moves_that_cost_something(own):
    seat = Player(own).open("counting", bot="wise", length=0)
    seat.send("hint")
    assert seat.next("hint")["path"] == ["!Action 1"]
    for action in 0, 1, 2:
        seat.wait()
        seat.move(action)
    seat.wait()
    replay = seat.player.get(f"tables/{seat.table}/replay")
    marked = [scene for scene in replay["scenes"] if "mark" in scene]
    assert replay["decisions"] == 3
    assert marked == replay["scenes"][:1]  # by the last move the game is lost, so it costs nothing
    assert (marked[0]["mark"]["played"], marked[0]["mark"]["better"]) == ("Action 0", "Action 1")


def test_a_bot_stands_in_for_someone_who_stays_away_until_they_return(own):
    ann = Player(own).open("counting", "room", seats=3, length=0, bot="counting.py:Remembers")
    bo = Player(own, "Bo").visit(ann.table)
    bo.send("sit", name="Bo")
    bo.until(lambda frame: frame["seat"] == 1)
    bo.close()
    ann.until(lambda frame: frame["people"][1] and not frame["people"][1]["here"])
    ann.send("start")
    ann.play(min, moves=1)
    assert ann.wait()["people"][1] == {"name": "Bo", "here": False, "covered": True}
    assert said(own, ann) == [0, 1, 0]

    ann.close()
    bo = bo.player.visit(ann.table)
    assert bo.frame["people"][1] == {"name": "Bo", "here": True, "covered": False}
    bo.play(min)
    assert said(own, ann) == [0, 1, 0, 1, 0, 0, 1, 0, 0]


def test_a_bot_stands_in_for_someone_who_is_there_but_never_moves(own):
    ann, bo = room_for_two(own, "counting", length=0)
    assert bo.wait()["people"][0] == {"name": "Ann", "here": True, "covered": True}
    ann.until(lambda frame: frame["people"][0]["covered"])
    ann.send("back")
    assert ann.until(lambda frame: not frame["people"][0]["covered"])["step"] == 1


def test_a_stand_in_gives_a_countdown_and_its_moves_are_logged_as_a_bots(own):
    ann, bo = room_for_two(own, "counting", length=0)
    for seat in ann, bo:
        [countdown] = seat.until(lambda frame: frame["countdowns"])["countdowns"]
        assert (countdown["seat"], seat.frame["people"][0]["covered"]) == (0, False)
        assert countdown["left_ms"] <= 200
    bo.play(min, moves=1)
    first, second = ann.player.visit(ann.table).frame["log"][:2]
    assert first.startswith("A bot standing in for {@0} ")
    assert second.startswith("{@1} ")
    assert own.query("SELECT by_stand_in FROM moves WHERE id = ?", ann.table)[:2] == [(1,), (0,)]


def test_someone_who_left_long_before_their_turn_still_gets_a_countdown(own):
    ann, bo = room_for_two(own, "counting", length=0)
    bo.close()
    time.sleep(0.3)
    ann.move(0)
    assert ann.until(lambda frame: frame["countdowns"])["countdowns"][0]["seat"] == 1


def test_a_pause_between_games_does_not_wait_for_ever_on_one_of_two(own):
    ann, bo = room_for_two(own, "counting")
    bo.close()
    assert ann.play(min)["deal"] == 4


def test_a_rematch_is_one_new_table_with_the_same_seats_and_other_cards(server):
    seat = Player(server).open("leduc", bot="random", length=0)
    seat.play(min)
    seat.send("again")
    sequel = seat.until(lambda frame: frame["sequel"])["sequel"]
    seat.send("again")
    assert seat.next("table")["sequel"] == sequel
    (old, _), (new, moves) = server.stored(seat.table), server.stored(sequel)
    assert (new["people"], moves) == (old["people"], [])
    assert new["seed"] != old["seed"]
    assert [table["over"] for table in seat.player.get("menu")["tables"]].count(False) == 1


def test_in_the_match_window_people_answer_at_once_and_in_secret(server):
    ann, bo = room_for_two(server, "gabo")
    assert "not begun" in ann.refusal("move", step=0, action=constants.DRAW)
    bo.ready()
    ann.wait()
    ann.move(constants.TAKE)
    bo.until(lambda frame: "window" in frame)
    assert actions(bo.frame) == actions(ann.frame)
    heard = len(ann.traffic)
    bo.move(constants.CLAIM + 1, ms=1e9)  # before the seat that the rules ask first
    assert "already answered" in bo.refusal("move", step=1, action=constants.PASS)

    ann.until(lambda frame: frame["step"] > 1)  # it shuts by itself, and Ann has passed
    assert len(ann.traffic) == heard + 1
    _, passed, (claim, reaction_ms) = server.stored(ann.table)[1]
    assert (passed, claim) == ((constants.PASS, None), constants.CLAIM + 1)
    assert 0 <= reaction_ms <= 2800
    assert (
        f"Your reaction: {reaction_ms / 1000:.2f} s." in bo.until(lambda f: f["step"] > 1)["lines"]
    )


def test_a_lesson_offers_only_the_move_that_it_asks_for(server):
    seat = Player(server).open("gabo", "lesson")
    assert actions(seat.wait()) == [constants.DRAW]
    assert "coach" in seat.refusal("move", step=0, action=constants.CALL)
    while not seat.until(lambda frame: frame["moves"] or frame["summary"])["summary"]:
        assert seat.frame["coach"]
        [action] = actions(seat.frame)
        seat.move(action)
    assert seat.frame["summary"]["title"] == "{@0's} call succeeded"
    assert seat.frame["coach"].startswith("That ends the lesson.")
    assert seat.wait()["coach"] is None


@pytest.mark.slow
def test_the_daily_challenge_is_one_deal_one_try_and_one_leaderboard(server):
    ann, bo, cy = (Player(server, name) for name in ("Ann", "<b>Bo'--", "Cy"))
    first = ann.open("shortdeck", "daily", bot="random", length=0)
    second, third = bo.open("shortdeck", "daily"), cy.open("shortdeck", "daily")
    if len({seat.frame["day"] for seat in (first, second, third)}) > 1:
        return test_the_daily_challenge_is_one_deal_one_try_and_one_leaderboard(server)  # midnight
    for key in "zones", "bot", "games":
        assert first.frame[key] == second.frame[key]
    assert "no hints" in first.refusal("hint")
    scores = [
        seat.play(way)["scores"][0] for seat, way in ((first, min), (second, max), (third, max))
    ]
    assert scores[1] == scores[2]
    assert "daily" in first.refusal("again")

    board = bo.get("daily", game="shortdeck", day=first.frame["day"])
    rows = {row["name"]: row for row in board["leaders"]}
    assert [rows[player.name]["score"] for player in (ann, bo, cy)] == scores
    assert rows["Cy"]["place"] == rows[bo.name]["place"] == board["own"]["place"]
    assert (rows["Ann"]["place"] < rows["Cy"]["place"]) == (scores[0] > scores[1])
    assert board["share"].endswith(board["own"]["marks"])
    assert len(board["own"]["marks"]) == 10
    assert (
        ann.order("shortdeck", "daily").json()["id"] == first.table
        or board["today"] != board["day"]
    )
    assert "written as" in bo.get("daily", game="shortdeck", day="' OR 1")["reason"]
    return None


def test_the_daily_deal_depends_on_a_secret_of_the_servers(server, own):
    secrets = [each.query("SELECT secret FROM server")[0][0] for each in (server, own)]
    record, _ = server.stored(Player(server).open("gambit", "daily").table)
    challenge = Challenge.of(record["day"], "gambit", record["rules"], record["settings"])
    assert record["seed"] == daily.seed(secrets[0], challenge)
    seeds = [
        daily.seed(secret, challenge._replace(day=day))
        for secret in secrets
        for day in ("2030-01-01", "2030-01-02")
    ]
    assert len({tuple(cardlab.load_game("gambit").deck(seed)) for seed in seeds}) == 4
    assert (server.folder / "table.sqlite").stat().st_mode & 0o077 == 0
