import copy

import numpy as np
import pytest
from named_games import DECK, Bids, Clues, Drop, Hint, Mix

import cardlab
from cardlab import HIDDEN, Rng
from cardlab.core.view_cache import ViewCache
from cardlab.formats.view_text import table_lines, view_from
from cardlab.interop._observations import Observations

RED, BLUE = DECK.where(suit="red"), DECK.where(suit="blue")


def dealt(west, east):
    """The hands are dealt a card at a time."""
    names = [name for pair in zip(west.split(), east.split(), strict=True) for name in pair]
    return Clues().start(decks={0: [*map(DECK.card, names)]})


def test_a_seat_sees_every_hand_but_its_own():
    view = dealt("2r 3r 2b", "4r 3b 4b").view(0)
    assert (view.cards("hand"), DECK.names(view.cards("hand", 1))) == ([HIDDEN] * 3, "4r 3b 4b")


def test_a_clue_narrows_each_card_and_follows_it():
    state = dealt("2r 3r 2b", "4r 3b 4b")
    state.apply(Hint("red"))
    for each in (state, copy.deepcopy(state), state.view(0).imagine(Rng(0))):
        assert [each.view(0).clued_as("hand", at, 1) for at in range(3)] == [RED, BLUE, BLUE]
    assert DECK.names(sorted(state.view(1).could_be("hand", 0))) == "4r 5r"
    assert state.view(0).could_be("hand", 0, 1) == {DECK.card("4r")}
    state.apply(Drop(0))
    assert [state.view(1).clued_as("hand", at) for at in range(3)] == [BLUE, BLUE, DECK.all]


def test_a_table_with_every_card_shown_has_the_same_clues_as_a_seats():
    state = dealt("2r 3r 2b", "4r 3b 4b")
    assert "clued_as" not in view_from(state, None).to_json()
    state.apply(Hint("red"))
    for view in view_from(state, None), state.view(0):
        assert "0:4r(red) 1:3b(blue) 2:4b(blue)" in " ".join(table_lines(view))
        assert view.to_json().count("clued_as") == 3


def test_after_a_shuffle_no_clue_says_which_card_is_which():
    state = dealt("2r 3r 2b", "4r 3b 4b")
    state.apply(Hint("red"))
    state.apply(Mix())
    assert {state.view(1).clued_as("hand", at) for at in range(3)} == {DECK.all}
    assert len({state.view(1).could_be("hand", at) for at in range(3)}) == 1


@pytest.mark.parametrize("deal", range(20))
def test_what_a_card_could_be_holds_every_card_that_is_imagined_there(deal):
    state, rng = Clues().start(deal=deal), Rng(deal)
    cache = ViewCache(state, 0)
    while not state.is_over():
        view = cache.view()
        assert view.key() == state.view(0).key()
        worlds = [state, *(view.imagine(rng) for _ in range(20))]
        for at in range(len(view.cards("hand"))):
            assert {world.cards("hand", 0)[at] for world in worlds} <= view.could_be("hand", at)
        state.apply(rng.choice(state.legal_actions()))


def test_a_clue_about_a_zone_that_takes_none_is_refused():
    state = Bids().start()
    with pytest.raises(cardlab.RulesError, match="declare it with clues=True"):
        state.table.clue(state.zone("deck"), RED)


def test_clues_reach_what_networks_and_adapters_see():
    states = dealt("2r 3r 2b", "4r 3b 4b"), dealt("2r 3r 2b", "3b 4r 4b")
    observe = Observations(Clues()).vector
    assert np.array_equal(*(observe(state.view(1)) for state in states))
    for state in states:
        state.apply(Hint("red"))
    assert not np.array_equal(*(observe(state.view(1)) for state in states))
