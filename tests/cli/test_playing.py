"""`play` and `replay`: in this process for what they print, and on a terminal for how they end."""

import io
import json
import random
import re
import subprocess
import time
from pathlib import Path

import pexpect
import psutil
import pytest
from harness import COMMAND, environment
from hypothesis import given
from hypothesis import strategies as st
from team_games import together
from toy_games import Auction

import cardlab
from cardlab.cli.move_menu import MoveMenu
from cardlab.cli.playing import play, replay
from cardlab.formats import view_text

ONE_ROUND = {
    "gabo": ("apex", ["max_rounds=1", "players=3"]),
    "gambit": ("normal", []),
    "shortdeck": ("random", []),
    "leduc": ("random", []),
}
GAMBITS = ["draw", "draft Kh, play Ah to A", "draft Kh, play Ah to B", "draft Ah, play Kh to A"]


def cards_in(game, text):
    return set(re.findall("|".join(rf"\b{card.name}\b" for card in game.layout.cards), text))


def cards_seen(state, seat):
    """By the marks on the true table, which the drawing never reads."""
    table = state.table
    places = [
        table.place(zone, at)
        for zone in range(table.layout.zones)
        for at in range(table.size(zone))
    ]
    return {state.game.card_name(table.card(p)) for p in places if table.has_seen(seat, p)}


def typing(monkeypatch, *lines):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))


def on_a_terminal(*words):
    arguments = [*COMMAND[1:], *map(str, words)]
    plain = environment() | {"TERM": "xterm", "NO_COLOR": "1"}
    return pexpect.spawn(COMMAND[0], arguments, env=plain, encoding="utf-8", timeout=120)


def status_of(child):
    rest = child.read()
    child.close()
    assert "Traceback" not in rest
    return child.exitstatus


def unseen_cards_printed_in_play(name, seed, monkeypatch, capsys):
    states, leaked, rng = [], set(), random.Random(seed)
    start = cardlab.Game.start

    def spied(game, *arguments):
        states.append(start(game, *arguments))
        return states[-1]

    def audit():
        printed = cards_in(states[-1].game, capsys.readouterr().out)
        leaked.update(printed - cards_seen(states[-1], 1))

    def answer(prompt):
        audit()
        if name == "gambit" and len(states[-1].moves()) > 12:  # the next round deals them anew
            raise EOFError
        return str(rng.randint(1, len(states[-1].legal_actions())))

    bot, settings = ONE_ROUND[name]
    with monkeypatch.context() as patch:
        patch.setattr(cardlab.Game, "start", spied)
        patch.setattr("builtins.input", answer)
        play(name, [bot], seat=1, settings=settings, seed=str(seed))
    audit()
    return leaked


def unseen_cards_printed_in_replay(folder, capsys):
    replay(folder, number=3, seat=1, as_json=True)
    as_seen = json.loads(capsys.readouterr().out)
    replay(folder, number=3, as_json=True)
    whole = json.loads(capsys.readouterr().out)
    replay(folder, number=3, seat=1)
    pages = re.split(r"\nMove \d+ of", capsys.readouterr().out)
    game = cardlab.load_game("gabo", max_rounds=1)
    state, leaked = game.start(whole["seed"], whole["deal"]), set()
    for page, seen, step in zip(pages, as_seen["steps"], whole["steps"], strict=True):
        if step["action"]:
            state.apply(
                next(a for a in state.legal_actions() if game.action_name(a) == step["action"])
            )
        leaked |= cards_in(game, page + json.dumps(seen)) - cards_seen(state, 1)
        assert seen["action"] == (step["action"] if step["seat"] == 1 else None)
    assert state.payoffs() == whole["payoffs"]
    return leaked


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """One match, recorded and not."""
    folder, game = tmp_path_factory.mktemp("runs"), cardlab.load_game("gabo", max_rounds=1)
    for name in ("plain", "recorded"):
        options = {"out": folder / name, "record": name == "recorded"}
        cardlab.match(game, "apex", "beginner", games=24, seed=5, workers=1, **options)
    return folder


@pytest.mark.parametrize("name", ONE_ROUND)
def test_play_prints_no_card_that_the_seat_has_not_seen(name, monkeypatch, capsys):
    for seed in range(5):
        assert unseen_cards_printed_in_play(name, seed, monkeypatch, capsys) == set()


@pytest.mark.slow
def test_a_seats_replay_prints_no_card_that_it_had_not_seen(runs, capsys):
    assert unseen_cards_printed_in_replay(runs / "recorded", capsys) == set()


def test_a_drawing_of_the_true_state_would_be_caught(runs, monkeypatch, capsys):
    honest = view_text.EventReader.look

    def careless(watcher):
        """The events are the seat's, and so is the view that it moves from; the rest is not."""
        view, news = honest(watcher)
        return view_text.view_from(watcher._state, None) if view.is_over() else view, news

    monkeypatch.setattr(view_text.EventReader, "look", careless)
    assert unseen_cards_printed_in_play("shortdeck", 0, monkeypatch, capsys)
    assert unseen_cards_printed_in_replay(runs / "recorded", capsys)


def test_a_secret_bid_is_told_to_its_seat_alone_and_no_round_goes_untold():
    state = Auction(players=2).start(1)
    watcher, lines = view_text.EventReader(state, 0), []
    watcher.look()
    for bid in (1, 2):
        state.apply(bid)
        lines += view_text.event_lines(*watcher.look())
    assert lines == [
        "seat 0: acted in secret; chose action 1",
        "seat 1: acted in secret; announced 1",
        "start of round 2",
    ]


def test_a_cooperative_game_ends_with_the_teams_score_and_no_places(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda _: "3")
    play(together(), ["high"], seed="0")
    assert re.search(r"The team's score: \+[23]\n", printed := capsys.readouterr().out)
    assert "1. " not in printed.partition("The game is over.")[2]


def test_a_table_is_drawn_from_its_zones():
    game = cardlab.load_game("gabo")
    top = [game.card(name) for name in [*(rank + "s" for rank in "A2345678"), "9h"]]
    assert view_text.table_lines(game.start(decks={0: top}).view(1), ["apex", "you"])[:4] == [
        "deck           (45 hidden)",
        "pile           9h",
        "seat 0 (apex)  slots 0:?? 1:?? 2:?? 3:??",
        "seat 1 (you)   slots 0:5s 1:6s 2:?? 3:??",
    ]


def test_under_the_zones_stands_the_games_caption_or_else_its_attributes():
    game = cardlab.load_game("gabo")
    state = game.start()
    state.apply(next(a for a in state.legal_actions() if game.action_name(a) == "call gabo"))
    assert (
        view_text.table_lines(state.view(1))[-1] == "Round 1; scores 0, 0. Seat 0 has called Gabo."
    )
    assert view_text.table_lines(cardlab.load_game("gambit", gambits=2).start().view(0))[-1] == (
        "Round 1 of 3; scores 0, 0; battles won 0, 0; Gambits left 2, 2."
    )
    assert "pot 3" in view_text.table_lines(cardlab.load_game("shortdeck").start().view(0))[-1]


@pytest.mark.parametrize(
    ("names", "typed", "fitting"),
    [
        (GAMBITS, "3", [2]),
        (GAMBITS, "5", []),
        (GAMBITS, "0", []),
        (GAMBITS, "DRAW", [0]),
        (GAMBITS, "kh ah a", [1]),
        (GAMBITS, "dra", [0, 1, 2, 3]),
        (GAMBITS, "draft ah kh", [3]),
        (GAMBITS, "kh ah c", []),
        (GAMBITS, ",", []),
        (["FOLD", "CHECK_CALL", "RAISE_POT"], "call", [1]),
        (["bid 1", "bid 10"], "bid 1", [0]),
        (["5", "1", "7"], "1", [1]),
        (["5", "1", "7"], "3", []),
        (["5", "1", "7"], "#3", [2]),
    ],
)
def test_a_move_is_picked_by_number_or_by_words_of_its_name(names, typed, fitting):
    assert MoveMenu(names).fitting(typed) == fitting


@pytest.mark.slow
@given(st.lists(st.text("ab1 ,_", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=40))
def test_every_move_can_be_picked_by_its_name_and_by_its_number(names):
    menu = MoveMenu(names)
    assert menu.lines(80)
    for at, name in enumerate(names):
        assert menu.fitting(f"#{at + 1}") == [at]
        assert {names[found] for found in menu.fitting(name)} == {name}


def test_many_moves_are_summed_up_until_they_are_asked_for(monkeypatch, capsys):
    typing(monkeypatch, "juggle", "?", "quit")
    play("gambit", ["normal"], settings=["market=8"], seed="1")
    offered, refused, listed, left = capsys.readouterr().out.split("\n> ")
    assert re.search(r"draft <.*>, play <.*> to <A B C>  \(96 moves\)", offered)
    assert len(offered.splitlines()) < 20
    assert "'juggle' is not one of your moves. Give 1 to 97" in refused
    assert listed.count("draft") == 96
    assert "You left the game. --seed 1 " in left


def test_a_fresh_seed_is_told_at_the_end_and_repeats_the_games(monkeypatch, capsys):
    printed, seeds = [], [None, None]
    for number in range(3):
        typing(monkeypatch, *["1"] * 20)
        play("kuhn", ["random"], games=6, seed=seeds[number])
        printed.append(capsys.readouterr().out)
        seeds.append(re.search(r"--seed (\w+)", printed[-1].splitlines()[-1])[1])
    assert printed[0] == printed[2] != printed[1]
    assert printed[0].count(seeds[2]) == 1
    own = re.findall(r"\d\. seat 0 \(you\): (\S+)", printed[0])
    assert len(own) == 6
    assert f"Your total: {sum(map(int, own)):+}" in printed[0].splitlines()[-2]


FAULTY = """
from cardlab import Bot, Card, Game, State, Zone

class Rules(State):
    def start_round(self):
        self.turn = 1

    def actions(self):
        return [0, 1]

    def play(self, action):
        self.share = 1 / action

class Faulty(Game):
    name, state, move_limit = "faulty", Rules, 9

    def cards(self):
        return [Card("x")]

    def zones(self):
        return [Zone("deck")]

class Zero(Bot):
    def act(self, view):
        return 0

class One(Bot):
    def act(self, view):
        return 1

class Crash(Bot):
    def act(self, view):
        return [][0]
"""


@pytest.mark.parametrize(
    ("game", "bots", "options", "message"),
    [
        ("faulty.py", ["faulty.py:Zero"], {}, r"rules of faulty failed .*\(faulty.py, line 12\)"),
        ("faulty.py", ["faulty.py:One"], {}, "has not ended after 9 moves"),
        ("faulty.py", ["faulty.py:Crash"], {}, r"Crash failed in seat 1 .*line 33"),
        ("leduc", ["faulty.py:Zero"], {"seat": 1}, "it chose fold, which is not legal"),
        ("kuhn", [], {"seat": 2}, "there is no seat 2"),
        ("kuhn", ["random", "random"], {}, "kuhn is for 2 seats"),
        ("gabo", ["apex", "apex"], {"seats": 2}, "no room for you and 2 more"),
        ("gabo", ["apx"], {}, "did you mean 'apex'"),
    ],
)
def test_a_mistake_or_a_fault_gets_one_line(game, bots, options, message, here):
    Path("faulty.py").write_text(FAULTY)
    with pytest.raises(cardlab.UserError, match=message):
        play(game, bots, **options)


def test_a_whole_game_can_be_piped_in_against_the_default_opponent():
    done = subprocess.run(
        [*COMMAND, "play", "kuhn"], input=b"\xff\n1\n1\n", capture_output=True, env=environment()
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"is not one of your moves" in done.stdout
    assert b"The game is over." in done.stdout
    assert b"seat 1 (search)" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("key", "words", "status"), [("d", "You left", 0), ("c", "Stopped", 130)])
def test_ctrl_d_and_ctrl_c_end_it_cleanly(key, words, status):
    child = on_a_terminal("play", "gabo", "apex", "--seed", 1)
    child.expect_exact("> ")
    child.sendline("draw")
    child.expect_exact("keep in slot 0")
    child.expect_exact("> ")
    child.sendline("what")
    child.expect_exact("not one of your moves")
    child.expect_exact("> ")
    while psutil.Process(child.pid).status() != psutil.STATUS_SLEEPING:
        time.sleep(0.01)  # readline misses a signal that comes before it has begun to wait
    child.sendcontrol(key)
    child.expect_exact(words)
    assert status_of(child) == status


def test_an_unrecorded_game_replays_as_the_recorded_one_does(runs, capsys):
    printed = []
    for name, number in (("plain", 21), ("recorded", 21), ("recorded", 20)):
        replay(runs / name, number=number)
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1] != printed[2]
    assert "??" not in printed[0]
    assert "The game is over." in printed[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"number": 24}, "from 0 to 23, not 24"),
        ({"number": -1}, "0 to 23"),
        ({"seat": 2}, "seat 2"),
    ],
)
def test_a_game_or_a_seat_that_is_not_there_is_refused(runs, options, message):
    with pytest.raises(cardlab.UserError, match=message):
        replay(runs / "plain", **options)


@pytest.mark.slow
def test_a_game_replays_up_to_where_a_bot_ended_its_process(here, capsys):
    Path("faulty.py").write_text(FAULTY.replace("[][0]", "__import__('os')._exit(1)"))
    cardlab.match("kuhn", "random", "faulty.py:Crash", games=2, move_time=60, workers=1, out="run")
    replay(Path("run"))
    ending = capsys.readouterr().out.split("Move 1 of 1")[1]
    assert "A bot forfeited here.\n  1. seat 0 (random)" in ending


@pytest.mark.slow
def test_a_terminal_steps_forward_and_back_and_changes_seat(runs):
    child = on_a_terminal("replay", runs / "recorded")
    child.expect_exact("The deal")
    for typed, answer in [
        ("b", "The moves are 0 to"),
        ("", "Move 1 of"),
        ("7", "Move 7 of"),
        ("b", "Move 6 of"),
        ("seat 1", "hidden)"),
        ("seat 2", "The seats are 0 to 1"),
        ("end", "The game is over"),
    ]:
        child.expect_exact("> ")
        child.sendline(typed)
        child.expect_exact(answer)
    child.sendline("q")
    assert status_of(child) == 0
