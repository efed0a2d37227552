"""Gabo's settings, its bounds and its rulebook."""

from __future__ import annotations

import pytest
from gabo_scenes import Scene

import cardlab


def test_the_default_settings_are_the_standard_game() -> None:
    assert cardlab.load_game("gabo").settings == {
        "players": 2,
        "hand": 4,
        "peeks": 2,
        "red_king": 0,
        "joker": 0,
        "seeded_discard": True,
        "permanent_holes": True,
        "empty_hand_wins": True,
        "call_threshold": 5,
        "target": 100,
        "max_rounds": 30,
        "max_turns": 50,
    }


def test_the_pack_is_52_cards_and_two_jokers() -> None:
    game = cardlab.load_game("gabo")
    french = [rank + suit for rank in "A23456789TJQK" for suit in "cdhs"]
    assert sorted(map(game.card_name, game.deck())) == sorted([*french, "Jo", "Jo"])


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"players": 0}, "players=1"),
        ({"players": 7}, "players=6"),
        ({"hand": 13}, "hand=12"),
        ({"hand": 3, "peeks": 4}, "peeks=3"),
        ({"players": 6, "hand": 9}, "hand=8"),
        ({"players": 5, "hand": 11}, "hand=10"),
        ({"max_rounds": 0}, "max_rounds=1"),
        ({"max_turns": 0}, "max_turns=1"),
        ({"target": 0}, "target=1"),
    ],
)
def test_an_impossible_setting_is_refused_with_the_nearest_that_works(
    settings: dict[str, int], advice: str
) -> None:
    with pytest.raises(cardlab.UserError, match=f"the nearest is {advice}$"):
        cardlab.load_game("gabo", **settings)
    name, value = advice.split("=")
    assert not cardlab.load_game("gabo", **settings | {name: value}).start().is_over()


def test_the_dearest_failed_call_against_the_cheapest_hand_is_within_the_payoff_range() -> None:
    dearest = "Kc Ks Qc Qd Qh Qs Jc Jd Jh Js Tc Td"
    cheapest = "Kd Kh Jo Jo Ac Ad Ah As 2c 2d 2h 2s"
    scene = Scene(dearest, cheapest, red_king=-25, joker=-25, target=1).play("call gabo").idle()
    worst, best = scene.game.payoff_range()
    assert scene.state.payoffs() == [-(138 + 15 + 88), 138 + 15 + 88]
    assert worst <= -241 < 241 <= best


def test_a_lone_seat_can_reach_both_ends_of_the_payoff_range() -> None:
    lucky = Scene("Ac", max_rounds=3)
    lucky.state = lucky.game.start(decks=dict.fromkeys(range(3), lucky.top))
    assert lucky.play(*["call gabo"] * 3).state.payoffs() == [lucky.game.payoff_range()[1]] == [30]

    unlucky = Scene("Kc Ks Qc Qd Qh Qs Jc Jd Jh Js Tc Td", target=154, max_rounds=2)
    unlucky.state = unlucky.game.start(decks=dict.fromkeys(range(2), unlucky.top))
    unlucky.play("call gabo", "call gabo")
    assert unlucky.state.payoffs() == [unlucky.game.payoff_range()[0]] == [-306]


SOURCED = [
    "54 cards",
    "start the discard pile",
    "has the rank of the top discard",
    "within 80 ms",
    "0.5 to 0.8 s",
    "stays a hole",
    "face up",
    "wins the round at once",
    "scores -10",
    "plus 15",
    "every discarded, matched or given card",
]
OURS = [
    "ace is worth 1",
    "cards face down",
    "see the deck's top card",
    "Or take",
    "Or call",
    "7 or 8",
    "reaction time is measured",
    "wrong claim",
    "fills the first hole",
    "voids a call",
    "call succeeds",
    "game ends",
    "reshuffle",
    "empty deck",
    "12 cards",
    "lone player",
]


def test_the_rulebook_marks_as_ours_all_that_the_source_does_not_state() -> None:
    rules = cardlab.load_game("gabo").rulebook
    for phrase in SOURCED + OURS:
        assert [rule.ours for rule in rules if phrase in rule.text] == [phrase in OURS], phrase
    assert all(any(phrase in rule.text for phrase in SOURCED + OURS) for rule in rules)


def test_the_rulebook_shows_every_setting_in_force() -> None:
    game = cardlab.load_game("gabo")
    for name, value in game.settings.items():
        changed = game.with_settings(**{name: not value if isinstance(value, bool) else value + 1})
        assert changed.rules() != game.rules(), name
