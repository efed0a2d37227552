"""What the table of a game that brings none says and offers, held against the game's rules."""

import functools
import json
import re

import pytest
from barter import Barter
from harness import ROOT
from numbered_lanterns import Lanterns
from table_scenes import at_random, session_at

import cardlab
from cardlab import Display, RulesError
from cardlab.web.catalog import OfferedGame
from cardlab.web.default_table import areas
from cardlab.web.default_table.wording import addressed
from cardlab.web.store import StoredMove

SAMPLES = ROOT / "tests" / "sample_games"
FILES = {
    path.stem: path
    for path in [
        *(ROOT / "examples").glob("*.py"),
        *SAMPLES.glob("numbered_*.py"),
        SAMPLES / "barter.py",
        ROOT / "src/cardlab/studio/template/tricks.py",
    ]
}
GAMES = ["hearts", "gin", "hanabi", "euchre", *sorted(FILES)]


@functools.cache
def load(name, **settings):
    return cardlab.load_game(FILES.get(name, name), **settings)


def dealt(game, top=""):
    """Return a session whose deck starts with some cards."""
    session = session_at(game, 0)
    session.state = game.start(0, decks={0: [game.card(name) for name in top.split()]})
    for seat, seat_log in session.seat_logs.items():
        seat_log.start_game(session.state, seat)
    return session


def play(session, *names):
    for name in names:
        legal = {session.table.game.action_name(a): a for a in session.state.legal_actions()}
        session.play(StoredMove(legal[name], None, True))


def facts(session, seat=0):
    return session.scene(seat)["facts"]


def area(scene, zone):
    return next(each for each in scene["areas"] if each["zone"] == zone)


def held(session, seat=0):
    cards = session.scene(seat)["zones"][f"hand[{seat}]"]
    groups = area(facts(session, seat), f"hand[{seat}]")["groups"]
    return [" ".join(cards[int(place.split(".")[1])] for place in group) for group in groups]


def paths(session):
    seat, game = session.state.to_move(), session.table.game
    found = {}
    for action, *path in session.moves(seat, session.state.legal_actions()):
        found.setdefault(game.action_name(action), []).append(path)
    return found


def log(session, seat=0):
    return list(session.seat_logs[seat].log)


def known_to(view):
    """Return the cards that a view holds, by the engine's own account of it."""
    game, events = view.known.game, [*view.closing_events(), *view.events()]
    cards = [card for zone in range(game.layout.zones) for card in view.table.cards(zone)]
    cards += [event.card for event in events if event.card is not None]
    spoken = [event.value for event in events if hasattr(event.value, "parts")]
    words = " ".join([*map(repr, spoken), *map(game.action_name, view.legal_actions())])
    return {game.card_name(card) for card in cards} | named_in(words, game)


def named_in(text, game):
    text = re.sub(r"\{(\w)[a-z]+ (\d)\|", lambda m: f"{m[0]} {m[1].upper()}{m[2]} ", text)
    names = "|".join(card.name for card in game.layout.cards)
    return {*re.findall(rf"\b(?:{names})\b", text)}


def faults_in_a_game(game, seed):
    """Play at random, and go over every seat's frames and every legal move's paths."""
    session, found = session_at(game, seed), set()
    seen = {seat: set() for seat in session.seat_logs}
    for _ in at_random(session, seed):
        for seat, seat_log in session.seat_logs.items():
            legal = [] if seat_log.summary else seat_log.view.legal_actions()
            scene, moves = session.scene(seat), session.moves(seat, legal)
            # Sevens lists the cards that may be played next, wherever they are.
            scene["facts"]["shared"] = [f for f in scene["facts"]["shared"] if f[0] != "Playable"]
            seen[seat] |= known_to(seat_log.view)
            text = json.dumps([scene, moves, seat_log.take_unsent()])
            routes = [tuple(path) for _, *path in moves]
            places = {pick for route in routes for pick in route if re.search(r"\.\d+$", pick)}
            drawn = {
                p for each in scene["facts"]["areas"] for g in each.get("groups", ()) for p in g
            }
            problems = {
                "an unseen card": named_in(text, game) - seen[seat],
                "a move with no path": {*legal} - {action for action, *_ in moves},
                "two paths alike": len({*routes}) < len(routes),
                "a path that starts another": {r[:n] for r in routes for n in range(len(r))}
                & {*routes},
                "a pick that is not drawn": places - drawn,
                "no prompt": legal and not scene["facts"].get("prompt"),
                "a fault in the display": scene["facts"]["fault"],
                "a number for a name": re.search(r"[Ss]eat \d|announces? \d|Clued", text),
            }
            found |= {name for name, present in problems.items() if present}
    return found


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_every_move_can_be_picked_and_no_frame_holds_an_unseen_card(name):
    game = load(name, **{"euchre": {"target": 3}, "hanabi": {"players": 3}}.get(name, {}))
    assert faults_in_a_game(game, 1) == set()


def test_a_card_that_the_table_made_up_would_be_found(monkeypatch):
    monkeypatch.setattr(areas, "arrivals", lambda *_: ["As", "Ah", "Ad", "Ac", "Ks", "Kh"])
    assert faults_in_a_game(load("tricks"), 1) == {"an unseen card"}


def test_a_hand_is_sorted_by_suit_with_the_colours_alternating():
    session = dealt(load("tricks"), "Ah 9d 9c 9h Ks Td Ac Jd Qd Th")
    assert held(session) == ["9c Ac Qd Ks Ah"]


def test_a_hand_is_sorted_by_rank_where_moves_name_ranks():
    session = dealt(load("fish"), "9c 2c 3c 2h 4c 5c 9s 6c 7c Ad 8c 3d 2s 4d 5d")
    assert held(session) == ["Ad 2s 2h 9c 9s"]


def test_gin_holds_its_melds_apart_and_counts_the_deadwood():
    own, other = "7h 8h 9h Kc Kd Ks 2c 5d Ah Js", "2d 3d 4s 5s 6c 7c 8d 9s Tc Qh"
    session = dealt(
        load("gin"), " ".join(map(" ".join, zip(own.split(), other.split(), strict=True)))
    )
    assert sorted(held(session)) == ["7h 8h 9h", "Ah 2c 5d Js", "Kc Kd Ks"]
    assert facts(session)["own"] == [[["Deadwood", "18"]], []]
    assert ["discards"] in paths(session)["take"]


def test_a_trick_names_its_players_and_stays_until_the_next_is_led():
    session = dealt(load("tricks"), "Ah 9h 9c Tc Ks Td Ac Jd Qd Th 9s")
    assert facts(session)["prompt"] == "Your lead. Pick a card to play."
    play(session, "play 9c")
    assert facts(session, 1)["prompt"] == "Follow suit with {clubs|c}. Pick a card to play."
    assert session.seat_logs[0].pause == 0
    play(session, "play Tc")
    trick = area(facts(session), "trick")
    assert trick["last"] == {"plays": [[0, "9c"], [1, "Tc"]], "winner": 1}
    assert (trick["plays"], facts(session)["scores"]) == ([], [0, 1])
    assert session.seat_logs[0].pause >= 1
    assert log(session) == ["{@0} play {9c}.", "{@1} plays {Tc}.", "{@1} takes the trick."]
    assert facts(session)["shared"] == [["Trump", "{spades|s}"]]


def test_numbers_are_worked_out_to_be_a_suit_a_card_and_the_scores():
    session = dealt(load("numbered_tricks"), "Ah 9c Ks Ac Qd 9h Tc Td Jd Th 9s")
    play(session, "Ks")
    shown = facts(session, 1)
    assert shown["shared"] == [["Trump", "{spades|s}"], ["Lead", "{Ks}"]]
    assert (shown["scores"], shown["own"]) == ([0, 0], [[], []])
    assert area(shown, "played")["plays"] == [[0, "Ks"]]


def test_tricks_are_told_apart_though_their_cards_are_never_cleared():
    session = dealt(load("numbered_tricks"), "Ah 9c Ks Ac Qd 9h Tc Td Jd Th 9s")
    play(session, "9c", "Tc", "Td")
    trick = area(facts(session), "played")
    assert trick["last"] == {"plays": [[0, "9c"], [1, "Tc"]], "winner": 1}
    assert trick["plays"] == [[1, "Td"]]
    assert log(session)[2:] == ["{@1} takes the trick.", "{@1} plays {Td}."]
    assert facts(session)["prompt"].startswith("Follow suit with {diamonds|d}.")


def test_partners_are_marked_though_the_game_declares_none():
    assert facts(session_at(load("numbered_sevens"), 0))["teams"] == [[0, 2], [1, 3]]


def test_hearts_says_how_many_cards_to_pass_and_to_whom():
    session = session_at(load("hearts", passing="right"), 0)
    assert facts(session)["prompt"] == "Pick 3 cards to pass to {@3}, on your right."


def test_a_hint_is_picked_by_its_parts_and_its_clues_stay_on_their_cards():
    session = dealt(load("hanabi"), "G2 R1 G3 B1 G4 R2 Y1 W5 Y2 B2")
    offered = paths(session)
    assert {path[0] for ways in offered.values() for path in ways if path[0][0] == "!"} == {
        "!Hint {@1}…"
    }
    assert ["hand[1].2", "!Hint {red|red}"] in offered["hint seat 1 red"]
    play(session, "hint seat 1 red", "play 0")
    for seat in (0, 1):
        clues = facts(session, seat)["clues"]
        assert clues["hand[1].1"]["suits"] == [["red", "red"]]
        assert ["red", "red"] not in clues["hand[1].0"]["suits"]
        assert "hand[1].4" not in clues
    assert log(session, 1) == ["{@0} hints {red|red} to {@1} (2 cards).", "{@1} play {red 1|red}."]


def test_a_blind_hand_in_plain_numbers_gets_colours_clues_and_a_team():
    session = dealt(Lanterns(), "G1 G2 B3 R1 B2 R3")
    play(session, "hint 1 to the left: R")
    shown = facts(session, 1)
    assert area(shown, "place0[1]")["groups"] == [["place0[1].0", "place1[1].0", "place2[1].0"]]
    sure = [place for place, clue in shown["clues"].items() if clue["suits"] == [["red", "red"]]]
    assert sure == ["place0[1].0", "place2[1].0"]
    assert log(session, 1) == ["{@0} hints {@1}: {red|red}."]
    assert paths(session)["play place 2"] == [["place2[1].0", "!Play it"]]
    assert shown["teams"] == [[0, 1]]


def test_a_card_from_a_spreadsheet_shows_its_own_columns():
    wasp = facts(dealt(load("orchard"), "Wasp"))["faces"]["Wasp"]
    assert wasp["suit"] == "insect"
    assert wasp["columns"] == [["points", "4"], ["bonus", "-1"], ["likes", "fruit"]]
    maid = facts(dealt(load("embassy"), "Porter Maid"))["faces"]["Maid"]
    assert maid == {"rank": "2", "text": "Look at your target's hand."}


def test_a_rounds_result_shows_the_cards_that_it_ended_with():
    session = dealt(load("embassy", players=2), "Porter Fencer Maid Secretary")
    play(session, "use Fencer seat 1")
    summary = session.scene(0)["summary"]
    assert session.state.round == 1
    assert [summary["zones"][zone] for zone in ("hand[0]", "discards[0]", "discards[1]")] == [
        ["Secretary"],
        ["Fencer"],
        ["Maid"],
    ]
    assert (summary["change"], summary["news"]) == ([1, 0], ["{@1} is out.", "{@0} win the round."])


def test_cards_that_an_action_names_are_not_logged_again_as_they_move():
    session = session_at(Barter(), 0)
    for _ in range(4):
        session.play(StoredMove(session.state.legal_actions()[0], None, True))
    assert [len(log(session, seat)) for seat in range(3)] == [4, 4, 4]


@pytest.mark.parametrize(
    ("told", "read"),
    [
        ("{@0} passes.", "{@0} pass."),
        ("{@0} is out.", "{@0} are out."),
        ("{@0} tries {Kh}.", "{@0} try {Kh}."),
        ("{@0} goes alone.", "{@0} go alone."),
        ("{@0} raises and shows their hand.", "{@0} raise and show your hand."),
        ("{@0} and partner score 2.", "{@0} and partner score 2."),
        ("{@1} passes.", "{@1} passes."),
        ("A bot playing for {@0} passes.", "A bot playing for {@0} passes."),
    ],
)
def test_a_sentence_about_its_reader_is_in_the_second_person(told, read):
    assert addressed(told, 0) == read


def test_the_classics_are_offered_to_a_score_unless_the_operator_fixed_it():
    assert OfferedGame("euchre", {}).setup(2, None)[:2] == ({"target": 10}, 1)
    assert OfferedGame("euchre", {"target": "7"}).setup(None, None)[:2] == ({"target": 7}, 1)


def with_display(**members):
    return type("Shown", (Barter,), {"display": type("Own", (Display,), members)})()


def test_a_display_that_raises_is_reported_by_check_and_does_not_stop_play():
    game = with_display(prompt=lambda self, view: 1 / 0)
    shown = facts(session_at(game, 0))
    assert "failed in prompt: ZeroDivisionError" in shown["fault"]
    assert shown["prompt"] == "Your turn: choose what to bid."
    assert "ZeroDivisionError" in cardlab.check_game(game, games=1).failures[0].message


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"zones": {"hnad": "row"}}, "Own.zones has an unknown zone 'hnad'"),
        ({"zones": {"hand": "fan"}}, "Own.zones has an unknown style 'fan'"),
        ({"zones": {"deck": "row"}}, "Own.zones must give the deck the style"),
        ({"attributes": "bids"}, "Own.attributes must be a list of names"),
        ({"columns": ["cost"]}, "Own.columns has an unknown property 'cost'"),
        ({"lengths": {"Long": {"target": 9}}}, "Own.lengths has an unknown setting 'target'"),
    ],
)
def test_a_mistake_in_a_display_is_refused_as_the_game_loads(members, message):
    with pytest.raises(RulesError, match=message):
        with_display(**members)


@pytest.mark.parametrize(
    "style", ["hand", "row", "pile", "stack", "trick", "plays", "runs", "tops"]
)
def test_a_move_can_be_made_whatever_style_the_hand_is_given(style):
    assert faults_in_a_game(with_display(zones={"hand": style}), 0) == set()


def test_the_dailys_marks_show_a_teams_win_as_a_win():
    session = dealt(load("euchre"))
    while not session.state.is_over():
        session.play(StoredMove(session.state.legal_actions()[-1], None, True))
    assert session.seat_logs[0].marks == ("▲" if session.state.payoffs()[0] > 0 else "▼")
