"""How Monsoon plays, in positions small enough to work out by hand, and that it always can."""

from __future__ import annotations

import copy
import pickle
import random

import pytest
from gabo_scenes import Scene
from harness import needs_compiled
from hypothesis import given, settings
from hypothesis import strategies as st

import cardlab
from cardlab.games.gabo.monsoon import Monsoon

SWITCHES = [option.name for option in Monsoon.PARAMETERS if option.default is True]


def spied(*hands: str, slot: int, deck: str, **rules: object) -> Scene:
    """Return seat 0's second turn, after it has looked at one of seat 1's slots."""
    scene = Scene(*hands, deck=f"9h 8h {deck}", **rules)
    return scene.play("draw", "discard", f"look at seat 1 slot {slot}").pass_on().idle()


def test_it_takes_a_joker_in_place_of_a_queen():
    assert Scene("Ac Qc", "3d 4d", pile="Jo").choice("monsoon") == "take into slot 1"


def test_it_draws_rather_than_take_a_card_that_is_only_a_little_lower():
    assert Scene("Ac Tc", "3d 4d", pile="7s").choice("monsoon") == "draw"
    assert Scene("Ac Tc", "3d 4d", pile="7s").choice("apex") == "take into slot 1"


def test_it_discards_a_low_card_to_match_its_twin():
    scene = Scene("4c 6c 2c", "3d 5d 7d", pile="Qs", deck="4h", peeks=3).play("draw")
    assert scene.choice("monsoon") == "discard"
    assert scene.play("discard").choice("monsoon") == "claim seat 0 slot 0"


def test_it_breaks_up_a_pair_to_shed_both_halves():
    scene = Scene("5c 5h 2c", "3d 4d 8d", pile="Qs", deck="6h", peeks=3).play("draw")
    assert scene.choice("monsoon") in ("keep in slot 0", "keep in slot 1")


def test_it_replaces_a_card_that_it_has_not_seen_before_a_higher_one_that_it_has():
    scene = Scene("8c 2c 3c", "3d 4d 8d", pile="Qs", deck="Ah").play("draw")
    assert scene.choice("monsoon") == "keep in slot 2"


def test_it_looks_at_the_card_that_it_has_not_seen():
    scene = Scene("Ac 2c 3c", "3d 4d 8d", deck="7h").play("draw", "discard")
    assert scene.choice("monsoon") == "look at seat 0 slot 2"


def test_it_never_guesses_a_match():
    scene = Scene("Ac 2c 5c", "3d 4d 5d", deck="5h").play("draw", "discard")
    assert scene.choice("monsoon") == "pass"


def test_it_matches_a_rivals_card_and_gives_its_worst():
    scene = spied("Qc 2c Ac", "3d 4d 5d", slot=2, deck="5h", peeks=3).play("draw", "discard")
    assert scene.choice("monsoon") == "claim seat 1 slot 2"
    assert scene.play("claim seat 1 slot 2", "pass").choice("monsoon") == "give slot 0"


def test_it_gives_even_a_joker_to_empty_its_hand():
    scene = spied("Jo", "5d", slot=0, deck="5h").play("draw", "discard", "claim seat 1 slot 0")
    assert scene.play("pass").choice("monsoon") == "give slot 0"


def test_a_jack_swaps_its_worst_card_for_the_best_that_it_has_seen():
    scene = spied("Qc 2c", "7d Jo", slot=1, deck="Jh").play("draw", "discard")
    assert scene.choice("monsoon") == "swap slot 0 with seat 1 slot 1"
    assert scene.choice("monsoon:card_swaps=false") == "pass"


def test_a_jack_goes_for_the_card_that_a_rival_chose_over_a_three():
    scene = Scene("Qc 2c", "7d 3d", deck="Th Ah Jh", pile="Ts").idle()
    scene.play("draw", "keep in slot 1").pass_on().play("draw", "discard")
    assert scene.choice("monsoon") == "swap slot 0 with seat 1 slot 1"


@pytest.mark.parametrize(
    ("own", "choice"), [("Qc Jc", "swap hands with seat 1"), ("Ac 2c", "pass")]
)
def test_a_black_king_swaps_only_a_bad_hand(own, choice):
    scene = Scene(own, "4d 5d", deck="9h 8h Th 8s Ks")
    for slot in (0, 1):
        scene.play("draw", "discard", f"look at seat 1 slot {slot}").pass_on().idle()
    assert scene.play("draw", "discard").choice("monsoon") == choice


def test_it_calls_when_far_ahead_and_never_above_the_threshold():
    assert Scene("Ac Jo", "9d 9c", pile="Qs").choice("monsoon") == "call gabo"
    assert Scene("2c 4c", "9d 9c", pile="Qs").choice("monsoon") != "call gabo"


def test_it_does_not_call_against_a_hand_that_it_knows_to_be_lower():
    scene = spied("4c", "Ad", slot=0, deck="")
    assert scene.choice("monsoon") != "call gabo"
    assert scene.choice("monsoon:weighs_call=false") == "call gabo"


def test_on_its_last_turn_only_points_count():
    scene = Scene("Tc 2c 3c", "Ad Jo 2d", pile="Qs", deck="Qh Ah").idle().play("call gabo", "draw")
    assert scene.choice("monsoon") == "keep in slot 0"


def test_alone_it_calls_as_soon_as_it_is_sure():
    assert Scene("2c 3c").choice("monsoon") == "call gabo"
    assert Scene("Jo Jo Ac").choice("monsoon") != "call gabo"


@st.composite
def rules(draw):
    players = draw(st.integers(1, 6))
    hand = draw(st.integers(1, min(12, 52 // players)))
    return {
        "players": players,
        "hand": hand,
        "peeks": draw(st.integers(0, hand)),
        "red_king": draw(st.sampled_from((0, -25, -1, 13, 50))),
        "joker": draw(st.sampled_from((0, -25, -2, 50))),
        "seeded_discard": draw(st.booleans()),
        "permanent_holes": draw(st.booleans()),
        "empty_hand_wins": draw(st.booleans()),
        "call_threshold": draw(st.sampled_from((5, -50, 0, 20, 1000))),
        "max_rounds": 2,
        "max_turns": 25,
    }


def specs():
    """Monsoon with any parts off, and any numbers at the ends of what is allowed."""
    ends = [
        f"{option.name}={value}"
        for option in Monsoon.PARAMETERS
        for value in ((False,) if option.name in SWITCHES else (option.low, option.high))
    ]
    chosen = st.lists(st.sampled_from(ends), unique_by=lambda end: end.split("=")[0], max_size=12)
    return chosen.map(lambda ends: ":".join(filter(None, ["monsoon", ",".join(ends)])))


def moves(game, bot, seed, chaos):
    """Yield each state of a game in which `bot` plays every seat, but for some random moves."""
    luck, state = random.Random(seed), game.start(seed)
    while not state.is_over():
        action = bot.act(state.view(state.to_move()))
        yield state, action
        state.apply(luck.choice(state.legal_actions()) if luck.random() < chaos else action)


@pytest.mark.slow
@settings(max_examples=150 if cardlab.COMPILED else 10)
@given(rules(), specs(), st.integers(0, 999), st.sampled_from((0, 0.1, 0.7)))
def test_it_plays_legally_under_any_rules_and_parameters(rules, spec, seed, chaos):
    game = cardlab.load_game("gabo", **rules)
    for state, action in moves(game, cardlab.load_bot(game, spec), seed, chaos):
        assert action in state.legal_actions()


@settings(max_examples=15 if cardlab.COMPILED else 2)
@given(rules(), st.integers(0, 999))
def test_its_move_depends_on_the_view_and_not_on_what_it_was_shown_before(rules, seed):
    game = cardlab.load_game("gabo", **rules | {"max_turns": 8})
    new = pickle.dumps(cardlab.load_bot(game, "monsoon"))
    views = [
        (state.view(state.to_move()), action)
        for state, action in moves(game, pickle.loads(new), seed, 0.2)
    ]
    random.Random(seed).shuffle(views)
    bot = pickle.loads(new)
    assert [bot.act(view) for view, _ in views] == [action for _, action in views]


@pytest.mark.parametrize("switch", SWITCHES)
def test_every_part_changes_some_move(switch):
    game = cardlab.load_game("gabo")
    whole, without = (cardlab.load_bot(game, f"monsoon:{switch}={on}") for on in (True, False))
    assert any(
        without.act(state.view(state.to_move())) != action
        for seed in range(100)
        for state, action in moves(game, whole, seed, 0)
    )


class Counting(Monsoon):
    def __init__(self):
        super().__init__()
        self.moves = 0

    def act(self, view):
        self.moves += 1
        return super().act(view)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda bot: pickle.loads(pickle.dumps(bot))])
def test_a_copy_of_a_subclass_keeps_its_parameters_and_attributes(clone):
    scene = spied("Qc 2c", "7d Jo", slot=1, deck="Jh").play("draw", "discard")
    bot = cardlab.load_bot(scene.game, f"{__file__}:Counting:card_swaps=false")
    assert scene.choice(bot) == "pass"
    twin = clone(bot)
    assert scene.choice(twin) == "pass"
    assert (bot.moves, twin.moves) == (1, 2)


@pytest.mark.slow
@needs_compiled
def test_it_beats_cyclone_by_twelve_points_a_round():
    result = cardlab.match("gabo", "monsoon", "cyclone", games=400).to_dict()
    assert result["errors"] == [0, 0]
    assert result["win_rate"] >= 0.98
    assert result["mean_payoff_per_round_ci"][0] >= 12


@pytest.mark.slow
@needs_compiled
def test_it_wins_most_games_against_three_cyclones():
    game = cardlab.load_game("gabo", players=4)
    assert cardlab.match(game, "monsoon", "cyclone", games=200).to_dict()["win_rate_ci"][0] > 0.8
