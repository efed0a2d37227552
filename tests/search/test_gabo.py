"""Gabo's guide, and Searcher."""

import statistics

import pytest
from gabo_scenes import Scene
from harness import needs_compiled
from hypothesis import given, settings
from hypothesis import strategies as st

import cardlab
from cardlab.games.gabo.guide import GaboGuide
from cardlab.games.gabo.searcher import SearcherGuide


def shortlist(scene, guide=GaboGuide):
    view = scene.state.view(scene.state.to_move())
    return set(map(scene.game.action_name, guide(scene.game).shortlist(view)))


@settings(max_examples=30)
@given(
    players=st.integers(1, 6),
    hand=st.integers(2, 6),
    old_rules=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_the_shortlist_is_legal_and_never_empty(players, hand, old_rules, seed):
    changed = ("seeded_discard", "permanent_holes", "empty_hand_wins") if old_rules else ()
    game = cardlab.load_game(
        "gabo", players=players, hand=hand, max_rounds=1, **dict.fromkeys(changed, False)
    )
    guide, bot = GaboGuide(game), cardlab.load_bot(game, "nevergabo" if seed % 2 else "vortex")
    state = game.start(seed)
    while not state.is_over():
        view = state.view(state.to_move())
        assert set() < set(guide.shortlist(view)) <= set(view.legal_actions())
        state.apply(bot.act(view))


def test_the_shortlist_drops_hopeless_calls_and_takes():
    assert shortlist(Scene("9c 8c 2c 3c", "2d 3d 4d 5d", pile="Qs")) == {"draw"}
    low = Scene("Ac 4c", "2d 3d", pile="2s")
    assert shortlist(low) == {"draw", "call gabo", "take into slot 1"}


def test_the_shortlist_would_replace_one_of_a_pair_to_match_the_other():
    scene = Scene("7c 7d 9c", "2d 3d 4d", pile="2s", peeks=3)
    assert shortlist(scene) == {"draw", "take into slot 0"}


@pytest.mark.parametrize("max_rounds", [1, 30])
@pytest.mark.parametrize(
    ("hands", "scores"), [(("Ac 2c", "9d Td"), (-10, 19)), (("Ac 5c", "9d Td"), (21, 19))]
)
def test_a_playout_stops_at_the_rounds_end_with_the_call_scored(hands, scores, max_rounds):
    scene = Scene(*hands, deck="5s", max_rounds=max_rounds)
    view, own, theirs = scene.state.view(0), *scores
    assert GaboGuide(scene.game).stop(scene.play("call gabo").state, view) is None
    state = scene.idle().state
    assert GaboGuide(scene.game).stop(state, view) == [theirs - own, own - theirs]
    assert SearcherGuide(scene.game).stop(state, view) == [-own, -theirs]


@needs_compiled
def test_the_belief_tells_true_deals_from_uniform_ones():
    game = cardlab.load_game("gabo", max_rounds=1)
    guide, apex, rng = GaboGuide(game), cardlab.load_bot(game, "apex"), cardlab.Rng(0)
    gains = []
    for deal in range(100):
        state = game.start(0, deal)
        while not state.is_over():
            view = state.view(state.to_move())
            true, uniform = guide.weight(state, view), guide.weight(view.imagine(rng), view)
            gains.append(true / (true + uniform))
            state.apply(apex.act(view))
    assert statistics.mean(gains) > 0.55


def test_searcher_tries_every_start_of_a_turn_and_leaves_the_rest_to_belief():
    scene = Scene("9c 8c 2c 3c", "2d 3d 4d 5d", pile="Qs", deck="4s")
    assert shortlist(scene, SearcherGuide) == scene.legal()
    scene.play("draw")
    assert scene.choice("searcher") == scene.choice("belief") == "keep in slot 0"


def test_searcher_counts_the_penalty_for_a_call_that_belief_would_make():
    scene = Scene("2c 3c", "Ad Jo", pile="Qs", deck="9s 9h Ts 6s Th 6h")
    for slot in (0, 1):
        scene.play("draw", "discard", f"look at seat 1 slot {slot}").pass_on().idle()
    assert scene.choice("belief") == "call gabo"
    assert scene.choice("searcher") != "call gabo"


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize("bot", ["search", "ismcts"])
def test_a_search_beats_its_playout_bot(bot):
    game = cardlab.load_game("gabo", max_rounds=1)
    result = cardlab.match(game, f"{bot}:playout=apex,simulations=60", "apex", games=200)
    assert result.win_rate_ci[0] > 0.5
