"""Gallery Gambit's settings, its names and its rulebook."""

import pytest
from gambit_scenes import Scene, positions
from harness import needs_compiled, run_json

import cardlab
from cardlab.games.gambit import actions


def test_the_default_settings_are_the_standard_game():
    assert cardlab.load_game("gambit").settings == {
        "players": 2,
        "jokers": 2,
        "hand": 3,
        "market": 4,
        "gambits": 1,
        "round_ends_on": "all",
    }


@pytest.mark.parametrize(
    ("seats", "jokers", "ranks"),
    [(2, 2, "6789TJQKA"), (3, 0, "456789TJQKA"), (4, 4, "23456789TJQKA")],
)
def test_fewer_seats_drop_the_low_ranks(seats, jokers, ranks):
    game = cardlab.load_game("gambit", players=seats, jokers=jokers)
    expected = [rank + suit for rank in ranks for suit in "cdhs"] + ["Jo"] * jokers
    assert sorted(map(game.card_name, game.deck())) == sorted(expected)


def test_the_deal_follows_the_settings():
    view = cardlab.load_game("gambit", hand=5, market=6).start().view(0)
    assert [len(view.cards(zone)) for zone in ("hand", "market", "deck")] == [5, 6, 38 - 16]
    assert view.cards("hand", 1) == [cardlab.HIDDEN] * 5


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_settings_are_accepted_exactly_when_the_rules_allow_them(seats):
    for jokers in 0, 2, 8, 9:
        cards = {2: 36, 3: 44, 4: 52}[seats] + jokers
        for hand in 0, 3, 4, 5, 8, 9, 10:
            for market in 1, 2, 4, 8, 9, 26, 27:
                try:
                    cardlab.load_game(
                        "gambit", players=seats, jokers=jokers, hand=hand, market=market
                    )
                    accepted = True
                except cardlab.UserError:
                    accepted = False
                fits = cards - seats * (hand + 9) >= market and jokers <= min(market, 8)
                assert accepted == fits, (jokers, hand, market)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"players": 1}, "players=2"),
        ({"players": 5}, "players=4"),
        ({"jokers": 5}, "jokers=4"),
        ({"hand": 9}, "hand=8"),
        ({"players": 4, "hand": 4}, "hand=3"),
        ({"players": 4, "market": 20}, "hand=0 with market=18"),
    ],
)
def test_an_impossible_setting_is_refused_with_the_nearest_that_works(settings, advice):
    with pytest.raises(cardlab.UserError, match=f"the nearest is {advice}$"):
        cardlab.load_game("gambit", **settings)
    cardlab.load_game("gambit", **settings | dict(one.split("=") for one in advice.split(" with ")))


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"players": 2},
        {"players": 3},
        {"players": 4},
        {"jokers": 8, "market": 8, "hand": 9, "gambits": 3},
        {"jokers": 0, "market": 1, "hand": 0, "round_ends_on": "any"},
    ],
    ids=str,
)
@needs_compiled
def test_the_game_passes_the_conformance_suite(settings):
    words = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    assert run_json("check", "gambit", "--games", 8, *words)["failures"] == []


def test_a_payoff_is_at_most_three_perfect_rounds_against_nothing():
    perfect = (4 + 6 + 8) + (2 + 3 + 4)
    assert cardlab.load_game("gambit").payoff_range() == (-3 * perfect, 3 * perfect)


def test_an_action_is_named_by_its_parts():
    scene = Scene("Ac Kc Qc", "Ad Kd Qd", market="9h 8h 7h 6h")
    for state in positions(scene.game, 2):
        for action in state.legal_actions():
            assert scene.action(scene.game.action_name(action)) == action
    action = scene.action("gambit Kc in C for 7h")
    assert (actions.kind_of(action), actions.exhibit_of(action)) == (actions.GAMBIT, 2)
    assert scene.game.card_name(actions.card_of(action)) == "Kc"
    assert scene.game.card_name(actions.market_card_of(action)) == "7h"


def test_any_number_has_a_name():
    game = cardlab.load_game("gambit")
    assert game.action_name(actions.draft(60, 0, 7)) == "draft ??, play Ac to ?"
    assert [game.action_name(n) for n in (-1, 1, 2**70)] == [f"action {n}" for n in (-1, 1, 2**70)]


def test_the_rulebook_owns_up_to_our_choices_and_shows_every_setting():
    rules = cardlab.load_game("gambit").rules()
    assert rules[0].ours
    assert "our version of a commercial game" in rules[0].text
    assert not all(rule.ours for rule in rules)
    for name, value in cardlab.load_game("gambit").settings.items():
        other = "any" if value == "all" else value + 1
        assert cardlab.load_game("gambit", **{name: other}).rules() != rules, name
