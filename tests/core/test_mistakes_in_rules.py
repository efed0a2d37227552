import math

import numpy as np
import pytest
from harness import needs_compiled

import cardlab
from cardlab.games.kuhn import Kuhn
from cardlab.user_code.user_file import explain


class Plain(cardlab.State):
    def start_round(self):
        self.history, self.over = [], "ours"

    def actions(self):
        return [0]

    def advance(self):
        self.history.append(self.turn)

    def play(self, action):
        self.advance()


def start(state):
    return type("Variant", (Kuhn,), {"state": state})().start()


def test_rules_may_use_everyday_names():
    state = start(Plain)
    state.apply(0)
    assert (state.view(1).history, state.view(1).over, state.is_over()) == ([0], "ours", False)


def test_overriding_a_method_of_the_engine_is_refused():
    class Overrides(Plain):
        def payoffs(self):
            return [0, 0]

    with pytest.raises(cardlab.RulesError, match="Overrides may not define payoffs"):
        start(Overrides)


@pytest.mark.parametrize(
    ("arguments", "words"), [(([math.nan, 0],), "finite"), (([1, 1], [2]), "tie-break for each")]
)
def test_finish_refuses_what_cannot_be_ranked(arguments, words):
    with pytest.raises(cardlab.RulesError, match=words):
        start(Plain).finish(*arguments)


@needs_compiled
@pytest.mark.parametrize(
    ("mistake", "hint"),
    [
        (lambda state: state.table.deal("deck", "hand"), "a zone as zone(name) gives it"),
        (lambda state: state.table.play((0, 1), 0, 1), "takes one number here"),
        (lambda state: state.cards(state.zone("deck")), "takes a name here"),
        (lambda state: state.cards("deck")[0].rank, "deck.rank[card]"),
    ],
)
def test_mixing_up_names_and_numbers_is_explained(mistake, hint):
    with pytest.raises((TypeError, AttributeError)) as caught:
        mistake(start(Plain))
    assert hint in explain(caught.value)


def test_a_reaction_time_is_any_number_in_range():
    state = start(Plain)
    state.apply(0, reaction_ms=512.6)
    for wrong in (True, "fast", -1, math.nan):
        with pytest.raises(cardlab.IllegalAction, match="a reaction takes"):
            state.apply(0, reaction_ms=wrong)
    assert state.moves() == [(0, 513)]


def test_a_stream_chooses_from_an_array():
    assert cardlab.Rng(1).choice(np.array([4, 4])) == 4
