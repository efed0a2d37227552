"""Imagined deals under a belief whose odds are written out."""

import math
from collections import Counter
from pathlib import Path

import pytest
from guessing import CARDS, Guessing, holding
from model_files import tensors_for, write_model

import cardlab
from cardlab.formats.model_file import ModelFile
from cardlab.nn.inference import Inference
from cardlab.search.checked_guide import CheckedGuide
from cardlab.search.learnt_belief import LearntBelief
from cardlab.search.playout import Playout
from cardlab.search.playout_bots import PlayoutBots


@pytest.mark.parametrize("odds", [[1] * CARDS, [9, 1, 1, 1, 1, 4, 1, 0.001]])
def test_the_opponents_card_comes_in_proportion_to_its_odds(here, odds):
    game = Guessing()
    tensors = tensors_for(game, (2, 2, 2, 2, 1))
    tensors["belief.bias"][0] = 1
    tensors["hidden.weight"][0, :CARDS] = [math.log(own) for own in odds]
    inference = Inference(game, ModelFile.read(Path(write_model("m.safetensors", game, tensors))))
    bot, view = cardlab.load_bot(game, "search"), holding(game, 3)
    guide, players = (
        CheckedGuide(bot.make_guide(), bot.params),
        PlayoutBots(game, bot.params["playout"]),
    )
    playout = Playout(view, guide, players, cardlab.Rng(0), False)
    playout.belief = LearntBelief(inference, view)
    place, held = view.table.place(view.table.zone("hand", 1), 0), Counter()
    for deal in range(3000):
        playout.deal(deal)
        held[playout.true_card(place)] += 1
    expected = [0 if card == 3 else own / (sum(odds) - odds[3]) for card, own in enumerate(odds)]
    assert [held[card] / 3000 for card in range(CARDS)] == pytest.approx(expected, abs=0.03)
