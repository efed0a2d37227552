import copy
from collections import Counter

import pytest
from named_games import Bid, Bids, Won

from cardlab import Rng


def acted(view):
    return [(event.seat, event.value) for event in view.events() if event.kind == "acted"]


def test_no_view_depends_on_another_seats_choice_until_all_have_chosen():
    views = set()
    for first in Bids().start().legal_actions():
        state = Bids().start()
        state.apply(first)
        state.apply(state.legal_actions()[0])
        seen = [state.view(seat) for seat in (1, 2)]
        views.add(repr([(view.to_json(), view.key(), view.known._choices) for view in seen]))
        assert acted(state.view(0)) == [(0, first)]
    assert len(views) == 1


@pytest.mark.parametrize("shown", [True, False])
def test_the_choices_are_played_together_and_heard_only_if_shown(shown):
    state, choices = Bids(shown=shown).start(), []
    for seat in range(3):
        assert (state.to_move(), state.view(0).cards("bids")) == (seat, [])
        choices.append((seat, state.legal_actions()[seat]))
        state = copy.deepcopy(state.copy())
        state.apply(choices[-1][1])
    assert state.payoffs() == [9 * (seat == state.winner) - seat for seat in range(3)]
    assert acted(state.view(1)) == choices[1:2] + choices * shown
    assert state.view(1).events()[-1].value is Won(state.winner)


def test_an_imagined_game_keeps_ones_own_choice_and_makes_up_legal_ones_for_the_rest():
    state, rng, chips = Bids().start(), Rng(0), Counter()
    state.apply(state.legal_actions()[0])
    state.apply(own := state.legal_actions()[4])
    for _ in range(300):
        world = state.view(1).imagine(rng)
        hand = world.view(0).cards("hand")
        world.apply(world.legal_actions()[0])
        heard = dict(acted(world.view(2)))
        assert heard[1] is own
        assert isinstance(heard[0], Bid)
        assert set(heard[0].cards) <= set(hand)
        chips[heard[0].chips] += 1
    assert all(70 < chips[amount] < 130 for amount in range(3))
