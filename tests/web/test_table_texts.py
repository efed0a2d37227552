"""What the table says in words: the rules, the coach, a round's result and the log."""

import json
import re

import pytest
from gabo_scenes import Scene
from web.clients import Player
from web.test_tables import at_random, session_at

import cardlab
from cardlab.core.game import write_settings
from cardlab.games.gambit.results import score_round
from cardlab.loading.games import game_names
from cardlab.web.default_table import table_for
from cardlab.web.rules_text import rules_text
from cardlab.web.store import StoredMove


def words(game, games=1):
    return json.dumps(rules_text(table_for(game), games), ensure_ascii=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{on?yes|no} {off?yes|no}{off? more}", "yes no"),
        (
            "{target?to {target} points|one deal}; {none?to {none} points|one deal}",
            "to 9 points; one deal",
        ),
        ("{way=left?L|R}{way=right?R|L}{target=9?!}", "LL!"),
        ("{other?a|b} {other} {Kh}", "{other?a|b} {other} {Kh}"),
    ],
)
def test_a_rules_text_follows_the_settings(text, expected):
    settings = {"on": True, "off": False, "target": 9, "none": 0, "way": "left"}
    assert write_settings(text, settings) == expected


@pytest.mark.parametrize("name", game_names())
def test_each_setting_changes_a_shipped_games_rules_and_none_is_called_by_its_name(name):
    game = cardlab.load_game(name)
    for option in game.options:
        value = game.settings[option.name]
        others = [not value] if isinstance(value, bool) else option.choices
        for other in set(others or [min(value + 1, option.high)]) - {value}:
            changed = game.with_settings(**{option.name: other})
            assert (words(changed) != words(game)) == (option.role != "venue"), option.name
            assert not re.search(r"\w_\w|=|\||\{\w|setting", words(changed))


UNWRITTEN = '''"""Take turns to lay a card,
and lay the last.

You may:
- lay a card, or
- pass.
"""
import cardlab

class Rules(cardlab.State):
    def start_round(self): pass
    def actions(self): return [0]
    def play(self, action): self.finish([0, 0])

class Last(cardlab.Game):
    """Aces are <b>low</b>."""
    name, state, about = "last", Rules, "a shedding game"
    options = [cardlab.Option("hand", 5, 1, 9, "cards dealt"), cardlab.Option("wild_twos", True)]
    def cards(self): return [cardlab.Card("x")]
    def zones(self): return [cardlab.Zone("deck")]
'''


def test_a_game_with_no_rulebook_shows_its_docstrings_and_its_settings(write):
    game = cardlab.load_game(write("last.py", UNWRITTEN), hand=7)
    shown = rules_text(table_for(game), 1)
    assert shown["table"] == ["There are 2 players.", "Cards dealt: 7.", "Wild twos: yes."]
    assert [rule["text"] for rule in shown["rules"]] == [
        "A shedding game.",
        "Take turns to lay a card, and lay the last.",
        "You may:\n- lay a card, or\n- pass.",
        "Aces are <b>low</b>.",
    ]


@pytest.mark.parametrize(
    "terms", [{"table": "none"}, {"seats": 99}, {"length": -1}, {"length": "x"}, {"game": "none"}]
)
def test_the_rules_of_a_table_that_cannot_be_are_refused_in_one_line(server, terms):
    assert set(Player(server).get("rules", **{"game": "gabo"} | terms)) == {"reason"}


@pytest.mark.parametrize(
    ("own", "other", "why"),
    [
        ("Ac 2c", "Ad 2d", "a tie"),
        ("Ac 3c", "Ad 2d", "not the lowest"),
        ("4c 2c", "4d 2d", "over 5"),
    ],
)
def test_a_failed_call_says_why_it_failed(own, other, why):
    scene = Scene(own, other, deck="5s")
    session = session_at(scene.game, 0)
    session.state = scene.state
    for seat, seat_log in session.seat_logs.items():
        seat_log.start_game(scene.state, seat)
    for name in "call gabo", "draw", "discard", "pass":
        named = {scene.game.action_name(a): a for a in scene.state.legal_actions()}
        session.play(StoredMove(named[name]))
    assert f"That is {why}" in session.seat_logs[0].summary["seats"][0]["reason"]


@pytest.mark.parametrize(
    ("name", "settings"),
    [("gabo", {"max_rounds": 2, "max_turns": 2}), ("gambit", {"round_ends_on": "any"})],
)
def test_the_log_announces_a_round_once_the_last_result_is_put_away(name, settings):
    session = session_at(cardlab.load_game(name, **settings), 0)
    seat_log = session.seat_logs[0]
    next(_ for _ in at_random(session, 0) if seat_log.summary)
    assert "scored" in seat_log.log[-1]
    session.end_break()
    assert seat_log.log[-1] == "Round 2 began."


def test_a_short_stack_has_one_button_for_its_one_all_in():
    session = session_at(cardlab.load_game("shortdeck", stack=4), 0)
    picks = {pick for _, pick in session.moves(0, session.state.legal_actions())}
    assert picks == {"!Fold", "!Call 1", "!All in 4"}


def test_gambits_coach_moves_on_with_each_turn_and_its_sums_are_right():
    game, exchanges = cardlab.load_game("gambit"), 0
    for seed in range(12):
        session, rng, heard = session_at(game, seed, "lesson"), cardlab.Rng(seed), []
        while not session.seat_logs[0].summary:
            state, said = session.state, session.coaching(False)
            if state.to_move() == 0 and session.scripted() is None:
                exchanging = session.scene(0)["facts"]["phase"] == "exchanging"
                assert exchanging == ("each joker is exchanged" in said)
                exchanges += exchanging
                if found := re.search(r"\{(\w+)\} in ([ABC]) would add (\d+)", said):
                    exhibits = [[state.cards(name, seat) for name in "ABC"] for seat in (0, 1)]
                    before = score_round(game, exhibits).points[0]
                    exhibits[0]["ABC".index(found[2])].append(game.card(found[1]))
                    assert score_round(game, exhibits).points[0] - before == int(found[3])
                if session.scene(0)["facts"]["phase"] == "turn":
                    heard.append(said.split(". ")[0])
            scripted = session.scripted()
            session.play(
                StoredMove(rng.choice(state.legal_actions()) if scripted is None else scripted)
            )
        assert len(set(heard)) == len(heard) >= 4
        assert all(topic in " ".join(heard) for topic in ("joker", "battle"))
    assert exchanges
