"""What each game tells the table, held against what its rules do."""

import json
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from table_scenes import at_random, session_at
from toy_games import Auction

import cardlab
from cardlab.games.gabo import constants
from cardlab.web.catalog import OfferedGame, _ratings
from cardlab.web.claim_race import ClaimRace
from cardlab.web.store import StoredMove

GAMES = [
    *(cardlab.load_game("gabo", players=seats, max_rounds=2, max_turns=4) for seats in (1, 2, 5)),
    cardlab.load_game("gambit", jokers=4, round_ends_on="any"),
    cardlab.load_game("gambit", players=4, round_ends_on="any"),
    cardlab.load_game("shortdeck"),
    cardlab.load_game("shortdeck", variant="holdem", stack=5),
    cardlab.load_game("leduc"),
    Auction(),
]


def outcome(session, seat, action):
    """Return the table as it would be drawn after a move."""
    state = session.state.copy()
    state.apply(action)
    view = state.view(seat)
    return repr((view.to_move(), session.table.zones(view), session.table.facts(view)))


@pytest.mark.parametrize("game", GAMES, ids=repr)
@settings(max_examples=4)
@given(seed=st.integers(0, 10**6))
def test_each_legal_move_has_a_path_of_its_own_through_what_is_drawn(game, seed):
    session = session_at(game, seed)
    for _ in at_random(session, seed):
        if session.state.is_over():
            continue
        seat, legal = session.state.to_move(), session.state.legal_actions()
        moves, zones = session.moves(seat, legal), session.scene(seat)["zones"]
        assert {action for action, *_ in moves} == set(legal)
        paths = [tuple(path) for _, *path in moves]
        for path in {path for path in paths if paths.count(path) > 1}:
            alike = [action for action, *other in moves if tuple(other) == path]
            assert len({outcome(session, seat, action) for action in alike}) == 1
        assert not {path[:end] for path in paths for end in range(len(path))} & set(paths)
        for pick in {pick for path in paths for pick in path if pick[0] != "!"}:
            zone, _, index = pick.partition(".")
            assert zones[zone][int(index)] if index else zone in zones


@pytest.mark.parametrize("game", GAMES[:7], ids=repr)
@settings(max_examples=6)
@given(seed=st.integers(0, 10**6))
@example(seed=400)  # at five seats, Gabo's deck runs out after a call
def test_the_rounds_explanations_add_up_to_the_scores(game, seed):
    session = session_at(game, seed, games=3 if game.name == "shortdeck" else 1)
    totals, explained = [0] * game.seats, None
    for _ in at_random(session, seed):
        summary = session.seat_logs[0].summary
        if summary is None or summary is explained:
            continue
        explained = summary
        for seat in range(game.seats):
            totals[seat] += points_explained(game, summary, seat)
    assert explained
    assert totals == list(session.scene(0)["scores"])


def points_explained(game, summary, seat):
    """Work a seat's points out from the words and cards that a person is shown."""
    if game.name == "gambit":
        rates = {"same rank": 2, "run in one suit": 2, "run": 1, "same suit": 1}
        sets = [exhibit["scores"] for exhibit in summary["exhibits"][seat] if exhibit["scores"]]
        bonuses = sum(exhibit["bonus"] for exhibit in summary["exhibits"][seat])
        return bonuses + sum(rates[one["kind"]] * len(one["cards"]) for one in sets)
    if game.name == "gabo":
        own = summary["seats"][seat]
        if summary["title"] in (f"{{@{seat}'s}} call succeeded", f"{{@{seat}}} ran out of cards"):
            return -10
        return sum(own["values"]) + 15 * (summary["title"] == f"{{@{seat}'s}} call failed")
    won = re.fullmatch(r"\{@(\d)\} won (\d+)", summary["title"])
    return (1 if int(won[1]) == seat else -1) * int(won[2]) if won else 0


@settings(max_examples=60)
@given(seed=st.integers(0, 10**6), variant=st.sampled_from(["plo5", "holdem"]))
def test_the_five_cards_shown_at_a_showdown_are_the_hand_that_plays(seed, variant):
    game = cardlab.load_game("shortdeck", variant=variant)
    session = session_at(game, seed)
    while not session.over:
        session.play(StoredMove(1))
    view = session.state.view(0)
    for seat, shown in enumerate(session.seat_logs[0].summary["hands"]):
        hand, five = view.cards("hand", seat), [game.card(name) for name in shown["cards"]]
        assert game.strength(five[:2], five[2:]) == game.strength(hand, view.cards("board"))
        assert shown["name"].removeprefix("a ") == game.category(hand, view.cards("board"))
        assert variant == "holdem" or len(set(five) & set(hand)) == 2


@pytest.mark.parametrize("name", ["gabo", "gambit", "shortdeck"])
@pytest.mark.parametrize("seed", range(3))
def test_a_lesson_plays_through_and_coaches_each_of_the_learners_moves(name, seed):
    session = session_at(cardlab.load_game(name), seed, "lesson")
    while (action := session.scripted()) is not None:
        assert session.state.to_move() == 1 or session.coaching(False)
        session.play(StoredMove(action))
    assert session.step == len(session.lesson.script)
    bot = cardlab.load_bot(name, session.lesson.bot, seed)
    while not session.seat_logs[0].summary:
        session.play(StoredMove(bot.act(session.state.view(session.state.to_move()))))
    assert name == "gambit" or session.seat_logs[0].marks == "▲"
    assert session.coaching(True).startswith("That ends the lesson.")
    session.end_break()
    assert session.coaching(False) is None


def race_for_a_five(seed):
    """Both seats know a five in their first slot, and seat 0 has just discarded another."""
    game = cardlab.load_game("gabo")
    top = [game.card(name) for name in ["5c", "2c", "3c", "4c", "5d", "2d", "3d", "4d", "9h", "5h"]]
    session = session_at(game, seed)
    session.state = game.start(seed, decks={0: top})
    session.state.apply(constants.DRAW)
    session.state.apply(constants.DISCARD)
    return session, ClaimRace.opening(session)


def winner(session, window):
    state = session.state.copy()
    for _, action, ms in window.outcome():
        state.apply(action, ms)
    return next(event.seat for event in state.view(0).events() if event.kind == "matched")


def test_the_window_shuts_when_the_bots_claim_can_no_longer_be_beaten():
    ties = set()
    for seed in range(40):
        session, window = race_for_a_five(seed)
        window.answers[1] = constants.CLAIM + constants.ROW, None
        shuts = session.table.race(session.state, window.answers).settled_ms
        assert 580 <= shuts <= 880
        for early, allowed in ((-1, {1}), (80, {0, 1}), (161, {0})):
            window.answers[0] = constants.CLAIM, round(shuts - early)
            assert winner(session, window) in allowed
            ties |= {winner(session, window)} if early == 80 else set()
    assert ties == {0, 1}


@given(claimed=st.none() | st.floats(allow_nan=False, allow_infinity=False))
def test_a_browser_cannot_claim_to_have_been_much_faster_than_it_was(claimed):
    _, window = race_for_a_five(0)
    window._opened -= 1
    _, ms = window.checked_answer(0, constants.CLAIM, claimed)
    assert 700 <= ms <= window.elapsed_ms + 1


def test_the_default_log_tells_a_secret_choice_to_its_own_seat_alone():
    session = session_at(Auction(), 0)
    session.play(StoredMove(2))
    logs = [list(session.seat_logs[seat].log) for seat in (0, 1)]
    assert logs == [["{@0} choose action 2."], ["{@0} chooses in secret."]]


def test_a_game_with_a_champion_of_its_own_offers_it_first():
    assert OfferedGame("hanabi", {}).describe()["bot"] == "conventional"


def test_gabos_log_keeps_no_note_of_a_card_that_was_peeked_at():
    session = session_at(cardlab.load_game("gabo"), 0, "lesson")
    while not any("looked at" in line for line in session.seat_logs[0].log):
        session.play(StoredMove(session.scripted()))
    assert ("slots[0].2", "Qs") in session.seat_logs[0].unsent.looks
    assert not re.search("Qs|Kh|2h", " ".join(session.seat_logs[0].log))


@pytest.mark.parametrize("name", ["gabo", "gambit", "shortdeck"])
def test_a_shipped_games_own_bots_are_rated_and_its_champion_is_on_top(name):
    offer = OfferedGame(name, {})
    rated = [bot for bot in offer.opponents.values() if bot.rating]
    assert set(offer.opponents) - {bot.name for bot in rated} == {"search", "ismcts"}
    assert rated[-1].name == offer.champion
    assert list(offer.table.usual_bots) == offer.usual_bots
    assert all(ladder["command"].startswith(f"cardlab ladder {name} ") for ladder in offer.ladders)
    assert json.dumps(offer.describe())


def test_a_later_ladder_is_moved_to_agree_on_the_bot_that_it_shares():
    first = {"ratings": {"a": [1000, 990, 1010], "b": [1500, 1470, 1530]}}
    second = {"ratings": {"c": [1050, 1030, 1070], "b": [950, 930, 970]}}
    joined = _ratings([first, second])
    assert [(r.value, r.margin) for r in joined.values()] == [(1000, 10), (1500, 30), (1600, 50)]
