from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from shortdeck_helpers import CALL, FOLD, GAME, HALF, HOLDEM, POT, dealt, played

import cardlab


def sizes(state):
    return GAME.observation(state.view(state.to_move()))["raise_to"]


@pytest.mark.slow
def test_the_betting_tree_has_its_known_size():
    counts, waiting = Counter(), [GAME.start()]
    while waiting:
        state = waiting.pop()
        counts.update(ending=state.is_over(), decision=not state.is_over(), showdown=state.showdown)
        waiting += [played(state.copy(), action) for action in state.legal_actions()]
    assert counts == {"decision": 15_952, "ending": 25_538, "showdown": 12_769}


@pytest.mark.parametrize("deal", [0, 1, 1001])
def test_the_button_acts_first_before_the_flop_and_last_after_it(deal):
    state, turns = GAME.start(0, deal), []
    for _ in range(4):
        turns.append(state.to_move())
        state.apply(CALL)
    assert turns == [deal % 2, 1 - deal % 2, 1 - deal % 2, deal % 2]


def test_the_big_blind_may_raise_after_a_limp_but_may_not_fold():
    state = played(GAME.start(), CALL)
    assert (state.legal_actions(), sizes(state)) == ([1, 2, 3], {"RAISE_HALF": 4, "RAISE_POT": 6})
    with pytest.raises(cardlab.IllegalAction, match="FOLD: nothing is owed"):
        state.apply(FOLD)


def test_raises_are_sized_by_the_pot_after_a_call_and_cut_to_the_stack():
    state = GAME.start()
    for half, pot in (4, 6), (12, 18), (36, 54), (80, 80):
        assert sizes(state) == {"RAISE_HALF": half, "RAISE_POT": pot}
        state.apply(POT)
    assert state.legal_actions() == [FOLD, CALL]


def test_a_street_has_at_most_four_raises_and_the_blinds_are_none():
    state = played(GAME.start(), *[HALF] * 4)
    with pytest.raises(cardlab.IllegalAction, match="last raise"):
        state.apply(HALF)
    assert played(state, CALL).legal_actions() == [CALL, HALF, POT]


def test_a_called_all_in_runs_out_the_board():
    state = played(dealt("AsAh6c7c8d", "KsKh6d7d9c", "AdKc9h9sJs"), POT, POT, POT, POT, CALL)
    assert (state.payoffs(), len(state.view(1).cards("board"))) == ([80, -80], 5)


@pytest.mark.parametrize(
    ("first", "second", "board", "won", "won_in_a_casino"),
    [
        ("6h7h", "KcKd", "KhThQhTs8c", 2, 2),  # a flush, and a full house
        ("JcJd", "9c8d", "JhTs7cAd6s", 2, -2),  # three of a kind, and a straight
        ("Ac6d", "Tc6h", "7h8s9cKdKs", -2, -2),  # the lowest straight, and the next
        ("Ac6d", "KhQh", "7h8s9cKdJs", 2, 2),
        ("6c7d", "6d7h", "AhKsQcJdTs", 0, 0),
    ],
)
def test_the_order_of_hands(first, second, board, won, won_in_a_casino):
    for game, chips in (
        (HOLDEM, won),
        (HOLDEM.with_settings(straight_beats_trips=True), won_in_a_casino),
    ):
        assert played(dealt(first, second, board, game), *[CALL] * 8).payoffs() == [chips, -chips]


def test_omaha_plays_exactly_two_hole_cards():
    assert GAME.category("Ah6c7d8sKc", "KhQhJh9h6d") == "two pair"
    assert GAME.category("AhKhQhJhTh", "9h6c6d") == "one pair"


def test_a_result_holds_no_betting_and_shows_cards_only_after_a_showdown():
    folded = played(GAME.start(3, 4), POT, CALL, HALF, FOLD)
    told = folded.parting_view(0).to_dict()
    assert [place["card"] for place in told["zones"]["hand[1]"]] == [None] * 5
    assert (told["events"], told["payoffs"], len(told["zones"]["board"])) == ([], [-6, 6], 3)
    one, other = (
        played(GAME.start(3, 4), *line).parting_view(0).to_dict()
        for line in ([POT, *[CALL] * 7], [CALL, POT, *[CALL] * 7])
    )
    assert one == other
    assert all(place["card"] for place in one["zones"]["hand[1]"])


def test_a_big_blind_that_is_never_asked_is_not_told_its_cards():
    state = played(GAME.start(), FOLD)
    assert (len(state.parting_view(0).cards("hand")), state.parting_view(1).cards("hand")) == (
        5,
        [],
    )


def test_the_number_of_a_hand_is_in_the_view_but_not_in_its_key():
    deck = {0: list(range(15))}
    first, later = (GAME.start(0, deal, decks=deck).view(0) for deal in (0, 1002))
    assert (first.hand_index, later.hand_index, first.key()) == (0, 2, later.key())


@pytest.mark.slow
@given(st.integers(3, 300), st.integers(1, 6), st.sampled_from(["plo5", "holdem"]), st.integers())
def test_chips_are_kept_whatever_the_settings(stack, cap, variant, seed):
    game = cardlab.load_game("shortdeck", stack=stack, raise_cap=cap, variant=variant)
    state, rng = game.start(seed), cardlab.Rng(seed)
    while not state.is_over():
        seen = game.observation(state.view(state.to_move()))
        assert seen["pot"] + seen["my_stack"] + seen["opp_stack"] == 2 * stack
        assert seen["pot"] == 3 + sum(move["amount"] for move in seen["action_history"])
        assert min(seen["opp_stack"], cap - seen["raises_this_street"]) >= 0
        assert all(size > seen["opp_bet"] for size in seen["raise_to"].values())
        state.apply(rng.choice(state.legal_actions()))
    assert abs(state.payoffs()[0]) <= min(stack, state.pot / 2)


@pytest.mark.slow
def test_holdem_passes_every_check():
    assert cardlab.check_game(HOLDEM.with_settings(deals="judge"), games=12).failures == []
