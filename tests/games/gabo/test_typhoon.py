"""What Typhoon's network is told, and the deals and playouts of its search."""

import numpy as np
import pytest
from gabo_scenes import Scene
from model_files import rows_of, tensors_for, views_of, write_model

import cardlab
from cardlab.formats.model_file import ModelFile
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.typhoon.bot import TyphoonGuide
from cardlab.games.gabo.typhoon.hands import TOTAL
from cardlab.nn.encoder import Encoder
from cardlab.nn.inference import Inference
from cardlab.search.checked_guide import CheckedGuide
from cardlab.search.playout import Playout
from cardlab.search.playout_bots import PlayoutBots

RELEASED_LAYOUT = {
    "view": {
        "phase, before and after a call": 10,
        "seats": 6,
        "turns": 12,
        "top discard, between turns and in one": 30,
        "drawn card": 15,
        "unseen faces": 15,
        "own hand": 197,
        "the caller's or the best rival's hand": 197,
        "other hands": 197,
        "lead": 24,
        "that rival's last discard": 30,
        "a call's chance": 12,
        "a take's gain": 12,
    },
    "action": {
        "kind": 13,
        "gain": 24,
        "gain short of the best": 12,
        "own card": 50,
        "rival's card": 50,
        "new card": 15,
        "total afterwards": 22,
        "matches opened": 4,
        "a call's chance": 12,
        "rival's total": 22,
    },
}


def features(scene, group, action=None):
    """Return one group of the features of the view to move, or of one of its actions."""
    encoder, view = Encoder(scene.game), scene.state.view(scene.state.to_move())
    names = [None, *map(scene.game.action_name, encoder.actions(view))]
    sizes = encoder.layout["view" if action is None else "action"]
    groups = np.repeat(list(sizes), list(sizes.values()))
    return rows_of(encoder, view)[names.index(action)][groups == group]


def place_on(scale):
    assert scale.sum() == pytest.approx(1)
    return scale @ np.arange(len(scale))


def total_after(scene, action):
    """Return the total of a hand whose holder will know all of it."""
    return place_on(features(scene, "own hand afterwards", action)[:TOTAL])


def test_a_hand_afterwards_is_without_the_card_that_will_be_matched():
    scene = Scene("4c 4d", "9h 9s", deck="3c").play("draw")
    assert total_after(scene, "keep in slot 0") == 3
    assert features(scene, "claims that follow", "keep in slot 0").tolist() == [1, 0, 0, 0]
    assert total_after(scene, "discard") == 8
    assert not features(scene, "claims that follow", "discard").any()


def test_a_call_opens_no_window():
    scene = Scene("2c Ad", "9h 9s", pile="2s")
    assert total_after(scene, "call gabo") == 3
    assert not features(scene, "claims that follow", "call gabo").any()


def test_a_rank_that_the_rival_has_let_pass_is_a_safer_discard():
    def risk(passed):
        scene = Scene("5c Ad", "9h 9s", deck=f"6c {passed} 2c").idle(2).play("draw")
        return features(scene, "unseen matches", "keep in slot 0")[0]

    assert 0 < risk("5d") < risk("4d") / 5


def test_a_rivals_turns_with_one_hand_are_counted_until_it_changes():
    scene = Scene("5c Ad", "9h 9s", deck="6c 6d 4c 4d 6h 2c").idle(4)
    assert place_on(features(scene, "its turns with the same hand")) == 2
    scene.idle().play("draw", "keep in slot 0").pass_on()
    assert place_on(features(scene, "its turns with the same hand")) == 0


def test_a_hand_seems_lower_once_its_holder_has_let_a_low_card_go():
    def seems(let_go):
        scene = Scene("Qc Jd", "9h 9s", deck=f"{let_go} 6d").idle(2)
        return place_on(features(scene, "own total, as it seems to the rival"))

    assert seems("2c") < seems("Kc") - 1


def test_a_model_with_the_released_features_reads_just_those(here):
    game = cardlab.load_game("gabo", players=3)
    whole = tensors_for(game, seed=0)
    released = dict(whole)
    for part, name in (("view", "reader.weight"), ("action", "action.weight")):
        size = sum(RELEASED_LAYOUT[part].values())
        assert size < whole[name].shape[1]
        released[name] = whole[name][:, :size].copy()
        whole[name][:, size:] = 0
    old, new = (
        Inference(game, ModelFile.read(write_model(here / name, game, tensors, layout=layout)))
        for name, tensors, layout in (("old", released, RELEASED_LAYOUT), ("new", whole, None))
    )
    for view in views_of(game, 200):
        scores = [each.evaluate(view, each.encoder.actions(view)) for each in (old, new)]
        assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def belief_in(rivals_hand, **settings):
    """Return the weight of a deal, for a seat that has seen none of its rival's cards."""
    scene = Scene("Ac 2c", rivals_hand, **settings)
    return TyphoonGuide(scene.game).weight(scene.state, scene.state.view(0))


def test_a_rival_is_thought_unlikely_to_hold_a_pair_that_it_knows_of():
    assert belief_in("9h 9s") < belief_in("9h 8s") / 4
    assert belief_in("9h 9s", peeks=1) == pytest.approx(belief_in("9h 8s", peeks=1))


@pytest.mark.parametrize(("threshold", "phase"), [(5, c.HOLDING), (11, c.TURN)])
def test_a_playout_is_judged_at_the_first_choice_of_the_next_turn(threshold, phase):
    """With a king on the pile there is nothing to do but draw, unless the seat can call."""
    scene = Scene("6c 5c", "9h 8s", pile="Ks", call_threshold=threshold)
    params = cardlab.load_bot(scene.game, "typhoon").params
    inference, view = Inference(scene.game, params["model"]), scene.state.view(0)
    players = PlayoutBots(scene.game, params["playout"], inference)
    guide = CheckedGuide(TyphoonGuide(scene.game), params)
    playout = Playout(view, guide, players, cardlab.Rng(0), False)
    playout.deal(0)
    judged = playout.play_to_depth(inference, 1)
    assert (judged.turns, judged.phase) == (0, phase)
